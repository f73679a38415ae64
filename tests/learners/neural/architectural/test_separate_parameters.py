import numpy as np
import pytest
import torch
from support.networks import accuracy, cluster, schema_of, weights
from support.runs import blobs, quietly
from torch import nn

import scl_moa as scl
from scl_moa.learners import CNDPM, CPNN, PNN, PackNet


def teach(learner, concept, seed, flip=False):
    x, y = cluster(seed, 0, 300)
    learner.on_segment_start()
    learner.on_concept_ids(np.full(300, concept))
    learner.batch_train(x, 1 - y if flip else y)
    learner.on_segment_end()


def votes(learner, concept):
    learner.on_concept_ids(np.full(20, concept))
    return learner.batch_predict_proba(cluster(99, 0, 20)[0])


def normalised(schema):
    return nn.Sequential(nn.Linear(4, 40), nn.BatchNorm1d(40), nn.ReLU(), nn.Linear(40, 2))


def with_decay(parameters):
    return torch.optim.SGD(parameters, 0.05, momentum=0.9, weight_decay=0.01)


@pytest.mark.parametrize("preprocess", [False, True])
@pytest.mark.parametrize(
    ("kind", "options"), [(PNN, {"hidden": [8, 8]}), (PackNet, {"model": normalised})]
)
def test_a_concepts_answers_stay_as_they_were_when_the_opposite_is_learned(
    kind, options, preprocess
):
    learner = kind(schema_of(2), optimizer=with_decay, preprocess=preprocess, **options)
    teach(learner, 0, 0)
    before = votes(learner, 0)
    teach(learner, 1, 1, flip=True)
    assert torch.equal(votes(learner, 0), before)
    y = cluster(99, 0, 20)[1]
    assert (before.argmax(1) == y).sum() >= 18 and (votes(learner, 1).argmax(1) != y).sum() >= 18


def test_a_new_column_reads_the_first_ones_hidden_layer():
    learner = PNN(schema_of(2), hidden=8)
    teach(learner, 0, 0)
    first = weights(learner.module.layers[0])
    teach(learner, 1, 1)
    (lateral,), before = learner.module.earlier, votes(learner, 1)
    assert torch.equal(weights(lateral), first)
    lateral[0].weight += 1
    assert not torch.allclose(votes(learner, 1), before)


def test_a_concept_that_returns_trains_its_own_column_and_disturbs_no_other():
    learner = PNN(schema_of(2), hidden=8)
    teach(learner, 0, 0)
    teach(learner, 1, 1)
    first, second = votes(learner, 0), votes(learner, 1)
    teach(learner, 0, 2)
    assert not torch.equal(votes(learner, 0), first)
    assert torch.equal(votes(learner, 1), second)


def test_packnet_frees_the_smallest_weights_and_a_power_of_them_is_left():
    learner = PackNet(schema_of(2), hidden=100, prune=0.6, learning_rate=0)
    start = learner.module[0].weight.detach().abs().clone()
    teach(learner, 0, 0)
    free = learner.network.views(learner.owners == 0)[0]
    assert start[free].max() < start[~free].min()
    for concept in 1, 2:
        teach(learner, concept, concept)
    shares = [part.double().mean().item() for part in learner.network.views(learner.owners == 0)]
    assert shares == pytest.approx([0.6**3, 0, 0.6**3, 0], abs=0.005)


@pytest.mark.parametrize("spec", ["PNN", "PackNet", "CPNN(epochs=1)", "Oracle(learner=ARF)"])
def test_with_ids_backward_transfer_is_exactly_zero(spec):
    assert quietly(spec, blobs("ABC"), signals="ids").bwt == 0


@pytest.mark.parametrize("spec", ["PNN", "PackNet"])
def test_with_boundaries_alone_the_newest_segment_answers(spec):
    old = scl.scenarios.mnist_features().only(0, 1)
    swapped = scl.scenarios.schedule([old, old.contradict(1)], rows=2000, signals="boundaries")
    result = scl.evaluate(spec, swapped)
    assert result.matrix().iloc[1, 1] > 0.7 and result.bwt < -0.3
    learner = result.model.learner
    if spec == "PNN":
        assert len(learner.module.earlier) == 1
    else:
        assert {1, 2} <= set(learner.owners.tolist())


def test_each_later_lstm_reads_the_inputs_and_one_hidden_state():
    learner = CPNN(schema_of(2), hidden=6, epochs=1)
    for concept in range(3):
        teach(learner, concept, concept)
    assert [lstm.input_size for lstm in (*learner.module.earlier, learner.module.lstm)] == [
        4,
        10,
        10,
    ]
    before = votes(learner, 2)
    learner.module.earlier[0].bias_ih_l0 += 1
    assert not torch.allclose(votes(learner, 2), before)


@pytest.mark.parametrize("scale", [1, 1000])
def test_cndpm_makes_an_expert_for_each_cluster_and_none_for_a_return(scale):
    learner, experts = CNDPM(schema_of(2), preprocess=True, learning_rate=0.01), []
    for seed, (centre, flip) in enumerate([(0, 0), (20, 1), (0, 0)]):
        x, y = cluster(seed, centre, 640)
        learner.batch_train(scale * x, y ^ flip)
        experts.append(len(learner.experts))
    assert experts == [1, 2, 2]
    for centre, flip in (0, 0), (20, 1):
        x, y = cluster(9, centre, 100)
        assert accuracy(learner, scale * x, y ^ flip) > 0.95


def test_stray_rows_do_not_add_up_to_an_expert():
    x, y = cluster(0, 0, 3200)
    x[320::20] += 50
    learners = [
        CNDPM(schema_of(2), hidden=64, memory_size=64, patience=rows) for rows in (640, 3200)
    ]
    for learner in learners:
        learner.batch_train(x, y)
    assert [len(learner.experts) for learner in learners] == [1, 2]
