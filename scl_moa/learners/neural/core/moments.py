"""Running means and variances of raw features."""

import numpy as np

# The least share of the whole stream's variance that a part of it is taken to have.
_FLOOR = 1e-3


class Moments:
    """Missing values are passed over."""

    def __init__(self, features: int) -> None:
        self.count, self.mean, self._squares = np.zeros((3, features))

    def learn(self, x: np.ndarray) -> None:
        """The update of Chan, Golub and LeVeque."""
        known = np.isfinite(x)
        self.count = self.count + known.sum(0)
        gaps = np.where(known, x - self.mean, 0)
        shift = gaps.sum(0) / np.maximum(self.count, 1)
        self.mean = self.mean + shift
        self._squares = self._squares + (gaps * (gaps - shift)).sum(0)

    @property
    def variance(self) -> np.ndarray:
        return np.maximum(self._squares, 0) / np.maximum(self.count, 1)

    def variance_within(self, whole: "Moments") -> np.ndarray:
        """Above 0, so that it can divide. It is 1 where even the whole has not varied."""
        overall = whole.variance
        return np.where(overall > 0, np.maximum(self.variance, _FLOOR * overall), 1)


def log_density(x: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Of independent Gaussians along the last axis, over the features that are not missing."""
    terms = (x - mean) ** 2 / variance + np.log(2 * np.pi * variance)
    return np.asarray(-0.5 * np.where(np.isfinite(x), terms, 0).sum(-1))
