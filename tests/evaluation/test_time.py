"""Labels that arrive by the clock, and lags."""

import json
from datetime import timedelta
from itertools import repeat

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from support.dated import HOUR, lags_by_hand, readings, scenario_of, witnessed
from support.runs import everything, quietly

import scl_moa as scl
from scl_moa.cli import main

LAGS = [1, 3, "2h", "24h"]


def streamed(scenario):
    return [int(row) for segment in scenario.segments for row in segment.rows.x[:, 0]]


def arrived_before(frame, row, delay):
    earlier = frame.iloc[:row]
    if isinstance(delay, int):
        return set(earlier.index[earlier.index + delay < row])
    known = earlier.known if delay is None else earlier.time + pd.Timedelta(delay)
    return set(earlier.index[known <= frame.time[row]])


@pytest.mark.parametrize("holdout", ["none", "random", "blocks"])
@pytest.mark.parametrize("delay", [0, 2, "2h", None])
@pytest.mark.parametrize("shops", [1, 3])
def test_a_row_has_just_the_labels_and_lags_that_have_arrived(holdout, delay, shops):
    frame = readings(90, shops)
    frame.loc[::11, "known"] = pd.NaT
    options = {"by": "shop"} if shops > 1 else {}
    options |= {"label_time": "known"} if delay is None else {}
    scenario = scenario_of(frame, lags=LAGS, holdout=holdout, periods=2, **options)
    witness, _ = witnessed(scenario, delay=delay or 0)
    rows = streamed(scenario)
    assert len(rows) == 90 if holdout == "none" else len(rows) < 80
    for row in range(max(rows) + 1):  # held-out rows as the last checkpoint had them
        arrived = arrived_before(frame, row, delay).intersection(rows)
        expected = lags_by_hand(frame, row, LAGS, arrived)
        np.testing.assert_array_equal(witness.asked[row][-4:], expected, f"row {row}")
        assert row not in rows or witness.had[row] == arrived
    never = set(frame.index[frame.known.isna()]) if delay is None else set()
    assert sorted(witness.learned) == sorted(set(rows) - never)


@pytest.mark.parametrize("options", [{"labelled": 0.5}, {"folds": 3, "fold": 1}, {"delay": (0, 5)}])
def test_a_label_that_the_learner_has_not_had_is_no_lag(options):
    frame = readings()
    witness, _ = witnessed(scenario_of(frame, lags=LAGS), **options)
    assert any(len(had) < row for row, had in witness.had.items())
    for row, x in witness.asked.items():
        np.testing.assert_array_equal(x[-4:], lags_by_hand(frame, row, LAGS, witness.had[row]))


@pytest.mark.parametrize(
    ("learner", "task"), [("NaiveBayes", "classification"), ("Naive(batch_size=4)", "regression")]
)
@pytest.mark.parametrize("delay", [0, 3, "5h", None])
def test_changing_a_label_changes_no_prediction_before_it_arrives(learner, task, delay):
    frame = readings(80).assign(y=np.random.default_rng(1).choice(2, 80))
    changed = frame.copy()
    changed.loc[40, "y"] = 1 - frame.y[40]

    def shares(frame):
        timed = {"label_time": "known"} if delay is None else {}
        lags = [1, 5, "6h"]
        scenario = scenario_of(frame, task=task, lags=lags, calendar=True, **timed)
        result = quietly(learner, scenario, delay=delay or 0, keep_predictions=True)
        return result.predictions().drop(columns="label")

    arrival = next(row for row in range(80) if 40 in arrived_before(frame, row, delay))
    one, other = shares(frame), shares(changed)
    pd.testing.assert_frame_equal(one[:arrival], other[:arrival], check_exact=True)
    assert not one.equals(other)


def test_among_uneven_times_a_lag_is_the_latest_row_by_then():
    minutes = np.array([0, 7, 18, 18, 47, 80, 81, 300, 340])
    time = pd.Timestamp("2024-01-01") + minutes * HOUR / 60
    frame = readings(9).assign(time=time)
    witness, result = witnessed(scenario_of(frame, lags="30min"))
    lags = [witness.asked[row][-1] for row in range(9)]
    np.testing.assert_array_equal(lags, [*[np.nan] * 4, 1, 4, 4, np.nan, 7])
    assert result._record["settings"].get("season") is None


def test_a_delay_may_be_any_spelling_of_its_length():
    scenario = scenario_of(readings())
    delays = "6h", "360 min", timedelta(hours=6), np.timedelta64(6 * 3600 * 10**9, "ns")
    runs = [witnessed(scenario, delay=delay)[0].had for delay in delays]
    assert runs[0] == runs[1] == runs[2] == runs[3] != witnessed(scenario, delay=6)[0].had


def test_label_times_may_be_plain_numbers():
    frame = readings(50)
    hours = frame.assign(**{c: (frame[c] - frame.time[0]) / HOUR / 10 for c in ("time", "known")})
    runs = [witnessed(scenario_of(f, label_time="known"))[0].had for f in (frame, hours)]
    assert runs[0] == runs[1]


def test_rows_are_predicted_again_while_the_clock_runs():
    scenario = scenario_of(readings().assign(time=pd.date_range("2024", periods=120, freq="h")))
    by_clock = quietly("KNNReg", scenario, delay="10h", reevaluate=1).reevaluation()
    assert by_clock.rmse.iloc[0] > by_clock.rmse.iloc[25] > by_clock.rmse.iloc[-1]


def test_a_run_with_lags_goes_on_as_if_it_had_not_stopped(tmp_path):
    frame = readings(300, 3).assign(y=np.random.default_rng(0).normal(size=300))
    scenario = scenario_of(frame, lags=LAGS, by="shop", label_time="known", holdout="random")
    options = {"keep_predictions": True, "state": tmp_path / "state", "save_every": 150}
    whole, resumed = (quietly("KNNReg", scenario, **options) for _ in range(2))
    assert everything(whole) == everything(resumed)
    later = scenario_of(
        frame.assign(known=frame.known + HOUR),
        lags=LAGS, by="shop", label_time="known", holdout="random",
    )  # fmt: skip
    with pytest.raises(scl.InputError, match="its rows differ"):
        quietly("KNNReg", later, **options)


@pytest.mark.filterwarnings("ignore::scl_moa.ScoreWarning")
def test_a_study_file_takes_the_options_of_time_and_text(tmp_path):
    frame = readings(60, 3).assign(note="all well", w=1 + np.arange(60) % 2)
    frame.to_csv(tmp_path / "d.csv", index=False)
    options = {"target": "y", "task": "regression", "time": ["time"], "calendar": True}
    options |= {"lags": [1, "2h"], "by": "shop", "season": "4h", "text": "note", "weight": "w"}
    options |= {"holdout": "none"}
    for data, delay in ({"label_time": "known"}, 0), ({}, "2h"):
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in (options | data).items())
        (tmp_path / "s.toml").write_text(
            f'runs = 1\ndelay = {json.dumps(delay)}\nlearners = ["HoeffdingTreeReg"]\n'
            f'[[scenarios]]\nfile = "d.csv"\n{keys}'
        )
        done = CliRunner().invoke(main, ["study", str(tmp_path / "s.toml"), "--jobs=1", "--json"])
        scenario = scl.scenarios.from_data(frame, **options | data)
        expected = quietly("HoeffdingTreeReg", scenario, delay=delay).summary()
        (found,) = json.loads(done.stdout)["runs"]
        assert found["pooled_rmse"] == expected["pooled_rmse"]


def test_an_endless_stream_has_the_lags_of_a_finite_one():
    frame = readings(60)

    def rows():
        yield from frame.to_dict("records")
        yield from repeat(frame.iloc[-1].to_dict() | {"row": 60})

    witness, _ = witnessed(scenario_of(rows(), lags=LAGS, period="day"), max_rows=60)
    for row in range(60):
        np.testing.assert_array_equal(
            witness.asked[row][-4:], lags_by_hand(frame, row, LAGS, range(row))
        )


def test_a_lag_that_comes_too_late_is_pointed_out():
    _, result = witnessed(scenario_of(readings(), lags="1h,12h"), delay="3h")
    (warning,) = (text for text in result.warnings if "The lag" in text)
    assert "The lag 1h was missing in 100%" in warning


@pytest.mark.parametrize(
    ("data", "run", "message"),
    [
        ({"time": None, "ignore": "time", "calendar": True}, {}, "calendar` needs each row's time"),
        ({"time": None, "ignore": "time", "lags": "1h"}, {}, "lags` needs each row's time"),
        ({"time": None, "ignore": "time"}, {"delay": "1h"}, "needs each row's date"),
        ({"calendar": "false"}, {}, "calendar must be True or False"),
        ({}, {"delay": ("1h", "2h")}, "one length of time"),
        ({"lags": 0}, {}, "lags takes a number of rows from 1"),
        ({"lags": "3m"}, {}, "such as 30s, 15min"),
        ({}, {"delay": "soon"}, "a length of time such as 6h"),
        ({"label_time": "known"}, {"delay": 3}, "labels' times. Give either"),
        ({"label_time": "known", "delay_column": "shop"}, {}, "both say when labels arrive"),
        ({"lags": 1, "test": readings(seed=1), "holdout": "random"}, {}, "no place in the stream"),
        ({"by": "y"}, {}, "both the target and given to `by`"),
    ],
)
def test_what_cannot_work_is_refused(data, run, message):
    with pytest.raises(scl.InputError, match=message):
        witnessed(scenario_of(readings(), **data), **run)


def test_labels_known_before_their_rows_are_pointed_out():
    frame = readings()
    with pytest.warns(scl.ScoreWarning, match="In 120 rows the label is known before"):
        scenario = scenario_of(frame.assign(known=frame.time - HOUR), label_time="known")
    assert all(row not in had for row, had in witnessed(scenario)[0].had.items())
