"""A table whose labels are in a file of their own, one on each line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from scl_moa.arguments import option
from scl_moa.data.cells import DRESSED_NUMBER
from scl_moa.data.readers.file import FileTable, open_text, reading
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError
from scl_moa.files import as_given


class Labelled(FileTable):
    """An empty line is a missing label."""

    def __init__(self, features: Table, source: Source, encoding: str) -> None:
        super().__init__(source)
        self._features, self._encoding = features, encoding
        if features.target is not None:
            raise InputError(f"{features.title} has labels of its own. Drop {option('labels')}.")
        self.untyped, self.spelling = True, features.spelling
        self.aside, self.separator, self.notes = features.aside, features.separator, features.notes
        with reading(source.title):
            name = self._header(sum(map(len, features.chunks())))
        self._skipped = int(name is not None)
        self.target = name or "label"
        if features.find(self.target) is not None:
            raise InputError(
                f"{features.title} has a column {self.target!r}, which is also the name of the "
                f"labels in {source.title}. If it holds the labels, drop {option('labels')}; "
                "otherwise rename it."
            )
        self.title, self.names = features.title, [*features.names, self.target]

    def _labels(self) -> Iterator[str]:
        with open_text(self.source, self._encoding) as file:
            for line in map(str.strip, file):
                quoted = re.fullmatch('"((?:[^"]|"")*)"', line)
                yield as_given(quoted[1].replace('""', '"') if quoted else line)

    def _header(self, rows: int) -> str | None:
        """The first line, if it is one too many and no label. Otherwise the lengths must agree."""
        labels = self._labels()
        first = next(labels, None)
        lines, filled, recurs = int(first is not None), int(bool(first)), False
        for label in labels:
            lines += 1
            filled, recurs = lines if label else filled, recurs or label == first
        if (
            first
            and not (recurs or DRESSED_NUMBER.fullmatch(first))
            and filled <= rows + 1 <= lines
        ):
            self.notes.append(f"The first line of {self.source.title}, {first!r}, is its header.")
            return first
        if not filled <= rows <= lines:
            raise InputError(
                f"{self._features.title} has {rows:,} rows, and {self.source.title} has {filled:,} "
                f"labels. Give one label on a line for each row, or check {option('header')}."
            )
        return None

    def _read(self) -> Iterator[Chunk]:
        labels = islice(self._labels(), self._skipped, None)
        for chunk in self._features.chunks():
            column = pa.array([label or None for label in islice(labels, len(chunk))], pa.string())
            yield replace(chunk, columns=[*chunk.columns, column])
