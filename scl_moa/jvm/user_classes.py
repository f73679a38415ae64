"""The user's own Java code that a spec names."""

import functools
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from scl_moa.jvm.jars import user_class_path


def code_named_in(spec: str) -> Iterator[bytes]:
    """All classes of each jar or folder on CLASSPATH that holds one which the spec names."""
    words = re.findall(r"[\w.]+", spec) if "moa:" in spec else []
    endings = tuple(f"/{word.replace('.', '/')}.class" for word in words)
    for entry in user_class_path() if words else ():
        classes = _classes(entry)
        if any(f"/{name}".endswith(endings) for name in classes):
            yield from (f"{name} {crc}".encode() for name, crc in sorted(classes.items()))


@functools.cache  # as a JVM loads a class only once
def _classes(entry: Path) -> dict[str, int]:
    """The checksum of each, by its path."""
    if entry.is_dir():
        files = entry.rglob("*.class")
        return {f.relative_to(entry).as_posix(): zlib.crc32(f.read_bytes()) for f in files}
    if not zipfile.is_zipfile(entry):
        return {}
    with zipfile.ZipFile(entry) as jar:
        return {m.filename: m.CRC for m in jar.infolist() if m.filename.endswith(".class")}
