"""Online domain-incremental pool."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.pools.base import choices
from scl_moa.learners.neural.pools.domain_incremental import DomainIncremental


class ODIP(DomainIncremental):
    """Trains a pool, freezes its best network when a loss rises, and votes by the likely task.

    After Gunasekara, Gomes, Bifet and Pfahringer (2022, ICANN), whose pool also has the rates
    0.5, 0.05 and 0.000005. ADWIN gets each row's loss, where theirs gets a batch's mean. Tasks
    are told apart by naive Bayes on the raw inputs, so real drift defeats it. Where the live
    network votes, it is weighted by its task's probability like the frozen ones, so that it does
    not outvote them when the task is in doubt; theirs adds it unweighted.

    :param learning_rates: The pool has a network for each.
    :param budget: The most frozen networks. The oldest makes room.
    :param delta: ADWIN's confidence. Lower makes it slower to signal.

    See `Strategy` for the other parameters.

    New digits raise the loss, and the network that is frozen then still answers for the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> old = digits.only(3, 8).relabel({3: 0, 8: 1})
    >>> new = digits.only(2, 5).relabel({2: 0, 5: 1})
    >>> scenario = scl.scenarios.schedule([old, new], rows=1000)
    >>> result = scl.evaluate("ODIP", scenario)
    >>> len(result.model.learner.frozen) > 0, result.bwt > -0.4
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        learning_rates: Sequence[float] = (0.005, 0.0005, 0.00005),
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
        super().__init__(**inherited(DomainIncremental, locals()))
        self._add_members([{"learning_rate": r} for r in choices("learning_rates", learning_rates)])

    def update(self, x: Tensor, y: Tensor) -> None:
        self._follow(x, y)
        for member in self.members:
            member.train(x, y)
