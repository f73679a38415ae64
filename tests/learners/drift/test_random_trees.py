"""The shortcuts of MemoryForest's trees, against the plain way."""

import jpype
import numpy as np
import pytest
from capymoa.core import LabeledInstance
from support.hidden import method
from support.pools import islands

from scl_moa.jvm.runtime import java_class
from scl_moa.learners import MemoryForest


def table(rows, decimals):
    """Without decimals it has zeros of both signs, ties, and so leaves of several classes."""
    rng = np.random.default_rng(rows)
    return rng.normal(size=(rows, 3)).round(decimals), rng.integers(4, size=rows)


def grown(x, y, plain, seed=0, nominal=(False,) * 3):
    """The tree, and its rows as it has rearranged them."""
    rows, random = jpype.JInt[:](range(len(y))), java_class("java.util.Random")(seed)
    kind = java_class("moa.scl.forest.RandomTree")
    tree = kind(jpype.JArray.of(x), y.astype(np.int32), rows, nominal, plain, random, False)
    return tree, list(rows)


def walked(trees, row):
    votes, vote = jpype.JDouble[4], method("forest.RandomTree", "vote")
    for tree in trees:
        vote(tree, jpype.JDouble[:](row), votes)
    return list(votes)


def stored(thing):
    return bytes(java_class("moa.scl.persistence.Serial").toBytes(thing))


@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("rows", [1, 64, 65, 128, 129, 700])
def test_finite_numbers_grow_the_same_tree_either_way(rows, decimals):
    (fast, order), (slow, same) = (grown(*table(rows, decimals), plain) for plain in (True, False))
    assert stored(fast) == stored(slow)
    assert order == same


@pytest.mark.parametrize("rows", [64, 65, 128, 129, 700])
def test_a_row_ends_in_the_leaf_that_was_grown_from_it(rows):
    x, y = table(rows, 9)
    x[::7, 0], x[::11, 0], x[:, 1] = np.nan, np.inf, np.abs(x[:, 1]).round()
    tree, _ = grown(x, y, False, nominal=(False, True, False))
    np.testing.assert_array_equal([walked([tree], row) for row in x], np.eye(4)[y])


@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("count", [0, 1, 64, 70])
def test_trees_that_descend_together_vote_as_one_by_one(count, decimals):
    x, y = table(200, decimals)
    trees = [grown(x, y, True, seed)[0] for seed in range(70)]
    for row in [*x[:20], *-x[:20], np.array([np.nan, np.inf, 0])]:
        votes = jpype.JDouble[4]
        java_class("moa.scl.forest.Descent").vote(trees, count, row, votes)
        assert list(votes) == walked(trees[:count], row)


def test_a_copy_finds_the_gaps_in_its_memory_again():
    scenario = islands("a0", rows=200, noise=0.3)
    x, y = scenario.segments[0].rows.x.copy(), scenario.segments[0].rows.y
    x[10:100:2, 0] = np.nan
    rows = [
        LabeledInstance.from_array(scenario.schema, *row).java_instance.getData()
        for row in zip(x, y, strict=True)
    ]
    forests = [MemoryForest(scenario.schema).moa_learner]
    for count, row in enumerate(rows):
        if count == 120:
            forests.append(forests[0].copy())
        for forest in forests:
            forest.trainOnInstance(row)
    first, copied = ([list(forest.vote(row)) for row in x] for forest in forests)
    assert first == copied
