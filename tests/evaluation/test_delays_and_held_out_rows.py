"""A delay counts the rows of the data, whether they are streamed or held out."""

import itertools
import shutil

import numpy as np
import pandas as pd
import pytest
from persistence.inventory import STORED
from support.labels import memorised
from support.moa_tasks import rest, stream, table
from support.runs import Spy, quietly

import scl_moa as scl
from scl_moa.scenarios import from_data, with_label_noise
from scl_moa.scenarios.compose.validation import for_validation


def frame(rows):
    return pd.DataFrame({"row": np.arange(rows), "label": np.arange(rows) // 7 % 2})


def expected_log(log, delay_of):
    rows = [row for step, row in log if step == "predict"]
    events = [(row, 0, row, "predict") for row in rows]
    events += [(row + delay_of(row), 1, row, "train") for row in rows]
    return [(step, row) for _, _, row, step in sorted(events)]


def streamed_log(scenario, **options):
    """Checkpoints ask a copy, so they are not in it."""
    return memorised(scenario, **options)[0].log


def no_change_accuracy(y, times, delay):
    latest = np.searchsorted(times, times - delay) - 1
    return np.mean((y == y[latest]) & (latest >= 0))


@pytest.mark.parametrize("holdout", ["random", "blocks", "tail"])
def test_a_label_is_learned_when_the_data_has_moved_on_by_its_delay(holdout, monkeypatch):
    monkeypatch.setattr("scl_moa.data.readers.frames.chunk_rows", lambda _: 16)
    options = {"holdout": holdout, "holdout_share": 0.4, "periods": 3}
    log = streamed_log(from_data(frame(180), **options), delay=9)
    assert len(log) == 2 * 108 and log == expected_log(log, lambda _: 9)

    late = np.random.default_rng(0).integers(30, size=180)
    scenario = from_data(frame(180).assign(late=late), delay_column="late", **options)
    log = streamed_log(with_label_noise(scenario, 0))
    assert log == expected_log(log, late.__getitem__)


def test_a_random_delay_stays_in_its_range():
    log = streamed_log(from_data(frame(300), holdout_share=0.5), delay=(4, 8))
    for before, (step, row) in enumerate(log):
        if step == "predict":
            known = {earlier for kind, earlier in log[:before] if kind == "train"}
            passed = {earlier for kind, earlier in log[:before] if kind == "predict"}
            assert {r for r in passed if r + 8 < row} <= known <= {r for r in passed if r + 4 < row}


def test_an_endless_stream_and_the_scenario_for_tuning_count_them_too(monkeypatch):
    monkeypatch.setattr("scl_moa.data.loading._LOOK_AHEAD", 50)
    monkeypatch.setattr("scl_moa.data.readers.iterables.chunk_rows", lambda _: 16)
    rows = ({"row": i, "label": i % 2} for i in itertools.count())
    for scenario in (
        from_data(rows, period=40, holdout="tail"),
        for_validation(from_data(frame(200), holdout_share=0.3)),
    ):
        log = streamed_log(scenario, delay=12, max_rows=100)
        assert log == expected_log(log, lambda _: 12)


def test_a_batch_is_learned_as_soon_as_its_last_label_has_arrived():
    scenario = from_data(frame(200), holdout_share=0.5, periods=1)
    quietly(spy := Spy(scenario.schema), scenario, delay=6)
    times, learned = scenario.segments[0].rows.x[:, 0], 0
    for step, rows in spy.log:
        learned += len(rows) * (step == "train")
        for row in rows if step == "predict" else ():
            assert learned == np.sum(times + 6 < row) // 4 * 4


def test_rows_that_are_held_out_are_waited_for_as_rows_without_a_label_are():
    scenario = from_data(frame(300), periods=1)
    kept = frame(300).row.isin(scenario.segments[0].rows.x[:, 0])
    blank = frame(300).assign(label=frame(300).label.where(kept))
    held, unlabelled = (
        quietly("moa:functions.NoChange", given, delay=20, reevaluate=2).reevaluation()
        for given in (scenario, from_data(blank, periods=1, holdout_share=0))
    )
    pd.testing.assert_frame_equal(held, unlabelled)


@pytest.mark.parametrize(("of_stream", "of_task"), [("-d late", ""), ("", "-D 6")])
def test_moas_arff_stream_counts_them(of_stream, of_task, tmp_path):
    columns = "row numeric", "late numeric", "concept {a}", "y {0,1}"
    lines = ["@relation r", *(f"@attribute {column}" for column in columns), "@data"]
    lines += [f"{row},6,a,{label}" for row, label in frame(400).to_numpy()]
    (path := tmp_path / "late.arff").write_text("\n".join(lines))
    source = f"scl.ArffConcepts -f {path} -p 0.4 {of_stream}"
    times, *_, y = np.array(rest(stream(source))).T
    last = table(f"EvaluateSCL -l functions.NoChange -s ({source}) {of_task}").iloc[-1]
    first = np.sum(times <= times[0] + 6)  # without a label, MOA's NoChange says class 0
    expected = no_change_accuracy(y, times, 6) + np.sum(y[:first] == 0) / len(y)
    assert last["classifications correct (percent)"] == pytest.approx(100 * expected)


def test_a_run_goes_on_from_a_state_in_a_gap(tmp_path):
    scenario, options = from_data(frame(200), holdout="tail"), {"delay": 5, "reevaluate": 2}
    whole = quietly("NaiveBayes", scenario, state=tmp_path / "s", save_every=32, **options)
    again = quietly("NaiveBayes", scenario, state=tmp_path / "s", **options)
    assert again.baselines().equals(whole.baselines())
    assert again.reevaluation().equals(whole.reevaluation())


def test_a_state_of_format_1_ends_by_its_own_rule_and_says_so(tmp_path):
    scenario = from_data(frame(200), periods=1)
    state = shutil.copy(STORED / "held-out-1.state", tmp_path)
    with pytest.warns(scl.ScoreWarning) as caught:
        result = scl.evaluate("NaiveBayes", scenario, delay=5, state=state)
    assert any("earlier release" in str(warning.message) for warning in caught)
    expected = no_change_accuracy(scenario.segments[0].rows.y, np.arange(160), 5)
    assert result.baselines()["accuracy"]["no_change"] == pytest.approx(expected)
