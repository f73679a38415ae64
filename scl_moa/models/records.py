"""The first rows of a new model as plain dicts, which can be kept and gone through again."""

import math
import numbers
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.encoding import target_position
from scl_moa.data.readers.iterables import has_parts
from scl_moa.data.rows import Layout
from scl_moa.data.single_rows import SCALARS
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError
from scl_moa.models.inputs import check_label, without_target

Record = dict[str, Any]


def record_of(row: dict[Any, Any], ignored: Sequence[str], layout: Layout) -> Record:
    """A copy without the label, in which a missing or ignored value is None."""
    named = ((str(key), cell) for key, cell in without_target(row, layout.target).items())
    return {name: None if name in ignored else _kept(name, cell, layout) for name, cell in named}


def label_of(y: Any, layout: Layout) -> Any:
    """None if it is missing."""
    check_label(y)
    return _kept(layout.target, y, layout)


def _kept(name: str, cell: Any, layout: Layout) -> Any:
    """It refuses a cell that no column could hold."""
    cell = cell if type(cell) in SCALARS else _usual(name, cell)
    cell = cell.item() if isinstance(cell, np.generic) else cell
    if cells.is_missing(cell, cells.Spelling(missing=layout.missing)):
        return None
    if isinstance(cell, float) and math.isinf(cell):
        raise InputError(
            f"The column {name!r} is infinite. Clip it, or have it count as missing with "
            f"{option('missing', 'inf', '-inf')}."
        )
    return cell


def _usual(name: str, cell: Any) -> Any:
    if not has_parts(cell):
        if pd.isna(cell):
            return None
        if isinstance(cell, np.datetime64):
            return pd.Timestamp(cell)
        if hasattr(cell, "item"):
            return cell.item()
        if isinstance(cell, numbers.Number):
            return float(cell)  # type: ignore[arg-type]
        return cell if isinstance(cell, date | time | timedelta) else cells.spelled(cell)
    raise InputError(
        f"The column {name!r} holds a {type(cell).__name__}, which no learner can use. Convert it, "
        f"or leave it out with {option('ignore', name)}."
    )


def rows_in(tables: Sequence[Table], target: str | None) -> Iterator[dict[str, Any]]:
    """Whichever way a table writes numbers and gaps, its rows have them as Python does.

    :param target: The name that the labels get, if there must be any.
    """
    for table in tables:
        names = dict(enumerate(table.names))
        if target is not None:
            names[target_position(target, table)] = target
        for chunk in table.chunks():
            columns = [_cells(table, chunk, position) for position in names]
            for row in zip(*columns, strict=True):
                yield dict(zip(names.values(), row, strict=True))


def labels_in(tables: Sequence[Table], target: str) -> list[Any]:
    """Each once, but for other spellings."""
    found: dict[str, Any] = {}
    for table in tables:
        for chunk in table.chunks():
            for value in cells.distinct(chunk.column(target_position(target, table)))[0]:
                if not cells.is_missing(value, table.spelling):
                    found.setdefault(cells.spelled(value), value)
    if not tables[0].untyped:
        return [*found.values()]
    present = [text for text in found if text.lower() not in cells.NOT_NUMBERS]
    return cells.typed(present if all(map(cells.NUMBER.fullmatch, present)) else found)


def _cells(table: Table, chunk: Chunk, position: int) -> list[Any]:
    column, spelling = chunk.column(position), table.spelling
    if cells.is_text(column) and (spelling.decimal != "." or spelling.thousands):
        values, stray = cells.numbers(column, spelling)
        if stray is None:
            return [*values.tolist()]
    return [None if cells.is_missing(cell, spelling) else cell for cell in column.to_pylist()]
