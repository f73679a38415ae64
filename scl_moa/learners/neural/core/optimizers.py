"""Steps along a flat gradient."""

from collections.abc import Callable

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn.functional import hardshrink

# An idle unit's state decays into denormal numbers, on which processors crawl.
_STEPS_BETWEEN_SWEEPS = 32
_VANISHED = 1e-25

_FAST, _SLOW, _EPSILON = 0.9, 0.999, 1e-8


@njit("void(f4[::1], f4[::1], f4[::1], f4, f4, i8)", cache=True, fastmath={"contract"})
def descend(
    parameters: np.ndarray,
    gradient: np.ndarray,
    velocity: np.ndarray,
    rate: float,
    momentum: float,
    step: int,
) -> None:
    """`FlatSGD`'s step of this number, in one pass over the vectors."""
    for i in range(len(parameters)):
        speed = gradient[i] + momentum * velocity[i]
        velocity[i] = speed
        parameters[i] -= rate * speed
    for i in range(0 if step % _STEPS_BETWEEN_SWEEPS else len(velocity)):
        velocity[i] = 0 if abs(velocity[i]) <= np.float32(_VANISHED) else velocity[i]


class FlatSGD:
    """The update of `torch.optim.SGD` with momentum, on one vector."""

    def __init__(self, learning_rate: float, momentum: float) -> None:
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.reset()

    def reset(self) -> None:
        self.velocity: Tensor | None = None
        self._steps = 0

    def step(self, parameters: Tensor, gradient: Tensor) -> None:
        velocity = self.velocity
        if velocity is None:
            velocity = self.velocity = torch.zeros_like(parameters)
        self._steps += 1
        plain = parameters.is_cpu and parameters.dtype is gradient.dtype is torch.float32
        if plain and parameters.shape == gradient.shape == velocity.shape:
            vectors = parameters.numpy(), np.ascontiguousarray(gradient.numpy()), velocity.numpy()
            descend(*vectors, self.learning_rate, self.momentum, self._steps)
            return
        torch.add(gradient, velocity, alpha=self.momentum, out=velocity)
        parameters.sub_(velocity, alpha=self.learning_rate)
        if self._steps % _STEPS_BETWEEN_SWEEPS == 0:
            self.velocity = hardshrink(velocity, _VANISHED)

    def bound(self, parameters: Tensor, gradient: Tensor) -> Callable[[], None] | None:
        """`step` for these float32 vectors on the CPU, unchecked. None before the first."""
        if self.velocity is None:
            return None
        vectors = parameters.numpy(), gradient.numpy(), self.velocity.numpy()

        def step() -> None:
            self._steps += 1
            descend(*vectors, self.learning_rate, self.momentum, self._steps)

        return step

    def grow(self, regrown: Callable[[Tensor], Tensor]) -> None:
        if self.velocity is not None:
            self.velocity = regrown(self.velocity)


class FlatAdam:
    """The update of `torch.optim.Adam` with its defaults, on one vector."""

    def __init__(self, learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self.reset()

    def reset(self) -> None:
        self._means: list[Tensor] = []
        self._steps = 0

    def step(self, parameters: Tensor, gradient: Tensor) -> None:
        if not self._means:
            self._means = [torch.zeros_like(gradient), torch.zeros_like(gradient)]
        mean, square = self._means
        self._steps += 1
        mean.lerp_(gradient, 1 - _FAST)
        square.lerp_(gradient.square().clamp_(min=_VANISHED), 1 - _SLOW)
        bias = (1 - _SLOW**self._steps) ** 0.5
        rate = self.learning_rate * bias / (1 - _FAST**self._steps)
        parameters.addcdiv_(mean, square.sqrt().add_(_EPSILON * bias), value=-rate)
        if self._steps % _STEPS_BETWEEN_SWEEPS == 0:
            self._means[0] = hardshrink(mean, _VANISHED)

    def grow(self, regrown: Callable[[Tensor], Tensor]) -> None:
        self._means = list(map(regrown, self._means))


Flat = FlatSGD | FlatAdam
