"""Between a numeric target and a network's one output."""

import math

import numpy as np
import torch
from torch import Tensor

from scl_moa.data.features.scaling import FIRST_VALUES, add_unless_wild
from scl_moa.persistence.upgrades import Versioned


class TargetScaler(Versioned):
    """If it is standardised, the network learns it in deviations from the mean so far."""

    def __init__(self, standardised: bool) -> None:
        self._standardised = standardised
        self._moments, self._aside, self._first = np.zeros(3), np.zeros(4), np.zeros(FIRST_VALUES)

    def learn(self, y: Tensor) -> None:
        for label in y.tolist() if self._standardised else ():
            add_unless_wild(self._moments, self._aside, self._first, label)

    def outputs(self, y: Tensor) -> Tensor:
        """What the network should give for these labels."""
        mean, deviation = self._scale()
        return ((y - mean) / (deviation or 1))[:, None]

    def labels(self, outputs: Tensor) -> Tensor:
        """On the CPU. NaN while it has no idea of the target's size."""
        if self._standardised and not self._moments[0]:
            return torch.full((len(outputs),), math.nan, dtype=torch.float64)
        mean, deviation = self._scale()
        return outputs[:, 0].cpu().double() * deviation + mean

    def _scale(self) -> tuple[float, float]:
        count, mean, squares = self._moments.tolist()
        return mean, math.sqrt(squares / count) if count else 1.0
