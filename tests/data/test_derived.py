"""The calendar, words and weights."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score
from support.dated import readings, scenario_of
from support.runs import quietly

import scl_moa as scl


def features(scenario):
    x = np.concatenate([s.rows.dense(scenario.layout).x for s in scenario.segments])
    return pd.DataFrame(x, columns=scenario.layout.names)


def messages(rows=300):
    rng = np.random.default_rng(0)
    mood = rng.choice(["good", "bad"], rows)
    words = rng.integers(0, 500, (rows, 4))
    text = [f"a {m} day w{a} w{b} w{c} w{d}" for m, (a, b, c, d) in zip(mood, words, strict=True)]
    return pd.DataFrame({"size": rng.normal(size=rows), "text": text, "mood": mood})


def test_the_calendar_equals_that_of_pandas():
    time = pd.date_range("1969-12-01", periods=400, freq="1517min")
    x = features(scenario_of(readings(400).assign(time=time), calendar=True))
    season = (time.dayofyear - 1) / (365 + time.is_leap_year)
    hour = time.hour + time.minute / 60
    np.testing.assert_allclose(x[["time: hour", "time: weekday"]].T, [hour, time.weekday])
    for cycle, turn in ("hour", hour / 24), ("weekday", time.weekday / 7), ("season", season):
        point = x[f"time: {cycle} cos"] + 1j * x[f"time: {cycle} sin"]
        np.testing.assert_allclose(point, np.exp(2j * np.pi * np.array(turn)), atol=1e-9)


def test_the_hour_is_that_on_the_wall_and_days_have_none():
    frame = readings(48).assign(
        time=pd.date_range("2024-03-09", periods=48, freq="h", tz="EST5EDT")
    )
    assert features(scenario_of(frame, calendar=True))["time: hour"].tolist() == [
        time.hour for time in frame.time
    ]
    daily = frame.assign(time=pd.date_range("2024", periods=48))
    assert "time: hour" not in features(scenario_of(daily, calendar=True))


@pytest.mark.parametrize(
    ("spacing", "season"),
    [("15min", "1d"), ("D", "7d"), ("B", "7d"), ("W", "364d"), ("MS", "12"), ("s", "None")],
)
def test_the_season_follows_from_the_spacing(spacing, season):
    frame = readings(60).assign(time=pd.date_range("2024", periods=60, freq=spacing))
    assert str(scenario_of(frame).layout.derivation.season) == season


def test_a_time_and_a_value_need_only_lags(tmp_path):
    path = tmp_path / "flow.csv"
    readings()[["time", "y"]].to_csv(path, index=False, header=["Time", "flow"])
    for time in (None, "Time"):
        with pytest.raises(scl.InputError, match="from its own past, give `lags`"):
            scl.scenarios.from_data(path, task="regression", time=time)
        options = {"task": "regression", "time": time, "holdout": "none"}
        scenario = scl.scenarios.from_data(path, lags="1,2", **options)
        assert scenario.layout.names == ("flow: lag 1", "flow: lag 2")
        assert quietly("KNNReg", scenario).rows == 120


def test_a_series_has_its_times_in_its_index():
    series = readings().set_index("time").y.rename_axis(None)
    scenario = scl.scenarios.from_data(series, task="regression", time="index", lags="1h")
    assert scenario.layout.names == ("y: lag 1h",)
    notes = scl.scenarios.from_data(series.to_frame().assign(x=1), "y", task="regression").notes
    assert "with time='index', `calendar` adds" in " ".join(notes)


def test_unused_dates_and_text_are_pointed_out():
    frame = messages().assign(when=pd.date_range("2024", periods=300))
    for data in frame, frame.assign(text=np.tile(frame.text[:30], 10)):
        notes = " ".join(scl.scenarios.from_data(data, "mood").notes)
        assert "give text='text'" in notes and "with time='when', `calendar` adds" in notes


def test_a_file_of_only_text_is_refused_with_the_option_that_it_needs():
    with pytest.raises(scl.InputError, match="give text='text'"):
        scl.scenarios.from_data(messages().drop(columns="size"))


def test_words_do_not_depend_on_other_rows_case_or_punctuation():
    texts = ["Größe, café: late!", "GRÖSSE cafe\u0301 LATE late !", "late", None, "晚点", "点晚"]
    frame = pd.DataFrame({"text": texts, "y": [0, 1] * 3})
    x, reverse = (
        features(scl.scenarios.from_data(f, text="text", holdout="none")).to_numpy()
        for f in (frame, frame[::-1])
    )
    assert x.sum(1).tolist() == [4, 4, 1, 0, 2, 2]
    assert (x[0] == x[1]).all() and (x[2] <= x[0]).all() and (x[4] == x[5]).all()
    assert (x == reverse[::-1]).all()


@pytest.mark.parametrize("learner", ["NaiveBayes", "moa:functions.SGD", "Naive(preprocess=False)"])
def test_sparse_words_give_what_dense_features_give(learner):
    frame = messages(60)
    sparse = scl.scenarios.from_data(frame, text="text", holdout="none", preprocess=False)
    wide = features(sparse).assign(mood=frame.mood)
    dense = scl.scenarios.from_data(wide, holdout="none", preprocess=False)
    one, other = (quietly(learner, s, keep_predictions=True).predictions() for s in (sparse, dense))
    pd.testing.assert_frame_equal(one, other)


def test_a_network_learns_from_words_and_its_model_takes_the_text(tmp_path):
    scenario = scl.scenarios.from_data(messages(), text="text", periods=1)
    result = quietly("Naive", scenario)
    assert result.k_avg > 0.9
    result.model.save(tmp_path / "model")
    model = scl.load_model(tmp_path / "model")
    assert model.features == ("size", "text")
    rows = pd.DataFrame({"text": ["A GOOD day", "a bad day."], "size": 0})
    assert model.predict(rows).tolist() == ["good", "bad"]


def test_a_scenario_with_text_can_be_described_and_exported(tmp_path):
    scenario = scl.scenarios.from_data(messages(60), text="text", periods=1, holdout="none")
    assert len(scenario.describe()) == 1
    scenario.export(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(exported.iloc[:, :-2], features(scenario))


def test_weights_count_in_the_scores_and_are_no_feature():
    frame = messages().drop(columns="text").assign(w=np.arange(300) % 4)
    scenario = scl.scenarios.from_data(frame, weight="w", holdout="none", periods=1)
    assert scenario.layout.names == ("size",) and scenario.layout.target == "mood"
    result = quietly("NaiveBayes", scenario, keep_predictions=True)
    kept = result.predictions()
    said = kept.prediction.astype(object).fillna("")
    expected = accuracy_score(kept.label, said, sample_weight=frame.w)
    assert result.segments().accuracy[0] == pytest.approx(expected)


@pytest.mark.parametrize("unit", [2500, 1e-4])
def test_the_unit_of_survey_weights_is_of_no_matter(unit, tmp_path):
    def shares(unit):
        frame = messages().drop(columns="text").assign(w=np.tile([0.5, 1.5], 150) * unit)
        scenario = scl.scenarios.from_data(frame[:200], "mood", weight="w")
        assert any("are divided by" in note for note in scenario.notes) == (unit != 1)
        quietly("NaiveBayes", scenario).model.save(tmp_path / "model")
        return scl.load_model(tmp_path / "model").learn(frame[200:]).predict_proba(frame)

    pd.testing.assert_frame_equal(shares(unit), shares(1))


def test_weights_that_are_all_0_are_refused():
    with pytest.raises(scl.InputError, match="All weights in 'w' are 0"):
        scl.scenarios.from_data(messages().assign(w=0), "mood", weight="w")


@pytest.mark.parametrize("cell", [-1, None, "heavy"])
def test_a_weight_that_is_none_is_refused(cell):
    frame = messages(20).assign(w=[*"1" * 19, cell and str(cell)])
    with pytest.raises(scl.InputError, match="The weight in row 20"):
        scl.scenarios.from_data(frame, "mood", weight="w")
