"""Finds out whether a column holds numbers, categories or dates, and refuses what is unclear."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.inference.open_quotes import OpenQuotes
from scl_moa.data.limits import MOST_VALUES
from scl_moa.data.readers.images import ENDINGS
from scl_moa.data.table import Chunk, Table
from scl_moa.data.vocabulary import Vocabulary
from scl_moa.errors import InputError, listed
from scl_moa.spellings import in_groups, lookalikes

# A column with more values than this is not a short list of categories.
_FEW = 20
# With more than this, it makes learners slow.
_MANY = 200


@dataclass
class Value:
    text: str
    original: Any
    place: str
    rows: int = 0


class ColumnProfile:
    """`kind` is "number", "nominal" or "date", and None while all cells were missing."""

    def __init__(self, name: str, *, nominal: bool, target: bool = False) -> None:
        self.name = name
        self.kind = "nominal" if nominal or target else None
        self._target = target
        self._vouched = nominal
        self.may_be_id = not nominal
        self.names_series = False
        """Then its values are categories, even if they are numbers."""
        self._declared = False
        self._vocabulary = Vocabulary()
        self._values: list[Value] = []
        self._quotes = OpenQuotes(name)
        self._next_count: float | None = None
        self.counts_rows = True

    def add(self, table: Table, chunk: Chunk, position: int) -> np.ndarray | None:
        """Gives the cells, if they are numbers."""
        column = chunk.column(position)
        if not _is_plain(column):
            raise InputError(
                f"The column {self.name!r} of {table.title} holds {column.type}, which no learner "
                f"can use. Convert it, or leave it out with {option('ignore')}."
            )
        self.kind = self.kind or _kind(column, table.spelling)
        if self.kind == "number":
            self._note_counting(numbers := numbers_of(table, chunk, position))
            return numbers
        if self.kind == "nominal":
            self._quotes.add(table, chunk, column)
            if len(self._values) <= MOST_VALUES:
                self._count(table, chunk, column)
        return None

    def _note_counting(self, values: np.ndarray) -> None:
        if self.counts_rows:
            first = values[0] if self._next_count is None else self._next_count
            self.counts_rows = np.array_equal(values, first + np.arange(len(values)))
            self._next_count = first + len(values)

    def _count(self, table: Table, chunk: Chunk, column: pa.Array) -> None:
        declared = pa.types.is_dictionary(column.type)
        self._declared |= declared
        values, codes = cells.distinct(column)
        counts = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
        for code, value in enumerate(values):
            if cells.is_missing(value, table.spelling):
                continue
            index = self._vocabulary.find(cells.spelled(value), exactly=declared)
            if index is None:
                index = self._vocabulary.add(cells.spelled(value))
                place = table.place(chunk, int(np.argmax(codes == code)))
                self._values.append(Value(cells.spelled(value), value, place))
                if len(self._values) > MOST_VALUES:
                    if self.may_be_id and not self._target:
                        return
                    self._check(self._values)
                    raise too_many(self.name, self._target)
            self._values[index].rows += int(counts[code])

    def values(self) -> list[Value]:
        """As declared, or else in natural order."""
        values = self._values
        if not self._declared:
            present = [value for value in values if value.text.lower() not in cells.NOT_NUMBERS]
            if all(cells.NUMBER.fullmatch(value.text) for value in present):
                values = present
        self._check(values)
        return values if self._declared else sorted(values, key=lambda v: cells.natural(v.text))

    def is_id(self) -> bool:
        """Whether most rows have a value of their own, some stock phrases aside."""
        counts = sorted((value.rows for value in self._values if value.rows), reverse=True)
        rare = [] if self._target else counts[_FEW:]
        return self.may_be_id and (
            (len(counts) > _FEW and len(counts) >= sum(counts) / 2)
            or (len(rare) > _MANY and len(rare) >= 0.8 * sum(rare))
        )

    def unfit_as(self) -> str | None:
        """What it is, if that is no feature."""
        if self.kind == "date":
            return "dates or times"
        if len(self._values) > MOST_VALUES:
            why = f"ids or free text, for having more than {MOST_VALUES:,} values"
        elif not self.is_id():
            return None
        elif all(value.rows < 2 for value in self._values):
            why = "text that never repeats"
        else:
            why = "ids or free text, whose values seldom repeat"
        self._quotes.check()
        if not (self._declared or self.names_series):
            self._check_numbers(self._values)
        return why

    def is_prose(self) -> bool:
        """Whether it has many values, of several words each."""
        words = [len(value.text.split()) for value in self._values[:_MANY]]
        return not self._vouched and len(words) > _FEW and bool(np.median(words) > 3)

    def names_images(self) -> bool:
        texts = [value.text.lower() for value in self._values[:_MANY]]
        return not self._vouched and bool(texts) and all(text.endswith(ENDINGS) for text in texts)

    def counts(self) -> Counter[str]:
        return Counter({value.text: value.rows for value in self._values})

    def _check(self, values: list[Value]) -> None:
        if self._vouched or self._declared or self.names_series:
            return
        self._quotes.check()
        for value in values:
            if value.text == self.name and self._target and value.rows * _FEW < self._rows():
                raise InputError(
                    f"The header comes again in {value.place}. Remove that row; or, if "
                    f"{value.text!r} is a class, give {option('nominal', self.name)}."
                )
        self._check_numbers(values)

    def _rows(self) -> int:
        return sum(value.rows for value in self._values)

    def _check_numbers(self, values: list[Value]) -> None:
        patterns = [cells.DRESSED_NUMBER]
        if len(values) > _FEW and not self._target:
            patterns.append(cells.NUMBER_WITH_UNIT)
        numbers, words = [], []
        for value in values:
            if any(pattern.fullmatch(value.text) for pattern in patterns):
                numbers.append(value)
            elif value.text.lower() not in cells.NOT_NUMBERS:
                words.append(value)
        outnumber = sum(v.rows for v in numbers) >= sum(v.rows for v in words)
        if not numbers or not (outnumber or len(numbers) > len(words)):
            return
        if self._target:
            for value in numbers:
                check_class(self.name, value.text, value.place)
        if words or not self._target:
            dressed = [value for value in numbers if not cells.NUMBER.fullmatch(value.text)]
            pointed = [value for value in numbers if "." in value.text]  # among decimal commas
            stray = (words or dressed or pointed or numbers)[0]
            raise not_a_number(self.name, stray.text, stray.place)

    def cautions(self) -> list[str]:
        values = self.values()
        texts = [value.text for value in values]
        notes = []
        if markers := [t for t in texts if t.lower() in cells.NOT_NUMBERS and not self._declared]:
            notes.append(
                f"In the column {self.name!r}, {markers[0]!r} is a value like any other. If it "
                f"means missing, give it to {option('missing')}."
            )
        if self._target and self._rows() > 50 and (lone := [v for v in values if v.rows == 1]):
            notes.append(
                f"Classes with a single row, such as the one in {lone[0].place}: "
                f"{listed(v.text for v in lone)}. If that is a slip or a total, remove it."
            )
        in_doubt = self._target and not (self._vouched or self._declared) and len(texts) > _FEW
        if in_doubt and all(map(cells.NUMBER.fullmatch, texts)):
            notes.append(
                f"The {len(texts):,} numbers in {self.name!r} are taken for classes. If they are "
                f"quantities, give {option('task', 'regression')}."
            )
        if len(texts) > _MANY and not (self._target or self._vouched):
            notes.append(
                f"The column {self.name!r} is used as {len(texts):,} categories, which is slow. If "
                f"it holds ids or free text, give {option('ignore', self.name)}."
            )
        if groups := lookalikes(texts):
            notes.append(
                f"The column {self.name!r} has values that look alike, but are kept apart: "
                f"{in_groups(groups)}."
            )
        return notes


def _is_plain(column: pa.Array) -> bool:
    tests = (pa.types.is_boolean, pa.types.is_dictionary, pa.types.is_temporal)
    return cells.is_text(column) or cells.is_number(column) or any(t(column.type) for t in tests)


def _kind(column: pa.Array, spelling: cells.Spelling) -> str | None:
    if pa.types.is_temporal(column.type):
        return "date"
    if not (cells.is_text(column) or cells.is_number(column)):
        return "nominal"
    values, stray = cells.numbers(column, spelling)
    if stray is None:
        return None if np.isnan(values).all() else "number"
    sample = [text.strip() for text in column.drop_null()[:200].to_pylist()]
    return "date" if 2 * len([*filter(cells.DATE.fullmatch, sample)]) > len(sample) else "nominal"


def numbers_of(table: Table, chunk: Chunk, position: int) -> np.ndarray:
    column, name = chunk.column(position), table.names[position]
    values, stray = cells.numbers(column, table.spelling)
    if stray is not None:
        raise not_a_number(name, str(column[stray].as_py()).strip(), table.place(chunk, stray))
    if np.isinf(values).any():
        place = table.place(chunk, int(np.isinf(values).argmax()))
        raise InputError(
            f"The column {name!r} is infinite in {place}. Clip it, or have it count as missing "
            f"with {option('missing', 'inf', '-inf')}."
        )
    return values


def not_a_number(name: str, text: str, place: str) -> InputError:
    if cells.DRESSED_NUMBER.fullmatch(text) or cells.NUMBER_WITH_UNIT.fullmatch(text):
        fix = (
            f"Save plain numbers, without units, or name their marks with {option('decimal')} and "
            f"{option('thousands')}"
        )
    else:
        fix = f"Mend the cell, or have it count as missing with {option('missing', text[:60])}"
    return InputError(
        f"The column {name!r} holds numbers, but {place} has {text[:60]!r}. {fix}. If the column "
        f"holds categories, give {option('nominal', name)}; to leave it out, "
        f"{option('ignore', name)}."
    )


def check_class(name: str, text: str, place: str) -> None:
    if re.fullmatch(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?", cells.meaning(text)):
        raise InputError(
            f"The target {name!r} has {text} in {place}, which looks like a measurement and not a "
            f"class. To predict it as a number, give {option('task', 'regression')}. Otherwise "
            f"name the labels' column with {option('target')}; if this is it, add "
            f"{option('nominal', name)}."
        )


def too_many(name: str, target: bool) -> InputError:
    what = "classes" if target else "values"
    fix = f"Leave it out with {option('ignore')}"
    if target:
        fix = (
            f"Name the labels' column with {option('target')}; or, for a quantity, give "
            f"{option('task', 'regression')}"
        )
    return InputError(
        f"The column {name!r} has more than {MOST_VALUES:,} {what}, which is the limit. "
        f"Is it an id or a date? {fix}."
    )
