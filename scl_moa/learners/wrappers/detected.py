"""Boundaries from drift detectors."""

from collections.abc import Sequence

import numpy as np
import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.arguments import option
from scl_moa.bridge import host
from scl_moa.bridge.traits import traits_of
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError
from scl_moa.jvm.cloning import clone
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.adapters.detectors import Choice
from scl_moa.learners.events import ReportsEvents
from scl_moa.learners.nested import Part
from scl_moa.learners.wrappers.alarm import Alarm
from scl_moa.learners.wrappers.base import Wrapper, as_rows
from scl_moa.validation import several, switch


class Detected(ReportsEvents, Wrapper):
    """Gives any learner its boundaries from drift detectors, so that it needs no signals.

    At an alarm, the learner is told that a segment has ended and that one starts, once it has
    learned the batch that holds the alarm. It is not told of the run's own boundaries, though a
    run with signals ends a batch at each.

    :param learner: A spec, or a learner, of which a copy is trained: `detected.learner`.
    :param detector: "ADWIN", "DDM", "EDDM", "PageHinkley", "CUSUM" or "EWMA"; any of MOA's, as in
        "moa:HDDM_A_Test -d 0.01"; any of CapyMOA's; or a list of them, which vote.
    :param watch: "errors", or "inputs", which needs no labels and cannot see real drift.
    :param votes: How many detectors must signal. By default, most of them.
    :param within: The rows for which a detector's vote stands.
    :param reset: At an alarm, also put the learner back as it was at the start.

    The labels swap. The alarm resets naive Bayes, which would otherwise hold on to the old ones:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[600, 300], held_out=100)
    >>> plain = scl.evaluate("NaiveBayes", scenario)
    >>> reset = scl.evaluate("Detected(learner=NaiveBayes, reset=True)", scenario)
    >>> plain.prequential_kappa < 0.1, reset.prequential_kappa > 0.6
    (True, True)
    """

    named_parts = ("detector",)

    def __init__(
        self,
        schema: Schema,
        *,
        learner: Part = "ER",
        detector: Choice | Sequence[Choice] = "ADWIN",
        watch: str = "errors",
        votes: int | None = None,
        within: int = 500,
        reset: bool = False,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(schema, learner, random_seed)
        self._alarm = Alarm(several(detector), watch, votes, within, schema, self.random_seed)
        traits = traits_of(self.learner)
        if traits["needs_signals"] == "ids":
            raise InputError(
                f"{self.learner} needs each row's concept, which no detector can give. Run it "
                f"unwrapped, with {option('signals', 'ids')}."
            )
        # Inputs are watched in the order in which the learner gets them, each row once.
        self.takes_unlabelled = traits["takes_unlabelled"] or self._alarm.on_inputs
        self.takes_rows_early = traits["takes_rows_early"] and not self._alarm.on_inputs
        self.reads_series = traits["reads_series"]
        self._pristine = clone(self._inner) if switch("reset", reset) else None
        self._event_log = java_class("moa.scl.learner.EventLog")()
        self._waiting: list[tuple[np.ndarray, int]] = []
        self._inner.take(host.START_SEGMENT)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        rows = as_rows(x)
        if self.reads_series:  # which the rows that are waiting are part of
            rows = np.vstack([*(row for row, _ in self._waiting), rows])
        return torch.from_numpy(self._inner.votes(rows)[-len(x) :])

    def batch_train(self, x: Tensor, y: Tensor) -> None:
        for row, label in zip(as_rows(x), y.tolist(), strict=True):
            self._waiting.append((row, label))
            if len(self._waiting) == (self.batch_size or len(y)):
                self.on_batch_end()

    def on_batch_end(self) -> None:
        """Learn from the rows that are waiting, however few."""
        if not self._waiting:
            return
        x, y = map(np.array, zip(*self._waiting, strict=True))
        self._waiting = []
        votes = self._inner.votes(x)
        predictions = np.where(votes.any(1), votes.argmax(1), -1).tolist()
        alarmed = False
        for row, prediction, label in zip(x, predictions, y.tolist(), strict=True):
            self._event_log.addRows(1)
            watched = label >= 0 or self._alarm.on_inputs
            if watched and self._alarm.update(row, prediction, label):
                self._event_log.add("alarm", None, None)
                alarmed = True
        self._inner.train(x, y)
        if alarmed:
            self._inner.take(host.END_SEGMENT)
            if self._pristine is not None:
                self._inner = clone(self._pristine)
            self._inner.take(host.START_SEGMENT)

    def on_series_start(self) -> None:
        self.on_batch_end()
        self._inner.take(host.START_SERIES)

    def on_rows_passed(self, x: Tensor) -> None:
        self.on_batch_end()
        self._inner.take(host.PASS, as_rows(x))

    def on_schema_grown(self) -> None:
        super().on_schema_grown()
        if self._pristine:
            self._pristine.grow(layout_of(self.schema))
