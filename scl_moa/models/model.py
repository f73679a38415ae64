"""A trained learner, with the columns and labels that it was trained on."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from scl_moa import defaults
from scl_moa.arguments import FLAGS, arguments_of, option, suggests_arguments
from scl_moa.bridge.kinds import MoaPredictor, Predictor
from scl_moa.bridge.new_classes import NewClasses
from scl_moa.bridge.votes import as_shares
from scl_moa.data import cells
from scl_moa.data.encoding import RowEncoder
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.schemas import java_block, schema_for
from scl_moa.data.table import Table
from scl_moa.errors import InputError, ScoreWarning, listed
from scl_moa.files import PathLike
from scl_moa.jvm.callbacks import reraising
from scl_moa.jvm.cloning import clone
from scl_moa.jvm.forks import check_not_forked, jvm_is_lost
from scl_moa.jvm.runtime import java_class, java_errors
from scl_moa.learners.base import Learner
from scl_moa.learners.entry import in_loop
from scl_moa.models import storage
from scl_moa.models.inputs import is_one_row, tables_of
from scl_moa.persistence.pickling import loads
from scl_moa.randomness import kept_generators

# Between these, Python gets its turn to raise KeyboardInterrupt.
_SLICE_ROWS = 256


class Model:
    """A trained learner that predicts from your own columns, and answers with your own labels.

    Get one from `result.model` or `scl.load_model`.

    Its methods take one row (a dict, a Series or a list) or many: a frame, an array, a file, or
    whatever else `from_data` takes, and the parameters from `format` on are that function's.
    Columns are matched by name, and those that the model does not know are ignored.

    Threads may share a model. Their calls take turns.

    >>> import scl_moa as scl
    >>> rows = [{"size": i % 10, "kind": "big" if i % 10 > 4 else "small"} for i in range(200)]
    >>> model = scl.evaluate("moa:bayes.NaiveBayes", scl.scenarios.from_data(rows)).model
    >>> model.predict({"size": 8}), model.predict(pd.DataFrame({"size": [1, 9]})).tolist()
    ('big', ['small', 'big'])
    """

    def __init__(self, learner: Predictor, facts: storage.Metadata, history: Any = None) -> None:
        layout = replace(facts.layout, derivation=facts.layout.derivation.for_model())
        self._history = history
        """A moa.scl.loop.History, if it has lags."""
        labels = layout.labels or tuple(cells.typed(layout.classes))
        self._learner = learner
        self._metadata = replace(facts, layout=replace(layout, labels=labels))
        self._java: tuple[Any, Any] | None = None
        self._lock = threading.RLock()

    @property
    def learner(self) -> Predictor:
        """The learner itself, as it has been trained so far."""
        check_not_forked()
        return self._learner

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the columns that it predicts from."""
        return self._metadata.layout.columns

    @property
    def target(self) -> str:
        """The name of the column that it predicts."""
        return self._metadata.layout.target

    @property
    def labels(self) -> tuple[Any, ...]:
        """In the order of their indices. One that is learned later goes at the end."""
        return self._metadata.layout.labels

    @suggests_arguments
    def predict(
        self,
        data: Any,
        *,
        concept: object = None,
        format: str | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        thousands: str | None = None,
        encoding: str = defaults.ENCODING,
        header: int | None = None,
        missing: Sequence[str] = (),
        sheet: str | int | None = None,
    ) -> Any:
        """A label for one row, and a Series of them for many. None where the learner abstains.

        For a numeric target the labels are numbers, and an abstention in a Series is NaN.

        :param concept: The rows' concept, for a learner that was told concepts in its run.
        """
        written = FileOptions(**arguments_of(FileOptions, locals()))
        return self._labels(self._answers(data, concept, written, votes=False), data)

    def _labels(self, answers: np.ndarray, data: Any) -> Any:
        chosen = answers[:, 0]
        if self._metadata.layout.is_regression:
            if is_one_row(data, self._metadata.layout):
                return None if np.isnan(chosen[0]) else float(chosen[0])
            return pd.Series(chosen, _index(data), float, self.target)
        chosen = chosen.astype(int)
        labels = np.array([*self.labels, None], object)[chosen]
        if is_one_row(data, self._metadata.layout):
            return labels[0]
        series = pd.Series(labels, _index(data), object, self.target)
        return series if (chosen < 0).any() else series.infer_objects()

    @suggests_arguments
    def predict_proba(
        self,
        data: Any,
        *,
        concept: object = None,
        format: str | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        thousands: str | None = None,
        encoding: str = defaults.ENCODING,
        header: int | None = None,
        missing: Sequence[str] = (),
        sheet: str | int | None = None,
    ) -> Any:
        """The learner's votes as shares of 1, by label. NaN where it abstains."""
        written = FileOptions(**arguments_of(FileOptions, locals()))
        return self._shares(self._answers(data, concept, written, votes=True), data)

    def _shares(self, answers: np.ndarray, data: Any) -> Any:
        votes = as_shares(answers[:, 0].astype(int), answers[:, 1:])
        foreign = not isinstance(self._learner, MoaPredictor | Learner)
        if foreign and np.isin(votes, (0, 1)).all() and votes.size > len(votes) > 0:
            warnings.warn(
                f"{self._metadata.name} gave no probabilities other than 0 and 1. If it has none, "
                "as with a hinge loss, these only mark its predicted labels.",
                ScoreWarning,
                stacklevel=4,
            )
        shares = pd.DataFrame(votes, _index(data), self.labels[: votes.shape[1]])
        return shares.iloc[0].rename(None) if is_one_row(data, self._metadata.layout) else shares

    @suggests_arguments
    def learn(
        self,
        data: Any,
        y: Any = None,
        *,
        concept: object = None,
        format: str | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        thousands: str | None = None,
        encoding: str = defaults.ENCODING,
        header: int | None = None,
        missing: Sequence[str] = (),
        sheet: str | int | None = None,
        labels: PathLike | None = None,
    ) -> Self:
        """Train on the rows in their order. If any of them is refused, none is learned.

        :param y: The labels, unless they are in the target's column.
        """
        written = FileOptions(**arguments_of(FileOptions, locals()))
        tables = tables_of(data, y, self._metadata.layout, written)
        with self._turn():
            self._learn(tables, concept)
        return self

    def save(self, path: PathLike) -> None:
        """Write the model to a file, for `scl.load_model` and `scl-moa predict`.

        It replaces an earlier model, and no other file.
        """
        with self._turn():
            storage.write(self._learner, self._metadata, self._history, path)

    def _learn(self, tables: list[Table], concept: object) -> None:
        encoder = RowEncoder(self._metadata.layout, "add")

        def rows() -> Iterator[Rows]:
            return (encoder.rows(table, chunk) for table in tables for chunk in table.chunks())

        if not sum(np.count_nonzero(~np.isnan(part.y)) for part in rows()):
            raise InputError(f"No row has a label. Give them in {self.target!r}, or as y.")
        metadata = replace(self._metadata, layout=encoder.layout)
        if concept is not None:
            metadata = replace(
                metadata, concepts=(*dict.fromkeys((*metadata.concepts, str(concept))),)
            )
        told = self._concept(concept, metadata)
        new_classes = NewClasses(self._learner, metadata.name, self._metadata.layout)
        new_classes.admit(encoder.layout)
        with new_classes.blamed():
            # Not every learner can grow, and one that fails halfway must not stay so.
            if encoder.layout != self._metadata.layout and (twin := self._twin()):
                with kept_generators():
                    twin._train(rows, metadata, told)
            self._train(rows, metadata, told)

    def _twin(self) -> "Model | None":
        try:
            return Model(clone(self._learner), self._metadata, clone(self._history))
        except Exception:  # a learner's own code may raise anything
            return None

    def _grow(self, layout: Layout) -> None:
        with self._running() as (learner, _):
            header = schema_for(layout, "stream").get_moa_header()
            learner.grow(header)
            self._deploy(learner, header)

    def _train(
        self, parts: Callable[[], Iterator[Rows]], metadata: storage.Metadata, concept: int
    ) -> None:
        if metadata.layout != self._metadata.layout:
            self._grow(metadata.layout)
        with self._running() as (learner, deployment):
            if metadata.signals != "none" and not metadata.in_segment:
                learner.segmentStarts()
            self._metadata = replace(metadata, in_segment=True)
            for rows in _sliced(parts()):
                deployment.train(java_block(rows, rows.packed(concept)))
            learner.flush()

    def _answers(self, data: Any, concept: object, written: FileOptions, votes: bool) -> np.ndarray:
        """For each row, the index of its label or -1, and then any votes; or just its number."""
        if votes and self._metadata.layout.is_regression:
            flag = FLAGS.get().get("proba")
            raise InputError(
                f"The model predicts {self.target!r} as a number, which has no probabilities. "
                + (f"Leave out {flag}." if flag else "Use predict.")
            )
        tables = tables_of(data, None, self._metadata.layout, written)
        with self._turn(), self._running() as (_, deployment), deployment.reader() as reader:
            told = self._concept(concept, self._metadata)
            encoder = RowEncoder(self._metadata.layout, "missing")
            parts = (encoder.rows(t, c, with_labels=False) for t in tables for c in t.chunks())
            width = 1 + len(self.labels) if votes else 1
            answers = [np.empty((0, width))] + [
                np.array(reader.predict(java_block(rows, rows.packed(told)))).reshape(
                    len(rows), -1
                )[:, :width]
                for rows in _sliced(parts)
            ]
        if lacking := int(reader.withoutLags):
            warnings.warn(
                f"{lacking:,} of {sum(map(len, answers)):,} rows lack a lag, and are predicted "
                "less well. Lags come only from the latest labels that the model has learned. Give "
                f"the known ones to {option('learn')}, and predict no further ahead than the "
                "shortest lag.",
                ScoreWarning,
                stacklevel=4,
            )
        for column, value in encoder.unknown.items():
            warnings.warn(
                f"The column {column!r} has values that the model has not met, such as {value!r}. "
                "They count as missing.",
                ScoreWarning,
                stacklevel=4,
            )
        return np.concatenate(answers)

    def _concept(self, concept: object, metadata: storage.Metadata) -> int:
        if metadata.signals != "ids" or not hasattr(self._learner, "on_concept_ids"):
            return -1
        if str(concept) not in metadata.concepts or concept is None:
            raise InputError(
                f"{metadata.name} was told each row's concept in its run, and needs it here. Give "
                f"{option('concept')} as one of {listed(metadata.concepts)}; got {concept!r}."
            )
        return metadata.concepts.index(str(concept))

    def _turn(self) -> AbstractContextManager[Any]:
        check_not_forked()  # first, since a thread that stayed behind may hold the lock
        return self._lock

    @contextmanager
    def _running(self) -> Iterator[tuple[Any, Any]]:
        """The learner as the loop has it, and its deployment."""
        metadata = self._metadata
        with reraising(), java_errors(f"{metadata.name} failed"):
            if self._java is None:
                schema = schema_for(metadata.layout, "stream")
                signals = java_class("moa.scl.learner.Signals").named(metadata.signals)
                learner = in_loop(self._learner, schema, signals, 0)
            yield self._java or self._deploy(learner, schema.get_moa_header())

    def _deploy(self, learner: Any, header: Any) -> tuple[Any, Any]:
        deployment = java_class("moa.scl.loop.Deployment")(learner, header, self._history)
        self._java = learner, deployment
        return self._java

    def __reduce__(self) -> tuple[Any, ...]:
        with self._turn():
            return _unpickled, (
                storage.pickled(self._learner, self._metadata, self._history),
                self._metadata,
            )

    def __repr__(self) -> str:
        kind = f"with the labels {listed(self.labels, 5)}" if self.labels else "a number"
        return (
            f"Model({self._metadata.name!r}: {len(self.features):,} features to {self.target!r}, "
            f"{kind})"
        )


def load_model(path: PathLike) -> Model:
    """A model from `Model.save` or `--save`. It holds a pickle, so load only files you trust."""
    check_not_forked()
    return Model(*storage.read(path))


def labels_and_shares(
    model: Model, data: Any, concept: object = None, **written: Any
) -> tuple[pd.Series, pd.DataFrame]:
    """What `predict` and `predict_proba` give, from one pass over the rows."""
    answers = model._answers(data, concept, FileOptions(**written), votes=True)
    return model._labels(answers, data), model._shares(answers, data)


def _unpickled(content: bytes, metadata: storage.Metadata) -> Model:
    # An error while it unpickles a job would hang a forked pool, so that waits for the first use.
    parts: Any = {"learner": None} if jvm_is_lost() else loads(content, "the pickle")
    return Model(parts["learner"], metadata, parts.get("history"))


def _sliced(parts: Iterator[Rows]) -> Iterator[Rows]:
    for rows in parts:
        for start in range(0, len(rows), _SLICE_ROWS):
            yield rows[start : start + _SLICE_ROWS]


def _index(data: Any) -> pd.Index | None:
    return data.index if isinstance(data, pd.DataFrame) else None
