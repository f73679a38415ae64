"""What a stream is made of: concepts, segments, and blocks of rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scl_moa.data.rows import Rows

_BLOCK_VALUES = 1 << 16
_TEXT_ROWS = 500


@dataclass(frozen=True)
class Concept:
    """One data distribution."""

    name: str
    held_out: Rows
    intermediate: bool = False
    """Whether it is a step on the way of an incremental drift."""


@dataclass(frozen=True)
class Segment:
    """One stay in a concept."""

    concept: int
    rows: Rows


@dataclass(frozen=True)
class Block:
    """Rows of one segment that cross to the JVM together."""

    segment: int
    concept: int
    rows: Rows


def true_concepts(part: Segment | Block) -> np.ndarray:
    """Each row's concept. In a gradual drift or a blip, that may not be the segment's."""
    own = part.rows.concept
    return np.full(len(part.rows), part.concept) if own is None else own.astype(np.int64)


def blocks(segment: int, concept: int, rows: Rows) -> Iterator[Block]:
    step = max(1, _BLOCK_VALUES // (rows.width + 3))
    step = step if rows.words is None else min(step, _TEXT_ROWS)
    for start in range(0, len(rows), step):
        yield Block(segment, concept, rows[start : start + step])
