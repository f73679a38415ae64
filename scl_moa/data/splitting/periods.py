"""From what a user says about concepts to a splitter, and to the timeline of finite tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from scl_moa.arguments import name_of, option
from scl_moa.data import cells
from scl_moa.data.limits import MOST_CONCEPTS
from scl_moa.data.splitting.splitters import (
    ByColumn,
    ByCount,
    ByTable,
    ByTime,
    Splitter,
    evenly,
    fewer_periods,
)
from scl_moa.data.splitting.timeline import FEW, Timeline
from scl_moa.data.table import Chunk, Table
from scl_moa.data.times import Clock, settle_clock
from scl_moa.defaults import PERIODS
from scl_moa.errors import InputError, listed
from scl_moa.validation import several, whole_number


@dataclass
class SplitOptions:
    """See `from_data`."""

    concept: Any = None
    time: Any = None
    time_format: str | None = None
    periods: int | None = None
    period: Any = None
    clock: Clock | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.time = several(self.time) or None
        given = [name for name in ("periods", "period") if getattr(self, name) is not None]
        if self.concept is not None and given:
            raise InputError(
                f"{option('concept')} and {option(given[0])} both say where concepts end. Keep one."
            )
        if self.periods is not None and self.period is not None:
            raise InputError(
                f"{option('periods')} is a number of periods, and {option('period')} a length. "
                "Keep one."
            )
        if self.time_format is not None and self.time is None:
            raise InputError(
                f"{option('time_format')} needs the times' column. Name it with {option('time')}."
            )
        if self.periods is not None:
            self.periods = whole_number(name_of("periods"), self.periods, 1, MOST_CONCEPTS)
        if self.period is not None and self.time is None:
            if not str(self.period).isdecimal():
                raise InputError(
                    f"Without {option('time')}, {option('period')} is a number of rows; got "
                    f"{self.period!r}. For a length of time, name the times' column with "
                    f"{option('time')}."
                )
            self.period = whole_number(name_of("period"), int(self.period), 1, 2**53)

    def settle(self, chunks: Iterable[tuple[Table, Chunk]], *, dated: bool = False) -> list[str]:
        """Finds out how the times are written, and gives notes on that."""
        if self.time is None:
            return []
        dated |= self.period is not None and not cells.NUMBER.fullmatch(str(self.period))
        self.clock, notes = settle_clock(chunks, self.time, self.time_format, dated=dated)
        return notes

    def splitter(self, tables: Sequence[Table]) -> Splitter | None:
        """None if the periods depend on the number of rows."""
        if self.concept is not None:
            return ByColumn(self.concept, ByTime(self.clock, None) if self.clock else None)
        if self.clock is not None:
            return ByTime(self.clock, self.period)
        if self.period is not None:
            return ByCount(lambda _: self.period)
        return ByTable(tables) if len(tables) > 1 and self.periods is None else None

    def cuts_periods(self, tables: Sequence[Table]) -> bool:
        return not isinstance(self.splitter(tables), ByColumn | ByTable)

    def describe(self, tables: Sequence[Table], concepts: int | None) -> list[str]:
        if self.concept is not None:
            return []
        if isinstance(self.splitter(tables), ByTable):
            return [f"Each of the {len(tables)} parts of the data is one concept."]
        if concepts == 1:
            return ["No concepts are marked, and the stream is one period."]
        if self.time is None:
            how = "of equal length" if self.period is None else f"of {self.period:,} rows"
        else:
            how = "of equal duration" if self.period is None else f"({self.period})"
            how += f" by {listed(self.time)}"
        count = "periods" if concepts is None else f"{concepts:,} periods"
        return [f"No concepts are marked, so the stream is cut into {count} {how}."]


def split_whole(
    tables: Sequence[Table], split: SplitOptions, look: Callable[[Table, Chunk], None]
) -> tuple[Timeline, Splitter]:
    """Reads the tables through, and shows each chunk to `look`."""
    splitter, rows = split.splitter(tables), 0
    timeline = Timeline(fewer_periods() if splitter is None else splitter.way_out)
    clock = splitter if isinstance(splitter, ByTime) and split.period is None else None
    for table, chunk in all_chunks(tables):
        if clock:
            clock.read(table, chunk)
        elif splitter:
            timeline.extend(splitter.cut(table, chunk))
        look(table, chunk)
        rows += len(chunk)
    periods = split.periods or min(PERIODS, max(1, rows // FEW))
    if splitter is None:
        if periods > rows:
            raise InputError(f"{rows:,} rows cannot make {periods:,} periods. Ask for fewer.")
        splitter = evenly(rows, periods)
        timeline.extend(splitter.take(rows))
    elif clock:
        clock.divide(periods)
        for table, chunk in all_chunks(tables):
            timeline.extend(clock.cut(table, chunk))
    elif split.concept is not None:
        timeline.check_lasting()
    return timeline, splitter


def all_chunks(tables: Sequence[Table]) -> Iterator[tuple[Table, Chunk]]:
    for table in tables:
        chunk = None
        for chunk in table.chunks():
            yield table, chunk
        if chunk is None:
            raise InputError(f"{table.title} has no rows. Check that it is whole, or leave it out.")
