"""Online domain-incremental pool."""

from collections.abc import Sequence
from typing import Any

from capymoa.stream import Schema
from torch import Tensor

from scl_moa.learners.neural.pools.base import choices
from scl_moa.learners.neural.pools.domain_incremental import DomainIncremental


class ODIP(DomainIncremental):
    """Trains a pool, freezes its best network when a loss rises, and votes by the likely task.

    After Gunasekara, Gomes, Bifet and Pfahringer (2022, ICANN), whose pool also has the rates
    0.5, 0.05 and 0.000005. ADWIN gets each row's loss, where theirs gets a batch's mean. Tasks
    are told apart by naive Bayes on the raw inputs, so real drift defeats it.

    :param learning_rates: The pool has a network for each.

    >>> import scl_moa as scl
    >>> result = scl.evaluate("ODIP", scl.scenarios.virtual_drift(seed=0), max_rows=15_000)
    >>> int(result.detection()["misses"])
    0
    """

    fixed_options = ("learning_rate",)

    def __init__(
        self,
        schema: Schema,
        *,
        learning_rates: Sequence[float] = (0.005, 0.0005, 0.00005),
        **options: Any,
    ) -> None:
        super().__init__(schema, **options)
        self._add_members([{"learning_rate": r} for r in choices("learning_rates", learning_rates)])

    def update(self, x: Tensor, y: Tensor) -> None:
        self._follow(x, y)
        for member in self.members:
            member.train(x, y)
