"""Finds out how times are written, and refuses what could be read in two ways."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.date_text import ORDERS, Dates
from scl_moa.data.table import Chunk, Table
from scl_moa.data.times.clock import FIRST, Clock, spell_time
from scl_moa.data.times.columns import as_text, is_date, is_empty
from scl_moa.data.times.numbers import DATE_UNITS, TIME_UNITS, dates_of, is_plausible, spans_of
from scl_moa.errors import InputError, listed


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
    clock = Clock(tuple(map(str, columns)), written, argument)
    if written in DATE_UNITS:
        clock = replace(clock, written=None, unit=written)
    if len(columns) > 2 and not clock.written:
        raise InputError(
            f"{option(argument)} takes one column, or a date and a time of day; got "
            f"{len(columns)}. For more, say how they read with spaces between them, as in "
            f"{option('time_format', '%Y %m %d %H')}."
        )
    days = _DayEvidence(clock, dated or len(columns) > 1)
    hours = _HourEvidence(clock)
    for table, chunk in chunks:
        days.add(table, chunk)
        hours.add(table, chunk)
        if days.is_enough and hours.is_enough:
            break
    clock = replace(days.clock(), time_unit=hours.unit())
    return clock, days.notes(clock) + hours.notes()


class _DayEvidence:
    """What the first of a clock's columns shows of its spelling."""

    def __init__(self, clock: Clock, dated: bool) -> None:
        self._clock, self._dated = clock, dated
        self.is_enough = bool(clock.written or clock.unit)
        self._ways = dict.fromkeys(ORDERS, 0.0)
        """For each order that still fits, the days from row to row, added up."""
        self._last: dict[str, np.ndarray] = {}
        self._differ = False
        self._example: pa.Array | None = None
        self._notes: list[str] = []

    def add(self, table: Table, chunk: Chunk) -> None:
        if self.is_enough:
            return
        column = self._clock.columns_in(table, chunk)[0]
        if is_date(column):
            self._dated = self.is_enough = True
            return
        numbers, stray = cells.numbers(column, table.spelling)
        dates = None if stray is None else Dates(as_text(column))
        readings = {order: dates.read(order).local for order in self._ways} if dates else {}
        readable = np.any([~np.isnat(times) & np.isnan(numbers) for times in readings.values()], 0)
        self._dated |= bool(readable.any())
        if np.isfinite(numbers).any() and not self._clock.unit:
            if self._dated:
                self._take_numbers(table, chunk, numbers)
            self.is_enough = self._example is None
        if dates and dates.needs_order and readable.any():
            self._take_orders(table, chunk, column, readings, readable)
        elif readable.any():
            self.is_enough = self._example is None
        elif stray is not None and not np.isfinite(numbers).any():
            unread = np.flatnonzero(~is_empty(column, table.spelling))
            if len(unread):
                raise self._clock.unreadable(table, chunk, int(unread[0]))

    def _take_numbers(self, table: Table, chunk: Chunk, numbers: np.ndarray) -> None:
        given = np.flatnonzero(np.isfinite(numbers))
        fits = {unit: is_plausible(numbers[given], unit) for unit in DATE_UNITS}
        unit = max(fits, key=lambda unit: fits[unit].sum())
        row = int(given[np.argmin(fits[unit])])
        number = f"{numbers[row]:.15g}"
        if not fits[unit].all():
            raise InputError(
                f"{option(self._clock.argument)} needs dates in {listed(self._clock.columns)}, "
                f"but {table.place(chunk, row)} has the number {number}, and it is unclear which "
                f"date that is. Mend it, or say how they are written, as in "
                f"{option('time_format', '%Y%m')}; or give excel, unix or unix-ms as the format."
            )
        self._clock = replace(self._clock, unit=unit)
        self._notes.append(
            f"The numbers in {self._clock.columns[0]!r} are taken for {DATE_UNITS[unit]}: "
            f"{number} is {spell_time(dates_of(numbers, unit)[row])}."
        )

    def _take_orders(
        self,
        table: Table,
        chunk: Chunk,
        column: pa.Array,
        readings: dict[str, np.ndarray],
        readable: np.ndarray,
    ) -> None:
        if self._example is None:
            self._example = as_text(column).filter(readable)[:1]
        misfits = {order: readable & np.isnat(times) for order, times in readings.items()}
        if all(rows.any() for rows in misfits.values()):
            order = max(misfits, key=lambda order: int(misfits[order].argmax()))
            row = int(misfits[order].argmax())
            raise replace(self._clock, order=order).unreadable(table, chunk, row)
        for order, times in readings.items():
            if misfits[order].any():
                del self._ways[order]
                continue
            known = np.concatenate([self._last.get(order, times[:0]), times[readable]])
            self._ways[order] += abs(np.diff(known) / np.timedelta64(1, "D")).sum()
            self._last[order] = known[-1:]
        if {"dmy", "mdy"} <= self._ways.keys():
            self._differ |= bool((readings["dmy"] != readings["mdy"])[readable].any())
        # 13/01/24 may be in 2013, but then each new day would be a leap of a year.
        if self._ways.get("ymd", 0) > 3 * min(self._ways.values()):
            del self._ways["ymd"]
        self.is_enough = len(self._ways) == 1

    def clock(self) -> Clock:
        clock = self._clock
        if self._example is None:
            return replace(clock, dated=self._dated or bool(clock.written or clock.unit))
        orders = list(self._ways)
        if "ymd" in orders[1:] and self._ways["ymd"] < 1:  # a single day
            orders.remove("ymd")
        if orders == ["dmy", "mdy"] and not self._differ:
            return clock
        if len(orders) > 1:
            cell = self._example[0].as_py()
            if re.search("[a-z]{3}", cell, re.IGNORECASE) and not self._differ:
                orders = [order for order in orders if order != "mdy"]
            formats = (option("time_format", _format_like(cell, order)) for order in orders)
            raise InputError(
                f"The dates in {clock.columns[0]!r}, from {option(clock.argument)}, such as "
                f"{cell!r}, may have the {' or the '.join(FIRST[o] for o in orders)} first. Say "
                f"which, with {' or '.join(formats)}."
            )
        return replace(clock, order=orders[0])

    def notes(self, clock: Clock) -> list[str]:
        if self._example is None or clock.order is None:
            return self._notes
        time = spell_time(Dates(self._example).read(clock.order).local[0])
        return [
            *self._notes,
            f"The dates in {clock.columns[0]!r} have the {FIRST[clock.order]} first: "
            f"{self._example[0].as_py()} is {time}.",
        ]


class _HourEvidence:
    """What the numbers in a column of times of day stand for. Only all of them can tell."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.is_enough = len(clock.columns) != 2 or clock.has_one_format
        self._units: list[str] | None = None

    def add(self, table: Table, chunk: Chunk) -> None:
        if self.is_enough:
            return
        column = self._clock.columns_in(table, chunk)[1]
        numbers, stray = cells.numbers(column, table.spelling)
        if stray is not None or pa.types.is_temporal(column.type):
            self.is_enough = True
        elif not np.isnan(numbers).all():
            misfits = {
                unit: np.isnat(spans_of(numbers, unit)) & ~np.isnan(numbers)
                for unit in self._units or TIME_UNITS
            }
            self._units = [unit for unit, rows in misfits.items() if not rows.any()]
            if not self._units:
                row = max(int(rows.argmax()) for rows in misfits.values())
                raise InputError(
                    f"In {self._clock.columns[1]!r}, from {option(self._clock.argument)}, "
                    f"{table.place(chunk, row)} has {numbers[row]:.15g}, which is no time of day. "
                    "Write the times as in 18:30."
                )

    def unit(self) -> str | None:
        return self._units[0] if self._units else None

    def notes(self) -> list[str]:
        if (unit := self.unit()) is None:
            return []
        return [f"The numbers in {self._clock.columns[1]!r} are taken for {TIME_UNITS[unit]}."]


def _format_like(cell: str, order: str) -> str:
    """The format for dates that look like this one."""
    fields = [{"d": "%d", "m": "%m", "y": "%y"}[field] for field in order]
    fields += ["%I" if re.search(r"\d ?[ap]m", cell, re.IGNORECASE) else "%H", "%M", "%S", "%f"]

    def directive(found: re.Match[str]) -> str:
        if found["half"] or found["zone"]:
            return "%p" if found["half"] else "%z"
        field = fields.pop(0) if fields else found[0]
        if found[0].isalpha():
            return "%b" if len(found[0]) == 3 else "%B"
        return "%Y" if field == "%y" and len(found[0]) == 4 else field

    zone = r"(?P<zone>(?:(?<=:\d\d)|(?<= ))[+-]\d\d:?\d\d$|Z$)"
    month = r"(?<=\d[-/ ])[A-Za-z]{3,}(?=.\d)"
    return re.sub(rf"{zone}|(?P<half>[AaPp][Mm]$)|\d+|{month}", directive, cell)
