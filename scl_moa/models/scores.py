"""How a model in service has done, and how far it has got."""

import json
from typing import Any, NamedTuple

import pandas as pd

from scl_moa.data.rows import Layout
from scl_moa.scores.metrics import NAN
from scl_moa.scores.prequential import prequential_scores
from scl_moa.scores.probabilities import with_brier
from scl_moa.scores.tasks import CLASSIFICATION, REGRESSION


class Progress(NamedTuple):
    """Counts since a model was made. The rows of its evaluation are not among them."""

    answered: int = 0
    """Rows that it has predicted, with or without an id."""
    learned: int = 0
    """Labels that it has learned, by id or with their rows."""
    scored: int = 0
    """Predictions that have had their labels."""
    waiting: int = 0
    """Rows that wait for their labels."""
    expired: int = 0
    """Rows that it has given up waiting for."""


def progress_of(state: Any) -> Progress:
    """:param state: A moa.scl.loop.ServiceState, or None."""
    if state is None:
        return Progress()
    waiting = state.waiting
    counts = state.answered, state.learned, state.scored, waiting.size(), waiting.expired()
    return Progress(*map(int, counts))


def findings_of(state: Any) -> dict[str, Any]:
    """Those of its moa.scl.drift.InputMonitor."""
    if state is None:
        return {"shifts": [], "rows": 0, "unwatched": 0, "dropped": 0}
    return dict(json.loads(str(state.monitor.findings().toJson())))


def scores_of(state: Any, layout: Layout, pooled: bool) -> pd.DataFrame:
    task = REGRESSION if layout.is_regression else CLASSIFICATION
    seasonal = state is not None and state.hasSeason()
    predictors = ["learner", *(who for who in task.baselines if seasonal or who != "seasonal")]
    table = pd.DataFrame(NAN, predictors, task.stream)
    rows = progress_of(state).scored
    if rows:
        stored = json.loads(str(state.scoresAsJson()))
        counts, positive, classes = stored["counts"], stored["positive"], len(layout.classes)
        rolling = with_brier(stored["rolling"], classes)
        for who in predictors:
            if pooled:
                scores = prequential_scores([counts], who, classes, positive, counts.get("areas"))
                table.loc[who] = [scores[metric] for metric in task.stream]
            else:
                owner = "rolling" if who == "learner" else who
                table.loc[who] = [float(rolling.get(f"{owner}_{m}", NAN)) for m in task.stream]
        rows = rows if pooled else min(rows, int(state.window))
        if positive is not None:
            table.columns.name = f"positive class: {layout.labels[positive]!r}"
    table.insert(0, "rows", rows)
    return table
