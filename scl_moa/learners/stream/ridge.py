"""Ridge regression onto the classes from running sums, which also choose its penalty."""

from functools import cache

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.blas import dsymm, dsyrk

from scl_moa.persistence.upgrades import Versioned

_PARTS = 5
"""One row in so many of each class validates the penalty."""
_STEP = 10**0.5
_LEAST, _MOST = -12, 8
"""The penalty is a row's mean squared length, times `_STEP` to a power between these."""


class RunningRidge(Versioned):
    """The sums are kept in two parts: of the rows that validate, and of the others."""

    def __init__(self, width: int, classes: int) -> None:
        self.counts = np.zeros(classes)
        self._grams = [np.zeros((width, width), order="F") for _ in range(2)]  # upper triangles
        self._sums = np.zeros((2, width, classes))
        self._power = 0

    @property
    def penalty(self) -> float:
        return self._penalty(self._power)

    def add(self, x: np.ndarray, y: np.ndarray) -> None:
        members = y[:, None] == np.arange(len(self.counts))
        validates = (self.counts + members.cumsum(0))[members] % _PARTS == 0
        self.counts += members.sum(0)
        for part, rows in enumerate((~validates, validates)):
            if rows.any():
                self._grams[part] = dsyrk(1, x[rows].T, 1, self._grams[part], overwrite_c=True)
                self._sums[part] += x[rows].T @ members[rows]

    def choose_penalty(self) -> None:
        """Walks from the last penalty for as long as the validating rows' squared error falls."""

        @cache
        def error(power: int) -> float:
            if not _LEAST <= power <= _MOST:
                return np.inf
            weights = _solved(self._grams[0].copy("F"), self._sums[0], self._penalty(power))
            return float(np.vdot(weights, dsymm(1, self._grams[1], weights) - 2 * self._sums[1]))

        for step in (1, -1) if self.counts.max() >= _PARTS else ():
            while error(self._power + step) < error(self._power):
                self._power += step

    def weights(self, penalty: float) -> np.ndarray:
        """From all rows."""
        return _solved(self._grams[0] + self._grams[1], self._sums.sum(0), penalty)

    def grow(self, classes: int) -> None:
        more = (0, classes - len(self.counts))
        self.counts = np.pad(self.counts, more)
        self._sums = np.pad(self._sums, ((0, 0), (0, 0), more))

    def _penalty(self, power: int) -> float:
        squares = sum(gram.trace() for gram in self._grams)
        return float((squares / self.counts.sum() or 1) * _STEP**power)


def _solved(gram: np.ndarray, sums: np.ndarray, penalty: float) -> np.ndarray:
    """Overwrites `gram`."""
    diagonal = np.diag_indices(len(gram))
    gram[diagonal] += max(penalty, 1e-13 * gram.trace())  # less would be lost in rounding
    factor = cho_factor(gram, overwrite_a=True, check_finite=False)
    return cho_solve(factor, sums, check_finite=False)
