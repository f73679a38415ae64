"""Held-out rows that the user brings, dealt out to the concepts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from scl_moa.arguments import option
from scl_moa.data.encoding import RowEncoder
from scl_moa.data.limits import MOST_CONCEPTS, MOST_HELD_OUT_CELLS
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.splitting.periods import all_chunks
from scl_moa.data.splitting.splitters import ByColumn, ByCount, ByTable, ByTime, Splitter, evenly
from scl_moa.data.table import Table
from scl_moa.errors import InputError


def deal(
    tests: Sequence[Table], encoder: RowEncoder, splitter: Splitter, concepts: Sequence[str]
) -> tuple[dict[str, Rows], str]:
    """Each concept's rows, and how they were matched."""
    how = "matched to the concepts by their column"
    if isinstance(splitter, ByTable) or (
        isinstance(splitter, ByCount) and 1 < len(tests) == len(concepts)
    ):
        if len(tests) != len(concepts):
            raise InputError(
                f"There are {len(concepts)} files of data and {len(tests)} of held-out rows. Give "
                f"one {option('test')} for each, or mark the concepts of all in a column, with "
                f"{option('concept')}."
            )
        splitter, how = ByTable(tests), "a file for each concept, in natural order"
        splitter.names = {table.title: name for table, name in zip(tests, concepts, strict=True)}
    elif isinstance(splitter, ByCount):
        rows = sum(len(chunk) for _, chunk in all_chunks(tests))
        splitter = evenly(rows, len(concepts))
        how = "cut, in their order, into as many equal parts as there are periods"
    elif isinstance(splitter, ByTime):
        splitter.restart()
        how = "matched to the periods by their times"
    elif isinstance(splitter, ByColumn):
        splitter.order = None
    parts: dict[str, list[Rows]] = defaultdict(list)
    total = 0
    for table, chunk in all_chunks(tests):
        check_size(total := total + len(chunk), encoder.layout, f"Give fewer to {option('test')}")
        _split(encoder.rows(table, chunk), splitter.cut(table, chunk), parts)
        if len(parts.keys() | concepts) > MOST_CONCEPTS:
            raise InputError(
                f"With {option('test')}, there are over {MOST_CONCEPTS:,} concepts. "
                f"{splitter.way_out}."
            )
    return {name: Rows.joined(rows, encoder.layout) for name, rows in parts.items()}, how


def _split(rows: Rows, stretches: Iterable[tuple[str, int]], parts: dict[str, list[Rows]]) -> None:
    start = 0
    for name, length in stretches:
        parts[name].append(rows[start : start + length])
        start += length


def check_size(rows: int, layout: Layout, fix: str) -> None:
    if rows * layout.unhashed > MOST_HELD_OUT_CELLS:
        raise InputError(
            f"{rows:,} held-out rows of {layout.features:,} features are over the limit of "
            f"{MOST_HELD_OUT_CELLS:,} values, which are all kept in memory. {fix}."
        )
