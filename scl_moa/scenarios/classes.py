"""The classes of layouts: finding them by label, and giving several layouts the same ones."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError, suggestion


def labels_of(layout: Layout) -> dict[Any, str]:
    """Each label as the user has it, with its text."""
    return dict(zip(layout.labels or layout.classes, layout.classes, strict=True))


def with_labels(layout: Layout, labels: Mapping[Any, str]) -> Layout:
    texts = tuple(labels.values())
    if len(set(texts)) < len(texts):
        raise InputError(f"Some labels differ in type alone: {list(labels)}. Give them one type.")
    return replace(layout, classes=texts, labels=() if tuple(labels) == texts else tuple(labels))


def in_order(labels: Mapping[Any, str]) -> dict[Any, str]:
    try:
        return dict(sorted(labels.items()))
    except TypeError:
        return dict(sorted(labels.items(), key=lambda item: item[1]))


def class_index(layout: Layout, label: Any) -> int:
    for index, (known, text) in enumerate(labels_of(layout).items()):
        if str(label) == text or (np.ndim(label) == 0 and label == known):
            return index
    raise InputError(
        f"There is no class {label!r}. The classes include {', '.join(layout.classes[:20])}."
        + suggestion(str(label), layout.classes)
    )


def present(y: np.ndarray) -> np.ndarray:
    return np.unique(y[~np.isnan(y)]).astype(np.int64)


def mapped(indices: np.ndarray, table: Iterable[float]) -> np.ndarray:
    """Each index replaced by its entry in the table. NaN stays."""
    return np.array([*table, np.nan])[np.nan_to_num(indices, nan=-1).astype(np.int64)]


def joined(layouts: Iterable[Layout]) -> Layout:
    """The first layout, with the classes of all."""
    first, *others = layouts
    labels = labels_of(first)
    for other in others:
        labels = labels_of(other) | labels
    return first if len(labels) == len(first.classes) else with_labels(first, in_order(labels))


def recoded(rows: Rows, old: Layout, new: Layout) -> Rows:
    """The same rows, with their labels as indices of another layout's classes."""
    indices = {label: index for index, label in enumerate(labels_of(new))}
    return replace(rows, y=mapped(rows.y, (indices.get(label, np.nan) for label in labels_of(old))))
