import warnings

import numpy as np
import pandas as pd
import pytest
from persistence.inventory import STORED
from scipy import integrate, stats
from support.shifts import ROWS, START, calm, named, shifted, watched

import scl_moa as scl
from scl_moa.report import drift as drawing
from scl_moa.report import folder, page
from scl_moa.report.drawing import rendered
from scl_moa.scores.drift import FEWEST_ROWS


@pytest.fixture(scope="module")
def result():
    return watched(shifted())


def hellinger(one, other):
    return np.sqrt(1 - integrate.quad(lambda x: np.sqrt(one.pdf(x) * other.pdf(x)), -40, 40)[0])


def test_each_change_is_named_with_the_values_that_pandas_gives(result):
    shifts, frame = result.drift(), shifted()
    measures = {
        ("a", "mean"): lambda values: values.mean(),
        ("b", "spread"): lambda values: values.std(ddof=0),
        ("c", "missing"): lambda values: values.isna().mean(),
        ("kind", "new categories"): lambda values: (values == "pink").mean(),
        ("shop", "share"): lambda values: (values == shift.category).mean(),
    }
    assert named(shifts) == set(measures) and len(shifts) == len(measures)
    assert shifts["size"].is_monotonic_decreasing
    assert set(shifts["row"]) == {START} and set(shifts["noticed"]) == {START + 199}
    assert shifts.set_index("column")["category"]["kind"] == "pink"
    for shift in shifts.itertuples():
        windows = frame[shift.column][START - 200 : START], frame[shift.column][START : START + 200]
        values = [*map(measures[shift.column, shift.change], windows)]
        assert [shift.before, shift.after] == pytest.approx(values)
        if shift.change == "mean":
            spread = np.sqrt(np.mean([window.var(ddof=0) for window in windows]))
            size = hellinger(*(stats.norm(mean, spread) for mean in values))
        elif shift.change == "spread":
            size = hellinger(*(stats.norm(0, spread) for spread in values))
        else:
            size = np.linalg.norm(np.subtract(*np.sqrt([[p, 1 - p] for p in values]))) / np.sqrt(2)
        assert shift.size == pytest.approx(size)


def test_labels_batches_and_units_make_no_difference(result):
    frame = shifted().assign(label=lambda f: f["label"].sort_values().to_numpy())
    frame[["a", "b"]] = 1.7e9 + 1e-3 * frame[["a", "b"]]
    other = watched(frame, {"delay": 70, "labelled": 0.3, "batch_size": 32}).drift()
    same = ["row", "column", "change", "size"]
    pd.testing.assert_frame_equal(other[same], result.drift()[same], rtol=1e-3)


def test_columns_that_always_wander_cycle_count_or_leap_are_quiet():
    rng, rows = np.random.default_rng(0), np.arange(8000)
    frame = calm(len(rows)).assign(
        a=rng.normal(size=len(rows)).cumsum(),
        b=3 * np.sin(2 * np.pi * rows / 288) + rng.normal(size=len(rows)),
        c=rng.standard_cauchy(len(rows)),
        d=np.where(rng.random(len(rows)) < 0.3, np.nan, 0.1),
        count=rows * 0.5,
        huge=np.where(rows % 900 == 7, 1e38, 0),
    )
    shifts = watched(frame).drift()
    assert shifts.empty and shifts.dtypes["size"] == "float64"
    frame["a"] += 300 * (rows >= 6000)
    assert watched(frame).drift()[["row", "column"]].to_numpy().tolist() == [[6000, "a"]]


def test_a_large_shift_hides_no_later_one_and_a_switch_becomes_a_habit():
    frame = calm(9000)
    frame["a"] += 1000 * (frame.index >= 1000) + 1.5 * (frame.index >= 2000)
    frame["b"] += 5 * (frame.index // 1000 % 2)
    rows = watched(frame).drift().groupby("column")["row"].agg(sorted).to_dict()
    assert rows == {"a": [1000, 2000], "b": [1000, 2000, 3000, 4000]}


def test_longer_windows_find_a_small_shift_and_a_rare_newcomer_once():
    frame = calm(6000)
    frame["a"] = np.tile([-1, 1], 3000) + 0.35 * (frame.index >= 4000)
    frame.loc[4000::25, "kind"] = "pink"
    shifts = watched(frame).drift()
    assert named(shifts) == {("a", "mean"), ("kind", "new categories")} and len(shifts) == 2
    assert set(shifts["noticed"] - shifts["row"]) == {799}


def test_a_shift_has_its_place_and_time_and_derived_features_are_not_watched():
    frame = shifted().assign(time=pd.date_range("2024-01-01", periods=ROWS, freq="min"))
    frame["label"] = np.where(frame.index < 1500, "no", "yes")
    result = watched(frame, time="time", calendar=True, lags=1, holdout="random")
    shifts = result.drift()
    assert set(shifts["column"]) == {"a", "b", "c", "kind", "shop"}
    assert (abs(shifts["file_row"] - START) < 70).all() and (shifts["row"] < START - 100).all()
    assert shifts["time"].tolist() == frame["time"][shifts["file_row"]].tolist()


def test_text_is_one_column_with_new_words_and_gaps():
    rng, frame = np.random.default_rng(0), calm(3000)
    codes = rng.integers(100, size=(3000, 5)) + 100 * (frame.index >= 1500)[:, None]
    frame["note"] = [" ".join(f"w{code}" for code in row) for row in codes]
    frame.loc[2500:, "note"] = None
    shifts = watched(frame, text="note").drift()
    assert shifts.set_index("change")["row"].to_dict() == {"new words": 1500, "missing": 2500}
    assert set(shifts["column"]) == {"note"}


def test_it_is_stored_and_resumed(result, tmp_path):
    result.save(tmp_path / "result.json")
    pd.testing.assert_frame_equal(scl.load(tmp_path / "result.json").drift(), result.drift())
    for _ in range(2):
        resumed = watched(shifted(), {"state": tmp_path / "state", "save_every": START + 77})
        pd.testing.assert_frame_equal(resumed.drift(), result.drift())


def test_a_result_of_the_first_release_says_that_it_has_no_record():
    old = scl.load(STORED / "result-1.json")
    with pytest.raises(scl.InputError, match="no record of shifts"):
        old.drift()
    assert "kept no record of shifts" in page.report(scl.Study([old]), "Old", {})


def test_it_says_when_it_has_too_few_rows_or_too_many_columns():
    frame = calm(FEWEST_ROWS)
    frame["a"] += 9 * (frame.index >= FEWEST_ROWS - 200)
    with warnings.catch_warnings(action="error"):
        assert named(watched(frame).drift()) == {("a", "mean")}
    with pytest.warns(scl.ScoreWarning, match="Only 749 rows"):
        assert watched(frame[1:]).drift().empty
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 1003))).assign(label=[0, 1] * 10)
    with pytest.warns(scl.ScoreWarning) as told:
        watched(wide).drift()
    assert "first 1,000 columns are watched for shifts, and not the other 3" in str(told[1].message)


def test_the_report_keeps_names_as_text():
    names = {"a": r"=SUM(1) $x^{ \input$", "b": "<script>alert(1)</script>"}
    study = scl.Study([watched(shifted().rename(columns=names).replace("pink", "=<b>"))])
    figure = drawing.drift_figure(study.results)
    rendered(figure, "png", 20)  # would raise if it read the dollars as mathematics
    (axes,) = figure.axes
    assert axes.get_yticklabels()[0].get_text() == names["a"]
    marks = np.concatenate([dots.get_offsets() for dots in axes.collections])
    assert sorted(marks.tolist()) == [[START, line] for line in range(5)]
    html = page.report(study, "Shifts", {})
    assert "&lt;script&gt;alert" in html and "<script>" not in html and "=&lt;b&gt;" in html
    table = folder.as_csv(folder._frames(study)["drift"]).decode()
    assert ",'=SUM(1)" in table and ",'=<b>," in table
