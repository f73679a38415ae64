"""Online domain-incremental networks."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.pools.domain_incremental import DomainIncremental
from scl_moa.validation import real_number

_RATE = 0.0005


class ODIN(DomainIncremental):
    """As ODIP, with one live network, whose learning rate follows ADWIN's findings.

    After Gunasekara, Gomes, Bifet and Pfahringer (2022, Discovery Science). It departs from
    the paper as `ODIP` does, the weight of the live network's vote included.

    :param decay: d. The rate is multiplied by dʲ at j batches after a fall in the loss, and by
        1 + dʲ after a rise or the start.
    :param budget: The most frozen networks. The oldest makes room.
    :param delta: ADWIN's confidence. Lower makes it slower to signal.

    See `Strategy` for the other parameters.

    New digits raise the loss, and the network that is frozen then still answers for the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> old = digits.only(3, 8).relabel({3: 0, 8: 1})
    >>> new = digits.only(2, 5).relabel({2: 0, 5: 1})
    >>> scenario = scl.scenarios.schedule([old, new], rows=1000)
    >>> result = scl.evaluate("ODIN", scenario)
    >>> len(result.model.learner.frozen) > 0, result.bwt > -0.3
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        decay: float = 0.999995,
        learning_rate: float = _RATE,
        budget: int = defaults.FROZEN_NETWORKS,
        delta: float = defaults.DELTA,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        optimizer: OptimizerChoice = "adam",
        momentum: float = defaults.MOMENTUM,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        if not isinstance(optimizer, str) and learning_rate == _RATE:
            learning_rate = defaults.LEARNING_RATE  # which counts as not given
        super().__init__(**inherited(DomainIncremental, locals()))
        self.decay = real_number("decay", decay, 0, 1)
        self._add_members([{}])
        self._base_rate = self.network.learning_rate
        self._rose, self._batches = True, 0

    def update(self, x: Tensor, y: Tensor) -> None:
        if found := self._follow(x, y)[0]:
            self._rose, self._batches = found > 0, 0
        self.network.learning_rate = self._base_rate * (self._rose + self.decay**self._batches)
        self._batches += 1
        self.members[0].train(x, y)
