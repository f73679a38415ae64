"""Anything that gives one row at a time: lists, generators, PyTorch's data sets."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.data.readers.frames import as_array, as_column
from scl_moa.data.table import Chunk, Table, check_width, chunk_rows
from scl_moa.errors import InputError, listed

_NO_LABEL = object()
# Rows that are dicts may leave keys out; so many are looked at for the columns.
_ROWS_FOR_NAMES = 1000


@dataclass(frozen=True)
class _Row:
    x: dict[str, Any] | np.ndarray
    y: Any


class RowByRow(Table):
    def __init__(self, rows: Any) -> None:
        super().__init__("the data", unbounded=not isinstance(rows, Sized))
        self._source = rows
        started = self._rows()
        first = list(islice(started, 1))
        if not first:
            raise InputError("The data has no rows. If it is an iterator, it may be used up.")
        x = first[0].x
        if isinstance(x, dict):
            first += islice(started, _ROWS_FOR_NAMES)
            keys = (key for row in first if isinstance(row.x, dict) for key in row.x)
            self._features = list(dict.fromkeys(keys))
        else:
            check_width(self.title, x.size)
            self._features, self.named = [f"x{i}" for i in range(x.size)], False
            self.shape = x.shape if x.ndim > 1 else None
        self.names = self._features
        if first[0].y is not _NO_LABEL:
            self.target = "y" if "label" in self._features else "label"
            self.names = [*self._features, self.target]
        self.once = isinstance(rows, Iterator)
        self._started: Iterator[_Row] | None = chain(first, started)

    def _rows(self) -> Iterator[_Row]:
        source = self._source
        if not isinstance(source, Iterable):  # a PyTorch data set need not know where it ends
            return map(_row, (source[i] for i in range(len(source))))
        return map(_row, source)

    def _read(self) -> Iterator[Chunk]:
        rows, self._started = self._started or (None if self.once else self._rows()), None
        if rows is None:
            raise InputError(
                "The iterator has been read, and cannot start again. Make a scenario from a new "
                "one for each run; `compare` takes a function from the seed to a scenario."
            )
        step, start = min(5000, chunk_rows(len(self.names))), 0
        while batch := list(islice(rows, step)):
            for number, row in enumerate(batch, start + 1):
                self._check(number, row)
            start += len(batch)
            yield self._chunk(batch)

    def _check(self, number: int, row: _Row) -> None:
        if isinstance(row.x, dict) != self.named or (row.y is _NO_LABEL) != (self.target is None):
            raise InputError(f"Row {number:,} is not of the first row's form. Make them alike.")
        if isinstance(row.x, dict):
            if new := row.x.keys() - self._features:
                raise InputError(
                    f"Row {number:,} brings the new columns {listed(sorted(new))}. Give the first "
                    "row every key, with None where it has no value."
                )
        elif row.x.shape != (self.shape or (len(self._features),)):
            raise InputError(
                f"Row {number:,} has the shape {row.x.shape}, unlike the first. Make them alike."
            )

    def _chunk(self, batch: list[_Row]) -> Chunk:
        inputs: list[Any] = [row.x for row in batch]
        labels = [as_column([row.y for row in batch])] if self.target else []
        if self.named:
            return Chunk(
                [*(as_column([x.get(n) for x in inputs]) for n in self._features), *labels]
            )
        x = np.stack(inputs).reshape(len(batch), -1)
        if x.dtype.kind == "O":
            return Chunk([*map(as_column, x.T), *labels])
        return Chunk(labels, x)


def _row(given: Any) -> _Row:
    """A copy, since an iterator may write each row over the last."""
    if hasattr(given, "java_instance") and hasattr(given, "y_index"):  # CapyMOA's
        return _Row(np.array(given.x), given.y_label)
    pair = isinstance(given, tuple | list) and len(given) == 2 and not hasattr(given, "_fields")
    if not (pair and has_parts(given[0])):
        return _Row(_inputs(given), _NO_LABEL)
    x, y = given
    if has_parts(y) and np.size(y := as_array(y)) != 1:
        raise InputError(
            f"A row's label has the shape {y.shape}. Give one row and one label at a time; "
            "for a DataLoader, give its dataset."
        )
    return _Row(_inputs(x), y.item() if hasattr(y, "item") else y)


def _inputs(x: Any) -> dict[str, Any] | np.ndarray:
    if hasattr(x, "_fields"):  # a named tuple; pandas puts the row's index into its own
        x = {name: value for name, value in x._asdict().items() if name != "Index"}
    if isinstance(x, Mapping | pd.Series):
        return {str(name): value for name, value in x.items()}
    if not has_parts(x):
        raise InputError(
            f"A row must be a dict, a list of values or a pair (x, y); got {x!r:.80}. "
            "For lines of text, give the file's path."
        )
    return np.array(as_array(x))


def has_parts(value: Any) -> bool:
    return isinstance(value, Mapping | tuple | list) or np.ndim(value) > 0
