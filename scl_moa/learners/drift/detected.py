"""Boundaries from drift detectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from capymoa.base import BatchClassifier, Classifier
from capymoa.core import Instance
from capymoa.stream import Schema
from torch import Tensor

from scl_moa.errors import InputError, several, switch, whole_number
from scl_moa.jvm import host, intake
from scl_moa.jvm.runtime import java_class
from scl_moa.jvm.schemas import layout_of
from scl_moa.jvm.state import clone
from scl_moa.jvm.traits import traits_of
from scl_moa.learners.base import check_schema
from scl_moa.learners.drift.alarm import Alarm
from scl_moa.learners.drift.detectors import Choice
from scl_moa.learners.drift.parts import Part, own_copy
from scl_moa.learners.drift.reporting import Reporting
from scl_moa.learners.new_classes import refuse_if_deaf
from scl_moa.learners.votes import as_shares


class Detected(Reporting, BatchClassifier):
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

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.real_drift(seed=0)
    >>> learner = Detected(scenario.schema, learner="moa:bayes.NaiveBayes", reset=True)
    >>> result = scl.evaluate(learner, scenario, signals="none", max_rows=13_000)
    >>> int(result.detection()["misses"])
    0
    """

    needs_preprocessing = False  # the learner inside gets what it needs
    named_parts = ("detector",)
    x_dtype = torch.float64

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
        random_seed: int = 1,
    ) -> None:
        check_schema(schema)
        super().__init__(schema, whole_number("random_seed", random_seed, 0))
        self._alarm = Alarm(several(detector), watch, votes, within, schema, self.random_seed)
        self.learner = own_copy("learner", learner, schema, self.random_seed)
        traits = traits_of(self.learner)
        if traits["needs_signals"] == "ids":
            raise InputError(
                f"{self.learner} needs each row's concept, which no detector can give. "
                "Run it unwrapped, with signals='ids'."
            )
        self.batch_size: int | None = traits["batch_size"] or None
        self.predicts_purely = traits["predicts_purely"]
        self._pristine: Classifier | None = clone(self.learner) if switch("reset", reset) else None
        self._event_log = java_class("moa.scl.learner.EventLog")()
        self._waiting: list[tuple[np.ndarray, int]] = []
        self._scratch = _Scratch()
        self._ask(host.START_SEGMENT)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self._votes(_rows(x)).copy())

    def predict_proba(self, instance: Instance) -> np.ndarray | None:
        vote = self._votes(np.array(instance.x, np.float64, ndmin=2))[0]
        return vote.copy() if vote.any() else None

    def batch_train(self, x: Tensor, y: Tensor) -> None:
        for row, label in zip(_rows(x), y.tolist(), strict=True):
            self._waiting.append((row, label))
            if len(self._waiting) == (self.batch_size or len(y)):
                self.on_batch_end()

    def on_batch_end(self) -> None:
        """Learn from the rows that are waiting, however few."""
        if not self._waiting:
            return
        x, y = map(np.array, zip(*self._waiting, strict=True))
        self._waiting = []
        votes = self._votes(x)
        predictions = np.where(votes.any(1), votes.argmax(1), -1).tolist()
        alarmed = False
        for row, prediction, label in zip(x, predictions, y.tolist(), strict=True):
            self._event_log.addRows(1)
            watched = label >= 0 or self._alarm.on_inputs
            if watched and self._alarm.rings(row, prediction, label):
                self._event_log.add("alarm", None, None)
                alarmed = True
        if (labelled := y >= 0).any():
            self._ask(host.TRAIN, x[labelled], y[labelled])
        if alarmed:
            self._ask(host.END_SEGMENT)
            if self._pristine is not None:
                self.learner, self._scratch = clone(self._pristine), _Scratch()
            self._ask(host.START_SEGMENT)

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        refuse_if_deaf(self.learner, layout)
        for learner in filter(None, (self.learner, self._pristine)):
            intake.grow(learner, layout)
        self._scratch = _Scratch()

    def _votes(self, x: np.ndarray) -> np.ndarray:
        """Shares of 1, or 0s. The rows that are learned have usually just been predicted."""
        known = self._scratch.predicted
        if known is None or known[0] != x.tobytes():
            known = self._scratch.predicted = x.tobytes(), _shares(self._ask(host.PREDICT, x))
        return known[1]

    def _ask(self, steps: int, x: np.ndarray | None = None, y: Any = -1) -> np.ndarray:
        if self._scratch.host is None:
            self._scratch.host = host.host_for(self.learner)
        self._scratch.predicted = None
        return self._scratch.host.take(steps, x, y, self.schema.get_num_classes())


class _Scratch:
    """What is no part of the learner's state. A copy starts without it."""

    host: "host.Host | None" = None
    predicted: tuple[bytes, np.ndarray] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Scratch, ()


def _rows(x: Tensor) -> np.ndarray:
    return x.detach().flatten(1).to("cpu", torch.float64, copy=True).numpy()


def _shares(votes: np.ndarray) -> np.ndarray:
    totals = votes.sum(1, keepdims=True)
    if votes.min() >= 0 and 0 < totals.min() <= totals.max() < np.inf:  # as most are, and quicker
        return np.asarray(votes / totals)
    abstains = np.isnan(votes).any(1) | ~votes.any(1)
    return np.nan_to_num(as_shares(np.where(abstains, -1, votes.argmax(1)), votes))
