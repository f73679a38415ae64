"""Scenarios as files, read back by other readers than ours."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from capymoa.stream import ARFFStream
from scipy.io.arff import loadarff
from support.drifts import Endless, Lazy, stream, wave

import scl_moa as scl
from scl_moa.scenarios import from_segments, schedule, with_gradual_drifts


def read_csv(path):
    return pd.read_csv(path, float_precision="round_trip")


def read_arff(path):
    frame = pd.DataFrame(loadarff(path)[0])
    return frame.map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell)


@pytest.mark.parametrize(("ending", "read"), [("csv", read_csv), ("arff", read_arff)])
def test_the_files_hold_the_exact_rows_and_each_segments_concept(tmp_path, ending, read):
    a, b = wave().named("a"), wave().contradict(0.5).named("b")
    scenario = with_gradual_drifts(schedule([a, b, a], rows=100, held_out=30), 40)
    paths = tmp_path / f"stream.{ending}", tmp_path / f"test.{ending}"
    scenario.export(*paths)
    streamed, held_out = map(read, paths)
    assert list(streamed) == list(held_out) == ["x0", "x1", scenario.layout.target, "concept"]
    assert np.array_equal(streamed.iloc[:, :3].astype(float), np.column_stack(stream(scenario)[:2]))
    assert "".join(streamed["concept"]) == 100 * "a" + 100 * "b" + 100 * "a"
    for concept in scenario.concepts:
        rows = held_out[held_out["concept"] == concept.name].iloc[:, :3].astype(float)
        assert np.array_equal(rows, np.c_[concept.held_out.x, concept.held_out.y])


def test_nominal_missing_and_late_values_reach_csv_and_moas_own_reader(tmp_path):
    scenario = Lazy.make()
    x, y, _ = stream(scenario)
    scenario.export(tmp_path / "stream.csv")
    frame = read_csv(tmp_path / "stream.csv")
    np.testing.assert_array_equal(frame["size"], x[:, 0])
    np.testing.assert_array_equal(frame["colour"].map({"red": 0, "süd": 1, "blue": 2}), x[:, 1])
    np.testing.assert_array_equal(frame["grade"].map({"$low$": 0, "a, 'b'": 1, "new": 2}), y)

    scenario.export(tmp_path / "stream.arff")
    moa = ARFFStream(str(tmp_path / "stream.arff")).moa_stream
    rows = np.array([moa.nextInstance().getData().toDoubleArray() for _ in y])
    np.testing.assert_array_equal(rows[:, :3], np.c_[x, y])
    assert list(moa.getHeader().attribute(2).getAttributeValues()) == ["$low$", "a, 'b'", "new"]


def test_text_in_csv_is_no_formula_and_numbers_stay_numbers(tmp_path):
    x, y = [[-1.5], [2.0], [3.0]], ["=1+1", "-1", "@home"]
    from_segments([("+day", x, y)], {"+day": (x, y)}).export(tmp_path / "stream.csv")
    assert (tmp_path / "stream.csv").read_text().splitlines()[1:] == [
        "-1.5,'=1+1,'+day", "2.0,-1,'+day", "3.0,'@home,'+day"
    ]  # fmt: skip


def test_a_boundary_that_the_file_cannot_show_is_warned_of(tmp_path):
    with pytest.warns(scl.ScoreWarning, match="follows itself"):
        schedule([wave(), wave()], rows=10).export(tmp_path / "stream.csv")


def test_weights_go_to_arff_and_are_not_lost_in_csv(tmp_path):
    scenario = schedule([wave()], rows=2)
    [segment] = scenario.segments
    rows = replace(segment.rows, weight=np.array([1, 2.5]))
    weighted = replace(scenario, segments=[replace(segment, rows=rows)])
    weighted.export(tmp_path / "stream.arff")
    assert (tmp_path / "stream.arff").read_text().endswith(",all,{2.5}\n")
    with pytest.raises(scl.InputError, match="weights"):
        weighted.export(tmp_path / "stream.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["stream.arff"]


@pytest.mark.parametrize(
    ("scenario", "names", "column", "message"),
    [
        (Lazy, ["a.xlsx"], "concept", r"\.csv or \.arff"),
        (Lazy, ["a.csv", "a.csv"], "concept", "Name two files"),
        (Lazy, ["a.csv"], "Colour", "has a column 'Colour'"),
        (Endless, ["a.csv"], "concept", "may be endless"),
    ],
)
def test_a_bad_export_writes_nothing(tmp_path, scenario, names, column, message):
    with pytest.raises(scl.InputError, match=message):
        scenario.make().export(*(tmp_path / name for name in names), concept=column)
    assert not list(tmp_path.iterdir())
