"""What a row has beside its features and its label: its times, its series and its weight."""

import hashlib

import numpy as np

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.derivation import Derivation
from scl_moa.data.table import Chunk, Table
from scl_moa.data.times import Clock
from scl_moa.errors import InputError

NUMBER, TIME, SERIES, LABEL_TIME = range(4)
_LARGEST_TIME = 4e12
"""The loop counts in millionths."""


def stamps_of(table: Table, chunk: Chunk, derivation: Derivation) -> np.ndarray | None:
    """The rows have no number yet. A column that no feature needs may be absent."""
    clock, by = derivation.clock, derivation.by
    if not derivation.stamps_rows:
        return None
    stamps = np.zeros((len(chunk), 4))
    stamps[:, NUMBER] = -1
    if clock and (derivation.needs_time or _has(table, clock)):
        stamps[:, TIME] = _seconds(table, clock, clock.times(table, chunk), derivation.dated)
    else:
        stamps[:, TIME] = np.nan
    if by and (derivation.lags or table.find(by) is not None):
        stamps[:, SERIES] = _series(table, chunk, by)
    if (known := derivation.label_time) and _has(table, known):
        times = known.times(table, chunk, optional=True)
        stamps[:, LABEL_TIME] = _seconds(table, known, times, derivation.dated)
        if (np.abs(stamps[:, [TIME, LABEL_TIME]]) > _LARGEST_TIME).any():
            raise InputError(
                f"With {option('label_time')}, times must be within {_LARGEST_TIME:.0e} of 0. "
                "Write them in a larger unit, or as dates."
            )
    return stamps


def early_labels(stamps: np.ndarray | None, derivation: Derivation) -> int:
    """The rows whose label is said to be known before the row came."""
    if stamps is None or derivation.label_time is None:
        return 0
    return int(np.count_nonzero(stamps[:, LABEL_TIME] < stamps[:, TIME]))


def _has(table: Table, clock: Clock) -> bool:
    return all(table.find(column) is not None for column in clock.columns)


def _seconds(table: Table, clock: Clock, times: np.ndarray, dated: bool) -> np.ndarray:
    if (times.dtype.kind == "M") != dated and np.isfinite(times).any():
        has, wanted = ("numbers", "dates") if dated else ("dates", "numbers")
        raise InputError(
            f"The column {clock.columns[0]!r} of {table.title} holds {has}, but the rows' times "
            f"are {wanted}. Write all alike."
        )
    if times.dtype.kind == "M":
        return np.asarray((times - np.datetime64(0, "us")) / np.timedelta64(1, "s"))
    return times


def _series(table: Table, chunk: Chunk, name: str) -> np.ndarray:
    """A hash of each row's value, which is the same in every file and needs no list of them."""
    values, codes = cells.distinct(chunk.column(table.index(name, f"from {option('by')}")))
    absent = np.array([*(cells.is_missing(value, table.spelling) for value in values), True])[codes]
    if absent.any():
        raise InputError(
            f"The column {name!r} is empty in {table.place(chunk, int(absent.argmax()))}. Give "
            "every row its series."
        )
    return np.array([series_of(cells.spelled(value)) for value in values])[codes]


def series_of(text: str) -> int:
    return int(hashlib.sha256(cells.meaning(text).encode()).hexdigest()[:13], 16)


def weights_of(table: Table, chunk: Chunk, name: str | None, unit: float = 1) -> np.ndarray | None:
    """From the column, if the table has it; otherwise those that the data itself has, if any."""
    position = None if name is None else table.find(name)
    if position is None:
        if chunk.weight is not None and not (np.isfinite(chunk.weight) & (chunk.weight >= 0)).all():
            raise InputError(f"{table.title} has negative or infinite weights. Correct them.")
        return chunk.weight
    column = chunk.column(position)
    weights = cells.numbers(column, table.spelling)[0]
    if (wrong := ~(np.isfinite(weights) & (weights >= 0))).any():
        row = int(wrong.argmax())
        cell = "" if column[row].as_py() is None else str(column[row].as_py())
        raise InputError(
            f"The weight in {table.place(chunk, row)} is {cell[:60]!r}. Give a number from 0 up."
        )
    return weights / unit
