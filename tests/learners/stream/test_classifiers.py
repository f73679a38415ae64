"""CapyMOA's classifiers under our names, and SLDA."""

import numpy as np
import pytest
import torch
from capymoa.core import LabeledInstance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from support.networks import accuracy, schema_of
from support.runs import blobs, predicted, quietly

import scl_moa as scl
from scl_moa.learners import SAMKNN, SLDA
from scl_moa.learners.building import build


@pytest.mark.parametrize(
    ("name", "command"),
    {
        "NaiveBayes": "bayes.NaiveBayes",
        "HoeffdingTree(grace_period=20)": "trees.HoeffdingTree -g 20 -c 0.001",
        "HAT(grace_period=20)": "trees.HoeffdingAdaptiveTree -g 20 -c 0.001",
        "KNN(k=3, window_size=50)": "lazy.kNN -k 3 -w 50",
        "OzaBag": "meta.OzaBag -s 10",
        "LeveragingBag": "meta.LeveragingBag -s 10 -l scl.HoeffdingTree",
        "SRP": "meta.StreamingRandomPatches -s 10 -l (scl.HoeffdingTree -g 50 -c 0.01)",
        "NoChange": "functions.NoChange",
        "MajorityClass": "functions.MajorityClass",
    }.items(),
)
def test_a_stream_learner_predicts_as_moas_class_does(name, command):
    ours, moas = (
        predicted(quietly(spec, blobs(classes=3), seed=3, keep_predictions=True))
        for spec in (name, f"moa:{command}")
    )
    # Ours also answers the first few rows, for which MOA's densities are all 0.
    assert [-1 if theirs == -1 else our for our, theirs in zip(ours, moas, strict=True)] == moas
    assert -1 not in ours[1:]


def test_samknn_predicts_as_moas_does_when_that_is_shown_the_label():
    scenario = blobs("ABABA", rows=150)
    moas, expected = build("moa:lazy.SAMkNN -w 1000 -m 20", scenario.schema, 1).moa_learner, []
    for segment in scenario.segments:
        for x, y in zip(segment.rows.x, segment.rows.y, strict=True):
            instance = LabeledInstance.from_array(scenario.schema, x, y).java_instance
            votes = np.array(moas.getVotesForInstance(instance))
            expected.append(votes.argmax() if votes.any() else -1)
            moas.trainOnInstance(instance)
    ours = quietly("SAMKNN(min_stm_size=20)", scenario, keep_predictions=True)
    with pytest.warns(scl.ScoreWarning, match="short-term memory alone"):
        blind = scl.evaluate("moa:lazy.SAMkNN -w 1000 -m 20", scenario, keep_predictions=True)
    assert predicted(ours) == expected != predicted(blind)


def test_samknn_repeats_after_it_has_compressed_its_memory():
    scenario = blobs(classes=3)
    first, again, other = (
        predicted(
            quietly(
                SAMKNN(scenario.schema, limit=80, random_seed=seed), scenario, keep_predictions=True
            )
        )
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("size", [1, 64])
def test_slda_is_offline_lda_whatever_the_order_and_scale(size):
    rng = np.random.default_rng(0)
    y = np.repeat([2, 0, 1], [50, 100, 30])
    x = (rng.normal(size=(3, 4))[y] + rng.normal(size=(180, 4))) @ rng.normal(size=(4, 4))
    offline = LinearDiscriminantAnalysis().fit(x, y)
    expected = offline.predict_proba(x) / offline.priors_
    learner = SLDA(schema_of(), shrinkage=1e-12, batch_size=size)
    scaled = torch.tensor(x * [1, 1e6, 1e-6, 1] + [0, 0, 0, 1e6])
    learner.batch_train(scaled, torch.tensor(y))
    learner.on_segment_end()
    votes = learner.batch_predict_proba(scaled)
    np.testing.assert_allclose(votes, expected / expected.sum(1, keepdims=True), atol=0.01)


def test_random_features_let_slda_learn_a_ring():
    x = torch.randn(1500, 4, generator=torch.Generator().manual_seed(0))
    y, scores = (x.norm(dim=1) > 1.83).long(), []
    for features in 0, 200:
        learner = SLDA(schema_of(2), random_features=features)
        learner.batch_train(x[:1000], y[:1000])
        scores.append(accuracy(learner, x[1000:], y[1000:]))
    assert scores[0] < 0.6 and scores[1] > 0.9
