"""Strategies that train a new network on their memory, now and then."""

from abc import abstractmethod
from typing import Any

from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa.learners.neural.core.epochs import shuffled_batches
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.validation import whole_number


class Refitted(Strategy):
    """`network` stays untrained. Each fit starts from a copy of it, with the same seed."""

    learns_once = True
    memory: Memory

    def __init__(
        self,
        schema: Schema,
        *,
        epochs: int,
        fit_batch_size: int,
        **options: Any,
    ) -> None:
        super().__init__(schema, **options)
        self.epochs = whole_number("epochs", epochs, 1)
        self.fit_batch_size = whole_number("fit_batch_size", fit_batch_size, 1)
        self._fitted = self.network
        self._rows = self._fitted_at = 0
        self._stale = False

    @property
    def module(self) -> nn.Module:
        """The network that was fitted last."""
        return self._fitted.module

    @abstractmethod
    def _is_due(self, since: int, before: int) -> bool:
        """From the rows that have come since the last fit, and those before it."""

    def update(self, x: Tensor, y: Tensor) -> None:
        self._stale |= self.memory.offer(x, y)
        self._rows += len(y)
        if self._stale and self._is_due(self._rows - self._fitted_at, self._fitted_at):
            self.refit()

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if self._stale:
            self.refit()

    def refit(self) -> None:
        network = self.network.frozen()
        x, y = self.memory.rows()
        for batch in shuffled_batches(x, y, self.epochs, self.fit_batch_size, self.random_seed):
            network.step(network.gradient(*batch))
        network.reset_optimizer()
        self._fitted, self._fitted_at, self._stale = network, self._rows, False

    def logits(self, x: Tensor) -> Tensor:
        return self._fitted.logits(x)

    def _networks(self) -> list[Network]:
        return [self._fitted]
