"""Steps along a flat gradient."""

import torch
from torch import Tensor

_STEPS_BETWEEN_SWEEPS = 32
_VANISHED = 1e-25


class FlatSGD:
    """The update of `torch.optim.SGD` with momentum, on one vector."""

    def __init__(self, learning_rate: float, momentum: float) -> None:
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.velocity: Tensor | None = None
        self._steps = 0

    def step(self, parameters: Tensor, gradient: Tensor) -> None:
        velocity = self.velocity
        if velocity is None:
            velocity = self.velocity = torch.zeros_like(gradient)
        torch.add(gradient, velocity, alpha=self.momentum, out=velocity)
        parameters.sub_(velocity, alpha=self.learning_rate)
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_SWEEPS == 0:
            # An idle unit's velocity decays into denormal numbers, on which processors crawl.
            self.velocity = torch.nn.functional.hardshrink(velocity, _VANISHED)
