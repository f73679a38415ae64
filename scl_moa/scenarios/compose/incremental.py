"""Continual learning's three settings, made by splitting the classes into groups."""

import numpy as np

from scl_moa.data.limits import MOST_CONCEPTS
from scl_moa.errors import InputError
from scl_moa.scenarios import classes
from scl_moa.scenarios.compose.dataset import Dataset, common_layout
from scl_moa.scenarios.compose.schedules import schedule
from scl_moa.scenarios.orders import rounds
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import one_of, whole_number


def split_classes(
    data: Dataset, setting: str = "class", *, concepts: int = 5, visits: int = 1, seed: int = 0
) -> Scenario:
    """Concepts that each have a group of the classes to themselves.

    :param setting: "class" keeps the labels. "task" does too, and its signals are "ids". "domain"
        labels a row by its class's place in the group, so that all concepts have the same labels.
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
    shuffled = rng.permutation(classes.present(data._rows.y))
    concepts = whole_number("concepts", concepts, 2, MOST_CONCEPTS)
    visits = whole_number("visits", visits, 1, MOST_CONCEPTS // concepts)
    if len(shuffled) < 2 * concepts:
        raise InputError(
            f"{len(shuffled)} classes are too few for {concepts} concepts: kappa needs two classes "
            "in each. Ask for fewer concepts, or build them with only() and schedule()."
        )
    if setting == "domain" and len(shuffled) % concepts:
        raise InputError(
            f"{len(shuffled)} classes do not make {concepts} equal groups, which domains need. "
            "Choose another number of concepts, or leave classes out with only()."
        )
    parts = []
    for indices in np.array_split(shuffled, concepts):
        group = [labels[i] for i in (indices if setting == "domain" else sorted(indices))]
        part = data.only(*group)
        parts.append(part.relabel(group.index).named(part.name) if setting == "domain" else part)
    return schedule(
        [parts[index] for index in rounds(concepts, visits, rng)],
        signals="ids" if setting == "task" else "boundaries",
        name=setting if visits == 1 else f"{setting}, {visits} visits",
        seed=seed,
    )
