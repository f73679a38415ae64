"""Drifts with a numeric target, on Friedman's (1991) first function."""

from collections.abc import Callable, Sequence

import numpy as np

from scl_moa.data.parts import Concept, Segment
from scl_moa.data.rows import Layout, Rows
from scl_moa.scenarios.orders import checked_order
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import whole_number

_FEATURES, _CONCEPTS = 10, 5
_ROWS, _HELD_OUT = 6000, 2000


def virtual_regression(
    seed: int = 0, *, order: Sequence[int] | None = None, rows: int = _ROWS
) -> Scenario:
    """One numeric rule, on five regions of the inputs.

    In each, x0, x1 and x2 lie in one fifth of their range. The seed numbers the regions.

    :param order: Each segment's concept, counted from 0. By default, each comes once.
    :param rows: Rows in each segment.
    """
    rng = generator(seed, "virtual_regression")
    starts = rng.permutation(_CONCEPTS) / _CONCEPTS

    def draw(concept: int, count: int) -> Rows:
        x = rng.random((count, _FEATURES))
        x[:, :3] = starts[concept] + x[:, :3] / _CONCEPTS
        return Rows(x, _friedman(x) + rng.normal(size=count))

    names = [f"{start:g} to {start + 1 / _CONCEPTS:g}" for start in starts]
    return _scenario("virtual-regression", names, draw, order, rows, seed)


def real_regression(
    seed: int = 0, *, order: Sequence[int] | None = None, rows: int = _ROWS
) -> Scenario:
    """Five numeric rules on the same inputs.

    Each draws which features take the function's five places, as the global drift of Ikonomovska,
    Gama and Džeroski (2011) moves them.

    :param order: Each segment's concept, counted from 0. By default, each comes once.
    :param rows: Rows in each segment.
    """
    rng = generator(seed, "real_regression")
    # Turns of one permutation, so that no two rules have a feature in the same place.
    shuffled = rng.permutation(_FEATURES)
    places = [np.roll(shuffled, 2 * concept)[:5] for concept in range(_CONCEPTS)]

    def draw(concept: int, count: int) -> Rows:
        x = rng.random((count, _FEATURES))
        return Rows(x, _friedman(x[:, places[concept]]) + rng.normal(size=count))

    names = [" ".join(f"x{feature}" for feature in features) for features in places]
    return _scenario("real-regression", names, draw, order, rows, seed)


def _friedman(x: np.ndarray) -> np.ndarray:
    a, b, c, d, e = x[:, :5].T
    return np.asarray(10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e)


def _scenario(
    name: str,
    names: list[str],
    draw: Callable[[int, int], Rows],
    order: Sequence[int] | None,
    rows: int,
    seed: int,
) -> Scenario:
    indices, rows = checked_order(order, _CONCEPTS), whole_number("rows", rows, 1)
    concepts = [Concept(title, draw(index, _HELD_OUT)) for index, title in enumerate(names)]
    segments = [Segment(index, draw(index, rows)) for index in indices]
    layout = Layout((_FEATURES,), (), target="y", preprocess=True)
    return Scenario(name, layout, concepts, segments, int(seed), signals="boundaries")
