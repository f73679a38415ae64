"""Scores of test-then-train predictions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scl_moa.scores.metrics import NAN, Confusion
from scl_moa.scores.probabilities import Rows, areas, losses
from scl_moa.scores.tasks import CLASSIFICATION, REGRESSION

_STRETCH = 100
_MARGIN = 0.05


def prequential_scores(
    counts: Sequence[Mapping[str, Any]],
    who: str,
    classes: int,
    positive: int | None,
    by_class: Rows,
) -> dict[str, float]:
    """The scores of these segments' predictions, taken together. No classes means regression.

    :param who: "learner", or a baseline.
    :param by_class: The learner's areas over those segments, which cannot be added up.
    """

    def pooled(key: str) -> list[Any]:
        return [cell for segment in counts for cell in segment.get(key, ())]

    if not classes:
        return {name: metric.of(pooled(who)) for name, metric in REGRESSION.metrics.items()}
    if who == "class_shares":  # its labels are those of the majority
        return dict.fromkeys(CLASSIFICATION.stream, NAN) | losses(pooled(who), classes)
    own = Confusion(pooled(who), classes)
    scores = {
        "kappa": own.kappa(),
        "accuracy": own.accuracy(),
        "balanced_accuracy": own.balanced_accuracy(),
    }
    if who != "learner":
        return scores | own.retrieval(positive) | losses([], classes) | areas(own.areas(), positive)
    scores |= {
        "sensitivity": own.sensitivity(positive),
        "specificity": own.specificity(positive),
        "kappa_m": own.gain_over(Confusion(pooled("majority")).accuracy()),
        "kappa_temporal": own.gain_over(Confusion(pooled("no_change")).accuracy()),
    }
    of_shares = losses(pooled("losses"), classes) | areas(by_class, positive)
    return scores | own.retrieval(positive) | of_shares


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
