"""Losses as `Network.backward` takes them: by their gradient at the logits."""

import torch
from torch import Tensor


def cross_entropy_gradient(logits: Tensor, y: Tensor) -> Tensor:
    """The gradient of each row's own cross-entropy."""
    return logits.softmax(1).scatter_add_(1, y[:, None], logits.new_full((len(y), 1), -1))


def summed_means_gradient(logits: Tensor, y: Tensor, first: int) -> Tensor:
    """The gradient of the mean cross-entropy of the first rows, plus that of the others."""
    slope = cross_entropy_gradient(logits, y)
    slope[:first] /= first
    slope[first:] /= max(1, len(y) - first)
    return slope


def row_losses(logits: Tensor, y: Tensor) -> Tensor:
    return torch.nn.functional.cross_entropy(logits, y, reduction="none")
