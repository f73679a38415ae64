"""Which of a user's rows are held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scl_moa import defaults
from scl_moa.arguments import name_of
from scl_moa.choices import HOLDOUTS
from scl_moa.validation import one_of, real_number, whole_number

_MOST_BLOCKS = 10
_SHORTEST_BLOCK = 20


@dataclass
class Holdout:
    kind: str = defaults.HOLDOUT
    share: float = defaults.HOLDOUT_SHARE
    cap: int = defaults.HOLDOUT_CAP

    def __post_init__(self) -> None:
        self.kind = one_of(name_of("holdout"), self.kind, HOLDOUTS)
        self.share = real_number(name_of("holdout_share"), self.share, 0, 0.9)
        self.cap = whole_number(name_of("holdout_cap"), self.cap, 0, 1_000_000)

    def count(self, rows: int) -> int:
        return 0 if self.kind == "none" else min(self.cap, int(rows * self.share + 1e-9))

    def positions(self, stays: Sequence[range], rng: np.random.Generator) -> np.ndarray:
        """One concept's held-out rows, in order. Each of its segments gives its share."""
        ends = np.cumsum([0, *map(len, stays)])
        counts = np.diff(ends * self.count(ends[-1]) // ends[-1])
        chosen = zip(stays, counts.tolist(), strict=True)
        return np.concatenate([s.start + self._within(len(s), n, rng) for s, n in chosen])

    def _within(self, rows: int, count: int, rng: np.random.Generator) -> np.ndarray:
        if self.kind == "random":
            return np.sort(rng.choice(rows, count, replace=False))
        if self.kind == "tail" or not count:
            return np.arange(rows - count, rows)
        # One block in each of some equal stretches, after a random number of its other rows.
        blocks = min(_MOST_BLOCKS, max(1, count // _SHORTEST_BLOCK))
        others = np.arange(blocks + 1) * (rows - count) // blocks
        before = rng.integers(others[:-1], others[1:], endpoint=True)
        return np.arange(count) + before[np.arange(count) * blocks // count]

    def __str__(self) -> str:
        if self.kind == "none":
            return "nothing, so every row is streamed and forgetting is not measured"
        where = {
            "random": "at random",
            "blocks": "in blocks of consecutive rows",
            "tail": "from the end of each segment",
        }
        return (
            f"{100 * self.share:g}% of each concept, at most {self.cap:,} rows, {where[self.kind]}"
        )
