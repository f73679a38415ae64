"""Prepares the lines of a delimited file for Arrow, where it cannot take them as they are."""

import re
from collections.abc import Iterator, Sequence
from typing import TextIO

import pyarrow as pa

from scl_moa.errors import InputError

_CELL = re.compile(r'(?:"[^"]*"|\S)+', re.ASCII)


def squeezed(lines: Sequence[str]) -> list[str]:
    """With one space between two cells, where runs of spaces aligned them."""
    return [" ".join(_CELL.findall(line)) + "\n" for line in lines]


def whole_rows(file: TextIO, separator: str, size: int, title: str) -> Iterator[list[str]]:
    """Blocks of lines, none of which ends inside quotes."""
    # A quote opens a cell only at its start.
    closed = re.compile(rf'(?:[^"]++|(?<=[^{re.escape(separator)}\r\n])"|"(?:[^"]++|"")*+")*+')
    while lines := file.readlines(size):
        rest = "".join(lines)
        while rest := closed.sub("", rest, count=1):
            if len(rest) > size:
                raise never_closed(title)
            if not (more := file.readlines(len(rest))):
                break
            lines += more
            rest += "".join(more)
        yield lines


def in_arrow(lines: Sequence[str]) -> pa.NativeFile:
    """Arrow reads ahead in a thread, which aborts the process if it needs Python as that ends."""
    copy = pa.BufferOutputStream()
    copy.write("".join(lines).encode())
    return pa.BufferReader(copy.getvalue())


def never_closed(title: str) -> InputError:
    return InputError(
        f"A row of {title} is far longer than the first. Look for a quote that is never closed."
    )
