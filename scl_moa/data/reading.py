"""A user's data, whole, as rows in memory."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from scl_moa.data.coding import Coder
from scl_moa.data.readers.opening import open_tables, share_features
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.survey import Roles, Survey
from scl_moa.data.table import Chunk, Kept, Table
from scl_moa.errors import InputError, one_of

# An iterator or a stream that goes on for longer than this is taken to be endless.
_MOST_CELLS = 50_000_000


def read_all(data: Any, target: Any = None, **options: Any) -> tuple[Layout, Rows]:
    """Takes `from_data`'s options for files, and `ignore`, `nominal` and `classes`."""
    roles = {name: options.pop(name) for name in ("ignore", "nominal", "classes") if name in options}
    tables = [finite(table) for table in open_tables(data, file_options(options))]
    share_features(tables)
    survey = Survey(tables[0], Roles(target, **roles))
    for table in tables:
        survey.check_alike(table)
        for chunk in table.chunks():
            survey.add(table, chunk)
    coder = Coder(survey.layout())
    parts = [coder.rows(table, chunk) for table in tables for chunk in table.chunks()]
    return coder.layout, Rows.joined(parts, coder.layout.features)


def file_options(given: Mapping[str, Any]) -> FileOptions:
    known = [field.name for field in dataclasses.fields(FileOptions)]
    return FileOptions(**{one_of("An option", name, known): given[name] for name in given})


def finite(table: Table) -> Table:
    """The table, in a form that can be read again and again."""
    if not table.unbounded:
        return table
    chunks: list[Chunk] = []
    for chunk in table.chunks():
        chunks.append(chunk)
        if (chunk.start + len(chunk)) * max(10, len(table.names)) > _MOST_CELLS:
            raise InputError(
                f"{table.title} is still going after {chunk.start:,} rows, and is needed whole "
                "here. Give a part of it, as with itertools.islice."
            )
    return Kept(table, chunks)
