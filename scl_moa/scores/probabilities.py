"""Scores of predicted probabilities, from what moa.scl.score has stored. NaN means undefined."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scl_moa.scores.metrics import NAN, mean

Rows = Sequence[Sequence[float]] | None


def brier_scale(classes: int) -> float:
    """As in scikit-learn, two classes count their one error once."""
    return 0.5 if classes == 2 else 1.0


def with_brier(stored: Mapping[str, Any], classes: int) -> dict[str, np.ndarray]:
    """The columns of a curve or of blocks, whose squared errors become Brier scores."""
    columns = {name: np.array(values, np.float64) for name, values in stored.items()}
    for name in [name for name in columns if name.endswith("_squared_error")]:
        columns[name.replace("squared_error", "brier")] = columns.pop(name) * brier_scale(classes)
    return columns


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
