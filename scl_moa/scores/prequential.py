"""Scores of test-then-train predictions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scl_moa.scores.metrics import NAN, Confusion
from scl_moa.scores.tasks import CLASSIFICATION, REGRESSION

_STRETCH = 100
_MARGIN = 0.05


def prequential_scores(counts: Sequence[Mapping[str, Any]], classes: int) -> dict[str, float]:
    """The scores of these segments' predictions, taken together. No classes means regression."""

    def pooled(who: str) -> list[Any]:
        return [cell for segment in counts for cell in segment[who]]

    task, own = CLASSIFICATION if classes else REGRESSION, pooled("learner")
    scores = {name: metric.of(own) for name, metric in task.metrics.items()}
    if not classes:
        return scores
    learner, majority, no_change = map(Confusion, (own, pooled("majority"), pooled("no_change")))
    return scores | {
        "sensitivity": learner.sensitivity(classes),
        "specificity": learner.specificity(classes),
        "kappa_m": learner.gain_over(majority.accuracy()),
        "kappa_temporal": learner.gain_over(no_change.accuracy()),
    }


def recovery(error_marks: Sequence[Sequence[int]]) -> float:
    """Rows until the error rate of the next 100 is within 0.05 of that of the last quarter.

    The rows between two marks cannot be told apart, so each span is widened to the marks.
    """
    rows, errors = np.array(error_marks, np.float64).T
    if rows[-1] < 4 * _STRETCH:
        return NAN
    tail = np.searchsorted(rows, 0.75 * rows[-1], side="right") - 1
    level = (errors[-1] - errors[tail]) / (rows[-1] - rows[tail])
    ends = np.searchsorted(rows, rows + _STRETCH)
    starts = np.flatnonzero(ends < len(rows))
    rates = (errors[ends[starts]] - errors[starts]) / (rows[ends[starts]] - rows[starts])
    recovered = starts[rates <= level + _MARGIN + 1e-12]
    return float(rows[recovered[0]] if len(recovered) else rows[-1])
