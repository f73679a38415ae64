"""Continual learning's three settings, made by splitting the classes into groups."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from scl_moa.data.limits import MOST_CONCEPTS
from scl_moa.errors import InputError, listed
from scl_moa.scenarios import classes
from scl_moa.scenarios.compose.dataset import Dataset, common_layout
from scl_moa.scenarios.compose.schedules import schedule
from scl_moa.scenarios.orders import rounds
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import one_of, several, whole_number


def split_classes(
    data: Dataset,
    setting: str = "class",
    *,
    concepts: int = 5,
    order: Sequence[Any] | None = None,
    first: int | None = None,
    visits: int = 1,
    seed: int = 0,
) -> Scenario:
    """Concepts that each have a group of the classes to themselves.

    :param setting: "class" keeps the labels. "task" does too, and its signals are "ids". "domain"
        labels a row by its class's place in the group, so that all concepts have the same labels.
    :param concepts: The number of groups, up to one for each class.
    :param order: The labels of all classes, in the order in which they come. By default, random.
    :param first: The number of classes in the first group. The other groups share the rest.
    :param visits: How often each concept comes, each time with other rows.
    :param seed: Groups the classes, orders the visits, and deals the rows.

    >>> from scl_moa.scenarios import mnist_features
    >>> scenario = split_classes(mnist_features(), "domain", visits=2)
    >>> scenario.layout.classes, len(scenario.concepts), len(scenario.segments)
    (('0', '1'), 5, 10)
    """
    setting = one_of("setting", setting, ("class", "domain", "task"))
    labels = list(classes.labels_of(common_layout([data])))
    rng = generator(seed, "split_classes")
    ordered = rng.permutation(classes.present(data._rows.y))
    if order is not None:
        ordered = _given_order(data, order, ordered)
    concepts = whole_number("concepts", concepts, 2, MOST_CONCEPTS)
    visits = whole_number("visits", visits, 1, MOST_CONCEPTS // concepts)
    groups = _groups(ordered, concepts, first)
    sizes = sorted({len(group) for group in groups})
    if setting == "domain" and len(sizes) > 1:
        raise InputError(
            f"{len(ordered)} classes do not make {concepts} equal groups, which domains need. "
            + ("Leave out first. " if first else "")
            + "Choose another number of concepts, or leave classes out with only()."
        )
    if setting == "domain" and sizes == [1]:
        raise InputError("Domains of one class would all have one label. Ask for fewer concepts.")
    parts = []
    for indices in groups:
        group = [labels[i] for i in (indices if setting == "domain" else sorted(indices))]
        part = data.only(*group)
        parts.append(part.relabel(group.index).named(part.name) if setting == "domain" else part)
    return schedule(
        [parts[index] for index in rounds(concepts, visits, rng)],
        signals="ids" if setting == "task" else "boundaries",
        name=setting if visits == 1 else f"{setting}, {visits} visits",
        seed=seed,
    )


def _given_order(data: Dataset, order: Sequence[Any], found: np.ndarray) -> np.ndarray:
    given = Counter(classes.class_index(data.layout, label) for label in several(order))
    wanted = Counter(found.tolist())
    if odd := [data.layout.classes[index] for index in sorted((given - wanted) | (wanted - given))]:
        raise InputError(
            f"order must list each class of the data once, and differs in {listed(odd)}. To leave "
            "classes out, use only()."
        )
    return np.array(list(given))


def _groups(ordered: np.ndarray, concepts: int, first: int | None) -> list[np.ndarray]:
    if len(ordered) < concepts:
        raise InputError(
            f"{len(ordered)} classes are too few for {concepts} concepts. Ask for fewer concepts."
        )
    if first is None:
        return np.array_split(ordered, concepts)
    most = len(ordered) - concepts + 1
    first = whole_number(
        f"With {len(ordered)} classes in {concepts} concepts, first", first, 1, most
    )
    return [ordered[:first], *np.array_split(ordered[first:], concepts - 1)]
