"""Says which concept each of a user's rows belongs to."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.arguments import name_of, option
from scl_moa.data import cells
from scl_moa.data.readers.opening import short_name
from scl_moa.data.table import Chunk, Table
from scl_moa.data.times import Clock, spell_time
from scl_moa.data.vocabulary import Vocabulary
from scl_moa.errors import InputError

Stretches = Iterator[tuple[str, int]]

_CALENDAR = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


def fewer_periods() -> str:
    return f"Ask for fewer {option('periods')}, or a longer {option('period')}"


class Splitter(ABC):
    """Is given the chunks in their order."""

    @property
    def way_out(self) -> str:
        """What to do about too many concepts."""
        return fewer_periods()

    @abstractmethod
    def cut(self, table: Table, chunk: Chunk) -> Stretches:
        """The concept and length of each stretch of the chunk's rows."""

    def restart(self) -> None:  # noqa: B027  (most have nothing to forget)
        """The next chunk is the first of a new pass."""


class ByTable(Splitter):
    @property
    def way_out(self) -> str:
        return f"Join some files, or cut them all into {option('periods')}"

    def __init__(self, tables: Sequence[Table]) -> None:
        names = list(map(short_name, tables))
        distinct = len(set(names)) == len(names)
        self.names = {
            t.title: n if distinct else t.title for t, n in zip(tables, names, strict=True)
        }

    def cut(self, table: Table, chunk: Chunk) -> Stretches:
        yield self.names[table.title], len(chunk)


class ByColumn(Splitter):
    def __init__(self, column: object, order: "ByTime | None") -> None:
        """:param order: Checks that the times do not go back."""
        self._column, self.order = column, order
        self._names = Vocabulary()

    @property
    def way_out(self) -> str:
        return (
            f"If {str(self._column)!r} is an id, a time or a feature, drop {option('concept')} and "
            f"cut the stream with {option('periods')} or {option('time')}; if it does name "
            "concepts, sort the rows by it"
        )

    def cut(self, table: Table, chunk: Chunk) -> Stretches:
        if self.order:
            self.order.read(table, chunk)
        position = table.index(self._column, f"from {option('concept')}")
        values, codes = cells.distinct(chunk.column(position))
        for start, rows in _runs(codes):
            value = None if codes[start] < 0 else values[codes[start]]
            if cells.is_missing(value, table.spelling):
                raise InputError(
                    f"The column {table.names[position]!r} is empty in "
                    f"{table.place(chunk, start)}. Give every row its concept."
                )
            index = self._names.find(text := cells.spelled(value))
            yield self._names.texts[self._names.add(text) if index is None else index], rows


class ByCount(Splitter):
    def __init__(self, length: Callable[[int], int]) -> None:
        """`length` gives the rows of each period, counted from 0."""
        self._length = length
        self.restart()

    def restart(self) -> None:
        self._periods = self._left = 0

    def cut(self, table: Table, chunk: Chunk) -> Stretches:
        return self.take(len(chunk))

    def take(self, rows: int) -> Stretches:
        while rows:
            if not self._left:
                self._left = self._length(self._periods)
                self._periods += 1
            if taken := min(rows, self._left):
                yield f"period {self._periods}", taken
            rows, self._left = rows - taken, self._left - taken


def evenly(rows: int, periods: int) -> ByCount:
    return ByCount(lambda i: -(-rows * (i + 1) // periods) - -(-rows * i // periods))


class ByTime(Splitter):
    """Periods of the given length or, after `divide`, equal parts of the whole span."""

    def __init__(self, clock: Clock, period: Any) -> None:
        self._clock, self._column, self._period = clock, " ".join(clock.columns), period
        self._starts: np.ndarray | None = None
        self._first: Any = None
        self.restart()

    def restart(self) -> None:
        self._last: Any = None

    def read(self, table: Table, chunk: Chunk) -> np.ndarray:
        times = self._clock.times(table, chunk)
        self._first = times[0] if self._first is None else self._first
        if times.dtype != self._first.dtype:
            raise InputError(f"{str(self._column)!r} mixes dates and numbers. Write all alike.")
        before = np.concatenate(([times[0] if self._last is None else self._last], times[:-1]))
        if (times < before).any():
            row = int(np.argmax(times < before))
            raise InputError(
                f"{str(self._column)!r} goes back from {spell_time(before[row])} to "
                f"{spell_time(times[row])} in {table.place(chunk, row)}. Sort the rows by it; or "
                f"drop {option('time')}, to take them in the order that they have."
            )
        self._last = times[-1]
        return times

    def divide(self, periods: int) -> None:
        """Call it once every chunk has been read."""
        starts = self._first + (self._last - self._first) * (np.arange(periods) / periods)
        if starts.dtype.kind == "M":
            unit = "D" if starts[-1] - starts[0] > np.timedelta64(10 * periods, "D") else "s"
            fine = starts[-1] - starts[0] < np.timedelta64(10 * periods, "s")
            starts = starts if fine else starts.astype(f"datetime64[{unit}]")
        self._starts = starts
        self.restart()

    def cut(self, table: Table, chunk: Chunk) -> Stretches:
        times = self.read(table, chunk)
        calendar = _CALENDAR.get(str(self._period).lower())
        if calendar and times.dtype.kind == "M":
            periods = pd.DatetimeIndex(times).to_period(calendar)
            return ((str(periods[start]), rows) for start, rows in _runs(periods.asi8))
        if self._starts is not None:
            starts = self._starts[np.maximum(0, np.searchsorted(self._starts, times, "right") - 1)]
        else:
            length = self._length(times.dtype.kind == "M")
            starts = self._first + (times - self._first) // length * length
        return ((f"from {spell_time(starts[start])}", rows) for start, rows in _runs(starts))

    def _length(self, dated: bool) -> Any:
        text = str(self._period)
        try:
            if dated != bool(cells.NUMBER.fullmatch(text)):
                length = pd.Timedelta(text).to_numpy() if dated else float(text)
                if length > 0 * length:
                    return length
        except ValueError:
            pass
        wanted = f"one of {', '.join(_CALENDAR)}, or a length such as 6h or 10D"
        raise InputError(
            f"{str(self._column)!r} holds {'dates' if dated else 'numbers'}, so "
            f"{name_of('period')} must be {wanted if dated else 'a number above 0'}; got "
            f"{self._period!r}."
        )


def _runs(keys: np.ndarray) -> Iterator[tuple[int, int]]:
    """The start and length of each run of equal keys."""
    starts = np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1])))
    return zip(starts.tolist(), np.diff(starts, append=len(keys)).tolist(), strict=True)
