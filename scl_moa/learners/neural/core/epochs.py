"""Passes over rows that are at hand."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor


def shuffled_batches(
    x: Tensor, y: Tensor, epochs: int, size: int, seed: int
) -> Iterator[tuple[Tensor, Tensor]]:
    rng = np.random.default_rng([seed, *b"epochs"])
    for _ in range(epochs):
        for rows in torch.split(torch.from_numpy(rng.permutation(len(y))).to(y.device), size):
            yield x.index_select(0, rows), y.index_select(0, rows)
