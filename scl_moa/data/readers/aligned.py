"""Columns that are aligned by runs of spaces, rewritten with one space between two cells."""

import re
from collections.abc import Sequence

import pyarrow as pa

_CELL = re.compile(rb'(?:"[^"]*"|\S)+')


def squeezed_lines(lines: Sequence[str]) -> list[str]:
    return [_squeezed(line.encode()).decode() for line in lines]


def squeezed_stream(stream: pa.NativeFile) -> pa.NativeFile:
    rest = b""

    def squeeze(block: pa.Buffer) -> bytes:
        nonlocal rest
        lines = (rest + block.to_pybytes()).splitlines(keepends=True)
        rest = lines.pop() if len(block) else b""  # it may go on in the next block
        return b"".join(map(_squeezed, lines))

    return pa.TransformInputStream(stream, squeeze)


def _squeezed(line: bytes) -> bytes:
    line = line.removeprefix(b"\xef\xbb\xbf")
    return b" ".join(_CELL.findall(line) if b'"' in line else line.split()) + b"\n"
