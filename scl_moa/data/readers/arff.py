"""ARFF, through Weka's reader in MOA's jar."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from scl_moa.data.readers.coded import decoded
from scl_moa.data.readers.file import FileTable, reading
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, chunk_rows
from scl_moa.jvm.runtime import java_class, java_errors


class Arff(FileTable):
    def __init__(self, source: Source, encoding: str) -> None:
        super().__init__(source)
        self._encoding = encoding
        with reading(self.title), self._opened() as file:
            self.names = [str(attribute.name()) for attribute in file.attributes()]

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        arff_file, java_file = java_class("moa.scl.source.ArffFile"), java_class("java.io.File")
        with (
            self.source.on_disk() as path,
            java_errors(f"Cannot read {self.title}"),
            arff_file(java_file(str(path)), self._encoding) as file,
        ):
            yield file

    def _read(self) -> Iterator[Chunk]:
        with self._opened() as file:
            attributes = dict(enumerate(file.attributes()))
            nominal = {
                i: list(map(str, file.values(a))) for i, a in attributes.items() if a.isNominal()
            }
            dates = [i for i, attribute in attributes.items() if attribute.isDate()]
            while len((block := file.block(chunk_rows(len(attributes)))).values):
                values = np.array(block.values).reshape(-1, len(attributes) + 1)
                columns = decoded(values[:, :-1], nominal)
                for i in dates:
                    millis = pa.array(values[:, i], pa.int64(), from_pandas=True)
                    columns[i] = millis.cast(pa.timestamp("ms"))
                for i, texts in block.texts.items():
                    columns[i] = pa.array([t and str(t) or None for t in texts], pa.string())
                yield Chunk(columns, weight=values[:, -1])
