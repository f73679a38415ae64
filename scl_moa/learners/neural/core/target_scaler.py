"""Between a numeric target and a network's one output."""

import math

import torch
from torch import Tensor


class TargetScaler:
    """If it is standardised, the network learns it in deviations from the mean so far."""

    def __init__(self, standardised: bool) -> None:
        self._standardised = standardised
        self._count, self._mean, self._squares = 0, 0.0, 0.0

    def learn(self, y: Tensor) -> None:
        """Welford's update."""
        for label in y.tolist() if self._standardised else ():
            self._count += 1
            gap = label - self._mean
            self._mean += gap / self._count
            self._squares += gap * (label - self._mean)

    def outputs(self, y: Tensor) -> Tensor:
        """What the network should give for these labels."""
        return ((y - self._mean) / (self._deviation() or 1))[:, None]

    def labels(self, outputs: Tensor) -> Tensor:
        """NaN while it has no idea of the target's size."""
        if self._standardised and not self._count:
            return torch.full_like(outputs[:, 0], math.nan, dtype=torch.float64)
        return outputs[:, 0].double() * self._deviation() + self._mean

    def _deviation(self) -> float:
        return math.sqrt(self._squares / self._count) if self._count else 1.0
