"""Scores of one set of predictions, from its confusion matrix. NaN means undefined."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

NAN = math.nan


class Confusion:
    """From stored rows of label, prediction and weight. A prediction of -1 is an abstention."""

    def __init__(self, cells: Sequence[Sequence[float]] | None, classes: int = 2) -> None:
        table = np.array(cells or [], np.float64).reshape(-1, 3)
        label, prediction, weight = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
        size = int(table[:, :2].max(initial=classes - 1)) + 1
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

    def sensitivity(self, positive: int | None) -> float:
        return _positive_or_mean(_shares(self.correct, self.actual), positive, self.actual > 0)

    def specificity(self, positive: int | None) -> float:
        # An abstention is always wrong, so it is no true negative.
        false_positives = self.predicted - self.correct
        true_negatives = self.answered.sum() - self.answered - false_positives
        negatives = self.actual.sum() - self.actual
        return _positive_or_mean(_shares(true_negatives, negatives), positive, self.actual > 0)

    def retrieval(self, positive: int | None) -> dict[str, float]:
        """As in scikit-learn, a mean is over the classes that occur or are predicted, and one that
        lacks the score counts as 0 there.
        """
        met = self.actual + self.predicted
        scores = {
            "precision": _shares(self.correct, self.predicted),
            "recall": _shares(self.correct, self.actual),
            "f1": _shares(2 * self.correct, met),
        }
        means = {name: mean(np.nan_to_num(each[met > 0])) for name, each in scores.items()}
        own = means if positive is None else {k: float(v[positive]) for k, v in scores.items()}
        return own | {"macro_f1": means["f1"]}

    def areas(self) -> list[list[float]]:
        """Each class and its two areas, if the rows predicted as it rank above the others."""
        if self.classes_present < 2:
            return []
        recall = _shares(self.correct, self.actual)
        false_rate = _shares(self.predicted - self.correct, self.total - self.actual)
        found = recall * np.nan_to_num(_shares(self.correct, self.predicted))
        precision = found + (1 - recall) * self.actual / self.total
        table = np.column_stack((range(len(recall)), (1 + recall - false_rate) / 2, precision))
        return list(table[self.actual > 0].tolist())


def _positive_or_mean(per_class: np.ndarray, positive: int | None, counted: np.ndarray) -> float:
    return mean(per_class[counted]) if positive is None else float(per_class[positive])


def mean(values: ArrayLike) -> float:
    """The mean of the values that are defined."""
    array = np.asarray(values, np.float64)
    defined = array[~np.isnan(array)]
    return float(defined.mean()) if defined.size else NAN


def _shares(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.asarray(np.divide(part, whole, out=np.full(len(whole), NAN), where=whole > 0))
