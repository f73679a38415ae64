"""What all tables in files share."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from scl_moa.arguments import option
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError
from scl_moa.files import note_input

COMPRESSED = (".gz", ".bz2", ".zst", ".lz4")


class FileTable(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self.path = path.absolute()
        self._stamp = self._current_stamp()

    def chunks(self) -> Iterator[Chunk]:
        self._check_unchanged()
        with reading(self.title):
            yield from super().chunks()
        self._check_unchanged()

    def _current_stamp(self) -> tuple[int, int]:
        note_input(self.path)
        with reading(self.title):
            status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def _check_unchanged(self) -> None:
        if self._current_stamp() != self._stamp:
            raise InputError(
                f"{self.title} has changed since it was first read. Start again, on a copy if "
                "it is still being written."
            )


def open_bytes(path: Path) -> io.BufferedReader:
    """The file's content, unpacked if its ending says that it is compressed."""
    return io.BufferedReader(pa.input_stream(path))


@contextmanager
def reading(title: str) -> Iterator[None]:
    try:
        yield
    except (UnicodeError, OSError, pa.ArrowException) as error:
        if isinstance(error, UnicodeError) or "invalid UTF8" in str(error):
            raise wrong_encoding(title) from None
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
        raise InputError(
            f"Cannot read {title}: {cause}. Check that the file is whole, and that its ending or "
            f"{option('format')} says what it is."
        ) from None


def wrong_encoding(title: str) -> InputError:
    return InputError(
        f"{title} is not text in the expected encoding. Save it as CSV in UTF-8, or name its "
        f"encoding, as in {option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}."
    )
