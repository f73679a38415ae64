"""Estimators of River and scikit-learn, and Refit, wherever a learner can run."""

from pathlib import Path

import pandas as pd
import pytest
from support.commands import invoke
from support.moa_tasks import SEA, assert_same_scores, sea, table
from support.runs import blobs, everything, quietly

import scl_moa as scl
from scl_moa import conformance
from scl_moa.conformance import interface
from scl_moa.evaluation.saving import StateFile

SPECS = [
    "river.forest:ARFClassifier(n_models=2)",
    "river.preprocessing:StandardScaler | river.linear_model:LogisticRegression",
    "sklearn.linear_model:SGDClassifier(loss=log_loss)",
    "Refit(learner=sklearn.ensemble:ExtraTreesClassifier(n_estimators=3), window=60, every=50)",
]


pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:sklearn.naive_bayes")


@pytest.mark.parametrize("spec", SPECS)
def test_it_runs_in_moa_as_in_python(spec):
    rows = table(f"EvaluateSCL -l (scl.Python -l ({spec})) -s ({SEA} -r 3) -r 5")
    assert_same_scores(rows, quietly(spec, sea(3), seed=5, signals="none"))


@pytest.mark.parametrize(
    "spec", ["river.tree:HoeffdingTreeRegressor", "Refit(learner=sklearn.linear_model:Ridge)"]
)
def test_a_regressor_runs_in_moa_as_in_python(spec, tmp_path):
    rows = "".join(f"{i % 7},{'ab'[i % 2]},one,{i % 7 + i % 2 + i / 50}\n" for i in range(200))
    (path := tmp_path / "sales.arff").write_text(
        "@relation sales\n@attribute size numeric\n@attribute shop {a,b}\n"
        f"@attribute concept {{one}}\n@attribute sold numeric\n@data\n{rows}"
    )
    found = table(
        f"EvaluateSCL -l (scl.Python -l ({spec})) -s (scl.ArffConcepts -f {path} -R -p 0)"
    )
    scenario = scl.scenarios.from_data(path, task="regression", concept="concept", holdout="none")
    expected = quietly(spec, scenario).prequential_rmse
    assert found["prequential RMSE"].iloc[-1] == pytest.approx(expected)


def test_a_study_file_takes_specs_grids_and_a_modules_own_estimators(tmp_path):
    frame = pd.DataFrame({"size": range(120), "shop": [*"abc"] * 40, "sold": [*"nnyyy"] * 24})
    frame.to_csv(tmp_path / "sales.csv", index=False)
    (tmp_path / "shop_models.py").write_text(
        "from river import forest\nmodel = forest.ARFClassifier(2)\n"
        "def make():\n    return forest.ARFClassifier(2)\n"
    )
    (tmp_path / "study.toml").write_text(f"""
        runs = 1
        scenarios = [{{file = "sales.csv", holdout = "none"}}]
        learners = [
            "shop_models:model", "shop_models:make", "{SPECS[3]}",
            {{spec = "{SPECS[1]}", grid = {{l2 = [0.5]}}}},
        ]
    """)
    done = invoke("study", "study.toml", "--jobs", 1, cwd=tmp_path)
    assert done.exit_code == 0, done.output
    scenario = scl.scenarios.from_data(frame, holdout="none")
    specs = SPECS[0], SPECS[0], SPECS[3], f"{SPECS[1]}(l2=0.5)"
    expected = [quietly(spec, scenario).prequential(pooled=True)["log_loss"] for spec in specs]
    assert list(scl.load(tmp_path / "study").runs()["pooled_log_loss"]) == expected


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "rivals.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.partition("```python")[2].partition("```")[0], {})
    assert scl.load_model("sold.model").predict({"size": 6})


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
