"""Strategies that start a column for each concept, on top of the earlier ones."""

import copy
from functools import partial
from typing import Any

from torch import Tensor, nn

from scl_moa.learners.by_concept import ByConcept
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.strategy import Strategy


class Progressive(ByConcept, Strategy):
    """A column's module holds frozen copies of what it reads from the earlier ones.

    So a concept that returns can go on training its own column, and disturb no other.
    """

    _makes_networks = True
    _columns: dict[int, Network] = {}

    def _enter(self, concept: int) -> None:
        if concept not in self._columns:
            if self._columns:
                newest = [*self._columns.values()][-1]
                column: Any = self._blueprint.keywords["model"]
                self.network = self._new_network(
                    copy.deepcopy(self.network.preprocessor),
                    model=partial(column, after=newest.module),
                )
            # Without an id, nobody can ask for an earlier column.
            named = {key: network for key, network in self._columns.items() if key >= 0}
            self._columns = named | {concept: self.network}
        self.network = self._columns[concept]

    def _votes_for(self, concept: int | None, x: Tensor) -> Tensor:
        network = self.network if concept is None else self._columns.get(concept, self.network)
        return self._logits_of(network, x).softmax(1)

    def _logits_of(self, network: Network, x: Tensor) -> Tensor:
        return network.logits(x)

    def _networks(self) -> list[Network]:
        return list(self._columns.values())


def frozen_copy(module: nn.Module) -> Any:
    return copy.deepcopy(module).requires_grad_(False).eval()
