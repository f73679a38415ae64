"""Reads the times of a table, once it is settled how they are written."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.date_text import Dates, Stamps, times_of_day
from scl_moa.data.table import Chunk, Table
from scl_moa.data.times.columns import as_text, by_format, from_objects, is_date, is_empty, only_iso
from scl_moa.data.times.numbers import dates_of, spans_of
from scl_moa.errors import InputError, listed

FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}


@dataclass(frozen=True)
class Clock:
    """Where a table has its times, and how it writes them. A saved model holds this as JSON."""

    columns: tuple[str, ...]
    """One; or a date and a time of day."""
    written: str | None = None
    argument: str = "time"
    """The option that named the columns."""
    dated: bool = True
    """False if the times are plain numbers."""
    order: str | None = None
    """One of `ORDERS`, for dates such as 01/02/2024."""
    unit: str | None = None
    """One of `DATE_UNITS`, for numbers that stand for dates."""
    time_unit: str | None = None
    """One of `TIME_UNITS`, for numbers that stand for times of day."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(self.columns))  # JSON gives a list

    def times(self, table: Table, chunk: Chunk, *, optional: bool = False) -> np.ndarray:
        """Floats, or `datetime64[us]`. Dates with a time zone are taken in UTC.

        :param optional: An empty cell is NaN or NaT, and no error.
        """
        return self._read(table, chunk, optional, local=False)

    def local_times(self, table: Table, chunk: Chunk) -> np.ndarray:
        """As `times`, but as the clock on the wall showed them."""
        return self._read(table, chunk, optional=False, local=True)

    def columns_in(self, table: Table, chunk: Chunk) -> list[pa.Array]:
        purpose = f"from {option(self.argument)}"
        columns = [chunk.column(table.index(name, purpose)) for name in self.columns]
        for name, column in zip(self.columns, columns, strict=True):
            if column.type.num_fields:
                raise InputError(f"{name!r} ({purpose}) holds {column.type}. Give it as times.")
        return [c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in columns]

    @property
    def has_one_format(self) -> bool:
        """Whether `written` covers all columns, and not just the date of two."""
        return bool(self.written and (len(self.columns) != 2 or re.search("%[HIXc]", self.written)))

    def _read(self, table: Table, chunk: Chunk, optional: bool, local: bool) -> np.ndarray:
        columns = self.columns_in(table, chunk)
        if self.dated:
            stamps = self._stamps(columns, table.spelling)
            times = np.asarray(stamps.local if local else stamps.local - stamps.ahead, "M8[us]")
        else:
            times = cells.numbers(columns[0], table.spelling)[0]
        unread = np.flatnonzero(~np.isfinite(times))
        if len(unread) and optional:
            unread = unread[~is_empty(columns[0].take(unread), table.spelling)]
        if len(unread):
            raise self.unreadable(table, chunk, int(unread[0]))
        return times

    def _stamps(self, columns: list[pa.Array], spelling: cells.Spelling) -> Stamps:
        if not self.has_one_format or is_date(columns[0]):
            return self._in_parts(columns, spelling)
        text = pc.binary_join_element_wise(*map(as_text, columns), " ")
        stamps = by_format(text, str(self.written))
        if np.isnat(stamps.local).any() and len(columns) <= 2:
            parts = [only_iso(columns[0], str(self.written)), *columns[1:]]
            stamps = stamps.otherwise(replace(self, written=None)._in_parts(parts, spelling))
        return stamps

    def _in_parts(self, columns: list[pa.Array], spelling: cells.Spelling) -> Stamps:
        dates = self._dates(columns[0], spelling)
        if len(columns) == 1:
            return dates
        clock = times_of_day(as_text(columns[1]))
        if pa.types.is_duration(columns[1].type):
            clock = Stamps(columns[1].to_numpy(zero_copy_only=False).astype("m8[us]"))
        elif self.time_unit:
            numbers = cells.numbers(columns[1], spelling)[0]
            spans = spans_of(numbers, self.time_unit)
            clock = Stamps(np.where(np.isnan(numbers), clock.local, spans), clock.ahead)
        ahead = np.where(clock.ahead.astype(bool), clock.ahead, dates.ahead)
        return Stamps(dates.local.astype("M8[D]") + clock.local, ahead)

    def _dates(self, column: pa.Array, spelling: cells.Spelling) -> Stamps:
        if is_date(column):
            return from_objects(column)
        if self.written:
            return replace(self, columns=self.columns[:1])._stamps([column], spelling)
        if self.unit:
            numbers, stray = cells.numbers(column, spelling)
            counted = Stamps(dates_of(numbers, self.unit))
            if stray is None:
                return counted
        dates = Dates(as_text(column))
        stamps = dates.read(self.order) if self.order else dates.read_certain()
        return counted.otherwise(stamps) if self.unit else stamps

    def unreadable(self, table: Table, chunk: Chunk, row: int) -> InputError:
        parts = [column[row : row + 1] for column in self.columns_in(table, chunk)]
        place = f"In {listed(self.columns)}, {table.place(chunk, row)} has"
        if any(is_empty(part, table.spelling)[0] for part in parts):
            return InputError(f"{place} no time. Give every row its time.")
        texts = [as_text(part) for part in parts]
        cell = " ".join(text[0].as_py() for text in texts)
        example = option("time_format", "%d/%m/%Y %H:%M")
        fix = f"Mend it, or say how times are written, as in {example}"
        if self.written:
            fix = f"Mend it, or {option('time_format', self.written)}"
        elif not self.dated:
            fix = "The column starts with plain numbers, so write all its times as numbers"
        elif not cell.isdigit() and not np.isnat(times_of_day(texts[0]).local[0]):
            fix = f"Give the date's column first, as in {option(self.argument, 'date', 'time')}"
        elif self.order:
            fix = f"Other rows have the {FIRST[self.order]} first. {fix}"
        return InputError(
            f"{place} the time {cell[:60]!r}, which {option(self.argument)} cannot read. {fix}."
        )


def spell_time(time: np.generic) -> str:
    if isinstance(time, np.datetime64):
        return pd.Timestamp(time).isoformat(" ").removesuffix(" 00:00:00")
    return f"{time:.15g}"
