"""What a scenario is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scl_moa.data.rows import Layout, Rows

if TYPE_CHECKING:
    from capymoa.stream import Schema

_BLOCK_VALUES = 1 << 16


@dataclass(frozen=True)
class Concept:
    """One data distribution."""

    name: str
    held_out: Rows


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


def blocks(segment: int, concept: int, rows: Rows) -> Iterator[Block]:
    step = max(1, _BLOCK_VALUES // (rows.x.shape[1] + 3))
    for start in range(0, len(rows), step):
        yield Block(segment, concept, rows[start : start + step])


@dataclass(frozen=True, eq=False)
class Scenario:
    """A stream of segments, and held-out rows for each of their concepts."""

    name: str
    layout: Layout = field(repr=False)
    concepts: Sequence[Concept] = field(repr=False)
    segments: Sequence[Segment] = field(repr=False)
    seed: int = 0
    signals: str = "none"
    """What learners are told unless the evaluation says otherwise."""
    holdout: str | None = None
    """How the held-out rows were chosen from a user's data."""
    notes: Sequence[str] = field(default=(), repr=False)
    """What was decided about a user's data, for whoever reads the results."""

    @property
    def rows(self) -> int | None:
        """The number of rows streamed; None if the stream may be endless."""
        return sum(len(segment.rows) for segment in self.segments)

    @cached_property
    def schema(self) -> "Schema":
        """The schema to build learners with. Asking for it starts the JVM."""
        from scl_moa.jvm.schemas import schema_for

        return schema_for(self.layout, self.name)

    def parts(self) -> Iterator[Concept | Block | Layout]:
        """The scenario as the loop reads it: each concept comes before any of its rows.

        A stream that is read only once also gives its layout whenever that has grown.
        """
        yield from self.concepts
        for index, segment in enumerate(self.segments):
            yield from blocks(index, segment.concept, segment.rows)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "schema"}
