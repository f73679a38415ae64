"""Values come back as they were meant, however they are stored."""

import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from support.moa_tasks import rest, stream
from support.runs import quietly
from support.tables import same, streamed, whole

from scl_moa.files import as_given, inert
from scl_moa.jvm.runtime import java_class
from scl_moa.scenarios import from_data

WORDS = ["a", None, "a text of more than twelve bytes", "b"] * 15


def table_of(kind):
    x, y = np.arange(60) / 7, pa.array(["u", "v"] * 30, kind)
    tags = pa.array([["t"]] * 60, pa.list_(kind))
    return pa.table({"x": x, "word": pa.array(WORDS, kind), "tags": tags, "y": y})


@pytest.mark.parametrize("kind", [pa.string_view(), pa.large_string()])
def test_views_and_large_strings_read_as_strings_do(kind, tmp_path):
    parquet.write_table(table_of(kind), tmp_path / "data.parquet")
    expected = streamed(from_data(table_of(pa.string()), ignore="tags"))
    for data in (tmp_path / "data.parquet", table_of(kind).to_pandas(types_mapper=pd.ArrowDtype)):
        same(streamed(from_data(data, ignore="tags")), expected)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (pc.run_end_encode(pa.array(WORDS)), set(WORDS) - {None}),
        (pa.array([uuid.UUID(int=1).bytes, None] * 30, pa.uuid()), {str(uuid.UUID(int=1))}),
        (pa.array([0, 1] * 30, pa.int8()).cast(pa.bool8()), {"False", "True"}),
    ],
)
def test_other_layouts_of_arrow(column, values):
    frame = pd.DataFrame({"c": pd.arrays.ArrowExtensionArray(column), "y": [0, 1] * 30})
    assert set(whole(frame).layout.nominal[0]) == values


def test_intervals_have_the_names_and_the_order_that_pandas_shows(tmp_path):
    x = np.linspace(0, 1, 60)
    cut = pd.cut(x, [0, 0.3, 0.6, 1])  # 0 is in none
    frame = pd.DataFrame({"x": x, "band": cut, "y": cut})
    names = ("(0.0, 0.3]", "(0.3, 0.6]", "(0.6, 1.0]")
    frame.astype({"band": "interval", "y": "interval"}).to_parquet(tmp_path / "data.parquet")
    for data in (frame, (frame[["x", "band"]], cut), tmp_path / "data.parquet"):
        scenario = whole(data)
        assert scenario.layout.classes == scenario.layout.nominal[1] == names
        assert streamed(scenario).iloc[1:, -1].tolist() == list(map(str, cut[1:]))


@given(st.text("'+-=@ 1v\t", max_size=5))
def test_guarding_a_cell_can_be_undone(text):
    assert as_given(inert(text)) == text


def test_an_exported_csv_file_reads_back(tmp_path):
    labels = ["+ve", "-ve", "'+ve", "'tis"] * 10
    frame = pd.DataFrame({"=x": ["@a", "b"] * 20, "+y": labels, "site": "-north"})
    from_data(frame, "+y", concept="site", holdout_share=0).export(tmp_path / "stream.csv")
    again = from_data(tmp_path / "stream.csv", concept="concept", holdout_share=0)
    same(streamed(again), frame[["=x", "+y"]])
    assert again.concepts[0].name == "-north"


def test_a_model_that_learned_the_apostrophe_still_knows_its_values(tmp_path):
    frame = pd.DataFrame({"test": ["'+ve", "'-ve"] * 20, "y": ["ill", "well"] * 20})
    frame.to_csv(tmp_path / "data.csv", index=False)
    model = quietly("NaiveBayes", whole(frame)).model
    assert model.predict(tmp_path / "data.csv").tolist() == frame.y.tolist()


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kolkata"])
@pytest.mark.parametrize(("pattern", "offset"), [("", ""), ("XXX", "+02:00")])
def test_arff_dates_do_not_depend_on_the_time_zone(zone, pattern, offset, tmp_path):
    # New York skipped the second of these, and had the third twice.
    times = [f"2021-{time}{offset}" for time in ("01-01 00:00", "03-14 02:30", "11-07 01:30")]
    columns = f'when date "yyyy-MM-dd HH:mm{pattern}"', "x numeric", "concept {a}", "y {0,1}"
    lines = ["@relation r", *(f"@attribute {column}" for column in columns), "@data"]
    lines += [f'"{time}",1,a,{i % 2}' for i, time in enumerate(times)]
    (path := tmp_path / "dates.arff").write_text("\n".join(lines))
    zones = java_class("java.util.TimeZone")
    usual = zones.getDefault()
    zones.setDefault(zones.getTimeZone(zone))
    try:
        in_moa = [row[0] for row in rest(stream(f"scl.ArffConcepts -f {path} -p 0"))]
        hours = [c.name for c in from_data(path, time="when", period="hour").concepts]
    finally:
        zones.setDefault(usual)
    expected = pd.to_datetime(times, utc=True)
    assert in_moa == [1000 * time.timestamp() for time in expected]
    assert hours == list(expected.strftime("%Y-%m-%d %H:00"))
