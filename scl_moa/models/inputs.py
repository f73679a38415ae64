"""What is given to a model: its rows as tables, and its ids as text."""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.data.loading import finite
from scl_moa.data.readers.iterables import has_parts
from scl_moa.data.readers.libsvm import Libsvm
from scl_moa.data.readers.opening import is_paths, open_tables
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout
from scl_moa.data.table import Names, Table
from scl_moa.errors import InputError, listed

_LONGEST_ID = 1000


def is_one_row(data: Any, layout: Layout) -> bool:
    if isinstance(data, Mapping):
        return not any(map(has_parts, data.values()))
    if isinstance(data, pd.Series) or hasattr(data, "_fields"):
        return True
    if isinstance(data, list | tuple):
        # Words could be paths, or a row of nominal values.
        words = len(data) == layout.features == len(layout.nominal)
        return bool(data) and not any(map(has_parts, data)) and (words or not is_paths(data))
    shape = tuple(getattr(data, "shape", ()))
    return not isinstance(data, pd.DataFrame) and (len(shape) == 1 or shape == layout.shape)


def tables_of(data: Any, y: Any, layout: Layout, written: FileOptions | None) -> list[Table]:
    """`y` is None unless the labels are given apart."""
    written = written or FileOptions()
    written = replace(written, missing=(*layout.missing, *written.missing))
    if is_one_row(data, layout):
        data = [data if y is None else (without_target(data, layout.target), y)]
    elif y is not None:
        if is_paths(data if isinstance(data, list) else [data]):
            raise InputError("A file brings its labels in a column of its own. Leave y out.")
        if isinstance(data, Mapping) or (isinstance(data, list) and any(map(_is_named, data))):
            data = pd.DataFrame(data)
        if isinstance(data, pd.DataFrame):
            data = data.drop(columns=layout.target, errors="ignore")
        data = (data, y.rename(layout.target) if isinstance(y, pd.Series) else y)
    elif isinstance(data, list) and not data:
        data = np.empty((0, *layout.shape))
    elif isinstance(data, list) and all(type(row) is dict for row in data):
        data = [dict.fromkeys(key for row in data for key in row) | data[0], *data[1:]]
    tables = open_tables(data, written)
    for table in tables:
        if not table.names and not (isinstance(data, pd.DataFrame) and not len(data)):
            wanted = listed(layout.columns) or "a row some keys"
            raise InputError(f"{table.title} has no columns. Give {wanted}.")
        if isinstance(table, Libsvm) and all(map(str.isdecimal, layout.feature_names)):
            table.use(list(map(int, layout.feature_names)))
    return list(map(finite, tables))


def without_target(row: Any, target: str) -> Any:
    if not _is_named(row):
        return row
    place = None if target in row else Names("", [*map(str, row.keys())]).find(target)
    return {k: v for i, (k, v) in enumerate(row.items()) if k != target and i != place}


def with_label(row: dict[Any, Any], y: Any, target: str) -> dict[Any, Any]:
    """With `y`, or else its own label, under the target's very name."""
    features = without_target(row, target)
    own = (cell for key, cell in row.items() if key not in features)
    return features | {target: next(own, None) if y is None else y}


def check_one_row(data: Any, layout: Layout) -> None:
    """Whatever its cells hold, a dict with an id is one row."""
    if not (isinstance(data, Mapping) or is_one_row(data, layout)):
        raise InputError(
            f"An id goes with one row, such as a dict; got a {type(data).__name__}. Predict the "
            "rows one at a time, each with its id."
        )


def check_label(y: Any) -> None:
    if has_parts(y):
        raise InputError(f"A row's label is one value; got {y!r:.60}. Give each row its own.")


def id_text(given: Any) -> str:
    """The same for 17 and "17", which a file does not tell apart."""
    if type(given) is int:
        return str(given)
    if type(given) is not str:
        given = given.item() if isinstance(given, np.number) else given
        whole = isinstance(given, float) and abs(given) < 2**53 and given.is_integer()
        given = int(given) if whole else given
        if type(given) is int or (isinstance(given, uuid.UUID | date) and given == given):
            given = str(given)
    if not (isinstance(given, str) and 0 < len(given) <= _LONGEST_ID):
        raise InputError(
            f"An id must be a whole number, a UUID, a date or a text of 1 to {_LONGEST_ID:,} "
            f"characters; got {given!r:.60}."
        )
    return given if given.isascii() else given.encode(errors="backslashreplace").decode()


def _is_named(row: Any) -> bool:
    return isinstance(row, Mapping | pd.Series)
