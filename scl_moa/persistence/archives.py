"""Reads and writes models and run states: each a zip of a description in JSON and a pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from scl_moa.errors import InputError, NewerFormatError
from scl_moa.files import PathLike, replacing
from scl_moa.persistence import formats
from scl_moa.persistence.pickling import loads

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, TypeError)


@dataclass(frozen=True)
class Contents:
    path: PathLike
    about: dict[str, Any]
    pickled: bytes

    def objects(self) -> Any:
        return loads(self.pickled, self.path, self.about["versions"])


@dataclass(frozen=True)
class Archive:
    format: formats.Format
    member: str
    """The pickle's name in the zip."""
    fix: str
    """What to do about a file that is not of this kind."""

    def write(self, path: PathLike, about: Mapping[str, Any], pickled: bytes) -> None:
        head = self.format.head() | {"versions": formats.library_versions()}
        with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{self.format.kind}.json", json.dumps({**head, **about}))
            archive.writestr(self.member, pickled)

    def wrote(self, path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return set(archive.namelist()) >= {f"{self.format.kind}.json", self.member}
        except zipfile.BadZipFile:
            return False

    def checksum(self, path: Path) -> int | None:
        """The CRC-32 of the pickle, which is not read. None if there is none."""
        try:
            with zipfile.ZipFile(path) as archive:
                return archive.getinfo(self.member).CRC
        except _DAMAGE:
            return None

    def read(self, path: PathLike) -> Contents:
        try:
            with open(path, "rb") as file:
                return self._read(file, path)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None

    def _read(self, file: BinaryIO, path: PathLike) -> Contents:
        try:
            with zipfile.ZipFile(file) as archive:
                about = json.loads(archive.read(f"{self.format.kind}.json"))
                self.format.check_version(path, about["version"])
                return Contents(path, about, archive.read(self.member))
        except NewerFormatError:
            raise
        except (*_DAMAGE, ValueError):
            raise InputError(
                f"{path} is damaged, or no {self.format.kind} of scl_moa. {self.fix}"
            ) from None


MODEL_FILE = Archive(formats.MODEL, "learner.pickle", "Give a model that it has saved.")
STATE_FILE = Archive(
    formats.STATE, "state.pickle", "Name another file, or remove it to start the run again."
)
