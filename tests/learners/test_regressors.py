import copy

import numpy as np
import pytest
import torch
from capymoa.base import BatchRegressor
from capymoa.core import Instance, RegressionInstance
from sklearn.neighbors import KNeighborsRegressor
from support.learner_names import BUILT_IN, small_spec
from support.regression import Says, houses, planes
from support.runs import blobs, quietly

import scl_moa as scl
from scl_moa.learners.building import build


@pytest.mark.parametrize("hidden", [16, [8, 8]])
def test_naive_is_sgd_on_half_the_mean_squared_error(hidden):
    scenario = planes("A", rows=50)
    learner = scl.learners.Naive(scenario.schema, hidden=hidden)
    module = copy.deepcopy(learner.module)
    optimizer = torch.optim.SGD(module.parameters(), 0.001, 0.9)
    rows = scenario.segments[0].rows
    x, y = torch.tensor(rows.x, dtype=torch.float32), torch.tensor(rows.y, dtype=torch.float32)
    for xs, ys in zip(x.split(10), y.split(10), strict=True):
        optimizer.zero_grad()
        (torch.nn.functional.mse_loss(module(xs)[:, 0], ys) / 2).backward()
        optimizer.step()
    quietly(learner, scenario)
    torch.testing.assert_close(learner.batch_predict(x).float(), module(x)[:, 0])


def test_replay_forgets_less_under_virtual_drift():
    scenario = scl.scenarios.virtual_regression(100, rows=2000)
    naive, er, agem = (quietly(spec, scenario).bwt for spec in ("Naive", "ER", "AGEM"))
    assert naive < -1 and min(er, agem) > naive + 0.3


@pytest.mark.parametrize("spec", ["ER", "ConceptPool(learner=KNN(window_size=100))"])
def test_the_targets_unit_is_of_no_matter(spec):
    def predictions(scale, offset):
        frame = houses().assign(price=lambda f: scale * f["price"] + offset)
        scenario = scl.scenarios.from_data(frame, task="regression")
        result = quietly(spec, scenario, keep_predictions=True)
        return (result.predictions()["prediction"][1:] - offset) / scale

    np.testing.assert_allclose(predictions(1e-9, 0), predictions(1e6, -1e13), rtol=1e-3)


def test_a_network_survives_heavy_tails():
    rng = np.random.default_rng(100)
    x = rng.lognormal(0, 2, size=(3000, 30))
    x[::50] *= 1000
    scenario = scl.scenarios.from_data((x, x[:, 0] + rng.normal(size=3000)), task="regression")
    result = quietly("Naive", scenario)
    assert result.prequential_rmse < 2 * result.baselines()["rmse"]["mean"]


def test_knn_equals_scikit_learns_for_labels_of_any_size():
    rng = np.random.default_rng(0)
    # Both ends of each range, since MOA scales the features by their ranges.
    x = np.vstack([np.zeros(3), np.ones(3), rng.random((60, 3))])
    y = 1e12 * rng.normal(size=len(x))
    scenario = scl.scenarios.from_segments([(0, x, y)], {0: (x, y)}, task="regression")
    queries = rng.random((20, 3))
    expected = KNeighborsRegressor(4).fit(x, y).predict(queries)
    np.testing.assert_allclose(quietly("KNN(k=4)", scenario).model.predict(queries), expected)


def test_the_plain_tree_predicts_the_mean_of_a_leaf():
    scenario = planes("A", rows=150)
    model = quietly("HoeffdingTree", scenario).model
    rows = scenario.segments[0].rows
    np.testing.assert_allclose(model.predict(rows.x), rows.y.mean())
    assert quietly("FIMTDD", scenario).model.predict(rows.x).std() > 0.1


@pytest.mark.parametrize("level", [0.1, 0.7818, 1019.3])
def test_fimtdd_survives_a_feature_that_is_constant_at_first(level):
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=300), level + (np.arange(300) >= 150)])
    y = x[:, 0] + rng.normal(size=300)
    scenario = scl.scenarios.from_data((x, y), task="regression", holdout="none", periods=1)
    assert quietly("FIMTDD", scenario).prequential_rmse < 2 * y.std()


def test_soknl_reads_no_label_and_otherwise_equals_moas():
    scenario = planes("A", rows=400)
    ours = build("SOKNL(ensemble_size=4)", scenario.schema, 0)
    theirs = build("moa:meta.SelfOptimisingKNearestLeaves -s 4", scenario.schema, 0)
    rows = scenario.segments[0].rows
    pairs = []
    for x, y in zip(rows.x, rows.y - rows.y[0], strict=True):  # ours measures from the first label
        row = RegressionInstance.from_array(scenario.schema, x, y)
        lie = RegressionInstance.from_array(scenario.schema, x, 1e6)
        assert ours.predict(lie) == ours.predict(Instance.from_array(scenario.schema, x))
        pairs.append((ours.predict(lie), theirs.predict(row)))
        ours.train(row)
        theirs.train(row)
    # They differ only where that row's label changes MOA's choice of leaves.
    assert np.isclose(*np.transpose(pairs)).mean() > 0.9
    warnings = quietly("moa:meta.SelfOptimisingKNearestLeaves -s 2", scenario).warnings
    assert any("reads the label" in message for message in warnings)


@pytest.mark.parametrize("spec", ["FIMTDD", "ARF", "SOKNL", "KNN", "Naive", "ER", "AGEM"])
def test_nominal_and_missing_values_are_used(spec):
    frame = houses(1500)
    frame.loc[::97, "area"] = np.nan
    frame["nothing"] = np.nan
    result = quietly(small_spec(spec), scl.scenarios.from_data(frame, "price", task="regression"))
    # The area alone explains a third.
    assert result.scores("r2")["final"] > 0.75


def test_a_pool_recalls_a_rule_that_returns():
    result = quietly("ConceptPool(learner=FIMTDD)", planes("ABAB", rows=1500), probe=20)
    assert len(result.model.learner.concepts()) == 2
    assert result.recall_rmse_avg < result.rmse_avg / 2


def test_outside_regressors_run_row_by_row_or_in_batches():
    class Doubler(BatchRegressor):
        batch_size = 7

        def batch_train(self, x, y):
            self.labels = [*getattr(self, "labels", []), *y.tolist()]

        def batch_predict(self, x):
            return 2 * x[:, 0]

    scenario = planes("A")
    rows, learner = scenario.segments[0].rows, Doubler(scenario.schema)
    result = quietly(learner, scenario, keep_predictions=True)
    np.testing.assert_allclose(result.predictions()["prediction"], 2 * rows.x[:, 0], rtol=1e-6)
    np.testing.assert_allclose(learner.labels, rows.y, rtol=1e-6)
    assert quietly("capymoa.regressor:SGDRegressor", scenario).scores("r2")["final"] > 0.5

    class Wordy(Says):
        def predict(self, instance):
            return "many"

    with pytest.raises(scl.InputError, match="one number"):
        quietly(Wordy, scenario)


def test_a_learner_for_the_other_task_is_refused_with_the_option():
    numeric, classes = planes(), blobs()
    wrong = [("moa:trees.FIMTDD", classes), ("moa:bayes.NaiveBayes", numeric), (Says, classes)]
    wrong += [("capymoa.classifier:NoChange", numeric), ("ER(regulariser=EWC)", numeric)]
    for name, kind in BUILT_IN.items():
        if len(kind.tasks) == 1 and not kind.regression_counterpart:
            wrong.append((name, classes if "regression" in kind.tasks else numeric))
    for learner, scenario in wrong:
        with pytest.raises(scl.InputError, match="task='regression'"):
            quietly(learner, scenario)
    with pytest.raises(scl.InputError, match="weigh classes"):
        quietly("ER(memory='loss-aware')", numeric)


@pytest.mark.parametrize("spec", ["ER", "ConceptPool(learner=FIMTDD)"])
def test_hidden_labels_change_no_prediction(spec):
    scenario = planes("A", rows=400)
    rows, options = scenario.segments[0].rows, {"labelled": 0.5, "delay": 7}

    class Noting(Says):
        given = set()

        def train(self, instance):
            self.given.add(instance.y_value)

    quietly(Noting, scenario, **options)
    before = quietly(spec, scenario, keep_predictions=True, **options).predictions()
    hidden = ~np.isin(rows.y, list(Noting.given))
    rows.y[hidden] += 100
    after = quietly(spec, scenario, keep_predictions=True, **options).predictions()
    assert 150 < hidden.sum() < 250
    np.testing.assert_array_equal(before["prediction"], after["prediction"])
