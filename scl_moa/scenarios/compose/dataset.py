"""Labelled data, and the concepts that are derived from it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from scl_moa import defaults
from scl_moa.data.derivation import Derivation
from scl_moa.data.features import extraction as extraction
from scl_moa.data.features.encoders import open_encoder
from scl_moa.data.limits import MOST_CONCEPTS
from scl_moa.data.rows import Layout, Rows, concatenated
from scl_moa.errors import InputError, suggestion
from scl_moa.files import PathLike
from scl_moa.scenarios import classes, geometry
from scl_moa.scenarios.compose.raw_columns import RawColumns, images_in
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import real_number, several, whole_number

if TYPE_CHECKING:
    from torch import nn

WHOLE = "all"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled rows, some of them held out. Each method gives new ones, to use as concepts.

    A row that is held out stays so in all that is derived, and undergoes the same changes.
    """

    layout: Layout
    _rows: Rows
    _held: np.ndarray
    _ids: np.ndarray
    """Each row's place in the data as it was loaded, in rising order."""
    _origin: object = field(default_factory=object)
    """Shared by the data sets whose ids mean the same rows."""
    _periods: Mapping[str, np.ndarray] = field(default_factory=dict)
    _intermediate: bool = False
    name: str = WHOLE
    _notes: tuple[str, ...] = ()
    """What was decided when the data was read."""
    _raw: RawColumns | None = None
    """By id, the texts or images that `features` reads."""

    @property
    def train(self) -> Rows:
        """The rows that may be streamed."""
        return self._rows[~self._held]

    @property
    def held_out(self) -> Rows:
        return self._rows[self._held]

    def __repr__(self) -> str:
        return (
            f"Dataset({self.name!r}: {np.sum(~self._held):,} rows and {self._held.sum():,} held "
            f"out, shape {self.layout.shape}, {len(classes.present(self._rows.y))} classes)"
        )

    def named(self, name: str) -> "Dataset":
        """The same rows, under the name that results will show."""
        return replace(self, name=str(name))

    # Virtual drift: other rows, with the labels that they had.

    def only(self, *labels: Any) -> "Dataset":
        """The rows of some classes."""
        indices = [classes.class_index(self.layout, label) for label in labels]
        listed = " ".join(self.layout.classes[index] for index in indices)
        return self._part(np.isin(self._rows.y, indices), f"classes {listed}")

    def where(self, condition: Callable[[np.ndarray], np.ndarray]) -> "Dataset":
        """The rows that a function picks. It gets all inputs, and gives a bool for each row."""
        chosen = np.asarray(condition(self._inputs()))
        if chosen.dtype != bool or chosen.shape != self._ids.shape:
            raise InputError(
                f"The condition must give one bool for each of {len(self._ids):,} rows, as "
                f"`lambda x: x[:, 0] > 0` does; got {chosen.dtype} of shape {chosen.shape}."
            )
        return self._part(chosen, "selection")

    def periods(self) -> list["Dataset"]:
        """The periods of `image_folders`, in order."""
        if not self._periods:
            raise InputError(
                "Only data from image_folders has periods. To cut a table by time, use from_data."
            )
        parts = ((name, np.isin(self._ids, ids)) for name, ids in self._periods.items())
        return [self._part(rows, f"period {name}") for name, rows in parts if rows.any()]

    def regions(self, count: int, *, seed: int = 0) -> list["Dataset"]:
        """Equal parts of the input space that do not overlap, for expansionary drift."""
        count = whole_number("count", count, 2, min(MOST_CONCEPTS, int(np.sum(~self._held))))
        rng = generator(seed, "regions")
        slab = geometry.slabs(self._points(), self._rows.y, ~self._held, count, rng)
        return [self._part(slab == index, f"region {index + 1}") for index in range(count)]

    def zoom(self, share: float = 0.2, *, seed: int = 0) -> "Dataset":
        """Zoom-in drift: a ball around part of the decision boundary, with `share` of the rows."""
        share, rng = real_number("share", share, 0.001, 1), generator(seed, "zoom")
        ball = geometry.mixed_ball(self._points(), self._rows.y, ~self._held, share, rng)
        return self._part(ball, f"zoom {share:g}")

    def __or__(self, other: "Dataset") -> "Dataset":
        """The rows of both, such as a known region and a new one."""
        (ours, _), (theirs, _) = _aligned(self, other)
        pairs = (ours._rows.x, theirs._rows.x), (ours._rows.y, theirs._rows.y)
        if not all(np.array_equal(a, b, equal_nan=True) for a, b in pairs):
            raise InputError(
                f"{self.name!r} and {other.name!r} share rows, but give them other inputs or "
                "labels. Join parts that do not overlap, such as those of regions() or only()."
            )
        return ours.named(f"{self.name} + {other.name}")

    # Real drift: the same rows, with other labels.

    def relabel(self, rule: Mapping[Any, Any] | Callable[[Any], Any]) -> "Dataset":
        """New labels, by a function of the old label or a dict. Those not in a dict stay."""
        old = list(classes.labels_of(self.layout))
        found = classes.present(self._rows.y).tolist()
        if isinstance(rule, Mapping):
            given = {classes.class_index(self.layout, label): to for label, to in rule.items()}
            new = {index: given.get(index, old[index]) for index in found}
        elif callable(rule):
            new = {index: rule(old[index]) for index in found}
        else:
            raise InputError(f"rule must be a dict or a function of the label; got {rule!r}.")
        new = {i: to.item() if isinstance(to, np.generic) else to for i, to in new.items()}
        for index, to in new.items():
            if not isinstance(to, str | int | float) or to != to:
                raise InputError(
                    f"The rule turns {old[index]!r} into {to!r}. Give text or a number."
                )
        texts = classes.labels_of(self.layout)
        labels = {to: texts[to] if _kept(to, old) else str(to) for to in new.values()}
        layout = classes.with_labels(self.layout, classes.in_order(labels))
        indices = {label: index for index, label in enumerate(classes.labels_of(layout))}
        table = (indices[new[i]] if i in new else np.nan for i in range(len(old)))
        relabelled = self._changed("relabelled", y=classes.mapped(self._rows.y, table))
        return replace(relabelled, layout=layout)

    def contradict(self, severity: float, *, zone: float | None = None, seed: int = 0) -> "Dataset":
        """Real drift: the same inputs, with the labels changed in part of their space.

        :param severity: The share of the rows whose label changes. The rows of one class all
            change to the same other class.
        :param zone: The influence zone: the share of the rows in a ball outside which nothing
            changes. By default it equals `severity`, and all labels in it change. In a wider
            zone they change in eight patches.
        """
        severity = real_number("severity", severity, 0.001, 1)
        zone = severity if zone is None else real_number("zone", zone, severity, 1)
        y, rng = self._rows.y, generator(seed, "contradict")
        if len(cycle := rng.permutation(classes.present(y))) < 2:
            raise InputError(f"{self.name!r} has one class. Use relabel() to give it another.")
        train = ~self._held & ~np.isnan(y)
        changed = geometry.patches(self._points(), train, severity, zone, rng)
        successor = np.arange(len(self.layout.classes))
        successor[cycle] = np.roll(cycle, 1)
        note = f"severity {severity:g}" + ("" if zone == severity else f" in zone {zone:g}")
        return self._changed(note, y=np.where(changed, classes.mapped(y, successor), y))

    # The same rows and labels, with other inputs.

    def shift(self, features: Sequence[str | int], by: float = 1.0) -> "Dataset":
        """Local drift: some numeric features, by name or position, move `by` standard deviations.

        Rows keep their labels, so the drift is also real if the label depends on those features.
        """
        by = real_number("by", by, -1e6, 1e6)
        columns = sorted({self._numeric_column(feature) for feature in several(features)})
        spread = np.ma.masked_invalid(self._x[:, columns][~self._held]).std(0).filled(0)
        if not spread.any():
            raise InputError(f"None of the features {features} varies. List some that do.")
        x = self._rows.x.copy()
        x[:, columns] += by * spread
        return self._changed(f"shift {by:g}", x=x)

    def transform(self, function: Callable[[np.ndarray], np.ndarray]) -> "Dataset":
        """Other inputs, such as turned images. The function gets a copy of all, in their shape."""
        x = np.asarray(function(self._inputs()))
        shape = (len(self._ids), *self.layout.shape)
        if x.shape != shape or x.dtype.kind not in "fiub" or np.isinf(x).any():
            raise InputError(
                f"The function must give numbers of the shape that it gets, {shape}, none of them "
                f"infinite; got {x.dtype} of shape {x.shape}."
            )
        x = x.reshape(len(x), -1).astype(self._rows.x.dtype)
        for column, values in self.layout.nominal.items():
            if not (np.isin(x[:, column], range(len(values))) | np.isnan(x[:, column])).all():
                raise InputError(
                    f"{self.layout.feature_names[column]} is nominal, so the function must leave "
                    f"it a whole number from 0 to {len(values) - 1}, or NaN."
                )
        return self._changed("transformed", x=x)

    def towards(self, other: "Dataset", steps: int, *, seed: int = 0) -> list["Dataset"]:
        """Incremental drift: the `steps` concepts that lie evenly between this one and another.

        A front crosses the input space. Behind it, rows come, go and are labelled as in `other`.
        Numeric inputs that differ between the two move along a straight line.
        """
        steps = whole_number("steps", steps, 1, MOST_CONCEPTS)
        (start, before), (end, after) = _aligned(self, other)
        old, new, train = start._rows, end._rows, ~start._held
        position = geometry.projection(start._points(), generator(seed, "towards")).round(9)
        # Rows that come, go, change their label or keep it each advance at the same pace.
        fate = before + 2 * after + 4 * ((old.y != new.y) & ~np.isnan(old.y))
        progress = np.empty(len(position))
        for rows in (fate == value for value in np.unique(fate)):
            known = np.sort(position[rows & train])
            progress[rows] = np.searchsorted(known, position[rows]) / max(len(known), 1)
        moves = not np.array_equal(old.x, new.x, equal_nan=True)
        nominal = np.isin(np.arange(self.layout.features), list(self.layout.nominal))
        stages = []
        for step in range(1, steps + 1):
            share = step / (steps + 1)
            passed, x = progress < share, old.x
            if moves:
                x = old.x + share * (new.x - old.x)
                x = np.where(nominal | np.isnan(x), np.where(passed[:, None], new.x, old.x), x)
            stage = start._changed("", x=x if moves else None, y=np.where(passed, new.y, old.y))
            name = f"step {step}/{steps + 1} to {other.name}"
            stage = stage._part(np.where(passed, after, before), name)
            stages.append(replace(stage, name=name, _intermediate=True))
        return stages

    # Features in place of the inputs.

    def umap(
        self,
        dimensions: int = defaults.DIMENSIONS,
        *,
        seed: int = 0,
        cache: PathLike | None = defaults.CACHE,
    ) -> "Dataset":
        """UMAP features, fitted on the training rows without their labels.

        :param cache: The folder that keeps features by what they were made from, or None.
        """
        x = self._x
        if self.layout.preprocess or self.layout.nominal or np.isnan(x).any():
            x = geometry.Encoding(self.layout, x[~self._held])(x)
        found = extraction.umap_features(x, self._held, dimensions, seed, cache)
        return replace(self._with_features(found), _origin=object())  # no other fit is comparable

    def features(
        self,
        module: "PathLike | nn.Module | Callable[[Any], Any]",
        *,
        batch_size: int = 256,
        device: str | None = None,
        progress: bool = True,
        cache: PathLike | None = defaults.CACHE,
    ) -> "Dataset":
        """Features in place of the images, texts or other inputs. A table keeps its other columns.

        :param module: A pretrained encoder, which has its own preprocessing: its name on the
            Hugging Face Hub, perhaps with "@revision", or its folder. Or a module, of which a
            frozen copy gets the inputs as a tensor. Or a function, which gets a list of texts, a
            list of Pillow's images if they are in files, and otherwise an array.
        :param device: Where an encoder or a module runs. By default, on the CPU or where it is.
        :param progress: Show a bar if it takes more than two seconds.
        :param cache: The folder that keeps features by what they were made from, or None. A
            function's are not kept, since nothing shows when it changes.
        """
        import torch

        size, raw = whole_number("batch_size", batch_size, 1), self._raw
        if isinstance(module, str | os.PathLike):
            rows = self._ids if raw else np.arange(len(self._ids))
            raw = raw or images_in(self._x.reshape(-1, *self.layout.shape))
            encoder = open_encoder(module, raw.reads, device, size, cache)
            derivation = Derivation(encoder=encoder, encoded=tuple(raw.columns))
            return self._with_features(raw.encoded(encoder, rows, progress), derivation)
        if not callable(module):
            raise InputError(
                "module must be an nn.Module, a function or an encoder's name; got a "
                f"{type(module).__name__}."
            )
        if isinstance(module, torch.nn.Module):
            self._check_encoded()
            options: dict[str, Any] = {"device": device, "progress": progress, "cache": cache}
            shape = self.layout.shape
            x = extraction.module_features(self._rows, shape, module, batch_size=size, **options)
        elif device is not None:
            raise InputError("A function cannot be moved to a device. Let it choose its own.")
        elif raw:
            x = raw.mapped(module, self._ids, size, progress)
        else:
            inputs = self._inputs()
            x = extraction.in_batches(
                lambda part: module(inputs[part]), len(inputs), size, progress
            )
        return self._with_features(x)

    def _with_features(self, x: np.ndarray, derivation: Derivation | None = None) -> "Dataset":
        derivation = derivation or Derivation()
        names, nominal = derivation.encoded_names, {}
        if self._raw and not self._raw.as_pixels:
            names = [*self.layout.names, *(names or (f"feature {i}" for i in range(x.shape[1])))]
            x, nominal = np.hstack([self._rows.x, x]), self.layout.nominal
        layout = replace(
            self.layout,
            shape=x.shape[1:],
            names=tuple(names),
            nominal=nominal,
            array_width=None,
            derivation=derivation,
        )
        notes = (*self._notes, *derivation.notes)
        return replace(
            self, layout=layout, _rows=self._rows.with_inputs(x), _notes=notes, _raw=None
        )

    def _check_encoded(self) -> None:
        if self._raw and not self._raw.as_pixels:
            raise InputError(
                f"The column {next(iter(self._raw.columns))!r} still holds raw {self._raw.reads}. "
                "First call features() with an encoder's name, or with a function of a list."
            )

    @property
    def _x(self) -> np.ndarray:
        self._check_encoded()
        return self._rows.x

    def _inputs(self) -> np.ndarray:
        return self._x.reshape(-1, *self.layout.shape).copy()

    def _points(self) -> np.ndarray:
        return geometry.coordinates(self.layout, self._x, ~self._held)

    def _numeric_column(self, feature: str | int) -> int:
        names = self.layout.feature_names
        if not isinstance(feature, str):
            column = whole_number("A feature's position", feature, 0, len(names) - 1)
        elif feature in names:
            column = names.index(feature)
        else:
            raise InputError(
                f"There is no feature {feature!r}. The features include {', '.join(names[:20])}."
                + suggestion(feature, names)
            )
        if column in self.layout.nominal:
            raise InputError(f"{names[column]} is nominal. Change its values with transform().")
        return column

    def _changed(
        self, note: str, x: np.ndarray | None = None, y: np.ndarray | None = None
    ) -> "Dataset":
        name = note if self.name == WHOLE else f"{self.name}, {note}"
        rows, raw = (self._rows, self._raw) if x is None else (self._rows.with_inputs(x), None)
        return replace(self, name=name, _rows=rows if y is None else replace(rows, y=y), _raw=raw)

    def _part(self, rows: np.ndarray, note: str) -> "Dataset":
        part = self._changed(note)
        if not (rows & ~self._held).any():
            raise InputError(f"{part.name!r} would have no training rows. Choose more of them.")
        if rows.all():
            return part
        return replace(part, _rows=self._rows[rows], _held=self._held[rows], _ids=self._ids[rows])


def _kept(label: Any, labels: list[Any]) -> bool:
    return any(type(label) is type(known) and label == known for known in labels)


def common_layout(datasets: Sequence[Dataset]) -> Layout:
    """The layout that holds them all, if they belong together."""
    first = datasets[0]
    for data in datasets:
        if not isinstance(data, Dataset):
            raise InputError(
                f"A concept must be a Dataset, such as labelled() gives; got {type(data).__name__}."
            )
        data._check_encoded()
        if data._origin is not first._origin or _made(data.layout) != _made(first.layout):
            raise InputError(
                f"{first.name!r} and {data.name!r} were loaded or embedded separately, so one "
                "might stream what the other holds out. Load and embed once, then derive every "
                "concept. For data that comes in parts, use from_data or from_segments."
            )
    return classes.joined(data.layout for data in datasets)


def _made(layout: Layout) -> tuple[object, ...]:
    encoder = layout.derivation.encoder
    return layout.shape, encoder and encoder.revision


def _aligned(first: Dataset, second: Dataset) -> list[tuple[Dataset, np.ndarray]]:
    """Each with the rows that only the other has, and a mask of its own."""
    layout, ids = common_layout([first, second]), np.union1d(first._ids, second._ids)
    results = []
    for own, other in ((first, second), (second, first)):
        _, at = np.unique(np.concatenate([own._ids, other._ids]), return_index=True)
        rows = concatenated([classes.recoded(d._rows, d.layout, layout) for d in (own, other)])[at]
        held = np.concatenate([own._held, other._held])[at]
        raw = own._raw if own._raw is other._raw else None
        filled = replace(own, layout=layout, _rows=rows, _held=held, _ids=ids, _raw=raw)
        results.append((filled, at < len(own._ids)))
    return results
