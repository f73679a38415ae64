"""The Python end of the bridge: takes the steps that Java asks of a learner.

The frame's layout and the steps are those of moa.scl.bridge.Transport.
"""

import copy
import json
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from capymoa.base import Classifier
from capymoa.core import Instance, LabeledInstance, RegressionInstance

from scl_moa.bridge.preprocessing import grow, preprocessing_of, stream_schema
from scl_moa.bridge.threads import hold_threads
from scl_moa.bridge.traits import event_log_of, traits_of
from scl_moa.data.rows import Layout
from scl_moa.epochs import current_epoch, in_epoch
from scl_moa.errors import InputError
from scl_moa.jvm.cloning import clone
from scl_moa.jvm.runtime import java_class
from scl_moa.persistence.pickling import export_learner, pickled_size
from scl_moa.randomness import kept_generators, turn, turn_in_run

PREDICT, TRAIN, END_SEGMENT, START_SEGMENT, START_SERIES, PASS = 1, 2, 4, 8, 16, 32
WEIGHTED = 64
"""With TRAIN: the rows' weights are in the place of their concepts."""
BLOCK = 128
"""The rows are those of several exchanges, each of which has its steps at its first row."""
EPOCH = 256
"""With TRAIN: it is added once for each earlier pass over the same rows."""


class Host:
    """Serves a learner with CapyMOA's row-by-row interface."""

    def __init__(self, learner: Any) -> None:
        self.learner = learner
        self.features: int = stream_schema(learner).get_num_attributes()
        self._preprocessing = preprocessing_of(learner)
        self._numeric: bool = stream_schema(learner).is_regression()
        self._has_probabilities = True
        self._tell_concepts = getattr(learner, "on_concept_ids", None)
        self._learns_once = getattr(learner, "learns_once", False)
        self._log = event_log_of(learner)
        self._events_known = 0 if self._log is None else self._log.count()
        self._blocks = learner._take_blocks() if hasattr(learner, "_take_blocks") else None
        self._lifetime = ExitStack()
        self._frame = self._concepts = self._steps = np.empty(0)
        self._rows: tuple[np.ndarray, np.ndarray, np.ndarray]
        self._shape = (0, 0)

    def share(self, frame: Any) -> None:
        self._frame = np.frombuffer(frame, np.float64)
        self._shape = (0, 0)

    def exchange(self, steps: int, rows: int, classes: int) -> None:
        if (rows, classes) != self._shape:
            self._cut_frame(rows, classes)
        if steps < EPOCH and not turn.seeded:
            self._exchange(steps, rows)
            return
        with turn_in_run(), in_epoch(steps // EPOCH or current_epoch()):
            self._exchange(steps, rows)

    def _exchange(self, steps: int, rows: int) -> None:
        if steps & BLOCK:
            self._block()
        elif not (
            self._blocks
            and 0 < steps % EPOCH <= PREDICT | TRAIN
            and self._blocks.take([(steps & PREDICT, steps & TRAIN, 0, rows)], self._rows)
        ):
            self._take_steps(steps)

    def _block(self) -> None:
        assert self._blocks
        (x, y, votes), concepts, all_steps = self._rows, self._concepts, self._steps
        starts = np.flatnonzero(all_steps)
        steps = all_steps[starts].astype(np.int64)
        parts = steps & PREDICT, steps & TRAIN, starts, np.append(starts[1:], len(x))
        calls = list(zip(*(part.tolist() for part in parts), strict=True))
        try:
            while calls and (taken := self._blocks.take(calls, self._rows)) < len(calls):
                predicts, trains, start, end = calls[taken]
                del calls[: taken + 1]
                self._x, self._y, self._votes = x[start:end], y[start:end], votes[start:end]
                self._concepts = concepts[start:end]
                self._take_steps(predicts | trains)
        finally:
            self._x, self._y, self._votes, self._concepts = x, y, votes, concepts

    def _take_steps(self, steps: int) -> None:
        hold_threads()
        if steps & PREDICT:
            self._predict()
        if steps & TRAIN and not (self._learns_once and current_epoch()):
            if self._preprocessing and not current_epoch():
                self._preprocessing.preprocessor.learn(self._x)
            self._train_weighted() if steps & WEIGHTED else self._train()
        if steps & END_SEGMENT:
            self._hook("on_segment_end")
        if steps & START_SEGMENT:
            self._hook("on_segment_start")
        if steps & START_SERIES:
            self._start_series()
        if steps & PASS:
            self._pass()

    def take(self, steps: int, x: np.ndarray | None, y: Any, ids: Any, classes: int) -> np.ndarray:
        """Takes the steps for a caller in Python. The next call writes over the votes."""
        rows = 0 if x is None else len(x)
        if len(self._frame) < (size := rows * (self.features + 3 + classes)):
            self.share(bytearray(8 * size))
        if (rows, classes) != self._shape:
            self._cut_frame(rows, classes)
        if x is not None:
            if x.shape[1] != self.features:
                raise InputError(f"x must have {self.features} features; got {x.shape[1]}.")
            self._x[:], self._y[:], self._concepts[:] = x, y, ids
        self.exchange(steps, rows, classes)
        return self._votes

    def traits(self) -> str:
        block_rows = self._blocks.rows() if self._blocks else 0
        return json.dumps(traits_of(self.learner) | {"block_rows": block_rows})

    def events(self) -> str:
        known, self._events_known = self._events_known, self._log.count()
        return "" if known == self._events_known else str(self._log.toJson(known, self._log.rows()))

    def grow(self, layout: str) -> None:
        grow(self.learner, Layout.from_json(layout))

    def copy(self) -> "Host":
        """A host for a copy of the learner. Closing it undoes its draws on global generators."""
        try:
            twin = type(self)(clone(self.learner))
        except Exception as error:
            raise InputError(f"{type(error).__name__}: {error}") from None
        twin._lifetime.enter_context(kept_generators())
        return twin

    def close(self) -> None:
        self._lifetime.close()

    def export(self) -> bytes:
        try:
            return export_learner(self.learner)
        except Exception as error:
            raise InputError(
                f"{type(self.learner).__name__} cannot be pickled ({error}), which MOA needs in "
                "order to copy or save it. Give it __getstate__ and __setstate__."
            ) from None

    def model_bytes(self) -> int:
        """The length of the learner's pickle, or -1 if it has none."""
        try:
            model = copy.copy(self.learner)
            vars(model).pop("_params", None)  # CapyMOA's note of the constructor's arguments
            return pickled_size(model)
        except Exception:
            return -1

    def _cut_frame(self, rows: int, classes: int) -> None:
        ends = np.cumsum([rows * self.features, rows, rows, rows, rows * classes])
        x, self._y, self._concepts, self._steps, votes, _ = np.split(self._frame, ends)
        self._x = x.reshape(rows, self.features)
        self._votes = votes.reshape(rows, classes)
        self._rows = self._x, self._y, self._votes
        self._shape = (rows, classes)

    def _prepared(self) -> np.ndarray:
        return self._preprocessing.prepared(self._x) if self._preprocessing else self._x

    def _hook(self, name: str) -> None:
        if hook := getattr(self.learner, name, None):
            hook()

    def _start_series(self) -> None:
        self._hook("on_series_start")

    def _pass(self) -> None:
        import torch

        x = torch.tensor(self._prepared())
        self.learner.on_rows_passed(x.to(getattr(self.learner, "x_dtype", x.dtype)))

    def _announce(self, rows: slice) -> None:
        if self._tell_concepts and self._concepts[0] >= 0:
            self._tell_concepts(self._concepts[rows].astype(np.int64))

    def _predict(self) -> None:
        learner, votes = self.learner, self._votes
        own_rule = type(learner).predict is not Classifier.predict
        votes[:] = 0
        for row, x in enumerate(self._prepared()):
            self._announce(slice(row, row + 1))
            instance = Instance.from_array(learner.schema, x)
            if self._numeric:
                votes[row] = self._numbers("predict", learner.predict(instance), 1)
            elif own_rule:
                self._vote_for(row, learner.predict(instance))
                self._add_probabilities(
                    votes[row : row + 1], partial(learner.predict_proba, instance)
                )
            elif (vote := learner.predict_proba(instance)) is not None:
                vote = np.asarray(vote)
                # A short vote is refused too: nothing says which classes it leaves out.
                if vote.shape == votes.shape[1:]:
                    votes[row] = vote
                elif vote.size:
                    raise self._misfit("predict_proba", f"{vote!s:.80}, of shape {vote.shape}")

    def _numbers(self, method: str, answer: Any, rows: int) -> np.ndarray:
        """A regressor's answer, as a column in which NaN is an abstention."""
        try:
            return np.array([np.nan] * rows if answer is None else answer, float).reshape(rows, 1)
        except (TypeError, ValueError):
            raise InputError(
                f"{type(self.learner).__name__}'s {method} gave {answer!s:.80} for {rows} rows. "
                "Give one number for each row, or None."
            ) from None

    def _vote_for(self, row: int, label: Any) -> None:
        if label is None or label == -1 or label != label:
            return
        if label not in range(self._votes.shape[1]):
            raise self._misfit("prediction", f"{label!r}")
        self._votes[row, int(label)] = 1

    def _add_probabilities(self, votes: np.ndarray, ask: Callable[[], Any]) -> None:
        """They replace the vote for a predicted label, where the learner has some that agree."""
        if not self._has_probabilities or not votes.any():
            return
        try:
            shares = np.asarray(ask(), float).reshape(votes.shape)
        except Exception:  # a stub, which CapyMOA's base class demands
            self._has_probabilities = False
            return
        agree = (shares.argmax(1) == votes.argmax(1)) & votes.any(1) & (shares >= 0).all(1)
        agree &= np.isclose(shares.sum(1), 1)
        votes[agree] = shares[agree]

    def _train(self) -> None:
        schema = self.learner.schema
        for row, (x, y) in enumerate(zip(self._prepared(), self._y, strict=True)):
            self._announce(slice(row, row + 1))
            if np.isnan(y) if self._numeric else y < 0:
                self._train_unlabelled(Instance.from_array(schema, x))
            elif self._numeric:
                self.learner.train(RegressionInstance.from_array(schema, x, y))
            else:
                self.learner.train(LabeledInstance.from_array(schema, x, int(y)))

    def _train_weighted(self) -> None:
        import torch

        x, y = torch.tensor(self._prepared()), torch.tensor(self._y).to(self.learner.y_dtype)
        self.learner.batch_train(x, y, self._concepts.copy())

    def _train_unlabelled(self, instance: Instance) -> None:
        if hasattr(self.learner, "train_on_unlabeled"):
            self.learner.train_on_unlabeled(instance)
        else:  # one of MOA's, given by its own name
            self.learner.moa_learner.trainOnUnlabeledInstance(instance.java_instance.getData())

    def _misfit(self, method: str, got: str) -> InputError:
        return InputError(
            f"{type(self.learner).__name__}'s {method} gave {got}, but the stream has "
            f"{self._votes.shape[1]} classes. Give, for each row, one probability per class or "
            "the index of a class."
        )


class MoaHost(Host):
    """Serves a MOA learner on preprocessed rows. CapyMOA would drop small or negative votes."""

    def _predict(self) -> None:
        learner = self.learner
        self._votes[:] = np.nan if self._numeric else 0
        for x, votes in zip(self._prepared(), self._votes, strict=True):
            instance = Instance.from_array(learner.schema, x).java_instance
            vote = np.array(learner.moa_learner.getVotesForInstance(instance))[: len(votes)]
            votes[: len(vote)] = vote


class TemporalHost(MoaHost):
    """Serves MOA's temporal wrapper, as the loop does where it has that to itself."""

    def _start_series(self) -> None:
        java_class("moa.scl.learner.OldLabels").clear(self.learner.moa_learner)

    def _pass(self) -> None:
        wrapper = self.learner.moa_learner
        for x in () if wrapper.labelDelayOption.isSet() else self._prepared():
            instance = Instance.from_array(self.learner.schema, x).java_instance
            vote = wrapper.getVotesForInstance(instance)
            java_class("moa.scl.learner.OldLabels").add(wrapper, vote)
