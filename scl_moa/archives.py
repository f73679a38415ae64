"""Zip files that say, in JSON, what they are and which version of their format they have."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from scl_moa import __version__
from scl_moa.errors import InputError
from scl_moa.files import PathLike, replacing


def library_versions() -> dict[str, str]:
    return {"scl_moa": __version__} | {n: version(n) for n in ("capymoa", "torch", "numpy")}


@dataclass(frozen=True)
class Archive:
    kind: str
    version: int
    members: tuple[str, ...]
    fix: str
    """What to do about a file that is not of this kind."""

    def write(self, path: PathLike, about: Mapping[str, Any], *contents: bytes) -> None:
        head = {"format": f"scl-moa-{self.kind}", "version": self.version}
        described = json.dumps({**head, "versions": library_versions(), **about})
        with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{self.kind}.json", described)
            for member, content in zip(self.members, contents, strict=True):
                archive.writestr(member, content)

    def read(self, path: PathLike) -> tuple[dict[str, Any], list[bytes]]:
        try:
            with open(path, "rb") as file:
                return self._read(file, path)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None

    def _read(self, file: Any, path: PathLike) -> tuple[dict[str, Any], list[bytes]]:
        damage = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
        try:
            with zipfile.ZipFile(file) as archive:
                about = json.loads(archive.read(f"{self.kind}.json"))
                if about["version"] <= self.version:
                    return about, [archive.read(member) for member in self.members]
        except (*damage, KeyError, TypeError, ValueError):
            raise InputError(
                f"{path} is damaged, or no {self.kind} of scl_moa. {self.fix}"
            ) from None
        raise InputError(
            f"{path} has format version {about['version']}, and this scl_moa reads up to "
            f"{self.version}. Upgrade scl_moa."
        )
