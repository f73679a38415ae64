"""Makes sure that data which is read several times gives the same rows each time."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from scl_moa.data.readers.file import FileTable
from scl_moa.data.table import Chunk, Derived, Table
from scl_moa.errors import InputError


def unchanged(table: Table) -> Table:
    """A file checks itself, and what may be endless is split in a single pass."""
    if isinstance(table, FileTable) or table.unbounded:
        return table
    return Derived(table, _Checksums(table).chunks, unbounded=False)


@dataclass
class _Checksums:
    table: Table
    known: list[int] = field(default_factory=list)

    def chunks(self) -> Iterator[Chunk]:
        for number, chunk in enumerate(self.table.chunks()):
            checksum = _checksum(chunk)
            if number == len(self.known):
                self.known.append(checksum)
            if checksum != self.known[number]:
                raise InputError(
                    f"The rows of {self.table.title}, or their order, have changed since they were "
                    "first read, so held-out rows could be streamed. If you change an array after "
                    "giving it, give a copy. If the data shuffles or draws at random, as a "
                    "DataLoader with shuffle=True does, give list(data)."
                )
            yield chunk


def _checksum(chunk: Chunk) -> int:
    batch = pa.record_batch(list(chunk.columns), names=[""] * len(chunk.columns))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as stream:
        stream.write_batch(batch)
    checksum = zlib.crc32(sink.getvalue())
    for array in (chunk.matrix, chunk.weight):
        if array is not None:
            checksum = zlib.crc32(np.ascontiguousarray(array).data, checksum)
    return checksum
