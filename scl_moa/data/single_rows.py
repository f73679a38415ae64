"""Encodes one dict without making a table of it.

It reads the usual cells and gives up on any other. Such a row goes to `RowEncoder`, which alone
adds values to the layout and says what is wrong with a row.
"""

import math
import struct
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.data import cells
from scl_moa.data.calendar import calendar_at
from scl_moa.data.encoding import UNKNOWN, positions_of
from scl_moa.data.limits import LARGEST_LABEL
from scl_moa.data.rows import Layout
from scl_moa.data.stamps import series_of
from scl_moa.data.table import Names, Table
from scl_moa.data.times.single import moment_of
from scl_moa.data.vocabulary import Vocabulary
from scl_moa.data.words import codes_of
from scl_moa.errors import InputError

_NUMBERS = {float, int, bool, np.float64, np.float32, np.int64, np.int32, np.bool_}
_VALUES = {*_NUMBERS, str, np.str_, type(None)}
SCALARS = frozenset({*_VALUES, date, datetime, pd.Timestamp})
"""A dict with only these is surely one row."""
_MOST_PLANS = 256
_MOST_REMEMBERED = 20_000


class _UnusualError(Exception):
    pass


PackedRow = tuple["array[float]", "array[float] | None", "array[int] | None"]
"""The values, stamps and words of a moa.scl.source.Block."""


@dataclass(frozen=True)
class _Plan:
    """Where a dict with certain keys has each thing. Past its end is a missing value."""

    features: Callable[[tuple[Any, ...]], tuple[Any, ...]]
    text: list[int]
    time: list[int] | None
    series: int | None
    weight: int | None
    target: int | None
    gaps: tuple[None, ...]


class _Indices:
    """The index of each value of a nominal column."""

    def __init__(self, texts: tuple[str, ...], spelling: cells.Spelling) -> None:
        self._vocabulary, self._spelling = Vocabulary(texts), spelling
        self._met: dict[tuple[type, Any], float | None] = {}

    def of(self, value: Any) -> float | None:
        """NaN if it is missing, and None if it is new."""
        if (key := (type(value), value)) in self._met:
            return self._met[key]
        if type(value) not in _VALUES:
            raise _UnusualError
        value = value.item() if isinstance(value, np.generic) else value
        if cells.is_missing(value, self._spelling):
            index: float | None = math.nan
        elif (index := self._vocabulary.find(value)) is None:
            index = math.nan if cells.spelled(value).lower() in cells.NOT_NUMBERS else None
        if len(self._met) < _MOST_REMEMBERED and value == value:
            self._met[key] = index
        return index


class SingleRowEncoder:
    """:param completed: Takes a dict's keys as a table, and may add the columns that it lacks."""

    def __init__(self, layout: Layout, completed: Callable[[Table], Table]) -> None:
        spelling = cells.Spelling(missing=layout.missing)
        self._layout, self._completed = layout, completed
        self._derivation, self._stamps_rows = layout.derivation, layout.derivation.stamps_rows
        self._nominal = [
            (i, _Indices(texts, spelling))
            for i, texts in sorted(layout.nominal.items())
            if i < layout.plain
        ]
        self._pack = struct.Struct(f"{layout.plain}d").pack  # quicker than an array's own way
        self._classes = _Indices(layout.classes, spelling) if layout.classes else None
        self._sentinels = set(cells.sentinels_of(spelling))
        self._markers = set(cells.markers_of(spelling))
        self._lags = [math.nan] * len(layout.derivation.lags)
        self._dated = bool(layout.derivation.clock and layout.derivation.clock.dated)
        self._latest_time: tuple[tuple[Any, ...], float, list[float]] = ((), math.nan, [])
        self._series = lru_cache(_MOST_REMEMBERED, typed=True)(partial(_series, spelling))
        self._plans: dict[tuple[Any, ...], _Plan | None] = {}

    def row(
        self,
        row: dict[Any, Any],
        concept: int,
        *,
        labelled: bool = False,
        y: Any = None,
        weighted: bool = False,
        unknown: dict[str, str] | None = None,
    ) -> PackedRow | None:
        """None for a row that it cannot vouch for.

        :param labelled: The row must have a label: `y`, or else one of its own.
        :param unknown: If given, a new value counts as missing, and is noted here.
        """
        keys = tuple(row)
        if (plan := self._plans.get(keys)) is None and keys not in self._plans:
            plan = self._plan(keys)
        if plan is None or not SCALARS.issuperset(map(type, given := (*row.values(), *plan.gaps))):
            return None
        label, weight = math.nan, 1.0
        try:
            if labelled:
                own = None if plan.target is None else given[plan.target]
                label = self._label(own if y is None else y)
            if weighted and plan.weight is not None:
                weight = self._number(given[plan.weight]) / self._derivation.weight_unit
            if not weight >= 0:
                return None
            values = self._features([*plan.features(given)], unknown)
            stamps = self._stamps(given, plan, values) if self._stamps_rows else None
            values.fromlist([*self._lags, label, weight, concept])
            return values, stamps, self._words(given, plan) if plan.text else None
        except (_UnusualError, OverflowError, UnicodeError):
            return None

    def label(self, y: Any) -> float | None:
        """As a row holds it. None if it is missing, new or unusual."""
        try:
            return self._label(y)
        except (_UnusualError, OverflowError):
            return None

    def has_new_value(self, row: dict[Any, Any]) -> bool:
        names = self._layout.feature_names
        cells_of = ((row.get(names[i]), indices) for i, indices in self._nominal)
        return any(type(cell) in _VALUES and each.of(cell) is None for cell, each in cells_of)

    def _plan(self, keys: tuple[Any, ...]) -> _Plan | None:
        if len(self._plans) == _MOST_PLANS:
            self._plans.clear()
        plan = None
        if all(type(key) is str for key in keys):  # 1 and 1.0 would be one key, and two names
            plan = self._planned(self._completed(Names("the data", keys)), len(keys))
        self._plans[keys] = plan
        return plan

    def _planned(self, table: Table, keys: int) -> _Plan | None:
        derivation = self._derivation
        if derivation.encoder:  # which takes far longer than making a table
            return None
        columns = derivation.clock.columns if derivation.clock else ()
        time = [at for name in columns if (at := table.find(name)) is not None]
        try:
            for name in derivation.columns:
                table.index(name, "a feature")
            features = positions_of(self._layout, table)
        except InputError:
            return None
        if not table.names:
            return None
        return _Plan(
            itemgetter(*features)
            if len(features) > 1
            else lambda row: (*(row[i] for i in features),),
            [table.index(name, "its text") for name in derivation.text],
            time if time and len(time) == len(columns) else None,
            table.find(derivation.by) if derivation.by else None,
            table.find(derivation.weight) if derivation.weight else None,
            table.find(self._layout.target),
            (None,) * (len(table.names) - keys),
        )

    def _features(self, values: list[Any], unknown: dict[str, str] | None) -> "array[float]":
        for i, indices in self._nominal:
            if (index := indices.of(values[i])) is None:
                if unknown is None:
                    raise _UnusualError
                unknown.setdefault(self._layout.feature_names[i], cells.spelled(values[i]))
            values[i] = UNKNOWN if index is None else index
        try:
            numbers, sentinels = array("d", self._pack(*values)), self._sentinels
            if math.isfinite(sum(numbers)) and not (sentinels and sentinels.intersection(numbers)):
                return numbers
        except struct.error:
            pass
        nominal = self._layout.nominal
        return array("d", (v if i in nominal else self._number(v) for i, v in enumerate(values)))

    def _number(self, cell: Any) -> float:
        if cell is None:
            return math.nan
        if type(cell) not in _NUMBERS:
            if not isinstance(cell, str):
                raise _UnusualError
            if not cells.NUMBER.fullmatch(cell):
                if cell.lower() in self._markers and "inf" not in cell.lower():
                    return math.nan
                raise _UnusualError
        number = float(cell)
        if number in self._sentinels:
            return math.nan
        if math.isinf(number):
            raise _UnusualError
        return number

    def _label(self, y: Any) -> float:
        if type(y) not in _VALUES:
            raise _UnusualError
        label = self._number(y) if self._classes is None else self._classes.of(y)
        if label is None or not abs(label) <= LARGEST_LABEL:
            raise _UnusualError
        return label

    def _stamps(
        self, given: tuple[Any, ...], plan: _Plan, values: "array[float]"
    ) -> "array[float]":
        """Adds any calendar to the values."""
        time, series = math.nan, 0
        if plan.time and self._dated:
            written = tuple(given[i] for i in plan.time)
            # Equal dates may be in different zones, so only a text is known again.
            if written != self._latest_time[0] or type(written[0]) is not str:
                self._latest_time = (written, *self._time_and_calendar(written))
            _, time, calendar = self._latest_time
            values.extend(calendar)
        elif plan.time and math.isnan(time := self._number(given[plan.time[0]])):
            raise _UnusualError
        if plan.series is not None:
            series = self._series(given[plan.series])
        return array("d", (-1, time, series, 0))

    def _time_and_calendar(self, written: tuple[Any, ...]) -> tuple[float, list[float]]:
        clock, cycles = self._derivation.clock, self._derivation.calendar
        moment = moment_of(clock, written) if clock else None
        if moment is None or written[0] in self._sentinels or written[0] in self._layout.missing:
            raise _UnusualError
        return moment[0] / 1e6, calendar_at(moment[1], cycles) if cycles else []

    def _words(self, given: tuple[Any, ...], plan: _Plan) -> "array[int]":
        texts = [None if given[i] != given[i] else given[i] for i in plan.text]
        if not all(text is None or isinstance(text, str) for text in texts):
            raise _UnusualError
        codes = codes_of(texts)
        return array("i", (len(codes), *codes))


def _series(spelling: cells.Spelling, name: Any) -> int:
    name = name.item() if isinstance(name, np.generic) else name
    if type(name) not in _VALUES or cells.is_missing(name, spelling):
        raise _UnusualError
    return series_of(cells.spelled(name))
