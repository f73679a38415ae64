"""Users who come and go, each with a taste that drifts."""

from dataclasses import replace
from typing import Any

import numpy as np

from scl_moa.data.limits import MOST_CONCEPTS
from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError
from scl_moa.scenarios import classes
from scl_moa.scenarios.compose.dataset import Dataset, common_layout
from scl_moa.scenarios.compose.schedules import schedule
from scl_moa.scenarios.compose.sources import mnist_features
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import real_number, whole_number

# So many further users arrive between a user's arrival and departure.
_STAY = 3


def personalisation(
    seed: int = 0,
    *,
    data: Dataset | None = None,
    users: int = 8,
    visits: int = 5,
    drift: float = 0.3,
    rows: int = 300,
    held_out: int = 300,
) -> Scenario:
    """Users come and go, and each likes half of the classes. Their tastes drift.

    A row is an item, with the feature `user` before its own, and the label "like" or "dislike".
    A visit is a segment, and each taste of a user is a concept. `Result.users` scores each user.

    :param data: The items, as flat features. By default, the bundled MNIST features.
    :param visits: Of each user. They alternate with those of about two other users.
    :param drift: The chance that a user comes back with one liked class exchanged for another.
    :param rows: Rows in each visit.
    :param held_out: The most held-out rows of each taste.
    """
    data = mnist_features() if data is None else data
    labels = list(classes.labels_of(common_layout([data])))
    labels = [labels[index] for index in classes.present(data._rows.y)]
    users = whole_number("users", users, 2, MOST_CONCEPTS)
    visits = whole_number("visits", visits, 1, MOST_CONCEPTS // users)
    drift = real_number("drift", drift, 0, 1)
    _check(data.layout)
    rng = generator(seed, "personalisation")
    names = tuple(f"user {user}" for user in range(users))
    tastes = [taste for name in names for taste in _tastes(data, name, labels, visits, drift, rng)]
    times = np.arange(users)[:, None] + np.sort(rng.uniform(0, _STAY, (users, visits)))
    order = np.argsort(times.ravel())
    scenario = schedule(
        [tastes[visit] for visit in order],
        rows=rows,
        held_out=held_out,
        signals="boundaries",
        name="personalisation",
        seed=seed,
    )
    user_of = {
        s.concept: visit // visits for s, visit in zip(scenario.segments, order, strict=True)
    }

    def signed(items: Rows, concept: int) -> Rows:
        return replace(items, x=np.insert(items.x, 0, user_of[concept], axis=1))

    concepts = list(enumerate(scenario.concepts))
    return replace(
        scenario,
        layout=_with_user(scenario.layout, names),
        concepts=[replace(c, held_out=signed(c.held_out, index)) for index, c in concepts],
        segments=[replace(s, rows=signed(s.rows, s.concept)) for s in scenario.segments],
        users=[names[user_of[index]] for index, _ in concepts],
    )


def _check(layout: Layout) -> None:
    if len(layout.shape) > 1:
        raise InputError(
            f"The user is one more feature, and images of shape {layout.shape} have no place for "
            "it. First make features of them, with features() or umap()."
        )
    if "user" in (*layout.feature_names, layout.target):
        raise InputError("The data has a column 'user' already. Rename it, or ignore it.")


def _tastes(
    data: Dataset, user: str, labels: list[Any], visits: int, drift: float, rng: np.random.Generator
) -> list[Dataset]:
    """One for each visit: the same object until the taste changes."""
    if len(labels) < 2:
        raise InputError(f"{data.name!r} has one class, and a taste needs two. Give it more.")
    half, tastes = len(labels) // 2, list[Dataset]()
    liked = rng.permutation(len(labels)) < half
    for visit in range(visits):
        if visit and rng.random() >= drift:
            tastes.append(tastes[-1])
            continue
        if visit:
            liked[[rng.choice(np.flatnonzero(side)) for side in (liked, ~liked)]] = False, True
        rule = dict(zip(labels, np.where(liked, "like", "dislike").tolist(), strict=True))
        tastes.append(data.relabel(rule).named(f"{user}, taste {len(set(tastes))}"))
    return tastes


def _with_user(layout: Layout, users: tuple[str, ...]) -> Layout:
    return replace(
        layout,
        shape=(layout.features + 1,),
        names=("user", *layout.feature_names),
        nominal={0: users} | {column + 1: values for column, values in layout.nominal.items()},
        preprocess=True,  # or a network would take the user's number for a quantity
        array_width=None,
    )
