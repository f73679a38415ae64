"""The cells of a column of texts or images, as an encoder takes them."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from scl_moa.data.table import Chunk, Table
from scl_moa.data.words import as_text
from scl_moa.errors import InputError


def raw_inputs(table: Table, chunk: Chunk, name: str, reads: str) -> np.ndarray:
    """Texts; or images, as paths or as the content of their files. None for an empty cell."""
    column = chunk.column(table.index(name, f"its {reads}"))
    if column.type.num_fields:
        raise InputError(
            f"The column {name!r} of {table.title} holds {column.type}. Give "
            f"{'a text' if reads == 'text' else 'the path or the bytes of one image'} in each cell."
        )
    stored = column.type in (pa.binary(), pa.large_binary())
    cells = (column if stored and reads == "images" else as_text(column)).to_pylist()
    inputs = np.full(len(cells), None, object)
    folder = table.folder or Path.cwd()
    for row, cell in enumerate(cells):
        if cell and cell.strip():
            inputs[row] = (
                cell if reads == "text" or stored else _file(cell, folder, table, chunk, row)
            )
    return inputs


def _file(cell: Any, folder: Path, table: Table, chunk: Chunk, row: int) -> Path:
    path = folder / cell
    try:
        if path.is_file():
            return path
    except OSError:  # such as a text that is too long for a name
        pass
    raise InputError(
        f"There is no image file {cell[:200]!r}, which {table.place(chunk, row)} names. Give "
        f"paths that are absolute, or that start from {folder}."
    )
