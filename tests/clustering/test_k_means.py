"""The offline step's k-means, against MOA's."""

import jpype
import numpy as np
import pytest
from support.hidden import made, method

from scl_moa.jvm.runtime import java_class

ARRAY, RANDOM = jpype.JDouble[:], java_class("java.util.Random")
MOA = java_class("moa.clusterers.kmeanspm.CoresetKMeans")


def listed(items):
    return java_class("java.util.ArrayList")(list(items))


def k_means(x, weights):
    points = zip(map(ARRAY, x), map(float, weights), strict=True)
    return made("cluster.KMeans", listed(made("cluster.Summary", *each, 0.0) for each in points))


def cost_of(fit):
    cost = fit.getClass().getDeclaredField("cost")
    cost.setAccessible(True)
    return cost.get(fit)


def seeded(ours, seed):
    return method("cluster.KMeans", "seeded")(ours, jpype.JInt(5), RANDOM(seed))


@pytest.mark.parametrize("width", [1, 2, 7])
@pytest.mark.parametrize("decimals", [0, 9])
def test_centres_and_cost_are_moas_to_the_last_bit(width, decimals):
    rng = np.random.default_rng(width)
    x, weights = rng.normal(size=(150, width)).round(decimals), rng.uniform(0.1, 5, 150)
    start = [*x[:5], x[0], x[1] + 100]  # with a tie, and a centre that gets no point
    ours, theirs = listed(map(ARRAY, start)), listed(map(ARRAY, start))
    fitter, lines = k_means(x, weights), listed(map(ARRAY, np.column_stack([weights, x])))
    assert cost_of(method("cluster.KMeans", "from")(fitter, ours)) == MOA.kMeans(theirs, lines)
    np.testing.assert_array_equal(list(map(list, ours)), list(map(list, theirs)))
    for seed in range(5):
        drawn = MOA.generatekMeansPlusPlusCentroids(5, lines, RANDOM(seed))
        assert cost_of(seeded(fitter, seed)) == MOA.kMeans(drawn, lines)


def test_fewer_distinct_points_than_centres_each_get_one():
    assert cost_of(seeded(k_means([[0.0], [1.0]] * 4, np.ones(8)), 0)) == 0
