"""JSON Lines: an object on each line. A key that a row lacks is a missing value."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow.compute as pc

from scl_moa.data.cells import is_text
from scl_moa.data.readers.file import FileTable, open_text, reading
from scl_moa.data.readers.frames import as_column
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, check_width, chunk_rows
from scl_moa.errors import InputError


class JsonLines(FileTable):
    def __init__(self, source: Source, encoding: str) -> None:
        super().__init__(source)
        self._encoding = encoding
        filled: dict[str, bool] = {}
        followed: set[str] = set()
        ends: Counter[str] = Counter()
        with reading(self.title):
            for row in filter(None, self._rows()):
                *others, last = row
                followed.update(others)
                ends[last] += 1
                for key, value in row.items():
                    filled[key] = filled.get(key) or value is not None
                check_width(self.title, len(filled))
        if not filled:
            raise InputError(f"{self.title} is empty. Check that it was saved whole.")
        # The last column is the default target, so a key that first shows in a later row must
        # not take its place.
        last = max(ends, key=lambda key: (key not in followed, ends[key]))
        objects = {key[:i] for key in filled for i, mark in enumerate(key) if mark == "."}
        names = [key for key in filled if filled[key] or key not in objects]
        self.names = sorted(names, key=last.__eq__)

    def _rows(self) -> Iterator[dict[str, Any]]:
        with open_text(self.source, self._encoding) as file:
            for number, line in enumerate(file, 1):
                if not line.isspace():
                    yield row_of(line, number, self.title)

    def _read(self) -> Iterator[Chunk]:
        rows, step = self._rows(), min(10_000, chunk_rows(len(self.names)))
        while batch := list(islice(rows, step)):
            columns = (as_column([row.get(name) for row in batch]) for name in self.names)
            yield Chunk([pc.utf8_trim_whitespace(c) if is_text(c) else c for c in columns])


def row_of(line: str, number: int | None = None, title: str = "") -> dict[str, Any]:
    try:
        row = json.loads(line)
        if isinstance(row, dict):
            return _flat(row) if line.count("{") > 1 else row
        cause = "It is no object"
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", str(error)).removesuffix(" at")
    place = "" if number is None else f"line {number:,} of {title}, "
    raise InputError(
        f"Cannot read {place}{line.strip()[:60]!r}: {cause}. Each line must be one whole JSON "
        'object, such as {"size": 1.5, "sold": "yes"}.'
    )


def _flat(row: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"a": {"b": 1}} has the column a.b."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def looks_like_jsonl(source: Source) -> bool:
    """Where there is no ending to tell, as on standard input."""
    with reading(source.title), source.open() as file:
        start = file.read(100).removeprefix(b"\xef\xbb\xbf")
    return b"".join(start.split()).startswith(b'{"')
