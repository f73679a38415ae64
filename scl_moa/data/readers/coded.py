"""Columns as MOA and Weka hold them: numbers, which for a nominal attribute are indices."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from scl_moa.errors import InputError


def decoded(values: np.ndarray, nominal: Mapping[int, Sequence[str]]) -> list[pa.Array]:
    return [
        _category(column, nominal[position]) if position in nominal else pa.array(column)
        for position, column in enumerate(values.T)
    ]


def _category(indices: np.ndarray, values: Sequence[str]) -> pa.Array:
    missing = np.isnan(indices)
    if not np.isin(indices[~missing], range(len(values))).all():
        raise InputError(
            f"The stream declares the values {list(values)[:10]}, but its rows hold numbers that "
            "are no index of one. Number them from 0, or give the rows as a pair (x, y)."
        )
    codes = pa.array(np.where(missing, 0, indices).astype(np.int32), mask=missing)
    return pa.DictionaryArray.from_arrays(codes, pa.array(values, pa.string()))
