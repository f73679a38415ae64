"""Scores of one set of numeric predictions, from their sums. NaN means undefined."""

import math
from collections.abc import Sequence

import numpy as np

from scl_moa.scores.metrics import NAN


class Errors:
    """From stored rows of moa.scl.score.Errors, taken together."""

    def __init__(self, sums: Sequence[Sequence[float]] | None) -> None:
        weight, mean, deviations, squared, absolute = np.array(sums or [], float).reshape(-1, 5).T
        self.total = float(weight.sum())
        self._squared, self._absolute = float(squared.sum()), float(absolute.sum())
        # From the first mean, so that equal means leave no rounding to pass for a variance.
        gaps = mean - mean[:1]
        between = weight @ (gaps - np.average(gaps, weights=weight)) ** 2 if self.total else 0
        self._deviations = float(deviations.sum() + between)

    def rmse(self) -> float:
        return math.sqrt(self._squared / self.total) if self.total else NAN

    def mae(self) -> float:
        return self._absolute / self.total if self.total else NAN

    def r2(self) -> float:
        """Against the mean of these labels, which must vary."""
        return 1 - self._squared / self._deviations if self._deviations > 0 else NAN
