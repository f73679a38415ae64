"""Quadratic penalties on the parameters."""

import torch
from torch import Tensor

from scl_moa.learners.neural.core.network import Network, Regrown

# Weaker springs would make denormal numbers, on which processors crawl.
_VANISHED = 1e-15


class Springs:
    """A sum of penalties ½·Σ k·(θ − θ*)², kept as the one that has the same gradient.

    No spring is stiffer than one over the learning rate: a step would overshoot its anchor.
    """

    stiffness: Tensor | None = None
    anchor: Tensor

    def add(self, stiffness: Tensor, network: Network) -> None:
        """Anchored at the network's parameters."""
        stiffness = torch.nn.functional.hardshrink(stiffness, _VANISHED)
        if self.stiffness is None:
            self.stiffness, self.anchor = stiffness, network.parameters.clone()
        else:
            self.stiffness = self.stiffness + stiffness
            share = (stiffness / self.stiffness).nan_to_num_(1)
            self.anchor = self.anchor.lerp(network.parameters, share)

    def added_to(self, network: Network, gradient: Tensor) -> Tensor:
        if self.stiffness is None:
            return gradient
        stiffness = self.stiffness.clamp(max=1 / max(network.learning_rate, _VANISHED))
        return torch.addcmul(gradient, stiffness, network.parameters - self.anchor)

    def grow(self, regrown: Regrown) -> None:
        if self.stiffness is not None:
            self.stiffness, self.anchor = regrown(self.stiffness), regrown(self.anchor)
