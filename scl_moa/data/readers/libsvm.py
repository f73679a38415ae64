"""LIBSVM's sparse rows, through scikit-learn. A feature's name is its index in the file."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from scl_moa.data.readers.file import FileTable, open_bytes, reading
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, check_width, chunk_rows
from scl_moa.errors import InputError

_ROW = re.compile(rb"^[-+.\de]+( qid:\d+)?\s+\d+:[-+.\de]+(\s|$)", re.MULTILINE)


class Libsvm(FileTable):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.untyped = True
        self.target = "label"
        first, last = 1, 0
        with reading(self.title):
            for x, _ in self._batches():
                first, last = x.indices.min(initial=first), x.indices.max(initial=last)
                check_width(self.title, last)
        self.use(range(first, last + 1))

    def use(self, indices: Sequence[int]) -> None:
        """Have these features, whether or not the file mentions them."""
        self.indices = indices
        self.names = [*map(str, indices), "label"]

    def _batches(self) -> Iterator[tuple[Any, np.ndarray]]:
        from sklearn.datasets import load_svmlight_file

        with open_bytes(self.source) as file:
            while lines := file.readlines(1 << 20):
                text = b"".join(lines).removeprefix(b"\xef\xbb\xbf")
                try:
                    yield load_svmlight_file(io.BytesIO(text), zero_based=True)
                except (ValueError, OverflowError) as error:
                    raise InputError(
                        f"Cannot read {self.title} as LIBSVM: {error}. A line must be a number "
                        "and then index:value pairs in rising order."
                    ) from None

    def _read(self) -> Iterator[Chunk]:
        step = chunk_rows(len(self.names))
        for x, y in self._batches():
            x.resize(len(y), max(self.indices, default=0) + 1)
            x = x[:, list(self.indices)]
            for start in range(0, len(y), step):
                rows = slice(start, start + step)
                yield Chunk([pa.array(y[rows])], x[rows].toarray())


def looks_like_libsvm(source: Source) -> bool:
    """Such files are published under any ending, or none."""
    with reading(source.title), open_bytes(source) as file:
        return bool(_ROW.search(b"".join(file.readline(1 << 16) for _ in range(10))))
