"""Tells text with line breaks from rows that an unclosed quote has swallowed."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scl_moa.arguments import option
from scl_moa.data.cells import is_text
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError


class OpenQuotes:
    """Swallowed rows bring their separators along. In prose, some cells have fewer."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._first: tuple[str, str] | None = None
        self._is_prose = False

    def add(self, table: Table, chunk: Chunk, column: pa.Array) -> None:
        if self._is_prose or table.separator is None or not is_text(column):
            return
        before = table.index(self._name, "a column")
        after = len(table.names) - 1 - before
        broken = pc.match_substring_regex(column, r"[\r\n]\s*\S").fill_null(False)
        for row in np.flatnonzero(broken.to_numpy(zero_copy_only=False)).tolist():
            text = column[row].as_py()
            self._first = self._first or (text, table.place(chunk, row))
            lines = re.split(r"[\r\n]+", text.rstrip("\r\n"))
            first, *whole, last = (line.count(table.separator) for line in lines)
            if first < after or last < before or any(n < before + after for n in whole):
                self._is_prose = True
                return

    def check(self) -> None:
        if self._first and not self._is_prose:
            text, place = self._first
            raise InputError(
                f"The column {self._name!r} runs over several lines in {place}: {text[:60]!r}. "
                f"Close its quote; or, if it is meant, use {option('ignore')} or "
                f"{option('nominal')}."
            )
