"""How a new model gets its layout from rows, and its learner from that layout."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from scl_moa.arguments import option
from scl_moa.bridge.traits import traits_of
from scl_moa.data import cells
from scl_moa.data.inference.columns import check_class
from scl_moa.data.inference.layout import LayoutInference
from scl_moa.data.inference.roles import Roles
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import schema_for
from scl_moa.data.splitting.opening import settle_derived
from scl_moa.data.splitting.periods import SplitOptions, all_chunks
from scl_moa.data.table import Names, Padded, Table
from scl_moa.data.vocabulary import Vocabulary
from scl_moa.errors import InputError, listed
from scl_moa.learners.building import build
from scl_moa.learners.entry import check_fit
from scl_moa.models.deployed import Deployed, new_state
from scl_moa.models.inputs import tables_of
from scl_moa.models.records import Record
from scl_moa.models.storage import Metadata
from scl_moa.persistence.upgrades import Versioned
from scl_moa.randomness import kept_generators

NO_VALUES = ("?",)
"""Stands for the values of a nominal column before it has any. No cell is ever read as it."""

# Few learners can be built for one class, and all would predict it.
_STAND_IN = "MajorityClass"
# More numbers than this, as classes, may be a quantity.
_FEW_CLASSES = 20


@dataclass(frozen=True)
class Blueprint(Versioned):
    recipe: Any
    seed: int
    roles: dict[str, Any]
    """The arguments of `Roles`. Those that name features or times are lists."""
    preprocess: bool
    window: int

    @property
    def named(self) -> list[str]:
        """The columns that the user has named."""
        roles = ("ignore", "nominal", "text", "weight", "time", "by")
        return [self.roles["target"], *(name for role in roles for name in self.roles[role])]

    @property
    def _vouches_for_classes(self) -> bool:
        return self.roles["classes"] is not None or self.roles["target"] in self.roles["nominal"]

    def labels_with(self, layout: Layout, ys: Iterable[Any]) -> tuple[Any, ...]:
        """The layout's labels and any new ones among these, in the order of `from_data`."""
        if layout.is_regression:
            return ()
        known = Vocabulary(map(cells.spelled, layout.labels))
        new = []
        for y in ys:
            if y is not None and known.find(y) is None:
                if not self._vouches_for_classes:
                    check_class(layout.target, cells.spelled(y), "a label")
                known.add(cells.spelled(y))
                new.append(y)
        markers = [y for y in new if cells.spelled(y).lower() in cells.NOT_NUMBERS]
        others = [text for text in known.texts if text.lower() not in cells.NOT_NUMBERS]
        if all(map(cells.NUMBER.fullmatch, others)):
            new = [y for y in new if y not in markers]
        if not new or self.roles["classes"] is not None:
            return (*layout.labels, *new)
        return (*sorted((*layout.labels, *new), key=lambda y: cells.natural(cells.spelled(y))),)

    def layout_of_rows(
        self, rows: list[Record], labels: Sequence[Any], old: Layout
    ) -> tuple[Layout, tuple[str, ...]]:
        """For rows whose labels come apart, and are of these classes."""
        y = 0 if old.is_regression else None
        (table,) = tables_of([row | {old.target: y} for row in rows], None, old, None)
        table.title = "the first rows"
        if old.is_regression:
            return self._layout_of([table])
        layout, notes = self._layout_of([table], classes=labels or NO_VALUES)
        return with_labels(layout, labels), notes

    def settled_by(self, tables: list[Table], metadata: Metadata) -> tuple[Deployed, list[str]]:
        """An untrained learner for tables that show all its columns, and any warnings."""
        layout, notes = self._layout_of(tables)
        deployed = self.deploy(replace(metadata, layout=layout, notes=notes))
        return deployed, self.settle(deployed, tables[0].names)

    def settle(self, deployed: Deployed, keys: Sequence[str]) -> list[str]:
        """Makes its columns final, after rows that had these keys. Gives any warnings."""
        layout, met, warnings = deployed.layout, Names("", keys), []
        deployed.describe(unused=(*dict.fromkeys((*keys, *self.named)),))
        if absent := [n for n in self.named if n != layout.target and met.find(n) is None]:
            warnings.append(
                f"The model was told of the keys {listed(absent)}, which none of its first rows "
                f"had. Check their spelling: the rows had {listed(keys, 20)}."
            )
        numbers = all(map(cells.NUMBER.fullmatch, layout.classes))
        if numbers and len(layout.classes) > _FEW_CLASSES and not self._vouches_for_classes:
            warnings.append(
                f"The {len(layout.classes):,} numbers in {layout.target!r} are taken for classes. "
                f"If they are quantities, make a new model with {option('task', 'regression')}; "
                f"if not, {option('nominal', layout.target)} says so."
            )
        return warnings

    def _layout_of(self, tables: Sequence[Table], **changes: Any) -> tuple[Layout, tuple[str, ...]]:
        """As `from_data` would settle it, with its notes. The tables may lack named columns."""
        given, target = self.roles | changes, self.roles["target"]
        apart = tables[0].target is not None and tables[0].find(target) is None
        if apart:
            given["target"] = None
            given["nominal"] = [tables[0].target if n == target else n for n in given["nominal"]]
        roles = Roles(**given)
        optional = [*given["ignore"], *given["nominal"], *given["text"]]
        tables = tuple(Padded(table, optional) for table in tables)
        inference = LayoutInference(tables[0], roles, preprocess=self.preprocess)
        split = SplitOptions(time=roles.time, time_format=roles.time_format)
        settle_derived(inference, roles, split, partial(all_chunks, tables))
        for other in tables:
            inference.check_alike(other)
        for table, chunk in all_chunks(tables):
            inference.add(table, chunk)
        layout = inference.layout()
        named = roles.columns("nominal", tables[0])
        names = enumerate(layout.feature_names[: layout.plain])
        nominal = {i: NO_VALUES for i, name in names if name in named} | layout.nominal
        return replace(layout, nominal=nominal, target=target), (*inference.notes,)

    def deploy(self, metadata: Metadata, *, stand_in: bool = False, state: Any = None) -> Deployed:
        """An untrained learner, built as `evaluate` builds it.

        :param state: The moa.scl.loop.ServiceState of a stand-in that has learned nothing.
        """
        layout = metadata.layout
        schema = schema_for(layout, "stream")
        recipe = _STAND_IN if stand_in else self.recipe
        with kept_generators(self.seed):
            learner = build(recipe, schema, self.seed, user_data=layout.is_user_data)
        name = metadata.name if stand_in or isinstance(recipe, str) else str(learner)
        check_fit(learner, name, schema)
        if traits_of(learner)["needs_signals"] != "none":
            raise InputError(
                f"{name} must be told when concepts change, and a new model is not. Choose another "
                "learner or, if it needs only boundaries, let it find them: Detected(learner=...)."
            )
        if state is None:
            state = new_state(layout, self.window)
        else:
            state.forgetLearner()
        deployed = Deployed(learner, replace(metadata, name=name), state)
        deployed.start()
        return deployed


def with_labels(layout: Layout, labels: Iterable[Any]) -> Layout:
    """With these classes, in this order, unless its target is a number."""
    if layout.is_regression:
        return layout
    labels = tuple(labels)
    classes = tuple(map(cells.spelled, labels)) or NO_VALUES
    nominal = layout.nominal | dict.fromkeys(layout.lag_features, classes)
    return replace(layout, classes=classes, labels=labels, nominal=nominal)
