"""Rows in memory, and the description of their columns."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Layout:
    """What a row holds. Unlike CapyMOA's `Schema`, it needs no JVM."""

    shape: tuple[int, ...]
    """The shape of one input: (features,), or that of an image."""
    classes: tuple[str, ...]

    @property
    def features(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True, eq=False)
class Rows:
    x: np.ndarray
    """Flat inputs, one per row."""
    y: np.ndarray
    """Class indices. NaN marks a row without a label."""
    weight: np.ndarray | None = None
    concept: np.ndarray | None = None
    """Each row's concept, where it is not simply that of the segment."""

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | np.ndarray) -> "Rows":
        optional = (None if c is None else c[rows] for c in (self.weight, self.concept))
        return Rows(self.x[rows], self.y[rows], *optional)

    def packed(self, concept: int) -> np.ndarray:
        """The rows as a block of moa.scl.source.BlockSource."""
        block = np.empty((len(self), self.x.shape[1] + 3))
        block[:, :-3] = self.x
        block[:, -3] = self.y
        block[:, -2] = 1 if self.weight is None else self.weight
        block[:, -1] = concept if self.concept is None else self.concept
        return block.ravel()
