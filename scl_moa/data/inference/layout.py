"""One pass over a user's tables, which settles the layout of their rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scl_moa import defaults
from scl_moa.arguments import name_of, option
from scl_moa.choices import TASKS
from scl_moa.data import cells
from scl_moa.data.inference.columns import ColumnProfile, numbers_of
from scl_moa.data.inference.gap_markers import GapMarkers
from scl_moa.data.inference.numeric_target import NumericTarget
from scl_moa.data.limits import MOST_VALUES
from scl_moa.data.rows import Layout
from scl_moa.data.table import Chunk, Table
from scl_moa.data.vocabulary import Vocabulary
from scl_moa.errors import InputError, listed
from scl_moa.spellings import other_spellings
from scl_moa.validation import one_of, several


@dataclass
class Roles:
    """What a user says about the columns. See `scl.scenarios.from_data`."""

    target: Any = None
    concept: Any = None
    time: Any = None
    ignore: Any = ()
    nominal: Any = ()
    classes: Sequence[Any] | None = None
    delay_column: Any = None
    task: str = defaults.TASK


class LayoutInference:
    """Takes the columns from the first table; the others may have them in any order."""

    def __init__(self, table: Table, roles: Roles, *, preprocess: bool = True) -> None:
        self._first = table
        self._preprocess = preprocess
        self._classes = None if roles.classes is None else several(roles.classes)
        self.notes: list[str] = []
        self.left_out: dict[str, str] = {}
        """The columns that the layout has no use for, each with what it holds."""

        def names(role: str) -> list[str]:
            given = several(getattr(roles, role))
            return [table.names[table.index(name, f"from {option(role)}")] for name in given]

        roles_apart = ("ignore", "time", "concept", "delay_column")
        others = {name: role for role in roles_apart for name in names(role)}
        self.delay_column = next(iter(names("delay_column")), None)
        left = [name for name in table.names if name not in others and name not in table.aside]
        if len(left) < 2 and not (left and set(names("target")) & set(table.aside)):
            raise InputError(
                f"{table.title} needs a target and at least one feature, but has only "
                f"{listed(left) or 'ignored columns'}. If that is a whole row, give "
                f"{option('separator')}."
            )
        target = [*names("target"), table.target or left[-1]][0]
        if target in others:
            raise InputError(
                f"{target!r} is both the target and given to {option(others[target])}."
            )
        nominal = set(names("nominal"))
        vouched = target in nominal or self._classes is not None
        self._target: ColumnProfile | NumericTarget = ColumnProfile(
            target, nominal=vouched, target=True
        )
        if one_of(name_of("task"), roles.task, TASKS) == "regression":
            if vouched:
                raise InputError(
                    f"The target {target!r} is given classes, or to {option('nominal')}, but the "
                    "task is regression. Drop one of the two."
                )
            self._target = NumericTarget(target)
        # Labels that came with the data are no feature, even if another column is the target.
        features = [name for name in left if name not in (target, table.target)]
        self._features = [ColumnProfile(name, nominal=name in nominal) for name in features]
        self._markers = GapMarkers([target, *features])
        self._held_out: dict[str, tuple[list[str], list[str]]] = {}
        self._others = set(others)
        if unused := [name for name in table.aside if name not in others and name != target]:
            self.notes.append(f"Left out as the rows' index: {listed(unused)}.")
        self._table: Table | None = None

    def follow(self, other: "LayoutInference") -> None:
        """Leave out just what the other did, since a few rows cannot tell ids from categories."""
        self._features = [p for p in self._features if p.name not in other.left_out]
        self._markers = GapMarkers([p.name for p in (self._target, *self._features)])
        for profile in self._features:
            profile.may_be_id = False

    def check_alike(self, table: Table) -> None:
        known = (*table.aside, *self._others)
        if extra := [n for n in table.names if self._first.find(n) is None and n not in known]:
            raise InputError(
                f"{table.title} has the columns {listed(extra)}, which {self._first.title} lacks. "
                "Give the files the same columns."
            )

    def add(self, table: Table, chunk: Chunk) -> None:
        if table is not self._table:
            self._table = table
            profiles: list[Any] = [self._target, *self._features]
            self._positions = [
                (profile, table.index(profile.name, f"which {self._first.title} has"))
                for profile in profiles
            ]
        # A matrix needs no look at single columns, which for images would be slow.
        plain = chunk.matrix is None or not np.isinf(chunk.matrix).any()
        numbers, in_matrix = {}, {}
        for column, (profile, position) in enumerate(self._positions):
            if position >= chunk.leading or profile is self._target or profile.kind == "nominal":
                if (found := profile.add(table, chunk, position)) is not None:
                    numbers[column] = found
            elif not plain:
                numbers[column] = numbers_of(table, chunk, position)
            else:
                in_matrix[column] = position
        if numbers:
            self._markers.add(list(numbers), np.array(list(numbers.values())))
        if in_matrix and chunk.matrix is not None and not table.shape:
            block = chunk.matrix.T[list(in_matrix.values())]
            self._markers.add(list(in_matrix), cells.without_sentinels(block, table.spelling))

    def add_held_out(self, chunks: Iterable[tuple[Table, Chunk]]) -> None:
        """The rows that the user holds out, once all of the stream's have been added."""
        profiles = [p for p in (self._target, *self._features) if isinstance(p, ColumnProfile)]
        streamed = [profile.counts() for profile in profiles]
        for table, chunk in chunks:
            self.add(table, chunk)
        for profile, before in zip(profiles, streamed, strict=True):
            if held := profile.counts() - before:
                self._held_out[profile.name] = list(+before), list(held)

    def mismatches(self, layout: Layout) -> list[str]:
        """Where the held-out rows spell the values of a column otherwise than the stream."""
        return [
            message
            for name in (layout.target, *layout.feature_names)
            if name in self._held_out
            for message in other_spellings(f"the column {name!r}", *self._held_out[name])
        ]

    def labelled_rows(self) -> int:
        if isinstance(self._target, NumericTarget):
            return self._target.rows
        return sum(value.rows for value in self._target.values())

    def labels_met(self) -> set[str]:
        if isinstance(self._target, NumericTarget):
            return set()
        return {value.text for value in self._target.values() if value.rows}

    def check_target_varies(self) -> None:
        target, classes = self._target, self._labels()[0]
        if isinstance(target, NumericTarget):
            fault = f"is always {target.least:g}" if target.least == target.most else None
        else:
            fault = f"has one class, {listed(self.labels_met())}" if len(classes) < 2 else None
        if fault:
            raise InputError(
                f"The target {target.name!r} {fault}. Name the labels' column with "
                f"{option('target')}, or give more rows."
            )

    def layout(self) -> Layout:
        classes, labels = self._labels()
        self.left_out = {p.name: why for p in self._features if (why := p.unfit_as())}
        kept = [profile for profile in self._features if profile.name not in self.left_out]
        values = {p.name: p.values() for p in kept if p.kind == "nominal"}
        if not kept:
            raise InputError(
                f"{self._first.title} has no feature but dates and ids: {listed(self.left_out)}. "
                f"Add features, or name a column of categories with {option('nominal')}."
            )
        self._explain(kept)
        shape = self._first.shape
        return Layout(
            shape if shape and np.prod(shape) == len(kept) else (len(kept),),
            classes,
            tuple(profile.name for profile in kept),
            {
                position: tuple(value.text for value in values[profile.name])
                for position, profile in enumerate(kept)
                if values.get(profile.name)
            },
            labels,
            self._target.name,
            preprocess=self._preprocess,
            batch_size=defaults.BATCH_SIZE,
            array_width=None if self._first.named else len(self._first.names) - 1,
            missing=self._first.spelling.missing,
        )

    def _explain(self, kept: list[ColumnProfile]) -> None:
        for reason in sorted(set(self.left_out.values())):
            names = [name for name, why in self.left_out.items() if why == reason]
            self.notes.append(f"Left out as {reason}: {listed(names)}.")
            if "seldom" in reason:
                self.notes[-1] += f" For categories, give {option('nominal')}."
        self.notes += self._markers.notes()
        if counters := [p.name for p in kept if p.kind == "number" and p.counts_rows]:
            self.notes.append(
                f"Used as a feature, though it only counts the rows: {listed(counters)}. To leave "
                f"it out, use {option('ignore')}."
            )
        for profile in (self._target, *kept):
            if isinstance(profile, ColumnProfile) and profile.kind == "nominal":
                self.notes += profile.cautions()

    def _labels(self) -> tuple[tuple[str, ...], tuple[Any, ...]]:
        name = self._target.name
        empty = InputError(
            f"The target {name!r} is empty. Name the labels' column with {option('target')}."
        )
        if isinstance(self._target, NumericTarget):
            if not self._target.rows:
                raise empty
            return (), ()
        found = self._target.values()
        if self._classes is not None:
            declared = Vocabulary(map(cells.spelled, self._classes))
            if not 0 < len(set(declared.texts)) == len(declared) <= MOST_VALUES:
                raise InputError(f"classes must be from 1 to {MOST_VALUES:,} distinct labels.")
            for value in found:
                if value.rows and declared.find(value.text) is None:
                    raise InputError(
                        f"{value.place} has the label {value.text!r}. Add it to classes."
                    )
            return tuple(declared.texts), tuple(self._classes)
        if self._target.is_id():
            raise InputError(
                f"The target {name!r} has {len(found):,} classes, most of them in one row. Is it "
                f"an id or a date? Name the labels' column with {option('target')}; if this is it, "
                f"add {option('nominal', name)}, or {option('task', 'regression')} for a quantity."
            )
        if not found:
            raise empty
        texts = tuple(value.text for value in found)
        originals = cells.typed(texts) if self._first.untyped else [v.original for v in found]
        return texts, tuple(originals)
