"""One pass over a scenario that keeps a sample of each segment, and no more."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scl_moa.data.parts import Block, Concept, true_concepts
from scl_moa.data.rows import Layout, Rows
from scl_moa.scenarios.classes import present
from scl_moa.scenarios.streamed import Streamed


class SegmentSample:
    """What is kept of a segment."""

    def __init__(self, first: Block, start: int, sample: int, numeric: bool) -> None:
        self._numeric = numeric
        self.segment, self.concept = first.segment, first.concept
        self.start = self.end = start
        self.sample = first.rows[:0]
        """A uniform sample, in random order, of the rows that are the concept's own."""
        self.classes: set[int] = set()
        """Those of all its own rows."""
        self.strays: dict[int, int] = {}
        """The concept of each other row, by its position in the stream."""
        self._size, self._draws = sample, np.empty(0)
        self._rng = np.random.default_rng(first.segment)

    def add(self, block: Block) -> None:
        concepts = true_concepts(block)
        own = concepts == self.concept
        if not self._numeric:
            self.classes.update(present(block.rows.y[own]).tolist())
        places = self.end + np.flatnonzero(~own)
        self.strays.update(zip(places.tolist(), concepts[~own].tolist(), strict=True))
        self.end += len(own)

        # Each row draws a number, and those with the lowest are the sample.
        draws = self._rng.random(len(own))
        new = own & (draws < (self._draws[-1] if len(self._draws) == self._size else 1))
        if new.any():
            draws = np.append(self._draws, draws[new])
            x = np.concatenate([self.sample.x, block.rows.x[new]])
            y = np.append(self.sample.y, block.rows.y[new]).astype(np.float64)
            lowest = np.argsort(draws)[: self._size]
            self.sample, self._draws = Rows(x, y)[lowest], draws[lowest]


class Sampler:
    """Iterate over it for the segments. Its attributes tell what has been read so far."""

    def __init__(self, scenario: Streamed, sample: int) -> None:
        self.layout = scenario.layout
        self.concepts: list[Concept] = []
        self._scenario, self._sample = scenario, sample

    def __iter__(self) -> Iterator[SegmentSample]:
        stay = None
        for part in self._scenario.parts():
            if isinstance(part, Layout):
                self.layout = part
            elif isinstance(part, Concept):
                self.concepts.append(part)
            elif len(part.rows):
                part = replace(part, rows=part.rows.dense(self.layout))
                if stay is None:
                    stay = SegmentSample(part, 0, self._sample, self.layout.is_regression)
                elif part.segment != stay.segment:
                    yield stay
                    stay = SegmentSample(part, stay.end, self._sample, self.layout.is_regression)
                stay.add(part)
        if stay is not None:
            yield stay
