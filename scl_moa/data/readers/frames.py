"""Frames and arrays, alone or with their labels beside them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from scl_moa.data.cells import spelled
from scl_moa.data.readers.arrow_types import plain
from scl_moa.data.table import Chunk, Table, check_width, chunk_rows
from scl_moa.errors import InputError


class InMemory(Table):
    def __init__(self, x: Any, y: Any = None) -> None:
        super().__init__("the data")
        self._matrix: Any = None
        self._columns: list[pa.Array] = []
        if not (isinstance(x, pd.DataFrame) or sparse.issparse(x)):
            x = as_array(x)
            x = pd.DataFrame(x) if x.dtype.names else x
        if isinstance(x, pd.DataFrame):
            self._take_frame(x)
        else:
            self._take_array(x)
        self._rows = x.shape[0]
        if y is not None:
            self._take_labels(x, y)

    def _take_frame(self, frame: pd.DataFrame) -> None:
        titles = list(frame.index.names)
        if isinstance(frame.index, pd.DatetimeIndex) and titles == [None]:
            titles = ["index"]
        self.aside = [str(n) for n in titles if n is not None and n not in frame]
        self.names = [*self.aside, *map(str, frame.columns)]
        check_width(self.title, len(self.names))
        levels = {str(name): level for level, name in enumerate(titles)}
        self._columns = [as_column(frame.index.get_level_values(levels[n])) for n in self.aside]
        self._columns += [as_column(column) for _, column in frame.items()]

    def _take_array(self, x: Any) -> None:
        if x.ndim < 2:
            raise InputError(
                f"x has the shape {x.shape}. Give it as rows by features, or use x.reshape(-1, 1)."
            )
        width = int(np.prod(x.shape[1:]))
        check_width(self.title, width)
        self.names, self.named = [f"x{i}" for i in range(width)], False
        self.shape = x.shape[1:] if x.ndim > 2 else None
        if sparse.issparse(x):
            self._matrix = x.tocsr()
        elif x.dtype.kind in "fiub":
            self._matrix = x.reshape(len(x), width)
        else:
            self._columns = list(map(as_column, x.reshape(len(x), width).T))

    def _take_labels(self, x: Any, y: Any) -> None:
        if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
            y = y.iloc[:, 0]
        if isinstance(y, pd.Series):
            shuffled = isinstance(x, pd.DataFrame) and not x.index.equals(y.index)
            if shuffled and len(x) == len(y) and set(x.index) == set(y.index):
                raise InputError("x and y have their rows in different orders. Use y.loc[x.index].")
        elif not isinstance(y, pd.Categorical):
            y = as_array(y)
            y = y[:, 0] if y.shape[1:] == (1,) else y
        if y.shape != (self._rows,):
            raise InputError(
                f"x has {self._rows:,} rows and y the shape {y.shape}. Give one label per row."
            )
        name = getattr(y, "name", None)
        self.target = "label" if name is None else str(name)
        if self.target in self.names:
            raise InputError(
                f"x has a column {self.target!r}, which is also the name of y. If it holds the "
                "labels, drop it from x or give x alone; otherwise rename it."
            )
        self.names = [*self.names, self.target]
        self._columns.append(as_column(y))

    def _read(self) -> Iterator[Chunk]:
        step = chunk_rows(len(self.names))
        for start in range(0, self._rows if self.names else 0, step):
            rows = slice(start, start + step)
            matrix = None if self._matrix is None else self._matrix[rows]
            if sparse.issparse(matrix):
                matrix = self._matrix[rows].toarray()
            yield Chunk([column[rows] for column in self._columns], matrix)


def as_array(values: Any) -> np.ndarray:
    if hasattr(values, "detach"):  # a tensor
        return values.detach().cpu().numpy()
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(float if values.dtype.kind in "fiu" else object), np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("The rows differ in length. Give every row all features.") from None
    # NumPy would turn a list's numbers, None and NaN into text if there is any among them.
    return np.asarray(values, object) if array.dtype.kind == "U" else array


def as_column(values: Any) -> pa.Array:
    """Values of mixed types become text, as they would be in a file."""
    if isinstance(getattr(values, "dtype", None), pd.SparseDtype):
        values = values.sparse.to_dense()
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return _as_text(values)
    if pa.types.is_temporal(column.type) and getattr(values, "dtype", object) == np.dtype(object):
        # Arrow would give all the zone of the first, and after a date drop the time of day.
        kinds = {(type(v), str(getattr(v, "tzinfo", None))) for v in values if not pd.isna(v)}
        if len(kinds) > 1:
            return _as_text(values)
    return plain(column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column)


def _as_text(values: Any) -> pa.Array:
    absent = (pd.api.types.is_scalar(value) and pd.isna(value) for value in values)
    texts = [None if gap else spelled(v) for v, gap in zip(values, absent, strict=True)]
    return pa.array(texts, pa.string())
