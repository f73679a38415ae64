"""One pass over a scenario that keeps a sample of each segment, and no more."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError
from scl_moa.scenarios.scenario import Block, Concept, Scenario, true_concepts

EDGE = 20


def finite_rows(scenario: Scenario, action: str) -> int:
    if scenario.rows is None:
        raise InputError(
            f"Cannot {action} {scenario.name!r}: it may be endless, and can be read only once. "
            "Put some of its rows into a list, a frame or a file, and build a scenario from that."
        )
    return scenario.rows


@dataclass
class Stay:
    """What is kept of a segment."""

    concept: int
    start: int
    sample: Rows
    """A uniform sample, in random order, of the rows that are the concept's own."""
    draws: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The random numbers by which they were chosen."""
    head: np.ndarray = field(default_factory=lambda: np.empty(0))
    tail: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The true concepts of the first and last rows."""


class Survey:
    """Iterate over it for the segments. Its attributes tell what has been read so far."""

    def __init__(self, scenario: Scenario, sample: int, bins: int = 1) -> None:
        self.layout = scenario.layout
        self.names: list[str] = []
        self.counts: dict[int, np.ndarray] = {}
        """For each concept, its rows in each of `bins` equal stretches of the stream."""
        self._scenario, self._sample, self._bins = scenario, sample, bins
        self._rng = np.random.default_rng(0)

    def __iter__(self) -> Iterator[Stay]:
        stay, segment, position = None, -1, 0
        for part in self._scenario.parts():
            if isinstance(part, Layout):
                self.layout = part
            elif isinstance(part, Concept):
                self.names.append(part.name)
            elif len(part.rows):
                if stay is None or part.segment != segment:
                    yield from [stay] if stay else []
                    stay, segment = Stay(part.concept, position, part.rows[:0]), part.segment
                self._add(stay, part, position)
                position += len(part.rows)
        yield from [stay] if stay else []

    def _add(self, stay: Stay, block: Block, position: int) -> None:
        concepts = true_concepts(block)
        stay.head = np.append(stay.head, concepts[:EDGE])[:EDGE]
        stay.tail = np.append(stay.tail, concepts[-EDGE:])[-EDGE:]
        bins = (position + np.arange(len(concepts))) * self._bins // (self._scenario.rows or 1)
        for concept in np.unique(concepts).tolist():
            counts = self.counts.setdefault(concept, np.zeros(self._bins))
            counts += np.bincount(bins[concepts == concept], minlength=self._bins)

        draws = self._rng.random(len(concepts))
        full = len(stay.draws) == self._sample
        new = (concepts == stay.concept) & (draws < (stay.draws[-1] if full else 1))
        if new.any():
            draws = np.append(stay.draws, draws[new])
            x = np.concatenate([stay.sample.x, block.rows.x[new]])
            y = np.append(stay.sample.y, block.rows.y[new]).astype(np.float64)
            lowest = np.argsort(draws)[: self._sample]
            stay.sample, stay.draws = Rows(x, y)[lowest], draws[lowest]
