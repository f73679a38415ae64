import numpy as np
import pytest
from capymoa.core import Instance, LabeledInstance
from support.networks import cluster, schema_of

from scl_moa.learners import Disagreement


@pytest.mark.parametrize("dissent", [False, True])
def test_only_a_tree_that_is_unsure_and_alone_is_taught(dissent):
    schema, (x, y) = schema_of(2), cluster(0, 0, 100)
    learner = Disagreement(schema)
    for row in zip(x.double().numpy(), y.tolist(), strict=True):
        learner.train(LabeledInstance.from_array(schema, *row))
    trees, query = learner.moa_learner.getSubClassifiers(), np.zeros(4)
    for tree in trees:  # whatever features it has, it knows this row
        for _ in range(200):
            tree.trainOnInstance(LabeledInstance.from_array(schema, query, 0).java_instance)
    if dissent:
        trees[3].resetLearning()
    before = [tree.trainingWeightSeenByModel() for tree in trees]
    learner.train_on_unlabeled(Instance.from_array(schema, query))
    gained = np.array([tree.trainingWeightSeenByModel() for tree in trees]) - before
    assert gained == pytest.approx(np.eye(10)[3] * dissent * 100 / 101)
