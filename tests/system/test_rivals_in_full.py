"""Estimators of River and scikit-learn, and Refit, wherever a learner can run."""

import pytest
from support.moa_tasks import SEA, assert_same_scores, sea, table
from support.runs import blobs, everything, quietly

from scl_moa import conformance
from scl_moa.conformance import interface
from scl_moa.evaluation.saving import StateFile

SPECS = [
    "river.forest:ARFClassifier(n_models=2)",
    "river.preprocessing:StandardScaler | river.linear_model:LogisticRegression",
    "sklearn.linear_model:SGDClassifier(loss=log_loss)",
    "Refit(learner=sklearn.ensemble:ExtraTreesClassifier(n_estimators=3), window=60, every=50)",
]


@pytest.mark.parametrize("spec", SPECS)
def test_it_runs_in_moa_as_in_python(spec):
    rows = table(f"EvaluateSCL -l (scl.Python -l ({spec})) -s ({SEA} -r 3) -r 5")
    assert_same_scores(rows, quietly(spec, sea(3), seed=5, signals="none"))


@pytest.mark.parametrize("spec", SPECS)
def test_a_run_that_goes_on_from_its_state_ends_the_same(spec, tmp_path, monkeypatch):
    options, write = {"delay": 7, "keep_predictions": True}, StateFile.write

    def write_and_stop(*given):
        write(*given)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(StateFile, "write", write_and_stop)
        quietly(spec, blobs(), state=tmp_path / "state", save_every=260, **options)
    resumed = quietly(spec, blobs(), state=tmp_path / "state", **options)
    assert everything(resumed) == everything(quietly(spec, blobs(), **options))


@pytest.mark.parametrize(
    ("spec", "task"),
    [
        (SPECS[0], "classification"),
        ("river.tree:HoeffdingTreeRegressor(leaf_prediction=mean)", "regression"),
        ("sklearn.naive_bayes:GaussianNB", "classification"),
    ],
)
def test_it_conforms(spec, task, monkeypatch):
    monkeypatch.setattr(interface, "_HALF", 73)
    assert conformance.check(spec, task) is None
