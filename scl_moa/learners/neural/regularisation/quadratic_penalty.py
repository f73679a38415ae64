"""Quadratic penalties on the parameters."""

import torch
from torch import Tensor

from scl_moa.learners.neural.core.network import Network, Regrown
from scl_moa.persistence.upgrades import Versioned

# Smaller importances would make denormal numbers, on which processors crawl.
_VANISHED = 1e-15


class QuadraticPenalty(Versioned):
    """A sum of penalties ½·Σ k·(θ − θ*)², kept as the one that has the same gradient.

    An importance k is capped at one over the learning rate, or a step would overshoot θ*.
    """

    importance: Tensor | None = None
    anchor: Tensor

    def add(self, importance: Tensor, network: Network) -> None:
        """Anchored at the network's parameters."""
        importance = torch.nn.functional.hardshrink(importance, _VANISHED)
        if self.importance is None:
            self.importance, self.anchor = importance, network.parameters.clone()
        else:
            self.importance = self.importance + importance
            share = (importance / self.importance).nan_to_num_(1)
            self.anchor = self.anchor.lerp(network.parameters, share)

    def added_to(self, network: Network, gradient: Tensor) -> Tensor:
        if self.importance is None:
            return gradient
        importance = self.importance.clamp(max=1 / max(network.learning_rate, _VANISHED))
        return torch.addcmul(gradient, importance, network.parameters - self.anchor)

    def grow(self, regrown: Regrown) -> None:
        if self.importance is not None:
            self.importance, self.anchor = regrown(self.importance), regrown(self.anchor)
