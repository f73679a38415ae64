"""A stream that may never end, as segments. Its concepts and labels are met as it goes."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from scl_moa.arguments import option
from scl_moa.data.encoding import RowEncoder
from scl_moa.data.inference.layout import LayoutInference
from scl_moa.data.parts import Block, Concept, blocks
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.splitting import test_set
from scl_moa.data.splitting.holdout import Holdout
from scl_moa.data.splitting.periods import SplitOptions, all_chunks
from scl_moa.data.splitting.splitters import ByCount, Splitter, evenly
from scl_moa.data.splitting.timeline import Timeline
from scl_moa.data.table import Chunk, Table, chunk_rows
from scl_moa.defaults import PERIODS
from scl_moa.errors import InputError

_FIRST_PERIOD = 10_000
# A concept's held-out rows must be known before its first row is streamed.
_OPENING_ROWS = 10_000
_NONE = np.empty(0, np.int64)


class EndlessData:
    """The table's `first` chunks settle the columns and the first labels."""

    def __init__(
        self,
        name: str,
        table: Table,
        first: Sequence[Chunk],
        tests: Sequence[Table],
        inference: LayoutInference,
        split: SplitOptions,
        holdout: Holdout,
        max_rows: int | None,
    ) -> None:
        if tests and split.concept is None:
            raise InputError(
                "Held-out rows of an endless stream need a column that names their concept. Give "
                f"{option('concept')}, or end the stream sooner with {option('max_rows')}."
            )
        if split.period is None and (
            (split.time and split.concept is None) or (split.periods and not max_rows)
        ):
            raise InputError(
                "The stream may be endless, so it cannot be cut into equal parts. Give the length "
                f"of one with {option('period')}, or end the stream with {option('max_rows')}."
            )
        self.name, self._table, self._split_options, self._holdout = name, table, split, holdout
        self._max_rows, self.delay_column = max_rows, inference.delay_column
        self.periods = split.cuts_periods([table])
        for chunk in first:
            inference.add(table, chunk)
        inference.add_held_out(all_chunks(tests))
        self.layout = inference.layout()
        self.warnings = inference.mismatches(self.layout)
        self._opening = min(_OPENING_ROWS, 100 * chunk_rows(self.layout.unhashed))
        self.notes = [*table.notes, *inference.notes]
        if split.splitter([table]) or max_rows:
            self.notes += split.describe([table], None)
        else:
            self.notes.append(
                "No concepts are marked and the stream may be endless, so it is cut into periods "
                f"of {_FIRST_PERIOD:,} rows, which double after every {PERIODS}. For equal ones, "
                "give from_data a period or max_rows."
            )
        self._given: dict[str, Rows] = {}
        if tests:
            self._given, how = test_set.deal(tests, RowEncoder(self.layout), self._splitter(), [])
            self.notes.append(f"Held out: the rows given, {how}.")
        else:
            self.notes.append(
                f"Held out, from a concept's first {self._opening:,} rows: {holdout}."
            )
        self.holdout = "test" if self._given else holdout.kind

    def _splitter(self) -> Splitter:
        if splitter := self._split_options.splitter([self._table]):
            return splitter
        if self._max_rows:
            return evenly(self._max_rows, self._split_options.periods or PERIODS)
        return ByCount(lambda period: _FIRST_PERIOD * 2 ** (period // PERIODS))

    def parts(self, seed: int) -> Iterator[Concept | Block | Layout]:
        rng = np.random.default_rng([seed, *b"holdout"])
        encoder, layout = RowEncoder(self.layout, "add", self.delay_column), self.layout
        known: set[str] = set()
        held = gap = 0
        for segment, ((name, concept), stay) in enumerate(groupby(self._stretches(encoder), _key)):
            parts: Iterator[Rows] = (rows for _, rows in stay)
            chosen = _NONE
            if name not in known:
                known.add(name)
                held_out, opening, chosen = self._hold_out(name, parts, rng)
                test_set.check_size(
                    held := held + len(held_out), layout, f"Lower {option('holdout_cap')}"
                )
                if encoder.layout is not layout:
                    yield (layout := encoder.layout)
                yield Concept(name, held_out)
                parts = chain([opening], parts)
            for rows in parts:
                if encoder.layout is not layout:
                    yield (layout := encoder.layout)
                (streamed, gap), chosen = rows.without(chosen, gap), _NONE
                yield from blocks(segment, concept, streamed)

    def _stretches(self, encoder: RowEncoder) -> Iterator[tuple[tuple[str, int], Rows]]:
        splitter = self._splitter()
        timeline = Timeline(splitter.way_out)
        for chunk in self._table.chunks():
            stretches = list(splitter.cut(self._table, chunk))
            timeline.extend(stretches)
            if self._split_options.concept is not None:
                timeline.check_lasting()
            rows = encoder.rows(self._table, chunk).numbered(chunk.start + np.arange(len(chunk)))
            start = 0
            for name, length in stretches:
                yield (name, timeline.concepts[name]), rows[start : start + length]
                start += length

    def _hold_out(
        self, name: str, parts: Iterator[Rows], rng: np.random.Generator
    ) -> tuple[Rows, Rows, np.ndarray]:
        """A new concept's held-out rows, the rows that were read for them, and their places."""
        nothing = Rows.joined([], self.layout)
        if self._given:
            return self._given.get(name, nothing), nothing, _NONE
        read: list[Rows] = []
        for rows in parts:
            read.append(rows)
            if sum(map(len, read)) >= self._opening:
                break
        rows = Rows.joined(read, self.layout)
        chosen = self._holdout.positions([range(min(len(rows), self._opening))], rng)
        return rows[chosen], rows, chosen


def _key(stretch: tuple[tuple[str, int], Rows]) -> tuple[str, int]:
    return stretch[0]
