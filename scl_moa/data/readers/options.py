"""What a user can say about how a file is written."""

import codecs
import os
from collections.abc import Sequence
from dataclasses import dataclass

from scl_moa import defaults
from scl_moa.arguments import name_of, option
from scl_moa.choices import FORMATS
from scl_moa.errors import InputError
from scl_moa.files import PathLike
from scl_moa.validation import one_of, several, whole_number


@dataclass
class FileOptions:
    """See `scl.scenarios.from_data`. What is None is found out from the file."""

    format: str | None = None
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    encoding: str = defaults.ENCODING
    header: int | None = None
    missing: Sequence[str] = ()
    sheet: str | int | None = None
    labels: PathLike | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            self.format = one_of(name_of("format"), self.format, FORMATS)
        if self.separator in ("tab", "\\t"):
            self.separator = "\t"
        elif self.separator == "space":
            self.separator = " "
        if self.separator is not None and not (
            isinstance(self.separator, str) and len(self.separator.encode()) == 1
        ):
            raise InputError(
                f"{name_of('separator')} must be one ASCII character; got {self.separator!r}."
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{name_of('decimal')} must be '.' or ','; got {self.decimal!r}.")
        if self.thousands not in (None, *({".", ",", " ", "'", "’"} - {self.decimal})):
            raise InputError(
                f"{name_of('thousands')} must be a point, comma, space or apostrophe, and not the "
                f"decimal mark; got {self.thousands!r}."
            )
        if self.thousands in (".", ","):
            self.decimal = "," if self.thousands == "." else "."
        if self.header is not None:
            self.header = whole_number(name_of("header"), self.header, 0, 100_000)
        if self.sheet is not None and not isinstance(self.sheet, str):
            self.sheet = whole_number(name_of("sheet"), self.sheet, 1)
        if not isinstance(self.labels, str | os.PathLike | None):
            raise InputError(
                f"{name_of('labels')} must be the path of a file; got a "
                f"{type(self.labels).__name__}. Give labels in memory as a pair (x, y), and a "
                f"list of the classes to {option('classes')}."
            )
        self.missing = tuple(str(marker).strip() for marker in several(self.missing))
        try:
            self.encoding = codecs.lookup(self.encoding).name
            "".encode(self.encoding)
        except (LookupError, TypeError):
            raise InputError(
                f"There is no encoding {self.encoding!r}. Try utf-8, cp1252 or utf-16."
            ) from None
