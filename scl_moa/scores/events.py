"""A learner's events, and its alarms against the true boundaries."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.scores.metrics import mean

_COLUMNS = {"row": "int64", "kind": "str", "concept": "Int64", "other": "Int64"}


def event_frame(events: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(list(events), columns=list(_COLUMNS)).astype(_COLUMNS)


def detection_scores(
    alarms: Sequence[int], boundaries: Sequence[int], early: int, within: int | None
) -> dict[str, float]:
    """Both are rising row numbers. A boundary's is that of the first row after it."""
    delays: dict[int, int] = {}
    latest = np.searchsorted(np.subtract(boundaries, early), alarms, side="right") - 1
    for alarm, index in zip(alarms, latest.tolist(), strict=True):
        if index >= 0 and (within is None or alarm - boundaries[index] <= within):
            delays.setdefault(index, alarm - boundaries[index])
    return {
        "alarms": len(alarms),
        "detected": len(delays),
        "misses": len(boundaries) - len(delays),
        "false_alarms": len(alarms) - len(delays),
        "delay": mean(list(delays.values())),
    }
