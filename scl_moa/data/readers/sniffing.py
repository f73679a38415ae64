"""Finds the separator, the header and the decimal mark in the first lines of a delimited file."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scl_moa.arguments import option
from scl_moa.data.cells import BLANKS, DATE, DRESSED_NUMBER, NOT_NUMBERS
from scl_moa.data.readers.lines import squeezed
from scl_moa.errors import InputError

# On a tie the first wins: a file of semicolons may have a comma in every number.
_SEPARATORS = "\t;|,"
_ID = re.compile(r"(?i:(?:^|[\W_])(?:id|no|nr|key|row|index|name)\W*$)|[a-z]I[dD]$")


@dataclass(frozen=True)
class Record:
    cells: list[str]
    first_line: int
    last_line: int

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def records_of(lines: Sequence[str], separator: str) -> list[Record]:
    """Without those that are empty."""
    reader, records, line = csv.reader(lines, delimiter=separator), [], 0
    try:
        for cells in reader:
            records.append(Record([cell.strip() for cell in cells], line + 1, reader.line_num))
            line = reader.line_num
    except csv.Error:  # a cell longer than Python's reader takes: the lines before it must do
        pass
    return [record for record in records if record.filled]


def usual_width(records: Sequence[Record]) -> int:
    """The most common number of cells; of two, the greater."""
    counts = Counter(len(record.cells) for record in records)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def find_separator(lines: Sequence[str]) -> str:
    evenness = {separator: _evenness(lines, separator) for separator in _SEPARATORS}
    best = max(evenness, key=evenness.__getitem__)
    if evenness[best]:
        return best
    # A single column may have spaces too, but its name and its cells are seldom alike in that.
    records = records_of(squeezed(lines), " ")
    width = usual_width(records)
    named = width > 3 or any(len(record.cells) > 1 for record in records[:1])
    uneven = sum(len(record.cells) != width for record in records[1:])
    return " " if named and width > 1 and uneven <= len(records) // 10 else ","


def is_aligned(lines: Sequence[str]) -> bool:
    """Whether a run of spaces is one separator, and does not stand for empty cells."""
    tight = squeezed(lines)
    has_runs = records_of(tight, " ") != records_of(lines, " ")
    return has_runs and _evenness(tight, " ") >= _evenness(lines, " ")


def _evenness(lines: Sequence[str], separator: str) -> float:
    records = records_of(lines, separator)
    width = usual_width(records)
    return sum(len(r.cells) == width for r in records) / len(records) if width > 1 else 0


def header_over_row_names(
    records: Sequence[Record], lines: Sequence[str], line: int | None
) -> Record | None:
    """R leaves the column of row names out of the header, and quotes the names unless told not to.

    A header that lacks some other name must not pass for that: it would shift the columns.
    """
    records = [record for record in records if record.first_line >= (line or 0)]
    width = usual_width(records)
    start = next((i for i, record in enumerate(records) if len(record.cells) == width), 0)
    if line == 0 or not start or line not in (None, records[start - 1].first_line):
        return None
    header, body = records[start - 1], [r.cells for r in records[start:] if len(r.cells) == width]
    names = [cells[0] for cells in body]
    quoted = all(
        lines[record.first_line - 1].startswith('"') for record in (header, records[start])
    )
    unnamed = not _ID.search(header.cells[0])
    counted = names == [str(number) for number in range(1, len(names) + 1)]
    if quoted and unnamed and counted and header.filled == width - 1:
        return header  # even if the last column is empty
    last = max(i for cells in body for i, cell in enumerate(cells) if cell)
    if not (
        (len(header.cells), header.filled) == (width - 1, last)
        and all(header.cells[:last])
        and len(set(names) - {""}) == len(names)
        and 2 * sum(bool(cells[last]) for cells in body) > len(body)
        and not _is_header(body[0], body[1:])
    ):
        return None
    plain = all(n.isdecimal() or (_is_word(n) and not DATE.fullmatch(n)) for n in names)
    if quoted:
        return header if plain or all(map(DATE.fullmatch, names)) else None
    return header if plain and last > 1 and unnamed else None


def starts_with_data(records: Sequence[Record]) -> bool:
    """Whether the first record is a row like the others."""
    first, width = records[0].cells, usual_width(records)
    body = [record.cells for record in records[1:] if len(record.cells) == width]
    if len(first) != width or _names_numbers(first, body) or _counts_columns(first, 2):
        return False
    recurs = (name in cells for name, cells in zip(first, zip(*body, strict=True), strict=False))
    return _has_numbers(first) or any(recurs)


def find_header(records: Sequence[Record], title: str) -> Record:
    """The first record that names the columns in use, one index column aside."""
    width = usual_width(records)
    used = {i for r in records if len(r.cells) == width for i, cell in enumerate(r.cells) if cell}
    least = max(len(used) - 1, min(2, len(used)))
    place = next(
        (i for i, r in enumerate(records) if _spans(r, max(used), width) and r.filled >= least), 0
    )
    header = records[place]
    for above in records[:place]:
        if above.filled >= max(2, least) and _has_numbers(header.cells):
            raise InputError(
                f"Line {above.first_line} of {title} has {len(above.cells)} cells, and the rows "
                f"have {width}. If it is the header, give each column one name, in quotes if the "
                f"separator is in it. Otherwise give the header's line to {option('header')}."
            )
    body = [r.cells for r in records[place + 1 :] if len(r.cells) == width]
    columns = list(zip(*(cells for cells in body if cells != header.cells), strict=True))
    pairs = [(name, cells) for name, cells in zip(header.cells, columns, strict=False) if name]
    if _names_numbers(header.cells, body) or _counts_columns(header.cells):
        return header
    repeats = sum(name in cells for name, cells in pairs)
    if (
        _has_numbers(header.cells)
        or 2 * repeats > len(pairs)
        or any(r.filled > 1 for r in records[:place])
    ):
        raise InputError(
            f"Cannot tell whether line {header.first_line} of {title} is the header: "
            f"{', '.join(header.cells)[:80]!r}. Give the header's line, as in "
            f"{option('header', header.first_line)}, or {option('header', 0)} if there is none."
        )
    return header


def _is_header(first: list[str], body: Sequence[list[str]]) -> bool:
    """Rather than a row with a stray word."""
    return not _has_numbers(first) and _names_numbers(first, body)


def _names_numbers(header: list[str], body: Sequence[list[str]]) -> bool:
    """Whether it has a word above a column of numbers."""
    columns = zip(*(cells for cells in body if cells != header), strict=True)
    pairs = zip(header, columns, strict=False)
    return any(_is_word(name) and _mostly_numbers(cells) for name, cells in pairs)


def _counts_columns(header: list[str], least: int = 3) -> bool:
    """As pandas names an array's columns."""
    numbered = [name for name in header if DRESSED_NUMBER.fullmatch(name)]
    return len(numbered) >= least and numbered == [str(i) for i in range(len(numbered))]


def _has_numbers(cells: Sequence[str]) -> bool:
    return any(map(DRESSED_NUMBER.fullmatch, cells))


def _spans(record: Record, last_used: int, width: int) -> bool:
    return len(record.cells) > last_used and not any(record.cells[width:])


def _is_word(cell: str) -> bool:
    return not (cell in BLANKS or cell.lower() in NOT_NUMBERS or DRESSED_NUMBER.fullmatch(cell))


def _mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(bool(DRESSED_NUMBER.fullmatch(cell)) for cell in cells)
    return numbers > sum(map(_is_word, cells))


def find_decimal(body: Sequence[Record], separator: str, title: str) -> str:
    """1,234 may be a fraction or a thousand, and so may 1.234 between semicolons."""
    cells = {cell: record for record in reversed(body) for cell in record.cells}
    doubtful: dict[str, str] = {}
    for mark in ".,":
        fraction = re.compile(rf"[+-]?\d*[{mark}]\d+([eE][+-]?\d+)?")
        group = re.compile(rf"[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}")
        for cell in filter(fraction.fullmatch, cells):
            if not group.fullmatch(cell) or (mark == "." and separator != ";"):
                return mark
            doubtful[mark] = cell
    for mark, cell in doubtful.items():
        raise InputError(
            f"Line {cells[cell].first_line} of {title} has {cell}, which may be a fraction or a "
            f"thousand. Say which, with {option('decimal', mark)} or {option('thousands', mark)}"
        )
    return "."
