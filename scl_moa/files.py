"""Writing files safely: never half of one, and no text that a spreadsheet would run."""

import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from scl_moa.arguments import name_of
from scl_moa.errors import InputError

PathLike = str | os.PathLike[str]

# A lone sign or a signed number is none, and is often a label. Text that looks as if `inert` had
# made it counts as one, so that `as_given` can tell the two apart.
_FORMULA = re.compile(r"'* *(?:[=@\t\r]|[+-](?!(?:\d*\.?\d*|[\d.]+[eE][+-]?\d+)\Z))", re.ASCII)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it has been written whole."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing_to(path: PathLike, argument: str = "out") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {path}: {error.strerror or error}. Choose another "
            f"{name_of(argument)}."
        ) from None


def check_writable(folder: PathLike, argument: str = "out") -> None:
    """Fail now rather than after the work."""
    with writing_to(folder, argument):
        Path(folder).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_given(cell: str) -> str:
    """The text that `inert` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
