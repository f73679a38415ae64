"""What a scenario is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scl_moa.data.parts import Block, Concept, Segment, blocks, true_concepts
from scl_moa.data.rows import Layout, Rows, concatenated
from scl_moa.errors import InputError
from scl_moa.files import PathLike
from scl_moa.scenarios.streamed import finite_rows

if TYPE_CHECKING:
    import pandas as pd
    from capymoa.stream import Schema
    from matplotlib.figure import Figure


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
    delay_column: str | None = field(default=None, repr=False, kw_only=True)
    """The column of a user's data that its rows' delays came from."""
    periods: bool = field(default=False, repr=False, kw_only=True)
    """Whether the concepts are periods that were cut from a user's data, which marks none."""
    users: Sequence[str] = field(default=(), repr=False, kw_only=True)
    """Each concept's user, if some have several concepts."""

    @property
    def rows(self) -> int | None:
        """The number of rows streamed; None if the stream may be endless."""
        return sum(len(segment.rows) for segment in self.segments)

    @cached_property
    def schema(self) -> "Schema":
        """The schema to build learners with. Asking for it starts the JVM."""
        from scl_moa.data.schemas import schema_for

        return schema_for(self.layout, self.name)

    def parts(self) -> Iterator[Concept | Block | Layout]:
        """The scenario as the loop reads it: each concept comes before any of its rows.

        A stream that is read only once also gives its layout whenever that has grown.
        """
        yield from self.concepts
        for index, segment in enumerate(self.segments):
            yield from blocks(index, segment.concept, segment.rows)

    def describe(self, sample: int = 2000) -> "pd.DataFrame":
        """A row for each segment: the drift that leads into it, measured and named.

        The manual's page on scenarios explains the columns.

        :param sample: The most rows of a segment to use. More of them show smaller drifts.
        """
        from scl_moa.scenarios.inspect.description import describe

        return describe(self, sample)

    def plot(self) -> "Figure":
        """The schedule, and a 2-D view of each of the first twelve concepts."""
        from scl_moa.scenarios.inspect.overview import plot

        return plot(self)

    def export(
        self, path: PathLike, held_out: PathLike | None = None, *, concept: str = "concept"
    ) -> None:
        """Write the stream as a .csv or .arff file: features, label, and the segment's concept.

        :param held_out: A second file, for every concept's held-out rows.
        :param concept: The name of the column of concepts.
        """
        from scl_moa.scenarios.inspect.export import export

        export(self, path, held_out, concept)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "schema"}


class Series(Scenario):
    """A scenario whose labels depend on earlier rows, so that its rows must keep their order."""


def in_memory(scenario: Scenario, action: str) -> Scenario:
    """The scenario with its rows at hand, if it would read them only as it runs."""
    if not isinstance(scenario, Scenario):
        raise InputError(f"scenario must be a Scenario; got a {type(scenario).__name__}.")
    if type(scenario).parts is Scenario.parts:
        return scenario
    finite_rows(scenario, action)
    layout, concepts = scenario.layout, []
    blocks: dict[tuple[int, int], list[Rows]] = {}
    for part in scenario.parts():
        if isinstance(part, Layout):
            layout = part
        elif isinstance(part, Concept):
            concepts.append(part)
        else:
            rows = replace(part.rows, concept=true_concepts(part))
            blocks.setdefault((part.segment, part.concept), []).append(rows)
    segments = [Segment(concept, concatenated(rows)) for (_, concept), rows in blocks.items()]
    kept = {field.name: getattr(scenario, field.name) for field in fields(Scenario)}
    return replace(Scenario(**kept), layout=layout, concepts=concepts, segments=segments)
