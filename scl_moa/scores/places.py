"""Where rows are in a user's data, and their times."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_EPOCH = np.datetime64(0, "us")


def place_columns(stored: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """`file_row` and `time`, of those that are stored."""
    columns: dict[str, Any] = {}
    if "file_row" in stored:
        rows = np.array(stored["file_row"], float)
        columns["file_row"] = pd.array(rows, "Int64") if np.isnan(rows).any() else rows.astype(int)
    if "time" in stored:
        times = np.array(stored["time"], float)
        if settings.get("dated"):
            times = _EPOCH + np.round(times * 1e6).astype("timedelta64[us]")
        columns["time"] = times
    return columns


def as_stored(times: pd.Series) -> pd.Series:
    return (times - _EPOCH) / np.timedelta64(1, "s") if times.dtype.kind == "M" else times
