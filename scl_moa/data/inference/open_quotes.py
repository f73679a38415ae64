"""Tells text with line breaks from rows that an unclosed quote has swallowed."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scl_moa.arguments import option
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError


class OpenQuotes:
    """Swallowed rows bring their separators along. In prose, some cells have fewer."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._first: tuple[str, str] | None = None
        self._is_prose = False

    def add(self, table: Table, chunk: Chunk, column: pa.Array) -> None:
        if self._is_prose or table.separator is None:
            return
        breaks = np.maximum(_count(column, "\n"), _count(column, "\r"))
        if breaks.any():
            row = int(np.argmax(breaks > 0))
            self._first = self._first or (column[row].as_py(), table.place(chunk, row))
            least = breaks * (len(table.names) - 1)
            self._is_prose = bool((_count(column, table.separator) < least).any())

    def check(self) -> None:
        if self._first and not self._is_prose:
            raise several_lines(self._name, *self._first)


def several_lines(name: str, text: str, place: str) -> InputError:
    return InputError(
        f"The column {name!r} runs over several lines in {place}: {text[:60]!r}. Close its quote; "
        f"or, if it is meant, use {option('ignore')} or {option('nominal')}."
    )


def _count(column: pa.Array, mark: str) -> np.ndarray:
    return pc.count_substring(column, mark).fill_null(0).to_numpy()
