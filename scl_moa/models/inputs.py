"""What is given to a model, as tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.data.loading import finite
from scl_moa.data.readers.iterables import has_parts
from scl_moa.data.readers.libsvm import Libsvm
from scl_moa.data.readers.opening import is_paths, open_tables
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout
from scl_moa.data.table import Table
from scl_moa.errors import InputError, listed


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


def tables_of(data: Any, y: Any, layout: Layout, written: FileOptions) -> list[Table]:
    """`y` is None unless the labels are given apart."""
    written = replace(written, missing=(*layout.missing, *written.missing))
    if is_one_row(data, layout):
        data = [data if y is None else (data, y)]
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
    tables = open_tables(data, written)
    for table in tables:
        if not table.names and not (isinstance(data, pd.DataFrame) and not len(data)):
            raise InputError(f"{table.title} has no columns. Give {listed(layout.columns)}.")
        if isinstance(table, Libsvm) and all(map(str.isdecimal, layout.feature_names)):
            table.use(list(map(int, layout.feature_names)))
    return list(map(finite, tables))


def _is_named(row: Any) -> bool:
    return isinstance(row, Mapping | pd.Series)
