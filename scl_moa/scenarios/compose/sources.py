"""Labelled data from tables, images and stored features."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from scl_moa import defaults
from scl_moa.arguments import arguments_of, suggests_arguments
from scl_moa.data.cells import natural
from scl_moa.data.features.embedding import MNIST, Embedding, load_embedding
from scl_moa.data.image_rows import ImageRows
from scl_moa.data.inference.roles import Roles
from scl_moa.data.loading import read_all
from scl_moa.data.readers.idx import pixels, read_parts
from scl_moa.data.readers.images import check_image, find_images
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.rows import Layout, Rows, concatenated
from scl_moa.errors import InputError, ScoreWarning
from scl_moa.files import PathLike
from scl_moa.scenarios.classes import joined, mapped, present, recoded
from scl_moa.scenarios.compose.dataset import Dataset
from scl_moa.scenarios.compose.raw_columns import IMAGE, RawColumns
from scl_moa.scenarios.seeds import generator
from scl_moa.spellings import other_spellings
from scl_moa.validation import real_number, several, whole_number


@suggests_arguments
def labelled(
    data: Any,
    target: str | None = None,
    *,
    test: Any = None,
    test_share: float = 0.2,
    seed: int = 0,
    text: Any = (),
    image: Any = (),
    ignore: Any = (),
    nominal: Any = (),
    classes: Sequence[Any] | None = None,
    format: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str = defaults.ENCODING,
    header: int | None = None,
    missing: Sequence[str] = (),
    sheet: str | int | None = None,
    labels: PathLike | None = None,
) -> Dataset:
    """Any finite data that `from_data` reads, such as a file, a frame or `(x, y)`, in memory.

    The parameters from `ignore` on say how to read the data, as for `from_data`.

    :param target: The column of labels. By default, the last.
    :param test: The held-out rows, in the same form as `data`.
    :param test_share: Without `test`, the share of each class that is held out, at random.
    :param seed: Draws the held-out rows.
    :param text: Columns of free text, for `features` to encode.
    :param image: Or columns of images: their paths, from the folder of a file of data.
    """
    written = FileOptions(**arguments_of(FileOptions, locals()))
    roles = Roles(target, ignore=ignore, nominal=nominal, classes=classes, text=text, image=image)
    layout, rows, found, raw = read_all(data, roles, written)
    if test is None:
        held = _drawn(rows.y, test_share, seed)
    else:
        other, given, _, more = read_all(test, replace(roles, target=layout.target), written, found)
        raw = {n: np.concatenate([raw[n], c]) for n, c in zip(raw, more.values(), strict=True)}
        for message in _mismatches(layout, other):
            warnings.warn(message, ScoreWarning, stacklevel=3)
        layout, rows, count = _with_test(layout, rows, other, given)
        held = np.arange(len(rows)) >= count
    columns = RawColumns("images" if several(image) else "text", raw) if raw else None
    return replace(_dataset(layout, rows, held), _notes=tuple(found.notes), _raw=columns)


def mnist_features(path: PathLike | None = None) -> Dataset:
    """The bundled UMAP features of MNIST, labelled by digit. The test digits are held out.

    :param path: A file from `scl-moa embed`, in place of the bundled one.
    """
    return embedded(load_embedding(MNIST if path is None else path))


def embedded(data: Embedding) -> Dataset:
    x = np.concatenate([data.train_x, data.test_x])
    return _numbered(x, x.shape[1:], data.train_y, data.test_y)


def idx_images(folder: PathLike) -> Dataset:
    """The four IDX files of MNIST, or of a data set like it. The test part is held out.

    Inputs have the shape (1, height, width), and run from 0 to 1.
    """
    (train, train_y), (test, test_y) = read_parts(Path(folder))
    return _numbered(pixels(np.concatenate([train, test])), (1, *train.shape[1:]), train_y, test_y)


def image_folders(
    folder: PathLike,
    *,
    test: PathLike | None = None,
    size: int = 32,
    grey: bool = False,
    test_share: float = 0.2,
    seed: int = 0,
) -> Dataset:
    """Images stored as folder/PERIOD/CLASS/IMAGE. Its `periods()` are the concepts.

    Inputs have the shape (channels, size, size), and run from 0 to 1. They are read as they are
    streamed. An encoder in `features` gets the whole images, whatever `size` and `grey` are.

    :param test: A folder of held-out images, with the same periods.
    :param size: The side in pixels to which each image's central square is resized.
    :param grey: One channel in place of red, green and blue.
    :param test_share: Without `test`, the share of each period and class that is held out.
    :param seed: Draws the held-out images.
    """
    size = whole_number("size", size, 1, 4096)
    train = find_images(Path(folder))
    others = [] if test is None else find_images(Path(test))
    names = list(dict.fromkeys(file.period for file in train))
    if others and (odd := set(names) ^ {file.period for file in others}):
        raise InputError(
            f"Only one of {folder} and {test} has the periods {sorted(odd, key=natural)}. "
            "Give both the same ones."
        )
    if {file.path.resolve() for file in train} & {file.path.resolve() for file in others}:
        raise InputError(f"{folder} and {test} share files. Leave out test to hold out a share.")
    files = train + others
    labels = sorted({file.label for file in files}, key=natural)
    y = np.array([labels.index(file.label) for file in files], np.float64)
    period = np.array([names.index(file.period) for file in files])
    given = np.arange(len(files)) >= len(train)
    held = given if others else _drawn(period * len(labels) + y, test_share, seed)
    paths = np.array([file.path.absolute() for file in files], object)
    for path in paths:
        check_image(path)
    layout = Layout((1 if grey else 3, size, size), tuple(labels))
    return replace(
        _dataset(layout, ImageRows(y, files=paths, size=size, grey=grey), held),
        _periods={name: np.flatnonzero(period == i) for i, name in enumerate(names)},
        _raw=RawColumns("images", {IMAGE: paths}, as_pixels=True),
    )


def _dataset(layout: Layout, rows: Rows, held: np.ndarray) -> Dataset:
    if np.isnan(rows.y[held]).all() or np.isnan(rows.y[~held]).all():
        raise InputError(
            f"Of {len(rows):,} rows, no labelled one would be streamed, or none held out. "
            "Give more rows, or another test_share."
        )
    return Dataset(layout, rows, held, np.arange(len(rows)))


def _numbered(
    x: np.ndarray, shape: tuple[int, ...], train_y: np.ndarray, test_y: np.ndarray
) -> Dataset:
    labels, y = np.unique(np.concatenate([train_y, test_y]), return_inverse=True)
    layout = Layout(shape, tuple(map(str, labels)), labels=tuple(labels.tolist()))
    return _dataset(layout, Rows(x, y.astype(np.float64)), np.arange(len(y)) >= len(train_y))


def _drawn(groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of `share` of each group's rows. A group keeps a row, and NaN keeps all."""
    share, rng = real_number("test_share", share, 0, 0.9), generator(seed, "held out")
    held = np.zeros(len(groups), bool)
    for group in present(groups):
        rows = rng.permutation(np.flatnonzero(groups == group))
        held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return held


def _mismatches(layout: Layout, test: Layout) -> Iterator[str]:
    ours, theirs = (
        {of.target: of.classes} | {of.feature_names[i]: values for i, values in of.nominal.items()}
        for of in (layout, test)
    )
    for name, values in ours.items():
        yield from other_spellings(f"the column {name!r}", values, theirs.get(name, ()))


def _with_test(layout: Layout, rows: Rows, other: Layout, test: Rows) -> tuple[Layout, Rows, int]:
    """Both parts under one layout, and the length of the first. Columns are matched by name."""

    def kinds(of: Layout) -> set[tuple[str, bool]]:
        return {(name, i in of.nominal) for i, name in enumerate(of.feature_names)}

    odd = sorted({name for name, _ in kinds(layout) ^ kinds(other)})
    if odd or layout.shape != other.shape or layout.target != other.target:
        raise InputError(
            f"data and test differ in their shape, their target or the columns {odd[:10]}. "
            "Give both the same columns, each either numeric or nominal."
        )
    places = {name: i for i, name in enumerate(other.feature_names)}
    columns = [places[name] for name in layout.feature_names]
    x, nominal = test.x[:, columns], {}
    for column, values in layout.nominal.items():
        theirs = other.nominal[columns[column]]
        indices = {value: i for i, value in enumerate(dict.fromkeys([*values, *theirs]))}
        x[:, column] = mapped(x[:, column], (indices[value] for value in theirs))
        nominal[column] = tuple(indices)
    both = replace(joined([layout, other]), nominal=nominal)
    parts = recoded(rows, layout, both), recoded(replace(test, x=x), other, both)
    return both, concatenated(parts), len(rows)
