"""DenStream's offline step against MOA's, and distances against their plain sum."""

import jpype
import numpy as np
import pytest
from support.clusters import small, streamed
from support.hidden import method

from scl_moa.data.rows import Layout
from scl_moa.data.schemas import schema_for
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.adapters.moa import moa_object


@pytest.mark.parametrize("command", ["scl.DenStream -n 10", "denstream.WithDBSCAN -e 0.2 -i 100"])
def test_centres_are_grouped_as_moa_groups_their_micro_clusters(command):
    clusterer, groups = moa_object("clusterer", command), method("cluster.Density", "groups")
    clusterer.prepareForUse()
    header = schema_for(Layout((2,), ()), "three numbers").get_moa_header()
    x, joined = streamed(small(rows=500))[0], 0
    for rows in np.split(x / np.abs(x).max(), 20):
        for row in rows:
            instance = java_class("com.yahoo.labs.samoa.instances.DenseInstance")(1.0, row)
            instance.setDataset(header)
            clusterer.trainOnInstance(instance)
        ours = [list(group) for group in groups(None, clusterer)]
        theirs = clusterer.getClusteringResult().getClustering()
        assert ours == [list(cluster.getMicroClusters()) for cluster in theirs]
        joined += any(len(group) > 1 for group in ours)
    assert joined


@pytest.mark.parametrize("width", [1, 4, 7])
def test_distances_are_summed_in_order_for_few_points_and_for_many(width):
    x = np.random.default_rng(width).normal(size=(21, width))
    points = java_class("java.util.ArrayList")([jpype.JDouble[:](row) for row in x[1:]])
    coordinates = java_class("moa.scl.space.Coordinates")(points)
    plain = ((x[0] - x[1:]) ** 2).cumsum(axis=1)[:, -1]
    for count in range(21):
        found = jpype.JDouble[20]
        coordinates.squaredDistances(x[0], count, found)
        assert list(found) == [*plain[:count], *[0] * (20 - count)]
