"""Keeps a model from being saved over the work of another."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scl_moa.errors import InputError
from scl_moa.files import PathLike, sole_writer
from scl_moa.persistence.archives import MODEL_FILE

_REPLACED: dict[Path, int] = {}
"""The checksum of each file that this program has replaced with a model that did not come from it.
That is a choice between two models, which the same program may take back."""


class KnownFiles:
    """The checksum of what one model last read from each file, or wrote to it."""

    def __init__(self) -> None:
        self._checksums: dict[Path, int] = {}
        self._origin: Path | None = None

    def loaded(self, path: PathLike, checksum: int) -> None:
        self._origin = Path(path).resolve()
        self._checksums[self._origin] = checksum

    @contextmanager
    def saving(self, path: PathLike, content: bytes) -> Iterator[None]:
        with sole_writer(path, "path"):
            place = Path(path).resolve()
            known, found = self._checksums.get(place), MODEL_FILE.checksum(place)
            if known is not None and found not in (None, known, _REPLACED.get(place)):
                raise InputError(
                    f"Another writer has changed {path} since this model last read or wrote it, "
                    "and that work would be lost. Load the file again, or save under another name."
                )
            yield
            place = Path(path).resolve()  # a link has become a file
            self._checksums[place] = zlib.crc32(content)
            if place == self._origin and found == known:
                _REPLACED.pop(place, None)
            else:
                _REPLACED[place] = self._checksums[place]
