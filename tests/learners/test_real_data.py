"""Units, levels, wild cells and strange rows, as real data has them."""

import numpy as np
import pandas as pd
import pytest
import torch
from capymoa.base import Classifier
from capymoa.core import Instance, LabeledInstance
from scipy import stats
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from support.runs import predicted, quietly
from support.tables import whole
from torch import nn

import scl_moa as scl
from scl_moa.cli.evaluate import LEARNERS
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import schema_for
from scl_moa.jvm.runtime import java_class
from scl_moa.learners import MIR, OCL, SLDA, NaiveBayes
from scl_moa.learners.neural.core.target_scaler import TargetScaler
from scl_moa.randomness import kept_generators

BAYESIAN = ["NaiveBayes", "HoeffdingTree", "HAT", "OzaBag", "LeveragingBag", "SRP"]


def gaussians(rows, features, gap=0.4):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    return rng.normal(size=(rows, features)) + gap * y[:, None], y


def late_accuracy(spec, x, y):
    found = predicted(quietly(spec, whole((x, y)), keep_predictions=True))
    return np.mean((found == y)[len(y) // 2 :])


@pytest.mark.parametrize("unit", [1000, 1e-4])
@pytest.mark.parametrize(
    "spec",
    [
        *LEARNERS[:2],
        "HoeffdingTree",
        "OzaBag(ensemble_size=2)",
        "LeveragingBag(ensemble_size=2)",
        "SRP(ensemble_size=2, max_features=1.0)",
        "ARF(ensemble_size=2, max_features=1.0)",
    ],
)
def test_many_features_in_other_units_give_the_same_accuracy(spec, unit):
    x, y = gaussians(160, 120, gap=0.6)
    plain = late_accuracy(spec, x, y)
    assert plain > 0.8 and late_accuracy(spec, x * unit, y) == pytest.approx(plain, abs=0.013)


def test_the_vote_where_a_product_would_underflow_is_bayes_rule():
    x, y = gaussians(60, 150, gap=0.05)
    x, schema = 1e4 * x, schema_for(Layout((150,), ("a", "b")), "s")
    learner = NaiveBayes(schema)
    for row, label in zip(x[1:], y[1:], strict=True):
        learner.train(LabeledInstance.from_array(schema, row, int(label)))
    parts = [x[1:][y[1:] == label] for label in (0, 1)]
    logs = [
        stats.norm(p.mean(0), p.std(0, ddof=1)).logpdf(x[0]).sum() + np.log(len(p)) for p in parts
    ]
    np.testing.assert_allclose(
        learner.predict_proba(Instance.from_array(schema, x[0])), softmax(logs)
    )


@pytest.mark.parametrize(
    ("ours", "moas"),
    [
        ("NaiveBayes", "bayes.NaiveBayes"),
        ("HoeffdingTree -g 20 -t 0.5", "trees.HoeffdingTree -g 20 -t 0.5"),
        ("HoeffdingTree -g 20 -l NB -q 30", "trees.HoeffdingTree -g 20 -l NB -q 30"),
        ("HAT -g 20 -t 0.5", "trees.HoeffdingAdaptiveTree -g 20 -t 0.5"),
    ],
)
def test_on_ordinary_rows_our_classes_vote_as_moas(ours, moas):
    x, y = gaussians(600, 3, gap=1.5)
    votes = [
        quietly(f"moa:{c}", whole((x, y))).model.predict_proba(x) for c in (f"scl.{ours}", moas)
    ]
    assert np.isclose(*votes, atol=1e-9).all(1)[votes[1].notna().all(axis=1)].all()


@pytest.mark.parametrize(
    "spec", [*BAYESIAN, "ARF", "Disagreement", "FastSlow", "ConceptPool", "MemoryForest", "KNN"]
)
def test_a_learner_that_has_seen_labels_answers(spec):
    x, y = gaussians(400, 2, gap=3)
    rows = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "day": np.arange(400) // 100, "y": y})
    result = quietly(spec, whole(rows), keep_predictions=True)
    strange = pd.DataFrame(
        {"a": [1e4, np.nan, 3], "b": [-1e4, np.nan, 3], "day": [900, np.nan, 900]}
    )
    assert -1 not in predicted(result)[1:] and result.model.predict(strange).notna().all()


@pytest.mark.parametrize(
    "spec",
    [
        "ARFReg(ensemble_size=3)",
        "ConceptPool(learner=ARFReg(ensemble_size=3))",
        "SOKNL(ensemble_size=3)",
        "FIMTDD(grace_period=30)",
        "HoeffdingTreeReg(grace_period=30, tie_threshold=0.5)",
    ],
)
def test_a_regressors_predictions_move_with_the_target(spec):
    x, _ = gaussians(400, 2)
    y = np.round((x[:, 0] + 0.3 * np.sin(99 * x[:, 1])) * 64) / 64  # so that adding loses nothing
    plain, shifted = (
        quietly(spec, whole((x, y + level), task="regression"), keep_predictions=True).predictions()
        for level in (0, 100)
    )
    assert (shifted["prediction"] - shifted["label"])[1:].abs().max() < 5
    moved = shifted["prediction"] - plain["prediction"]
    np.testing.assert_allclose(moved[1:], 100, rtol=0, atol=0.2 if "Pool" in spec else 1e-7)


@pytest.mark.parametrize("spec", ["ARFReg(ensemble_size=3)", "HoeffdingTreeReg(tie_threshold=1.0)"])
def test_a_new_leaf_does_not_fall_back_to_the_first_label(spec):
    x, _ = gaussians(700, 2)
    y = np.where(np.arange(700) == 0, 0, 30 + 5 * x[:, 0])
    found = quietly(spec, whole((x, y), task="regression"), keep_predictions=True).predictions()
    assert (found["prediction"][150:] > 0.6 * found["label"][150:]).all()


@pytest.mark.parametrize("places", [[0], [20], [3, 4, 25], [40], range(33, 3000, 50)], ids=str)
def test_wild_cells_leave_the_scale_alone(places):
    x = np.random.default_rng(0).normal(5, 2, size=(3000, 1))
    spoiled, scaler, target = x.copy(), Preprocessor(Layout((1,), ())), TargetScaler(True)
    spoiled[list(places)] = -999
    scaler.learn(spoiled), target.learn(torch.tensor(spoiled[:, 0]))
    for scaled in (scaler.transform(x), target.outputs(torch.tensor(x[:, 0])).numpy()):
        assert (scaled.mean(), scaled.std()) == pytest.approx((0, 1), abs=0.01)


@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_far_values_that_keep_coming_are_part_of_the_scale(share):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 1))
    x[1000:, 0] += 500 * (rng.random(1000) < share)
    scaler = Preprocessor(Layout((1,), ()))
    scaler.learn(x)
    np.testing.assert_allclose(scaler.transform(x), stats.zscore(x), atol=1e-9)


@pytest.mark.parametrize("spec", ["ER(hidden=32, batch_size=10)", "RAR(hidden=32, batch_size=10)"])
def test_one_wild_cell_does_not_cost_a_network_its_accuracy(spec):
    x, _ = gaussians(1500, 2)
    y, spoiled = (x[:, 0] > 0).astype(int), x.copy()
    spoiled[10, 0] = -999
    plain = late_accuracy(spec, x, y)
    assert plain > 0.85 and late_accuracy(spec, spoiled, y) > plain - 0.02


def test_slda_with_about_as_many_rows_as_features_is_as_good_as_shrunk_lda():
    rng = np.random.default_rng(0)
    y = np.arange(1200) % 5
    mixing = rng.normal(size=(200, 200)) / np.arange(1, 201)[:, None] ** 0.5
    x = (rng.normal(size=(1200, 200)) + 0.3 * rng.normal(size=(5, 200))[y]) @ mixing
    peer = LinearDiscriminantAnalysis("lsqr", "auto").fit(x[:200], y[:200]).score(x[200:], y[200:])

    def accuracy(**options):
        learner = SLDA(schema_for(Layout((200,), tuple("abcde")), "s"), **options)
        learner.batch_train(torch.tensor(x[:200]), torch.tensor(y[:200]))
        learner.on_segment_end()
        return (learner.batch_predict(torch.tensor(x[200:])).numpy() == y[200:]).mean()

    assert accuracy() > peer - 0.02 > accuracy(shrinkage=1e-4) + 0.15


def test_a_learner_with_a_rule_of_its_own_keeps_its_probabilities():
    x, y = gaussians(100, 2, gap=1)
    model = quietly(
        "capymoa.classifier:SGDClassifier(loss='log_loss')", whole((x, y), preprocess=False)
    ).model
    np.testing.assert_allclose(model.predict_proba(x), model.learner.sklearner.predict_proba(x))


def test_a_learner_without_probabilities_says_so():
    x, y = gaussians(100, 2, gap=1)
    model = quietly("capymoa.classifier:SGDClassifier(loss='hinge')", whole((x, y))).model
    with pytest.warns(scl.ScoreWarning, match="only mark its predicted labels"):
        assert list(model.predict_proba(x).idxmax(axis=1)) == list(model.predict(x))


class Contrary(Classifier):
    def train(self, instance):
        pass

    def predict(self, instance):
        return 1

    def predict_proba(self, instance):
        return np.array([0.8, 0.2])


def test_probabilities_never_overrule_that_rule():
    x, y = gaussians(20, 2)
    assert set(predicted(quietly(Contrary, whole((x, y)), keep_predictions=True))) == {1}


@pytest.mark.parametrize("name", ["rules.AMRulesRegressor", "rules.meta.RandomAMRules -s 2"])
def test_moas_learners_print_nothing(name):
    system, written = java_class("java.lang.System"), java_class("java.io.ByteArrayOutputStream")()
    x, before = np.random.default_rng(0).standard_t(2, size=(1500, 3)), system.out
    system.setOut(java_class("java.io.PrintStream")(written))
    try:
        quietly(f"moa:{name}", whole((x, x[:, 0]), task="regression"))
        system.out.print_("heard")
    finally:
        system.setOut(before)
    assert str(written.toString()) == "heard"


def test_after_a_boundary_mir_replays_only_earlier_tasks():
    learner = MIR(schema_for(Layout((1,), ("a", "b")), "s"), hidden=4, candidates=15)
    replayed, joined = [], learner.joined
    learner.joined = lambda *given: replayed.append(joined(*given)[0][10:]) or joined(*given)
    for task in range(3):
        replayed.clear()
        learner.batch_train(torch.full((100, 1), float(task)), torch.arange(100) % 2)
        assert set(torch.cat(replayed).flatten().tolist()) == set(range(max(task, 1)))
        learner.on_segment_end()


@pytest.mark.parametrize(
    ("strategy", "model"),
    [
        ("SI", "default"),
        ("SI", "convolution"),
        ("SI", "flat"),
        ("ExperienceReplay", "default"),
        ("RAR", "default"),
    ],
)
def test_a_strategy_of_capymoa_learns_from_images(strategy, model):
    x, y = gaussians(300, 16, gap=1.5)
    images = (x - 0.75).reshape(-1, 1, 4, 4), y
    scenario = scl.scenarios.from_segments([(0, *images)], {0: images})
    with kept_generators(0):
        convolution = nn.Sequential(nn.Conv2d(1, 2, 3), nn.Flatten(), nn.Linear(8, 2))
        given = {"convolution": {"model": convolution}, "flat": {"model": nn.Linear(16, 2)}}
    settings = given.get(model, {"augment": nn.Identity()} if strategy == "RAR" else {})
    learner = OCL(scenario.schema, strategy=strategy, settings=settings, learning_rate=0.02)
    assert quietly(learner, scenario, signals="boundaries").k_avg > 0.7
