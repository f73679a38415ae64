"""A model takes the raw columns, and keeps the history that its lags need."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from support.dated import lags_by_hand, readings, scenario_of, witnessed
from support.runs import quietly

import scl_moa as scl
from scl_moa.cli import main

LAGS = [1, 3, "2h", "24h"]
pytestmark = pytest.mark.filterwarnings("ignore:.*lack a lag")


@pytest.mark.parametrize("learner", ["KNNReg", "Naive"])
def test_a_saved_model_goes_on_as_the_run_would_have(learner, tmp_path):
    frame = readings(150, 3).assign(y=np.random.default_rng(0).normal(size=150))
    options = {"lags": LAGS, "by": "shop", "calendar": True, "periods": 1}
    whole = quietly(learner, scenario_of(frame, **options), keep_predictions=True)
    quietly(learner, scenario_of(frame[:120], **options)).model.save(tmp_path / "model")
    model = pickle.loads(pickle.dumps(scl.load_model(tmp_path / "model")))
    assert model.features == ("row", "shop", "time")
    said = []
    for row in frame[120:].astype({"time": str}).to_dict("records"):
        said.append(model.predict(row))
        model.learn(row)
    np.testing.assert_allclose(said, whole.predictions().prediction[120:], rtol=1e-5)


def test_rows_ahead_have_only_learned_labels_as_lags_and_change_nothing():
    frame = readings(120, 2)
    witness, result = witnessed(scenario_of(frame[:100], lags=LAGS, by="shop"))
    for _ in range(2):
        with pytest.warns(scl.ScoreWarning, match="of 20 rows lack a lag"):
            result.model.predict(frame[100:])
        for row in range(100, 120):
            expected = lags_by_hand(frame, row, LAGS, range(100))
            np.testing.assert_array_equal(witness.asked[row][-4:], expected)


def test_an_earlier_row_gets_no_later_label_as_a_lag():
    frame = readings()
    witness, result = witnessed(scenario_of(frame, lags=LAGS))
    result.model.predict(frame)
    for row, x in witness.asked.items():
        expected = np.array(lags_by_hand(frame, row, LAGS, range(120)))
        assert (np.isnan(x[-4:]) | (x[-4:] == expected)).all()
    np.testing.assert_array_equal(witness.asked[118][-4:-2], [117, 115])


def test_labels_may_be_learned_out_of_order():
    frame = readings()
    witness, result = witnessed(scenario_of(frame[:100], lags=LAGS))
    result.model.learn(frame[100:110][::-1]).predict(frame[110:111])
    expected = lags_by_hand(frame, 110, LAGS, range(110))
    np.testing.assert_array_equal(witness.asked[110][-4:], expected)


def test_a_row_that_comes_again_with_its_label_keeps_its_place():
    frame = readings()
    pending = frame[:100].assign(y=frame.y.where(frame.index < 98))
    witness, result = witnessed(scenario_of(pending, lags=LAGS))
    result.model.learn(frame[90:101]).predict(frame[101:102])
    expected = lags_by_hand(frame, 101, LAGS, range(101))
    np.testing.assert_array_equal(witness.asked[101][-4:], expected)
    result.model.learn(frame[101:103].assign(y=[101, np.nan])).learn(frame[102:103])
    result.model.predict(frame[103:104])
    np.testing.assert_array_equal(witness.asked[103][-4:-2], [102, 100])


def test_the_command_learns_the_latest_labels_before_it_predicts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = readings()[["time", "y"]]
    scenario = scl.scenarios.from_data(frame[:100], task="regression", time="time", lags=[1, 2])
    model = quietly("KNNReg(k=1)", scenario).model
    model.save("m.model")
    frame[100:110].to_csv("known.csv", index=False)
    frame[110:111].drop(columns="y").to_csv("next.csv", index=False)
    done = CliRunner().invoke(main, ["predict", "m.model", "next.csv", "--learn", "known.csv"])
    assert (done.stdout, done.stderr) == ("109.0\n", "")


def test_a_lag_that_the_run_never_had_stays_missing():
    frame = readings()
    witness, result = witnessed(scenario_of(frame[:100], lags=[1, 9]), delay=3)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        result.model.predict(frame[100:101])
    np.testing.assert_array_equal(witness.asked[100][-2:], [np.nan, 91])


def test_the_history_does_not_grow_with_the_rows():
    def size(rows):
        model = quietly(
            "KNNReg(window_size=5)", scenario_of(readings(rows, 2), lags=LAGS, by="shop")
        ).model
        return len(pickle.dumps(model))

    assert size(10_000) < 1.2 * size(1000)


def test_a_new_class_is_a_new_value_of_the_lags():
    frame = pd.DataFrame({"y": list("ab" * 30)})
    model = quietly("NaiveBayes", scl.scenarios.from_data(frame, lags=1, holdout="none")).model
    model.learn(pd.DataFrame({"y": list("abc" * 60)}))
    assert model.predict({"y": "?"}) == "a"
    assert model.learn(pd.DataFrame({"y": list("ab")})).predict({"y": "?"}) == "c"


def test_a_model_asks_for_the_time_only_if_a_feature_needs_it():
    frame = readings()
    for options in {}, {"lags": 1}:
        assert quietly("KNNReg", scenario_of(frame, **options)).model.predict({"row": 3}) > 0
    with pytest.raises(scl.InputError, match="has no column 'time'"):
        quietly("KNNReg", scenario_of(frame, calendar=True)).model.predict({"row": 3})
