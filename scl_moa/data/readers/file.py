"""What all tables in files share."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from scl_moa.arguments import option
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError
from scl_moa.files import note_input

_DAMAGE = (OSError, EOFError, pa.ArrowException, zipfile.BadZipFile, zlib.error)


class FileTable(Table):
    def __init__(self, source: Source) -> None:
        super().__init__(source.title)
        self.source, self.path = source, source.path
        self.folder = None if source.is_copy else source.path.parent
        self._stamp = self._current_stamp()

    def chunks(self) -> Iterator[Chunk]:
        self._check_unchanged()
        with reading(self.source.title):
            yield from super().chunks()
        self._check_unchanged()

    def _current_stamp(self) -> tuple[int, int]:
        note_input(self.path)
        with reading(self.source.title):
            status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def _check_unchanged(self) -> None:
        if self._current_stamp() != self._stamp:
            raise InputError(
                f"{self.source.title} has changed since it was first read. Start again, on a copy "
                "if it is still being written."
            )


def open_bytes(source: Source) -> io.BufferedReader:
    return io.BufferedReader(source.open())


def open_text(source: Source, encoding: str) -> io.TextIOWrapper:
    encoding = "utf-8-sig" if encoding == "utf-8" else encoding
    return io.TextIOWrapper(open_bytes(source), encoding, newline="")


@contextmanager
def reading(title: str, *others: type[Exception]) -> Iterator[None]:
    try:
        yield
    except (UnicodeError, *_DAMAGE, *others) as error:
        if isinstance(error, UnicodeError) or "invalid UTF8" in str(error):
            raise wrong_encoding(title) from None
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
        raise InputError(
            f"Cannot read {title}: {cause}. Check that the file is whole, and that its ending or "
            f"{option('format')} says what it is."
        ) from None


def wrong_encoding(title: str) -> InputError:
    return InputError(
        f"{title} is not text in the expected encoding. Save it in UTF-8, or name its encoding, "
        f"as in {option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}. If it is no "
        f"text at all, unpack it or give {option('format')}."
    )
