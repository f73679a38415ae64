"""The way of a user's rows: they are read, their layout is inferred, and they are split."""

from collections.abc import Sequence
from typing import Any

from scl_moa.arguments import option
from scl_moa.data.inference.derived import Chunks, settle_derivation
from scl_moa.data.inference.layout import LayoutInference
from scl_moa.data.inference.roles import Roles
from scl_moa.data.loading import finite, look_ahead, truncated
from scl_moa.data.readers.file import FileTable
from scl_moa.data.readers.opening import open_tables, share_features, short_name
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.readers.unchanged import unchanged
from scl_moa.data.splitting.endless import EndlessData
from scl_moa.data.splitting.finite import FiniteData
from scl_moa.data.splitting.holdout import Holdout
from scl_moa.data.splitting.periods import SplitOptions, all_chunks
from scl_moa.data.table import Table
from scl_moa.errors import InputError

_ENCODED_ROWS = 2048


def open_and_split(
    data: Any,
    test: Any,
    *,
    written: FileOptions,
    roles: Roles,
    split: SplitOptions,
    holdout: Holdout,
    max_rows: int | None,
    preprocess: bool,
    name: str | None,
) -> FiniteData | EndlessData:
    tables = open_tables(data, written)
    tests = [] if test is None else list(map(finite, open_tables(test, written)))
    if test is not None:
        _check_apart(data is test, tables, tests, holdout)
    if test is not None and roles.lags:
        raise InputError(
            f"The rows of {option('test')} have no place in the stream, and so no lags. Put them "
            f"in the stream and give {option('holdout', 'none')}, or drop {option('lags')}."
        )
    share_features([*tables, *tests])
    name = str(name or short_name(tables[0]) + (f" and {len(tables) - 1} more" * (len(tables) > 1)))
    inference = LayoutInference(tables[0], roles, preprocess=preprocess)
    if roles.lags and holdout.count(10**9):
        inference.notes.append(
            "A held-out label is never a lag, so some lags are missing. For a plain forecast, "
            f"give {option('holdout', 'none')}."
        )
    for table in (*tables, *tests):
        inference.check_alike(table)
        table.longest_chunk = None if roles.encoder is None else _ENCODED_ROWS
    tables = list(map(unchanged, tables))
    if max_rows:
        tables = truncated(tables, max_rows)
    if tables[0].unbounded:
        table, first = look_ahead(tables[0], max_rows)
        if table.unbounded:
            settle_derived(inference, roles, split, lambda: ((table, chunk) for chunk in first))
            return EndlessData(name, table, first, tests, inference, split, holdout, max_rows)
        tables = [table]
    settle_derived(inference, roles, split, lambda: all_chunks(tables))
    return FiniteData(name, tables, tests, inference, split, holdout)


def settle_derived(
    inference: LayoutInference, roles: Roles, split: SplitOptions, chunks: Chunks
) -> None:
    inference.notes += split.settle(chunks(), dated=bool(roles.needing_dates()))
    inference.derivation, notes = settle_derivation(roles, split.clock, chunks)
    inference.notes += notes


def _check_apart(
    same: bool, tables: Sequence[Table], tests: Sequence[Table], holdout: Holdout
) -> None:
    if holdout != Holdout():
        raise InputError(
            f"{option('test')} gives the held-out rows, so none are chosen. Drop "
            f"{option('holdout')}."
        )
    streamed, given = (
        {table.path.resolve() for table in part if isinstance(table, FileTable)}
        for part in (tables, tests)
    )
    if same or streamed & given:
        raise InputError(
            f"The same data is given as the stream and as {option('test')}, so learners would be "
            f"scored on rows that they have learned. Keep them apart, or drop {option('test')}."
        )
