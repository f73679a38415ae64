"""A new model while its first rows settle its columns.

A learner is built for one layout, and a few rows do not show all keys, categories and classes. So
the first calls are kept. When the rows so far give another layout, a new learner goes through
those calls again, and is then what it would have been had that layout been known from the start.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout
from scl_moa.data.table import Table
from scl_moa.errors import InputError
from scl_moa.models.blueprint import Blueprint, with_labels
from scl_moa.models.deployed import Answer, Deployed, no_labels
from scl_moa.models.inputs import tables_of
from scl_moa.models.records import Record, label_of, labels_in, record_of, rows_in
from scl_moa.persistence.upgrades import Versioned

FIRST_LABELS = 1000
"""The columns are settled once so many labels have come, of two classes at least;"""
FIRST_ROWS = 10_000
"""or else so many rows."""

# Something new is taken in at once, as long as no more rows than this have been gone through
# again: so many in any case, and so many for each row that has come.
_SPARE_ROWS, _REPEATS = 5000, 3
# Building a learner counts as so many rows.
_BUILDING_ROWS = 50

Call = tuple[Any, ...]


class FirstRows(Versioned):
    """Each call takes the model's `Deployed`, and gives the one that it has from then on."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.is_over = False
        self.warnings: list[str] = []
        """To be given once the model has its next `Deployed`, since a warning may be raised."""
        self._calls: list[Call] = []
        self._rows: list[Record] = []
        self._labels = 0
        self._looked_at = 0
        """The number of rows that the layout was made from,"""
        self._keys: set[str] = set()
        """and the keys that had values in them."""
        self._is_behind = False
        self._repeated = 0

    def limit(self, deployed: Deployed) -> None:
        """Notes how many rows may wait from now on, and how long."""
        self._calls.append(("limit", deployed.metadata.max_waiting, deployed.metadata.expiry))

    def remember(
        self, deployed: Deployed, row: Any, id: str, now: float, written: FileOptions | None
    ) -> tuple[Deployed, Answer]:
        if type(row) is not dict or written:
            row = next(rows_in(tables_of([row], None, deployed.layout, written), None), {})
        record = self._record(row, deployed.layout)
        said: dict[str, float] = {}
        deployed, answer = self._take(deployed, ("remember", record, id, now, said), [record], [])
        said.update(deployed.named_vote(answer))
        return deployed, answer

    def label(self, deployed: Deployed, id: str, y: Any, now: float) -> Deployed:
        if deployed.learner is None:
            raise InputError(
                f"The id {id!r:.60} is unknown: the model has not predicted any row with an id. "
                "Predict the row first, or give it with its label to learn."
            )
        deployed.check_waiting(id, now)
        y = label_of(y, deployed.layout)
        return self._take(deployed, ("label", id, y, now), [], [y])[0]

    def learn_row(self, deployed: Deployed, row: Record) -> Deployed:
        """:param row: With its label under the target's name."""
        layout = deployed.layout
        record, y = self._record(row, layout), label_of(row[layout.target], layout)
        if y is None:
            raise no_labels(layout.target)
        return self._take(deployed, ("learn", [record], [y]), [record], [y])[0]

    def learn(self, deployed: Deployed, tables: list[Table]) -> Deployed:
        layout = deployed.layout
        if not (labels := labels_in(tables, layout.target)):
            raise no_labels(layout.target)
        rows = [*islice(rows_in(tables, layout.target), 1 if tables[0].shape else FIRST_ROWS)]
        ys = [row[layout.target] for row in rows]
        enough = _is_enough(len(rows), len(ys) - ys.count(None), len(labels) > 1)
        if not self._rows and deployed.learner is None and (enough or tables[0].shape):
            deployed, warnings = self.blueprint.settled_by(tables, deployed.metadata)
            deployed.learn(tables, None)
            self.is_over, self.warnings = True, warnings
            return deployed
        aside = {name for table in tables for name in table.aside} - {*self.blueprint.named}
        rows = [self._record({k: row[k] for k in row if k not in aside}, layout) for row in rows]
        return self._take(deployed, ("learn", rows, ys), rows, ys, (tables, labels))[0]

    def _record(self, row: dict[Any, Any], layout: Layout) -> Record:
        return record_of(row, self.blueprint.roles["ignore"], layout)

    def _take(
        self,
        deployed: Deployed,
        call: Call,
        rows: list[Record],
        ys: list[Any],
        whole: tuple[list[Table], list[Any]] | None = None,
    ) -> tuple[Deployed, Any]:
        """Makes a call that brings these rows and labels. If it is refused, nothing changes.

        :param whole: The tables whose first rows these are, and all their classes.
        """
        made: Call = ("tables", whole[0]) if whole else call
        labels = self.blueprint.labels_with(deployed.layout, whole[1] if whole else ys)
        if deployed.metadata.unused is not None:
            return self._take_first_label(deployed, made, labels)
        count = self._labels + sum(y is not None for y in ys)
        total = len(self._rows) + len(rows)
        last = _is_enough(total, count, deployed.layout.is_regression or len(labels) > 1)
        news = self._is_behind or self._has_news(deployed, rows, labels)
        due = (
            last
            or total >= 2 * self._looked_at
            or (news and self._repeated <= _SPARE_ROWS + _REPEATS * total)
            or len(deployed.layout.labels) < min(2, len(labels))
        )
        if not due:
            with suppress(InputError):  # the layout may be to blame, as for a day past the 12th
                answer = _make(deployed, made)
                self._is_behind = news
                self._keep(call, rows, count)
                return deployed, answer
        deployed = self._resettled(deployed, rows, labels, last)
        answer = _make(deployed, made)
        self._keep(call, rows, count)
        self._is_behind, self._looked_at, self._keys = False, total, _with_values(self._rows)
        if last:
            keys = [*dict.fromkeys(key for row in self._rows for key in row)]
            self._calls, self._rows = [], []
            self.is_over = deployed.layout.is_regression or bool(labels)
            self.warnings += self.blueprint.settle(deployed, keys)
        return deployed, answer

    def _take_first_label(
        self, deployed: Deployed, call: Call, labels: Sequence[Any]
    ) -> tuple[Deployed, Any]:
        """The columns are settled, but no learner can be built before there is a class."""
        if labels:
            metadata = replace(deployed.metadata, layout=with_labels(deployed.layout, labels))
            deployed = self.blueprint.deploy(metadata, state=deployed.state)
        answer = _make(deployed, call)
        self.is_over = bool(labels)
        return deployed, answer

    def _keep(self, call: Call, rows: list[Record], labels: int) -> None:
        self._calls.append(call)
        self._rows += rows
        self._labels = labels

    def _has_news(self, deployed: Deployed, rows: list[Record], labels: Sequence[Any]) -> bool:
        return (
            len(labels) > len(deployed.layout.labels)
            or not self._keys >= _with_values(rows)
            or any(map(deployed.single.has_new_value, rows))
        )

    def _resettled(
        self, old: Deployed, rows: list[Record], labels: Sequence[Any], last: bool
    ) -> Deployed:
        """With the layout of all rows so far and these, and with all calls so far behind it."""
        layout, notes = self._layout(old, rows, labels, last)
        self._repeated += _BUILDING_ROWS + len(self._rows)
        stand_in = not layout.is_regression and len(labels) < (1 if last else 2)
        had_stand_in = not layout.is_regression and len(old.layout.labels) < 2
        if layout == old.layout and stand_in == had_stand_in and old.learner is not None:
            old.describe(notes=notes)
            return old
        metadata = replace(old.metadata, layout=layout, notes=notes)
        deployed = self.blueprint.deploy(metadata, stand_in=stand_in)
        for call in self._calls:
            _make(deployed, call)
        deployed.state.answered = old.progress().answered  # some rows came without ids
        return deployed

    def _layout(
        self, old: Deployed, rows: list[Record], labels: Sequence[Any], last: bool
    ) -> tuple[Layout, tuple[str, ...]]:
        def layout_of(rows: list[Record]) -> tuple[Layout, tuple[str, ...]]:
            # Whether a key holds numbers is not known before it has a value.
            keys = dict.fromkeys(key for row in rows for key in row)
            known = set(keys) if last else _with_values(rows) or set(keys)
            columns = {key: None for key in keys if key in known}
            rows = [{key: row.get(key) for key in columns} for row in rows]
            return self.blueprint.layout_of_rows(rows, labels, old.layout)

        try:
            return layout_of(self._rows + rows)
        except InputError as error:
            if not self._rows:
                raise
            try:
                layout_of(self._rows)
            except InputError:  # rows that it has accepted must not block all later ones
                note = f"The model keeps the columns that it has, and takes in no others. {error}"
                self.warnings += [note] * (note not in old.metadata.notes)
                return with_labels(old.layout, labels), (note,)
            raise


def _is_enough(rows: int, labels: int, varied: bool) -> bool:
    return rows >= FIRST_ROWS or (varied and labels >= FIRST_LABELS)


def _with_values(rows: list[Record]) -> set[str]:
    return {key for row in rows for key, cell in row.items() if cell is not None}


def _make(deployed: Deployed, call: Call) -> Answer | None:
    match call:
        case ("limit", most, expiry):
            deployed.describe(max_waiting=most, expiry=expiry)
        case ("remember", record, id, now, said):
            answer = deployed.remember(record, id, now, None, None)
            if said:
                deployed.restate(id, said)
            return answer
        case ("label", id, y, now):
            deployed.label(id, y, now)
        case ("learn", records, ys):
            if len(ys) > 1 or not deployed.learn_row(records[0], ys[0], None):
                target = deployed.layout.target
                rows = [record | {target: y} for record, y in zip(records, ys, strict=True)]
                deployed.learn(tables_of(rows, None, deployed.layout, None), None)
        case ("tables", tables):
            deployed.learn(tables, None)
    return None
