"""Online domain-incremental networks."""

from typing import Any

from capymoa.stream import Schema
from torch import Tensor

from scl_moa.learners.neural.pools.domain_incremental import DomainIncremental
from scl_moa.validation import real_number

_RATE = 0.0005


class ODIN(DomainIncremental):
    """As ODIP, with one live network, whose learning rate follows ADWIN's findings.

    After Gunasekara, Gomes, Bifet and Pfahringer (2022, Discovery Science). It departs from
    the paper as ODIP does.

    :param decay: d. The rate is multiplied by dʲ at j batches after a fall in the loss, and by
        1 + dʲ after a rise or the start.

    >>> import scl_moa as scl
    >>> result = scl.evaluate("ODIN", scl.scenarios.virtual_drift(seed=0), max_rows=15_000)
    >>> int(result.detection()["misses"])
    0
    """

    def __init__(
        self,
        schema: Schema,
        *,
        decay: float = 0.999995,
        learning_rate: float = _RATE,
        **options: Any,
    ) -> None:
        if isinstance(options.get("optimizer", "adam"), str) or learning_rate != _RATE:
            options["learning_rate"] = learning_rate
        super().__init__(schema, **options)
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
