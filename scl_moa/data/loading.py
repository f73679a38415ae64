"""Reading a user's data whole, or just its start."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from scl_moa.data.encoding import RowEncoder
from scl_moa.data.inference.layout import LayoutInference
from scl_moa.data.inference.roles import Roles
from scl_moa.data.raw import raw_inputs
from scl_moa.data.readers.opening import open_tables, share_features
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.table import Chunk, Derived, Table
from scl_moa.errors import InputError

# An iterator or a stream that goes on for longer than this is taken to be endless,
_LOOK_AHEAD = 50_000
# unless more rows are asked for, which are kept in memory as far as this.
_MOST_CELLS = 50_000_000


def read_all(
    data: Any, roles: Roles, written: FileOptions, like: LayoutInference | None = None
) -> tuple[Layout, Rows, LayoutInference, dict[str, np.ndarray]]:
    """The last is the cells of any columns of text or images, which are not in the rows."""
    tables = [finite(table) for table in open_tables(data, written)]
    share_features(tables)
    inference = LayoutInference(tables[0], roles)
    if like is not None:
        inference.follow(like)
    for table in tables:
        inference.check_alike(table)
        for chunk in table.chunks():
            inference.add(table, chunk)
    encoder = RowEncoder(inference.layout())
    parts = [encoder.rows(table, chunk) for table in tables for chunk in table.chunks()]
    reads, names = roles.raw_columns(tables[0])
    raw = {
        name: np.concatenate([raw_inputs(t, c, name, reads) for t in tables for c in t.chunks()])
        for name in names
    }
    return encoder.layout, Rows.joined(parts, encoder.layout), inference, raw


def finite(table: Table) -> Table:
    """The table, in a form that can be read again and again."""
    if table.unbounded:
        table, first = look_ahead(table, _most_rows(table))
        if table.unbounded:
            raise InputError(
                f"{table.title} is still going after {sum(map(len, first)):,} rows, and is needed "
                "whole here. Give a part of it, as with itertools.islice."
            )
    return table


def look_ahead(table: Table, rows: int | None) -> tuple[Table, list[Chunk]]:
    """A table with the same rows, and its first chunks. If it ends within `rows`, it is kept."""
    if rows is None or rows > _most_rows(table):
        rows = min(_LOOK_AHEAD, _most_rows(table))
    first, rest = [], table.chunks()
    for chunk in rest:
        first.append(chunk)
        if chunk.start + len(chunk) > rows:
            if not table.once:
                return table, first
            passes = chain([chain(first, rest)], iter(table.chunks, None))
            return Derived(table, passes.__next__, unbounded=True), first
    return Derived(table, first.copy, unbounded=False), first


def truncated(tables: Sequence[Table], rows: int) -> list[Table]:
    """The tables as far as their first rows."""
    kept: list[Table] = []
    for table in tables:
        if rows:
            kept.append(Derived(table, partial(_head, table, rows), table.unbounded))
            rows -= 0 if table is tables[-1] else sum(map(len, kept[-1].chunks()))
    return kept


def _head(table: Table, rows: int) -> Iterator[Chunk]:
    for chunk in table.chunks():
        if chunk.start + len(chunk) >= rows:
            yield chunk.take(np.arange(rows - chunk.start))
            return
        yield chunk


def _most_rows(table: Table) -> int:
    return _MOST_CELLS // max(10, len(table.names))
