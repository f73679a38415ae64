"""Parquet, through pyarrow."""

from collections.abc import Iterator

import pandas.core.arrays.arrow.extension_types  # noqa: F401  (makes intervals and periods known)
from pyarrow.parquet import ParquetFile

from scl_moa.data.readers.arrow_types import plain
from scl_moa.data.readers.file import FileTable, reading
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, chunk_rows


class Parquet(FileTable):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        with reading(self.title), source.on_disk() as path, ParquetFile(path) as file:
            schema = file.schema_arrow
        self.names = schema.names
        index = (schema.pandas_metadata or {}).get("index_columns", ())
        self.aside = [name for name in index if isinstance(name, str)]

    def _read(self) -> Iterator[Chunk]:
        with (
            self.source.on_disk() as path,
            ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file,
        ):
            for batch in file.iter_batches(chunk_rows(len(self.names)), use_threads=False):
                yield Chunk(list(map(plain, batch.columns)))
