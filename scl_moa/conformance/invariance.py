"""Checks that a learner does as well when its data is written down differently."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from scl_moa.conformance.faults import require
from scl_moa.data.parts import Concept, Segment
from scl_moa.data.rows import Layout, Rows
from scl_moa.evaluation.options import RunOptions
from scl_moa.evaluation.run import Run
from scl_moa.learners.building import Recipe
from scl_moa.scenarios.scenario import Scenario

_ROWS = 500
_NARROW, _WIDE = 3, 110
_SEEDS = (1, 2, 3)
# How far two accuracies may lie apart; and two errors, in standard deviations of the target.
_ACCURACY_GAP, _ERROR_GAP = 0.05, 0.1


@dataclass(frozen=True)
class Stream:
    """The first feature tells the label. In a wide stream, all do."""

    x: np.ndarray
    y: np.ndarray
    """Three classes, or a number of unit variance."""
    scale: float = 1
    """The target's unit."""


Change = Callable[[Stream], Stream]


class Bench:
    """Runs the learner as it is run on a user's data."""

    def __init__(self, recipe: Recipe, numeric: bool, signals: str) -> None:
        self._recipe, self.numeric = recipe, numeric
        self._options = RunOptions(signals=signals, keep_predictions=True)
        self._plain: dict[tuple[int, int], float] = {}

    def compare(self, change: Change, what: str, features: int = _NARROW) -> None:
        """More seeds are tried before a gap is taken for more than chance."""
        stream, plain, changed = self._stream(features), [], []
        for seed in _SEEDS:
            if (features, seed) not in self._plain:
                self._plain[features, seed] = self._score(stream, seed)
            plain.append(self._plain[features, seed])
            changed.append(self._score(change(stream), seed))
            if abs(np.mean(plain) - np.mean(changed)) <= (
                _ERROR_GAP if self.numeric else _ACCURACY_GAP
            ):
                return
        score = "RMSE" if self.numeric else "accuracy"
        require(
            False, f"{what}, its {score} goes from {np.mean(plain):.2f} to {np.mean(changed):.2f}"
        )

    def _stream(self, features: int) -> Stream:
        rng = np.random.default_rng(0)
        level = rng.normal(size=_ROWS) if self.numeric else rng.integers(3, size=_ROWS) - 1.0
        x = rng.normal(size=(_ROWS, features))
        x[:, 0] = level + 0.15 * x[:, 0]
        if features == _WIDE:
            x[:, 1:] += np.outer(level, rng.choice([-1, 1], features - 1))
        return Stream(x, level if self.numeric else level + 1)

    def _score(self, stream: Stream, seed: int) -> float:
        """Of the predictions in the second half."""
        classes = () if self.numeric else ("a", "b", "c")
        layout = Layout(stream.x.shape[1:], classes, preprocess=True, batch_size=10)
        rows, half = Rows(stream.x, stream.y), _ROWS // 2
        segments = [Segment(0, rows[:half]), Segment(0, rows[half:])]
        scenario = Scenario("conformance", layout, [Concept("all", rows[:0])], segments)
        result = Run(self._recipe, scenario, self._options, seed).finish()
        label, prediction = np.array(result._record["predictions"][half:], float).T
        if self.numeric:
            return float(np.sqrt(np.mean((prediction - label) ** 2)) / stream.scale)
        return float(np.mean(prediction == label))


def other_units(bench: Bench) -> None:
    bench.compare(lambda s: replace(s, x=s.x * 1000), "with features 1,000 times as large", _WIDE)


def shifted_features(bench: Bench) -> None:
    bench.compare(lambda s: replace(s, x=s.x + 1e6), "with a million added to the features")


def other_target_units(bench: Bench) -> None:
    if bench.numeric:
        bench.compare(
            lambda s: replace(s, y=s.y * 1000 + 1e6, scale=1000), "with a shifted and scaled target"
        )


def wild_cell(bench: Bench) -> None:
    def spoiled(stream: Stream) -> Stream:
        x = stream.x.copy()
        x[20, 0] = -999
        return replace(stream, x=x)

    bench.compare(spoiled, "after one cell of -999")


def renamed_labels(bench: Bench) -> None:
    if not bench.numeric:
        bench.compare(lambda s: replace(s, y=(s.y + 1) % 3), "with the labels in another order")


CHECKS = (other_units, shifted_features, other_target_units, wild_cell, renamed_labels)
