import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from support.commands import invoke
from support.regression import houses
from support.tables import shop

import scl_moa as scl
from scl_moa.cli import main
from scl_moa.cli.evaluate import LEARNERS

BAYES = "moa:bayes.NaiveBayes"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop().to_csv("shop.csv", index=False)


def run(arguments, status=0):
    done = CliRunner().invoke(main, arguments.split())
    assert done.exit_code == status, (done.output, done.exception)
    return done


def test_a_file_needs_no_option():
    lines = run("evaluate shop.csv").stdout.splitlines()
    assert "No concepts are marked, so the stream is cut into 5 periods of equal length." in lines
    assert "Held-out rows by class (random)" in lines
    table = lines[-len(LEARNERS) - 3 :]
    assert "Next-concept kappa" in table[0]
    rows = {line.split("  ")[0]: line.split() for line in table[1:]}
    assert list(rows) == [*LEARNERS, "(majority class)", "(no change)"]
    result = scl.evaluate("ER", scl.scenarios.from_data("shop.csv"))
    scores = result.prequential_kappa, result.next_concept_kappa, result.k_avg, result.bwt
    assert rows["ER"][1] == "1" and rows["ER"][3:7] == [f"{score:z.3f}" for score in scores]


def test_json_and_the_folder_hold_what_python_computes(draft_figures):
    options = "--holdout blocks --periods 3 --ignore AGE --seed 2 --runs 2 --json --out o"
    found = json.loads(run(f"evaluate shop.csv --learner ARF {options}").stdout)["runs"][1]
    scenario = scl.scenarios.from_data(
        "shop.csv", holdout="blocks", periods=3, ignore="age", seed=3
    )
    expected = scl.evaluate("ARF", scenario).summary()
    assert found | {"seconds": 0} == expected | {"seconds": 0}
    assert pd.read_csv("o/held_out.csv").groupby("seed").rows.sum().to_dict() == {2: 120, 3: 120}
    figures = {"rolling", "checkpoints", "matrices", "tradeoff", "cost"}
    assert {path.stem for path in Path("o").glob("*.png")} == figures


@pytest.mark.filterwarnings("ignore:.*no-change")
def test_the_best_model_is_saved_and_predicts_from_the_command_line():
    done = run(
        f"evaluate shop.csv --learner moa:functions.MajorityClass --learner {BAYES} --save m"
    )
    assert f"Saved {BAYES}" in done.stderr
    new = shop(30, seed=1).drop(columns="sold")
    new.iloc[:, ::-1].to_csv("new.csv", index=False)
    model = scl.evaluate(BAYES, scl.scenarios.from_data("shop.csv")).model
    labels = model.predict(new).tolist()
    assert run("predict m new.csv").stdout.split() == labels
    assert json.loads(run("predict m new.csv --json").stdout) == {"predictions": labels}
    table = pd.read_csv(io.StringIO(run("predict m new.csv --proba").stdout))
    assert table["p(yes)"].tolist() == pytest.approx(model.predict_proba(new)["yes"].tolist())
    new.drop(columns="price").to_csv("new.csv", index=False)
    assert "no column 'price'" in run("predict m new.csv", 2).stderr
    assert "would be lost" in run("predict m new.csv --out new.csv", 2).stderr


def test_labels_and_names_stay_text_in_spreadsheets_and_figures(draft_figures):
    frame = shop().replace({"yes": "=1+1", "no": "-1"})
    frame.insert(0, "place", ["@$\\frac{$"] * 300 + ["+x"] * 300)
    frame.to_csv("$x^{$.csv", index=False)
    run(f"evaluate $x^{{$.csv --concept place --learner {BAYES} --save m --out o")
    counts = pd.read_csv("o/held_out.csv")
    assert {*counts.label, *counts.concept} == {"'=1+1", "-1", "'@$\\frac{$", "'+x"}
    run("predict m $x^{$.csv --out p.csv")
    assert set(pd.read_csv("p.csv").prediction) == {"'=1+1", "-1"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing.csv", "There is no file nothing.csv"),
        ("shop.csv --target sould", "The nearest: 'sold'"),
        ("shop.csv --concept colour", "drop --concept"),
        ("shop.csv --test shop.csv", "The same data"),
        ("shop.csv --save shop.csv", "would be lost"),
        ("shop.csv --learner ARFF", "Did you mean ARF"),
    ],
)
def test_a_mistake_gives_one_message(arguments, message):
    done = run(f"evaluate {arguments}", 2)
    assert message in done.stderr and not done.stdout


def test_the_commands_evaluate_save_and_predict(tmp_path, without_figures):
    houses().to_csv(tmp_path / "houses.csv", index=False)
    refused = invoke("evaluate", "houses.csv", cwd=tmp_path)
    assert refused.exit_code and "--task regression" in refused.stderr
    flags = ["--task", "regression", "--save", "m", "--out", "out"]
    done = invoke("evaluate", "houses.csv", *flags, cwd=tmp_path)
    assert "RMSE_avg" in done.stdout and "(mean so far)" in done.stdout, done.stderr
    table = pd.read_csv(tmp_path / "out" / "table.csv").set_index("learner")
    assert f"Saved {table['prequential_rmse'].idxmin()} " in done.stderr
    answer = json.loads(invoke("predict", "m", "houses.csv", "--json", cwd=tmp_path).stdout)
    assert np.corrcoef(answer["predictions"], houses()["price"])[0, 1] > 0.9


def test_the_command_states_its_schedule_and_writes_the_reevaluation(tmp_path, without_figures):
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    frame = pd.DataFrame({"x": x, "y": x > 0, "late": rng.integers(50, size=400)})
    frame.to_csv(tmp_path / "d.csv", index=False)
    flags = "--delay-column late --labelled 0.5 --reevaluate 4 --folds 2 --out out --json"
    done = invoke("evaluate", "d.csv", "--learner", "NaiveBayes", *flags.split(), cwd=tmp_path)
    runs = json.loads(done.stdout)["runs"]
    assert [(run["fold"], run["features"]) for run in runs] == [(0, 1), (1, 1)]
    assert len(pd.read_csv(tmp_path / "out" / "reevaluation.csv")) == 2 * 52
    assert len(list((tmp_path / "out" / "runs").iterdir())) == 2
    (schedule,) = pd.read_csv(tmp_path / "out" / "table.csv")["schedule"]
    assert schedule == "labels late by 'late'; 50% of labels; 2-fold cross validation"
