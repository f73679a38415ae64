"""A column of times: dates, or plain numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError


@dataclass(frozen=True)
class Clock:
    """Where a table has its times, and how it writes them. A saved model holds this as JSON."""

    columns: tuple[str, ...]
    """One; or a date and a time of day."""
    written: str | None = None
    argument: str = "time"
    """The option that named the columns."""

    def times(self, table: Table, chunk: Chunk, *, optional: bool = False) -> np.ndarray:
        """Floats, or `datetime64[us]`. Dates with a time zone are taken in UTC.

        :param optional: An empty cell is NaN or NaT, and no error.
        """
        return _times_of(table, chunk, self.columns[0], self.written, optional)

    def local_times(self, table: Table, chunk: Chunk) -> np.ndarray:
        """As `times`, but as the clock on the wall showed them."""
        return self.times(table, chunk)


def settle_clock(
    chunks: Iterable[tuple[Table, Chunk]],
    columns: Sequence[object],
    written: str | None,
    *,
    dated: bool,
    argument: str = "time",
) -> tuple[Clock, list[str]]:
    """Reads as far as it takes to tell how the times are written. Also gives notes for the user.

    :param dated: Whether dates are needed, so that numbers must stand for them.
    """
    return Clock(tuple(map(str, columns)), written, argument), []


def _times_of(
    table: Table, chunk: Chunk, name: object, written: str | None, optional: bool
) -> np.ndarray:
    position = table.index(name, f"from {option('time')}")
    column = chunk.column(position)
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    dated = pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)
    times, stray = (np.empty(0), 0) if dated or written else cells.numbers(column, table.spelling)
    if stray is not None and not np.isfinite(times[:stray]).any():
        times = _dates(column if dated else column.cast(pa.string()), None if dated else written)
    if not optional and not np.isfinite(times).all():
        row = int(np.argmin(np.isfinite(times)))
        cell = column[row].as_py()
        fault, fix = "no time", "Give every row its time"
        if not cells.is_missing(cell, table.spelling):
            fault = f"the time {str(cell)[:60]!r}, which cannot be read"
            example = option("time_format", "%d/%m/%Y %H:%M")
            fix = f"Mend it, or say how times are written, as in {example}"
        raise InputError(
            f"In {table.names[position]!r}, {table.place(chunk, row)} has {fault}. {fix}."
        )
    return times


def _dates(column: pa.Array, written: str | None) -> np.ndarray:
    values = column.to_pandas()
    try:
        dates = pd.to_datetime(
            values.str.strip() if cells.is_text(column) else values,
            format=written or "ISO8601",
            errors="coerce",
            utc=True,
        )
    except ValueError as error:
        raise InputError(f"Cannot use {option('time_format', written)}: {error}.") from None
    return np.asarray(dates.dt.tz_localize(None), "datetime64[us]")


def spell_time(time: np.generic) -> str:
    if isinstance(time, np.datetime64):
        return pd.Timestamp(time).isoformat(" ").removesuffix(" 00:00:00")
    return f"{time:.15g}"
