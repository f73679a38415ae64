"""Each file in tests/stored was written by a release. It answers as it did then, and learns on."""

import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from support.moa_tasks import moa_object, table
from support.processes import python
from support.runs import blobs, quietly

import scl_moa as scl
from persistence.inventory import STORED
from scl_moa.jvm.runtime import java_class
from scl_moa.results.store import name_of

ROWS = pd.read_csv(STORED / "model-1.csv")


def each(pattern):
    paths = sorted(STORED.glob(pattern))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each("*-1.model")
def test_a_model_predicts_as_it_did_and_learns_on(path):
    model = scl.load_model(path)
    votes = ROWS[path.stem.removesuffix("-1")]
    np.testing.assert_allclose(model.predict_proba(ROWS)["yes"], votes, atol=1e-5)
    model.learn(pd.concat([ROWS] * 20).assign(sold="no"))
    assert model.predict_proba(ROWS)["yes"].mean() < votes.mean() - 1e-5


@each("[lv]*-1/*.model")
def test_each_classifier_predicts_as_it_did_and_learns_on(path, tmp_path):
    told = {"concept": "period 2"} if path.stem == "Oracle" else {}
    votes = pd.read_csv(path.with_name("votes.csv"))[path.stem]
    scl.load_model(path).save(tmp_path / "again")
    answered = votes.notna()  # a forest whose trees all abstained now gives its best guess
    for model in map(scl.load_model, (path, tmp_path / "again")):
        now = model.predict_proba(ROWS, **told)["yes"]
        np.testing.assert_allclose(now[answered], votes[answered], atol=1e-4)
    assert answered.all() or path.stem == "Disagreement"
    label = "no" if votes.mean() > 0.5 else "yes"
    model.learn(pd.concat([ROWS] * 40).assign(sold=label), **told)
    moved = not np.allclose(model.predict_proba(ROWS, **told)["yes"], votes, atol=1e-4)
    assert moved or path.stem in ("GDumb", "PackNet")  # which are done with these classes, concepts


@each("regressors-1/*.model")
def test_each_regressor_predicts_as_it_did_and_learns_on(path):
    model, rows = scl.load_model(path), pd.read_csv(path.with_name("predictions.csv"))
    np.testing.assert_allclose(model.predict(rows), rows[path.stem], rtol=1e-4)
    model.learn(pd.concat([rows] * 40).assign(price=1e6))
    assert (model.predict(rows) > rows[path.stem]).all()


@pytest.mark.parametrize("name", ["EWC", "OnlineEWC"])
def test_a_penalty_whose_fields_were_renamed_still_pulls(name):
    learner = scl.load_model(STORED / "learners-1" / f"{name}.model").learner
    network, penalty = learner.network, learner.regulariser.penalty
    network.parameters.copy_(penalty.anchor + 1)
    pull = penalty.added_to(network, 0 * network.parameters)
    assert pull.min() >= 0 and pull.max() > 0


def test_a_model_in_a_plain_pickle_predicts_as_it_did():
    model = pickle.loads((STORED / "model-1.pickle").read_bytes())
    votes = pd.read_csv(STORED / "variants-1" / "votes.csv")["torch-optimizer"]
    np.testing.assert_allclose(model.predict_proba(ROWS)["yes"], votes, atol=1e-5)


@each("**/*.moa")
def test_a_model_saved_by_moa_votes_as_it_did_and_learns_on(path):
    def first_votes():
        stream = moa_object("generators.SEAGenerator -i 2", "moa.streams.ExampleStream")
        stream.prepareForUse()
        rows = [stream.nextInstance() for _ in range(10)]
        return [model.getVotesForInstance(row)[0] for row in rows], stream

    file = java_class("java.io.File")(str(path))
    model = java_class("moa.core.SerializeUtils").readFromFile(file)
    stored = pd.read_csv(STORED / "moa-1" / "votes.csv")[path.stem.removesuffix("-1")]
    (votes, stream), seen = first_votes(), model.trainingWeightSeenByModel()
    np.testing.assert_allclose(votes, stored, atol=1e-5)
    for _ in range(50):
        model.trainOnInstance(stream.nextInstance())
    assert model.trainingWeightSeenByModel() == seen + 50 and seen in (305, 1005)
    assert not np.allclose(first_votes()[0], stored, atol=1e-5)


@pytest.mark.parametrize(("name", "accuracy"), [("er", 86.6), ("arf", 80)])
def test_moas_own_task_scores_a_saved_model_as_it_did(name, accuracy):
    path = STORED / f"{name}-1.moa"
    rows = table(f"EvaluateModel -m file:{path} -s (generators.SEAGenerator -i 2) -i 500 -f 500")
    assert rows["classifications correct (percent)"][0] == pytest.approx(accuracy)


@pytest.mark.parametrize("name", ["ER", "FastSlow"])
def test_a_run_goes_on_from_its_state(name, tmp_path):
    path = shutil.copy(STORED / f"{name.lower()}-1.state", tmp_path)
    spec = {"ER": "ER(hidden=8)", "FastSlow": "FastSlow(fast=NaiveBayes, slow=NaiveBayes)"}[name]
    options = {"delay": 20, "reevaluate": 5, "probe": 5}
    resumed = quietly(spec, blobs(rows=60), state=path, **options)
    np.testing.assert_allclose(resumed.matrix(), quietly(spec, blobs(rows=60), **options).matrix())


@pytest.mark.parametrize("name", ["HAT", "SLDA"])
def test_a_run_of_a_class_that_has_moved_since_is_the_same_run(name, tmp_path):
    path = shutil.copy(STORED / f"{name.lower()}-class-1.state", tmp_path)
    kind, scenario = (
        getattr(scl.learners, name),
        scl.scenarios.series(features=2, rows=60, held_out=20),
    )
    resumed = quietly(kind, scenario, state=path)
    as_then = {"HAT": "HAT", "SLDA": "SLDA(shrinkage=1e-4)"}[name]
    np.testing.assert_allclose(resumed.matrix(), quietly(as_then, scenario).matrix())


def test_a_result_opens_and_plots_without_java():
    done = python(
        f"""
        import sys
        import scl_moa as scl
        result = scl.Result.load({str(STORED / "result-1.json")!r})
        result.plot(), scl.Study([result]).plot(), result.predictions(), result.segments()
        print(result.matrix("accuracy").values.tolist(), result.k_avg, "jpype" in sys.modules)
        """
    )
    assert done.stdout == "[[1.0, 0.5], [1.0, 0.5]] 0.6666666666666666 False\n", done.stderr


def test_a_result_keeps_its_recall_and_events():
    result = scl.Result.load(STORED / "result-1-probe.json")
    assert (result.probe, result.k_avg < 0.6 < 0.9 < result.recall_k_avg) == (10, True)
    assert result.events()["kind"].tolist()[:3] == ["start", "alarm", "start"]
    assert result.detection()["detected"] == 1
    assert not scl.Result.load(STORED / "result-1.json").reports_events


def test_a_result_of_regression_keeps_its_scores_and_schedule():
    result = scl.Result.load(STORED / "result-1-regression.json")
    scores = result.prequential_rmse, result.rmse_avg, result.bwt, result.recall_rmse_avg
    assert scores == pytest.approx((1.041, 0.9191, -0.03548, 0.8854), rel=1e-3)
    assert result.reevaluation()["mae"].iloc[-1] == pytest.approx(0.826733)
    assert (result.schedule.delay, result.fold, result.labels_given) == ((2, 9), 1, 94)


def test_a_study_keeps_its_table_tuning_and_failures():
    with pytest.warns(scl.ScoreWarning, match="1 of the 4 runs"):
        study = scl.load(STORED / "study-1")
    expected = pd.read_csv(STORED / "study-1" / "table.csv")
    np.testing.assert_allclose(study.table()[["k_avg", "bwt"]], expected[["k_avg", "bwt"]])
    assert study.tuning()["chosen"].sum() == len(study.failures) == 1
    assert len(study.results[0].predictions()) == study.results[0].rows
    files = {path.stem for path in (STORED / "study-1" / "runs").glob("*.json")}
    assert set(map(name_of, study.results)) == files
