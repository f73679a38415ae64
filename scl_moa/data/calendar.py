"""Where a date lies in its day, its week and its year."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

CYCLES = ("hour", "weekday", "season")
DAY = 86_400_000_000
"""In microseconds."""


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
    return np.column_stack([form for cycle in cycles for form in _forms(cycle, *places[cycle])])


def calendar_at(microseconds: int, cycles: Sequence[str]) -> list[float]:
    """One row of `calendar_of`, for a date that is counted from 1970."""
    day, since_midnight = divmod(microseconds, DAY)
    hours = _forms("hour", since_midnight / (DAY / 24), 24) if "hour" in cycles else []
    return [*hours, *_of_day(day, (*cycles,))]


@functools.lru_cache(1024)
def _of_day(day: int, cycles: tuple[str, ...]) -> list[float]:
    days = np.array([day * DAY], "M8[us]")
    return [*calendar_of(days, [cycle for cycle in cycles if cycle != "hour"])[0].tolist()]


def _forms(cycle: str, place: Any, length: int) -> list[Any]:
    angle = 2 * np.pi * place / length
    return [place, np.sin(angle), np.cos(angle)][cycle == "season" :]
