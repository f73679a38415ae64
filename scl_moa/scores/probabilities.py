"""Scores of predicted probabilities, from what moa.scl.score has stored. NaN means undefined."""

from collections.abc import Sequence

import numpy as np

from scl_moa.scores.metrics import NAN, mean

Rows = Sequence[Sequence[float]] | None


def brier_scale(classes: int) -> float:
    """As in scikit-learn, two classes count their one error once."""
    return 0.5 if classes == 2 else 1.0


def losses(sums: Rows, classes: int) -> dict[str, float]:
    """From rows of a weight, log losses and squared errors, taken together."""
    weight, logarithmic, squared = np.array(sums or [], float).reshape(-1, 3).sum(0).tolist()
    weight = weight or NAN
    return {"log_loss": logarithmic / weight, "brier": brier_scale(classes) * squared / weight}


def areas(by_class: Rows, positive: int | None) -> dict[str, float]:
    """From rows of a class and its two areas: the positive class's, or else their means."""
    table = np.array(by_class or [], float).reshape(-1, 3)
    if positive is not None:
        table = table[table[:, 0] == positive]
    return {"roc_auc": mean(table[:, 1]), "pr_auc": mean(table[:, 2])}
