"""Where a date lies in its day, its week and its year."""

from collections.abc import Sequence

import numpy as np

CYCLES = ("hour", "weekday", "season")


def calendar_names(cycles: Sequence[str]) -> list[str]:
    """Trees split on the plain number. The sine and cosine put a cycle's end beside its start."""
    names = [f"{cycle}{form}" for cycle in cycles for form in ("", " sin", " cos")]
    return [f"time: {name}" for name in names if name != "season"]


def calendar_of(dates: np.ndarray, cycles: Sequence[str]) -> np.ndarray:
    days, years = dates.astype("datetime64[D]"), dates.astype("datetime64[Y]")
    start, end = years.astype("datetime64[D]"), (years + 1).astype("datetime64[D]")
    places = {
        "hour": ((dates - days) / np.timedelta64(1, "h"), 24),
        "weekday": ((days.astype(np.int64) + 3) % 7, 7),  # Monday is 0
        "season": ((days - start) / (end - start), 1),
    }
    columns = []
    for cycle in cycles:
        place, length = places[cycle]
        angle = 2 * np.pi * place / length
        columns += [place, np.sin(angle), np.cos(angle)][cycle == "season" :]
    return np.column_stack(columns)
