"""Scenarios on MNIST's digits. The first two are those of Cossu et al. (2026), section 6."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from scl_moa.data.features.embedding import MNIST, Embedding, load_embedding
from scl_moa.data.parts import Concept, Segment
from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError
from scl_moa.files import PathLike
from scl_moa.scenarios.compose.schedules import schedule
from scl_moa.scenarios.compose.sources import embedded
from scl_moa.scenarios.orders import rounds
from scl_moa.scenarios.scenario import Scenario
from scl_moa.validation import one_of, whole_number

_EVEN = (0, 2, 4, 6, 8)
_ODD = (1, 3, 5, 7, 9)
_RULES: dict[str, Collection[int]] = {
    "even": _EVEN,
    "greater than 4": (5, 6, 7, 8, 9),
    "multiple of 3": (0, 3, 6, 9),
    "prime or 1": (1, 2, 3, 5, 7),
}
_LAST_RULE: dict[str, dict[str, Collection[int]]] = {
    "code": {"2 to 6": (2, 3, 4, 5, 6)},
    "text": {"2 to 5": (2, 3, 4, 5)},
}

# A concept's name, the digits whose label is 1, and its training and test rows.
_Plan = tuple[str, Collection[int], np.ndarray, np.ndarray]


def virtual_drift(seed: int = 0, *, features: PathLike | None = None) -> Scenario:
    """Five concepts, each of one even and one odd digit. The label is 1 for even.

    :param seed: Pairs and orders the digits, and shuffles the rows.
    :param features: A file from `scl-moa embed`, in place of the bundled MNIST features.
    """
    data, rng = _start(seed, features)
    plans: list[_Plan] = []
    for pair in zip(rng.permutation(_EVEN), rng.permutation(_ODD), strict=True):
        train, test = (np.flatnonzero(np.isin(y, pair)) for y in (data.train_y, data.test_y))
        plans.append((f"digits {pair[0]} and {pair[1]}", _EVEN, train, test))
    return _assemble("virtual", plans, data, rng, seed)


def real_drift(seed: int = 0, *, rules: str = "code", features: PathLike | None = None) -> Scenario:
    """Five concepts, each a fifth of every digit's rows under a labelling rule of its own.

    :param seed: Orders the rules, and deals and shuffles the rows.
    :param rules: "code" makes the fifth rule "2 to 6", as in the authors' code and behind their
        table. "text" makes it "2 to 5", as their paper says.
    :param features: A file from `scl-moa embed`, in place of the bundled MNIST features.
    """
    rules = one_of("rules", rules, _LAST_RULE)
    data, rng = _start(seed, features)
    named = _RULES | _LAST_RULE[rules]
    order = rng.permutation(list(named)).tolist()
    train, test = (_by_digit(y, rng) for y in (data.train_y, data.test_y))
    plans: list[_Plan] = [(r, named[r], train[i::5], test[i::5]) for i, r in enumerate(order)]
    return _assemble("real" if rules == "code" else "real-text", plans, data, rng, seed)


def recurring_drift(seed: int = 0, *, features: PathLike | None = None) -> Scenario:
    """The five rules of real drift, twice: ten segments, each a tenth of every digit's rows.

    :param seed: Orders both rounds, and deals and shuffles the rows.
    :param features: A file from `scl-moa embed`, in place of the bundled MNIST features.
    """
    data, rng = _start(seed, features)
    digits, named = embedded(data), _RULES | _LAST_RULE["code"]
    concepts = [
        digits.relabel({digit: int(digit in named[rule]) for digit in range(10)}).named(rule)
        for rule in rng.permutation(list(named)).tolist()
    ]
    visits = [concepts[index] for index in rounds(5, 2, rng)]
    return schedule(visits, held_out=2000, signals="boundaries", name="recurring", seed=seed)


def mixed_drift(seed: int = 0, *, features: PathLike | None = None) -> Scenario:
    """Five concepts, each of two new digits, and the two before with their labels swapped.

    A new pair is one even and one odd digit, and its label is 1 for even.

    :param seed: Pairs and orders the digits, and deals and shuffles the rows.
    :param features: A file from `scl-moa embed`, in place of the bundled MNIST features.
    """
    data, rng = _start(seed, features)
    digits = embedded(data)
    pairs = [
        digits.only(even, odd).relabel({even: 1, odd: 0}).named(f"{even} and {odd}")
        for even, odd in zip(rng.permutation(_EVEN), rng.permutation(_ODD), strict=True)
    ]
    concepts = [pairs[0].named(f"digits {pairs[0].name}")]
    for old, new in pairwise(pairs):
        both = new | old.relabel({0: 1, 1: 0})
        concepts.append(both.named(f"digits {new.name}, {old.name} swapped"))
    return schedule(concepts, signals="boundaries", name="mixed", seed=seed)


def _start(seed: int, features: PathLike | None) -> tuple[Embedding, np.random.Generator]:
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    data = load_embedding(MNIST if features is None else features)
    classes, counts = np.unique(data.train_y, return_counts=True)
    if classes.tolist() != list(range(10)) or counts.min() < 5:
        raise InputError(
            f"{features} must have the classes 0 to 9 and no others, each with at least 5 "
            "training rows. Embed a data set that is laid out as MNIST is."
        )
    return data, rng


def _by_digit(digits: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Row numbers, grouped by digit and shuffled within each."""
    shuffled = rng.permutation(len(digits))
    return shuffled[np.argsort(digits[shuffled], kind="stable")]


def _assemble(
    name: str, plans: list[_Plan], data: Embedding, rng: np.random.Generator, seed: int
) -> Scenario:
    concepts, segments = [], []
    for index, (concept, positive, train, test) in enumerate(plans):
        train = rng.permutation(train)[: len(train) // 10 * 10]
        train_y = np.isin(data.train_y[train], list(positive)).astype(np.int64)
        test_y = np.isin(data.test_y[test], list(positive)).astype(np.int64)
        segments.append(Segment(index, Rows(data.train_x[train], train_y)))
        concepts.append(Concept(concept, Rows(data.test_x[test], test_y)))
    layout = Layout(data.train_x.shape[1:], ("0", "1"))
    return Scenario(name, layout, concepts, segments, int(seed), signals="boundaries")
