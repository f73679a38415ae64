"""Where a table's bytes are: in a file, in a zip archive, or on standard input."""

import atexit
import functools
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TextIO

import pyarrow as pa

from scl_moa.errors import InputError, listed
from scl_moa.files import note_input

COMPRESSED = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".lz4": "lz4"}
STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Source:
    path: Path
    title: str
    member: str | None = None
    """The table's name in the archive at `path`."""
    is_copy: bool = False

    @property
    def ending(self) -> str:
        return ending_of(Path(self.member or self.path))

    def open(self) -> pa.NativeFile:
        """The content, unpacked if its ending says that it is compressed."""
        compression = COMPRESSED.get(Path(self.member or self.path).suffix.lower())
        if self.member is None:
            return pa.input_stream(self.path, compression)
        with zipfile.ZipFile(self.path) as archive:
            try:
                return pa.input_stream(archive.open(self.member), compression)
            except RuntimeError:
                raise InputError(
                    f"{self.title} has a password, or is packed in a rare way. Unpack it."
                ) from None

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For a library that takes only a path."""
        if self.member is None:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="scl-moa-") as folder:
            copy = Path(folder, f"table{self.ending}")
            with self.open() as content, copy.open("wb") as file:
                shutil.copyfileobj(content, file)
            yield copy


def source_of(path: Path, endings: Collection[str]) -> Source:
    """In an archive, a file with one of the `endings` is preferred to a note beside it."""
    if path.suffix.lower() != ".zip":
        return Source(path.absolute(), str(path))
    with zipfile.ZipFile(path) as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
    names = [name for name in names if not PurePosixPath(name).name.startswith(".")]
    tables = [name for name in names if ending_of(Path(name)) in endings] or names
    if len(tables) != 1:
        raise InputError(
            f"{path} must hold one table, but has {listed(tables) or 'none'}. Unpack it, and name "
            "the files that you want."
        )
    return Source(path.absolute(), str(path), tables[0])


def standard_input() -> Source:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Name a file in place of -.")
    note_input("/dev/stdin")
    return Source(_kept(sys.stdin), "standard input", is_copy=True)


@functools.cache
def _kept(stream: TextIO) -> Path:
    """A copy for every pass and every worker, which lasts as long as this process."""
    with tempfile.NamedTemporaryFile(prefix="scl-moa-", delete=False) as file:
        path = Path(file.name)
        atexit.register(path.unlink, missing_ok=True)
        try:
            shutil.copyfileobj(stream.buffer, file)
            file.flush()
        except OSError as error:
            raise InputError(
                f"Cannot keep standard input in {path.parent}: {error.strerror}. Name a folder "
                "with more room in the variable TMPDIR."
            ) from None
    return path


def unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def ending_of(path: Path) -> str:
    return unpacked(path).suffix.lower()
