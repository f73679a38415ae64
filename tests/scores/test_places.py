"""Rows of a user's file and their times, and the seasonal baseline."""

import numpy as np
import pandas as pd
import pytest
from support.runs import quietly
from support.tables import dated

import scl_moa as scl
from scl_moa.report.evaluation_text import evaluation_table


def assert_placed(found, frame):
    assert len(found) and found["time"].tolist() == frame.time[found["file_row"]].tolist()


@pytest.mark.parametrize("holdout", ["none", "random", "tail"])
def test_predictions_curves_and_events_name_the_row_of_the_file(holdout, tmp_path):
    frame = dated()
    scenario = scl.scenarios.from_data(frame, time="time", holdout=holdout, periods=3)
    learner = "Detected(learner=NaiveBayes)"
    result = quietly(learner, scenario, keep_predictions=True, delay=7, batch_size=5)
    kept, curve, events = result.predictions(), result.curve(), result.events()
    streamed = np.concatenate([segment.rows.x[:, 0] for segment in scenario.segments])
    np.testing.assert_allclose(frame.x[kept["file_row"]], streamed, rtol=1e-6)
    assert curve["file_row"].tolist() == kept["file_row"][curve["rows"] - 1].tolist()
    assert events["file_row"].tolist() == kept["file_row"][events["row"]].tolist()
    for found in (kept, curve, events):
        assert_placed(found, frame)
    result.save(tmp_path / "result.json")
    pd.testing.assert_frame_equal(scl.load(tmp_path / "result.json").predictions(), kept)


def test_a_studys_folder_keeps_places_and_probabilities(tmp_path, without_figures):
    scenario = scl.scenarios.from_data(dated(200), time="time", periods=1)
    options = {"runs": 1, "keep_predictions": True, "progress": False}
    study = scl.compare("KNN", scenario, out=tmp_path, **options)
    (kept,), (loaded,) = study.results, scl.load(tmp_path).results
    pd.testing.assert_frame_equal(loaded.predictions(), kept.predictions())
    assert_placed(pd.read_csv(tmp_path / "rolling.csv", parse_dates=["time"]), dated(200))


def test_figures_show_the_date_of_the_row_at_each_tick():
    frame = dated()
    result = quietly("KNN", scl.scenarios.from_data(frame, time="time", holdout="none"))
    (axes,) = result.plot().axes
    ticks = [label.get_text().split("\n") for label in axes.get_xticklabels()]
    assert len(ticks) > 3
    for date, rows in ticks:
        assert date == f"{frame.time[max(int(rows) - 1, 0)]:%Y-%m-%d}"
    assert len(axes.lines) == 3 * 5 + 4  # the learner and two baselines, and the periods' ends


def test_alarms_are_scored_only_against_real_concepts():
    frame = dated().assign(era=np.arange(900) // 450)

    def run(**how):
        scenario = scl.scenarios.from_data(frame, target="y", time="time", **how)
        result = quietly("Detected(learner=NaiveBayes)", scenario)
        return result.detection(), evaluation_table(scl.Study([result]))

    scores, text = run(concept="era")
    assert scores["misses"] == 0 and "Missed" in text
    scores, text = run(ignore="era", periods=2)
    assert scores.dropna().index.tolist() == ["alarms"] and "Missed" not in text


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_the_seasonal_baseline_repeats_the_label_of_a_day_before(task):
    time = pd.date_range("2021-03-01", periods=300, freq="h")
    y = pd.Series(np.random.default_rng(0).integers(3, size=300))
    frame = pd.DataFrame({"time": time, "x": y.index, "y": y})
    scenario = scl.scenarios.from_data(frame, time="time", task=task, holdout="none")
    result = quietly("KNN", scenario, window=40)
    said = y.shift(24).fillna(y.shift(1))
    metric = "mae" if task == "regression" else "accuracy"
    each = (y - said.fillna(0)).abs() if task == "regression" else y == said
    assert result.baselines(pooled=True).loc["seasonal", metric] == pytest.approx(each.mean())
    assert result.curve()[f"seasonal_{metric}"].iloc[-1] == pytest.approx(each[-40:].mean())


def test_a_learner_without_experts_has_no_trust():
    assert quietly("KNN", scl.scenarios.from_data(dated(100))).trust().empty
