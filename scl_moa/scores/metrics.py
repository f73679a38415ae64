"""Scores of one set of predictions, from its confusion matrix. NaN means undefined."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

NAN = math.nan


class Confusion:
    """From stored rows of label, prediction and weight. A prediction of -1 is an abstention."""

    def __init__(self, cells: Sequence[Sequence[float]] | None) -> None:
        table = np.array(cells or [], np.float64).reshape(-1, 3)
        label, prediction, weight = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
        size = int(table[:, :2].max(initial=1)) + 1
        voted, right = prediction >= 0, prediction == label
        self.actual = np.bincount(label, weight, size)
        self.predicted = np.bincount(prediction[voted], weight[voted], size)
        self.correct = np.bincount(label[right], weight[right], size)
        self.answered = np.bincount(label[voted], weight[voted], size)
        self.total = float(weight.sum())
        self.classes_present = int(np.count_nonzero(self.actual))

    def accuracy(self) -> float:
        return float(self.correct.sum()) / self.total if self.total else NAN

    def balanced_accuracy(self) -> float:
        return mean(_shares(self.correct, self.actual))

    def kappa(self) -> float:
        if self.classes_present < 2:
            return NAN
        return self.gain_over(float(self.actual @ self.predicted) / self.total**2)

    def gain_over(self, baseline_accuracy: float) -> float:
        """The share of a baseline's errors that are avoided: the form of every kappa."""
        if self.classes_present < 2 or baseline_accuracy >= 1:
            return NAN
        return (self.accuracy() - baseline_accuracy) / (1 - baseline_accuracy)

    def sensitivity(self, classes: int) -> float:
        return self._positive_or_mean(_shares(self.correct, self.actual), classes)

    def specificity(self, classes: int) -> float:
        # An abstention is always wrong, so it is no true negative.
        false_positives = self.predicted - self.correct
        true_negatives = self.answered.sum() - self.answered - false_positives
        negatives = self.actual.sum() - self.actual
        return self._positive_or_mean(_shares(true_negatives, negatives), classes)

    def _positive_or_mean(self, per_class: np.ndarray, classes: int) -> float:
        return float(per_class[1]) if classes == 2 else mean(per_class[self.actual > 0])


def mean(values: ArrayLike) -> float:
    """The mean of the values that are defined."""
    array = np.asarray(values, np.float64)
    defined = array[~np.isnan(array)]
    return float(defined.mean()) if defined.size else NAN


def _shares(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.asarray(np.divide(part, whole, out=np.full(len(whole), NAN), where=whole > 0))
