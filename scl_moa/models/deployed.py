"""A learner in service: Python's end of moa.scl.loop.Deployment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from scl_moa import defaults
from scl_moa.arguments import option
from scl_moa.bridge.new_classes import NewClasses
from scl_moa.bridge.threads import LateThreads, TorchThreads
from scl_moa.data import cells
from scl_moa.data.encoding import RowEncoder
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.schemas import data_settings, java_block, java_settings, schema_for
from scl_moa.data.single_rows import PackedRow, SingleRowEncoder
from scl_moa.data.spans import Span
from scl_moa.data.table import Table
from scl_moa.errors import InputError, listed
from scl_moa.jvm.callbacks import briefly, reraising
from scl_moa.jvm.cloning import clone
from scl_moa.jvm.runtime import java_class, java_errors
from scl_moa.learners.entry import in_loop
from scl_moa.models import cautions
from scl_moa.models.inputs import check_label, tables_of
from scl_moa.models.keys import Keys
from scl_moa.models.scores import Progress, progress_of
from scl_moa.models.shared_row import SharedRow
from scl_moa.models.storage import Metadata
from scl_moa.randomness import kept_generators

# Between these, Python gets its turn to raise KeyboardInterrupt.
_SLICE_ROWS = 256
_LACKS_LAG, _FIRST_EXPIRY = 1, 2

Answer = list[float]
"""A number or a cluster; or a label's index, -1 for an abstention, and each label's share."""


class Deployed:
    """Its caller sees to it that threads take turns.

    :param learner: None for a new model that has had no row. It can only abstain.
    :param state: A moa.scl.loop.ServiceState. Without one, it starts a new one.
    """

    def __init__(self, learner: Any, metadata: Metadata, state: Any = None) -> None:
        self.learner, self.metadata, self.state = learner, metadata, state
        self.layout = metadata.layout
        self._failed = f"{metadata.name} failed"
        self._keys, self._threads = Keys(), LateThreads(metadata.threads)
        self._java: Any = None
        self._shared: SharedRow | None = None

    @cached_property
    def single(self) -> SingleRowEncoder:
        completed = partial(self._keys.completed, metadata=self.metadata, one_row=True)
        return SingleRowEncoder(self.layout, completed)

    def describe(self, **changes: Any) -> None:
        """Changes its metadata."""
        self.metadata = replace(self.metadata, **changes)
        self.layout = self.metadata.layout
        vars(self).pop("single", None)
        if self.state is not None:
            expiry = Span.of(self.metadata.expiry, "expiry")
            seconds = expiry.microseconds / 1e6
            self.state.waiting.limit(self.metadata.max_waiting, expiry.rows, seconds)

    def parts(self) -> dict[str, Any]:
        """To be pickled or copied at once, and given to the constructor."""
        state = self.state if self._java is None else self._java.paused()
        return {"learner": self.learner, "state": state}

    def answer_row(self, row: dict[Any, Any], concept: object) -> Answer | None:
        """None for a row that needs a table."""
        if self.learner is None:
            return None
        unknown: dict[str, str] = {}
        packed = self.single.row(row, self._concept(concept), unknown=unknown)
        if packed is None:
            return None
        shared = self._shared or self._share(packed)
        self._briefly(shared.predict, shared.put(packed))
        if (answer := shared.answer()).pop():
            cautions.lacks_lags(1, 1)
        if unknown and not self.metadata.began_empty:
            cautions.unknown_values(unknown)
        return answer

    def answer(self, tables: list[Table], concept: object) -> np.ndarray:
        """An `Answer` for each row."""
        if self.learner is None:
            abstention = [-1] * bool(self.layout.classes) + [np.nan] * self.layout.outputs
            return np.tile(abstention, (sum(len(c) for t in tables for c in t.chunks()), 1))
        tables = [self._keys.completed(table, self.metadata) for table in tables]
        width = 1 if self.layout.clustering else 1 + len(self.layout.classes)
        with self._running() as java, java.reader() as reader:
            told, encoder = self._concept(concept), RowEncoder(self.layout, "missing")
            parts = (encoder.rows(t, c, with_labels=False) for t in tables for c in t.chunks())
            answers = [np.empty((0, width))] + [
                np.array(reader.predict(java_block(rows, rows.packed(told)))).reshape(len(rows), -1)
                for rows in _sliced(parts)
            ]
        if lacking := int(reader.withoutLags):
            cautions.lacks_lags(lacking, sum(map(len, answers)))
        if not self.metadata.began_empty:
            cautions.unknown_values(encoder.unknown)
        return np.concatenate(answers)

    def remember(
        self, row: Any, id: str, now: float, concept: object, written: FileOptions | None
    ) -> Answer:
        """Answers the next row of the stream, which then waits for its label.

        The answer ends with a notice, for `tell`.
        """
        self.check_takes_labels()
        told = self._concept(concept)
        plain = type(row) is dict and written is None
        if plain and (packed := self.single.row(row, told, weighted=True)):
            shared = self._shared or self._share(packed)
            self._briefly(shared.remember, shared.put(packed), id, now)
            return shared.answer()
        encoder = RowEncoder(self.layout, "add")
        (table,) = tables_of([row], None, self.layout, written)
        table = self._keys.completed(table, self.metadata, one_row=True)
        rows = encoder.rows(table, next(table.chunks()), with_labels=False, with_weights=True)
        self._call("checkFree", id, now)
        self._grow(encoder.layout)
        answer = self._call("predictOne", java_block(rows, rows.packed(told)), id, now)
        return [*map(float, answer)]

    def check_takes_labels(self) -> None:
        if self.layout.clustering:
            raise InputError(
                f"{self.metadata.name} is a clusterer, so it takes no labels, and no ids to match "
                "or score them by. Assign rows with predict, and train it with learn."
            )

    def tell(self, notice: float) -> None:
        if notice == _LACKS_LAG:
            cautions.labels_later_than_lags()
        elif notice == _FIRST_EXPIRY:
            cautions.rows_expire(self.metadata)

    def named_vote(self, answer: Answer) -> dict[str, float]:
        """In a form that outlasts the layout. A number is under the target's name."""
        if self.layout.is_regression:
            return {self.layout.target: answer[0]}
        return dict(zip(self.layout.classes, np.nan_to_num(answer[1:]).tolist(), strict=False))

    def restate(self, id: str, vote: dict[str, float]) -> None:
        """Has a waiting row scored by a `named_vote`."""
        names = self.layout.classes or [self.layout.target]
        self._call("restate", id, np.array([vote.get(name, 0.0) for name in names]))

    def progress(self) -> Progress:
        return progress_of(self.state)

    def check_waiting(self, id: str, now: float) -> None:
        self._call("checkWaiting", id, now)

    def label(self, id: str, y: Any, now: float) -> None:
        self.check_takes_labels()
        index = self.single.label(y)
        if index is not None:
            self._label(id, index, now)
            return
        self.check_waiting(id, now)
        index, layout = self._new_label(y)
        self._change(layout, lambda deployed: deployed._label(id, index, now), by_id=True)

    def learn_row(self, row: dict[Any, Any], y: Any, concept: object) -> bool:
        """False, and nothing is learned, for a row that needs a table."""
        if concept is not None and str(concept) not in self.metadata.concepts:
            return False
        told, labelled = self._concept(concept), not self.layout.clustering
        packed = self.single.row(row, told, labelled=labelled, y=y, weighted=True)
        if packed is not None:
            self._start_segment()
            shared = self._shared or self._share(packed)
            self._briefly(shared.train, shared.put(packed))
        return packed is not None

    def learn(self, tables: list[Table], concept: object) -> None:
        tables = [self._keys.completed(table, self.metadata) for table in tables]
        encoder, labelled = RowEncoder(self.layout, "add"), not self.layout.clustering

        def parts() -> Iterator[Rows]:
            return (encoder.rows(t, c, with_labels=labelled) for t in tables for c in t.chunks())

        def train(deployed: Deployed) -> None:
            deployed.describe(concepts=concepts)
            deployed._start_segment()
            with deployed._running() as java:
                for rows in _sliced(parts()):
                    java.train(java_block(rows, rows.packed(told)))
                java.flush()

        if not sum(np.count_nonzero(~np.isnan(part.y)) for part in parts()) and labelled:
            raise no_labels(self.layout.target)
        concepts = self.metadata.concepts
        if concept is not None:
            concepts = (*dict.fromkeys((*concepts, str(concept))),)
        told = self._concept(concept, concepts)
        self._change(encoder.layout, train, by_id=False)

    def start(self) -> None:
        """Puts the learner into Java, which may refuse it. Any other use does that too."""
        with self._running():
            pass

    def _label(self, id: str, index: float, now: float) -> None:
        self._start_segment()
        self._call("label", id, index, now)

    def _new_label(self, y: Any) -> tuple[float, Layout]:
        """Its index or number, which is NaN if it is missing, and the layout that has it."""
        check_label(y)
        encoder = RowEncoder(self.layout, "add")
        (table,) = tables_of({self.layout.target: y}, None, self.layout, None)
        table.title = "the label"
        chunk = next(table.chunks())
        index, cell = float(encoder.labels(table, chunk)[0]), chunk.column(0)[0].as_py()
        words = any(not cells.NUMBER.fullmatch(text) for text in self.layout.classes)
        if words and np.isnan(index) and not cells.is_missing(cell, table.spelling):
            raise InputError(
                f"The label {y!r} is new, and may stand for a missing one. If so, give None; if "
                f"it is a class, list it in {option('classes')} when the model is made."
            )
        return index, encoder.layout

    def _change(self, layout: Layout, train: Callable[["Deployed"], None], by_id: bool) -> None:
        """Trains it under a layout that may have grown."""
        new_classes = NewClasses(self.learner, self.metadata.name, self.layout)
        new_classes.admit(layout)
        with new_classes.blamed():
            # Not every learner can grow, and one that fails halfway must not stay so.
            if layout != self.layout and (twin := self._twin(by_id)):
                with kept_generators():
                    twin._grow(layout)
                    train(twin)
            self._grow(layout)
            train(self)

    def _twin(self, with_waiting_rows: bool) -> "Deployed | None":
        parts = self.parts() if with_waiting_rows else {"learner": self.learner}
        try:
            return Deployed(metadata=self.metadata, **clone(parts))
        except Exception:  # a learner's own code may raise anything
            return None

    def _grow(self, layout: Layout) -> None:
        if layout != self.layout:
            with self._running() as java:
                java.grow(schema_for(layout, "stream").get_moa_header())
            self._shared = None
            self.describe(layout=layout)

    def _start_segment(self) -> None:
        if not self.metadata.in_segment:
            if self.metadata.signals != "none":
                self._call("segmentStarts")
            self.metadata = replace(self.metadata, in_segment=True)

    def _concept(self, concept: object, known: tuple[str, ...] | None = None) -> int:
        metadata = self.metadata
        if metadata.signals != "ids" or not hasattr(self.learner, "on_concept_ids"):
            return -1
        known = metadata.concepts if known is None else known
        if str(concept) not in known or concept is None:
            raise InputError(
                f"{metadata.name} was told each row's concept in its run, and needs it here. Give "
                f"{option('concept')} as one of {listed(known)}; got {concept!r}."
            )
        return known.index(str(concept))

    def _share(self, like: PackedRow) -> SharedRow:
        with self._running() as java:
            self._shared = SharedRow(java, like)
        return self._shared

    def _call(self, method: str, *arguments: Any) -> Any:
        if self._java is None:
            self.start()
        return self._briefly(getattr(self._java, method), *arguments)

    def _briefly(self, method: Callable[..., Any], *arguments: Any) -> Any:
        with self._threads:
            return briefly(self._failed, method, *arguments)

    @contextmanager
    def _running(self) -> Iterator[Any]:
        with TorchThreads(self.metadata.threads), reraising(), java_errors(self._failed):
            if self._java is None:
                self._deploy()
            yield self._java

    def _deploy(self) -> None:
        metadata = self.metadata
        schema = schema_for(metadata.layout, "stream")
        header = schema.get_moa_header()
        signals = java_class("moa.scl.learner.Signals").named(metadata.signals)
        learner = in_loop(self.learner, schema, signals, 0)
        if self.state is None:
            self.state = new_state(metadata.layout, defaults.WINDOW)
        self.describe()
        self._java = java_class("moa.scl.loop.Deployment")(learner, header, self.state)


def new_state(layout: Layout, window: int) -> Any:
    """The moa.scl.loop.ServiceState of a model that has had no run."""
    settings = java_settings(data_settings(layout) | {"window": window})
    header = schema_for(layout, "stream").get_moa_header()
    history = java_class("moa.scl.loop.History").of(settings)
    return java_class("moa.scl.loop.ServiceState")(header, settings, history, None)


def no_labels(target: str) -> InputError:
    return InputError(f"No row has a label. Give them in {target!r}, or as y.")


def _sliced(parts: Iterator[Rows]) -> Iterator[Rows]:
    for rows in parts:
        for start in range(0, len(rows), _SLICE_ROWS):
            yield rows[start : start + _SLICE_ROWS]
