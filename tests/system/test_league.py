"""benchmarks/league.py, on streams that are made up."""

import importlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from river import linear_model, optim, preprocessing
from sklearn.metrics import cohen_kappa_score, log_loss
from support.runs import quietly

ROWS = 300


@pytest.fixture
def league(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    module = importlib.import_module("league")
    monkeypatch.setattr(module, "RUNS", tmp_path / "league.csv")
    monkeypatch.setattr(module, "PAGE", tmp_path / "league.md")
    rng = np.random.default_rng(0)
    x = rng.normal(size=ROWS)
    level = x + np.sin(np.arange(ROWS) / 9)
    # Both would give the label away.
    frame = pd.DataFrame({"time": level, "landed": level, "x": x})
    frame.assign(target=level).to_csv(tmp_path / "bike.csv.gz", index=False)
    frame.assign(target=(level > 0) * 1).to_csv(tmp_path / "weather.csv.gz", index=False)
    return module


def run(league, monkeypatch, *more):
    streams = "--stream", "bike", "--stream", "weather"
    monkeypatch.setattr(sys, "argv", ["", "--data", str(league.RUNS.parent), *streams, *more])
    failed = league.complete(given := league.arguments())
    league.report(given)
    return failed, league.read(league.RUNS).set_index(list(league.KEYS))


def by_hand(model, frame, delay, lags, ask):
    x, y = frame[["x"]].copy(), frame["target"]
    for lag in range(delay + 1, delay + 4) if lags else ():
        x[f"lag {lag}"] = y.shift(lag)
    rows = [row.dropna().to_dict() for _, row in x.iterrows()]
    model, answers = preprocessing.StandardScaler() | model, []
    for t, row in enumerate(rows):
        answers.append(getattr(model, ask)(row))
        if t >= delay:
            model.learn_one(rows[t - delay], y[t - delay].item())
    return answers


def test_its_figures_equal_a_plain_loop(league, monkeypatch):
    failed, runs = run(league, monkeypatch, "--learner", "River linear")
    assert (failed, len(runs)) == (0, 8)
    bike, weather = (pd.read_csv(league.RUNS.with_name(f"{n}.csv.gz")) for n in ("bike", "weather"))
    for delay in (0, 48):
        for lags in (False, True):
            model = linear_model.LinearRegression(optim.AdaGrad(1), intercept_lr=0.3)
            errors = by_hand(model, bike, delay, lags, "predict_one") - bike["target"]
            found = runs.loc["River linear", lags, "bike", delay]["rmse"]
            assert found == pytest.approx(np.sqrt(np.mean(errors[30:] ** 2)), 1e-5)
        model = linear_model.LogisticRegression(optim.SGD(0.5), intercept_lr=0.5)
        shares = pd.DataFrame(by_hand(model, weather, delay, False, "predict_proba_one"))
        expected = cohen_kappa_score(weather["target"], shares.idxmax(axis=1).astype(int))
        found = runs.loc["River linear", False, "weather", delay]
        assert found["kappa"] == pytest.approx(expected, 1e-5)
        assert found["log_loss"] == pytest.approx(log_loss(weather["target"], shares[True]), 1e-5)


def test_its_baselines_equal_the_loops(league, monkeypatch):
    _, runs = run(league, monkeypatch, "--learner", "Last label", "--learner", "Class shares")
    path, scoring = league.RUNS.with_name("weather.csv.gz"), sys.modules["league_scoring"]
    for delay in (0, 48):
        scenario = scoring.scenario_of(path, league.STREAMS["weather"], delay, False)
        own = quietly("NaiveBayes", scenario, delay=delay).baselines(pooled=True)
        last, shares = (runs.loc[n, False, "weather", delay] for n in league.RIVALS[:2])
        assert last["kappa"] == pytest.approx(own.loc["no_change", "kappa"], 1e-5)
        assert shares["log_loss"] == pytest.approx(own.loc["class_shares", "log_loss"], 1e-5)


def test_it_resumes_reruns_and_writes_its_page(league, monkeypatch):
    league.PAGE.write_text("Before\n<!-- rmse -->\nold\n<!-- end -->\nAfter\n")
    chosen = "--learner", "Last label", "--delay", "0"
    _, first = run(league, monkeypatch, *chosen)
    with league.RUNS.open("a") as file:
        file.write("Last label,False,bike,0,,12.3,,\n")
    _, resumed = run(league, monkeypatch, *chosen)
    assert resumed["rmse"].max() == 12.3
    page = league.PAGE.read_text()
    assert "| `bike` | **12.3** ( ) | 36.4 (**58.0**) |" in page and "old" not in page
    assert page.startswith("Before") and page.endswith("After\n")
    pd.testing.assert_frame_equal(run(league, monkeypatch, *chosen, "--again")[1], first)
    assert run(league, monkeypatch, "--learner", "Nobody", "--no-lags")[0] == 4


@pytest.mark.parametrize(
    ("kappa", "rmse", "states"),
    [
        (0.60, 37.4, "met met met"),
        (0.55, 37.6, "met MISSED MISSED"),
        (0.53, 30, "MISSED MISSED met"),
    ],
)
def test_a_target_is_met_missed_or_not_run(league, kappa, rmse, states):
    cell = {"lags": False, "stream": "weather", "delay": 0}
    lines = [
        cell | {"learner": "ARF", "kappa": 0.57},
        cell | {"learner": "ARF", "kappa": 0.99, "lags": True},
        cell | {"learner": "Mine", "kappa": kappa},
        cell | {"learner": "Mine", "rmse": rmse, "stream": "bike"},
    ]
    found = [state for *_, state in league.findings(league.tidy(lines), "Mine")]
    assert [state for state in found if state != "not run"] == states.split()
