"""Networks that compete, each with its loss watched by MOA's ADWIN."""

import math
from typing import Any

from capymoa.stream import Schema
from torch import Tensor

from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.validation import real_number, several

# What a higher loss counts as. A network whose loss is not finite trains no more.
_WORST_LOSS = 100.0


class Member:
    def __init__(self, network: Network, delta: float) -> None:
        self.network, self._delta = network, delta
        self.loss = self.estimate = 0.0
        self.restart()

    def restart(self) -> None:
        """The plain ADWIN, which signals falls as well as rises."""
        self.adwin = java_class("moa.classifiers.core.driftdetection.ADWIN")(self._delta)

    def watch(self, losses: list[float]) -> int:
        """1 if the rows' loss is found to have risen, -1 if to have fallen, and otherwise 0."""
        self.loss, before, add = sum(losses) / len(losses), self.estimate, self.adwin.setInput
        changed = sum(add(loss if loss < _WORST_LOSS else _WORST_LOSS) for loss in losses)
        self.estimate = float(self.adwin.getEstimation())
        return (1 if self.estimate > before else -1) if changed else 0

    def train(self, x: Tensor, y: Tensor) -> None:
        if math.isfinite(self.loss):
            self.network.step(self.network.gradient(x, y))


class NetworkPool(Strategy):
    """`network` is the member whose estimated loss is lowest."""

    _makes_networks = True

    def __init__(self, schema: Schema, *, delta: float, **options: Any) -> None:
        super().__init__(schema, **options)
        self.delta = real_number("delta", delta, 1e-100, 1)
        self.members: list[Member] = []

    def _add_members(self, settings: list[dict[str, Any]]) -> None:
        networks = [self._new_network(self.network.preprocessor, **own) for own in settings]
        self.members = [Member(network, self.delta) for network in networks]
        self.network = networks[0]
        del self._blueprint

    def _watch(self, x: Tensor, y: Tensor) -> list[int]:
        """Each member's ADWIN gets its loss on each row. Gives what they have found."""
        found = [m.watch(m.network.losses(x, y).tolist()) for m in self.members]
        sound = [member for member in self.members if math.isfinite(member.loss)]
        if not sound:
            self.network.gradient(x, y)  # whose error names the cause
        self.network = min(sound or self.members, key=lambda member: member.estimate).network
        return found

    def _networks(self) -> list[Network]:
        return [member.network for member in self.members]


def choices(name: str, given: Any) -> list[Any]:
    if not (found := several(given)):
        raise InputError(f"{name} is empty. Give at least one.")
    return found
