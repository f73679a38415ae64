import gzip

import numpy as np
import pandas as pd
import pytest
import torch
from capymoa.stream import NumpyStream, generator
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from support.tables import read, same, shop, streamed, whole

import scl_moa as scl
from scl_moa.data import table
from scl_moa.data.readers import delimited

FRAME = shop(60)
CLEAN = FRAME.to_csv(index=False)
ARFF = "@relation r\n" + "".join(f"@attribute {name} numeric\n" for name in "abc")


def test_a_target_need_not_be_last(tmp_path):
    found = read(tmp_path, "kind,a,b\nup,1,2\ndown,3,4\n", target="kind")
    assert found.to_dict("list") == {"a": [1, 3], "b": [2, 4], "kind": ["up", "down"]}


def test_empty_cells_are_missing_and_columns_stay_numeric(tmp_path):
    found = read(tmp_path, "a,b,c,y\n,1,2,u\n5,,4,v\n3,1,,u\n")
    expected = [[np.nan, 1, 2], [5, np.nan, 4], [3, 1, np.nan]]
    np.testing.assert_array_equal(found[["a", "b", "c"]].to_numpy(), expected)


@pytest.mark.parametrize("labels", [[1, 2, 3, 4, 5, 6], [0, 1], [-1, 1], [2, 10], [False, True]])
def test_whole_numbers_and_truth_values_are_classes(labels, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n" + "".join(f"0.5,{y}\n" for y in labels[::-1] * 3))
    found = whole(tmp_path / "d.csv").layout.labels
    assert [(label, type(label)) for label in found] == [(y, type(y)) for y in labels]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        FRAME.to_csv(index=False, sep=";"),
        FRAME.to_csv(index=False, sep=";", decimal=","),
        FRAME.to_csv(index=False, decimal=","),
        FRAME.to_csv(index=False, sep="\t"),
        FRAME.to_csv(index=False, quoting=1),
        FRAME.to_csv(index=False, na_rep="NA"),
        FRAME.to_csv(index=False, na_rep="?"),
        FRAME.to_csv(),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        CLEAN.rstrip(),
        FRAME.to_csv(index=False, sep=" "),
        "Sales in May\n\n" + CLEAN,
        "Sales in May,,,\n,,,\n" + CLEAN,
    ],
    ids=range(19),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text, tmp_path):
    same(read(tmp_path, text, target="SOLD "), FRAME)


@pytest.mark.parametrize(
    ("text", "message", "options", "first"),
    [
        ("a,y\n1,u\n2,v\nerr,u\n", "row 3 .* 'err'.*missing='err'", {"missing": "err"}, 1),
        ("a,y\nerr,u\n2,v\n3,u\n", "row 1 .* 'err'.*nominal='a'", {"nominal": "a"}, "err"),
        ("a;y\n1,234;u\n2,500;v\n", "decimal=',' or thousands=','", {"decimal": ","}, 1.234),
        ("a;y\n1.234;u\n2.500;v\n", "thousands='.'", {"thousands": "."}, 1234),
        ('a,y\n"1,234.5",u\n2.5,v\n', "`thousands`", {"thousands": ","}, 1234.5),
        ("b;a;y\n1;0,5;u\n1.036;1;v\n", r"row 2 .* '1\.036'", {"thousands": "."}, 1),
        ("1,u\n2,v\n3,u\n", "header=0", {"header": 0}, 1),
        ("a,y\n1,u\ninf,v\n", "infinite in row 2", {"missing": "inf"}, 1),
        ("a,y\n1,0.5\n2,1.5\n", "measurement.*nominal='y'", {"nominal": "y"}, 1),
        ("a,y\né,u\nb,v\n".encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}, "é"),
        ("a,y\n1,u\n2,v\n".encode("utf-16"), "encoding='utf-16'", {"encoding": "utf-16"}, 1),
        ("a:y\n1:u\n2:v\n", "`separator`", {"separator": ":"}, 1),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    text, message, options, first, tmp_path
):
    with pytest.raises(scl.InputError, match=message):
        read(tmp_path, text)
    assert read(tmp_path, text, **options).iloc[0, 0] == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,y\n", "no rows"),
        ("a,a,y\n1,2,u\n", "2 columns called 'a'"),
        ("a,b,y\n1,2,u\n1,2,v\n1,v\n", "Row 3 .* 2 cells"),
        ("a,y\n1,u\n2,u\n", "one class"),
        ("a,y\n5 %,u\n7 %,v\n", "without units"),
        (CLEAN + CLEAN, "header comes again in row 61"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_refused(text, message, tmp_path):
    with pytest.raises(scl.InputError, match=message):
        read(tmp_path, text)


def test_chunks_change_nothing_and_hide_no_stray_word(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 64)
    monkeypatch.setattr(table, "_CHUNK_CELLS", 64)
    frame = shop(300)
    frame.loc[:200, "age"] = frame.loc[:100, "colour"] = np.nan
    frame.loc[299, ["colour", "sold"]] = "amber", "maybe"
    same(read(tmp_path, frame.to_csv(index=False)), frame)
    same(streamed(whole(frame)), frame)
    with pytest.raises(scl.InputError, match=r"'price' holds numbers, but row 301 .* 'sold out'"):
        read(tmp_path, frame.to_csv(index=False) + "sold out,red,1,yes\n")


def test_every_form_of_a_table_gives_the_same_rows(tmp_path):
    FRAME.to_parquet(tmp_path / "d.parquet")
    tabs = gzip.compress(FRAME.to_csv(index=False, sep="\t").encode())
    same(read(tmp_path, tabs, "d.tsv.gz"), FRAME)
    records = FRAME.to_dict("records")
    for data in (
        tmp_path / "d.parquet",
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.astype({"colour": "category", "sold": "category"}),
        (FRAME.drop(columns="sold"), FRAME.sold),
        records,
        iter(records),
        FRAME.itertuples(),
    ):
        same(streamed(whole(data)), FRAME)


def test_every_form_of_an_array_gives_the_same_rows(tmp_path):
    x, y = np.random.default_rng(0).integers(-2, 3, (40, 3)) / 4, np.arange(40) % 3
    dump_svmlight_file(x, y, str(tmp_path / "d.svm"), zero_based=False)
    dump_svmlight_file(x, y, str(tmp_path / "no-ending"))
    for data in (
        (x, y),
        (x.tolist(), y.tolist()),
        np.column_stack([x, y]),
        (sparse.csr_array(x), y),
        (torch.tensor(x), torch.tensor(y)),
        torch.utils.data.TensorDataset(torch.tensor(x), torch.tensor(y)),
        zip(x, y, strict=True),
        NumpyStream(x, y),
        tmp_path / "d.svm",
        tmp_path / "no-ending",
    ):
        [segment] = whole(data).segments
        np.testing.assert_array_equal(segment.rows.x, x)
        np.testing.assert_array_equal(segment.rows.y, y)


def test_images_keep_their_shape():
    data = torch.utils.data.TensorDataset(torch.rand(20, 1, 4, 4), torch.arange(20) % 2)
    assert whole(data).layout.shape == (1, 4, 4)


@pytest.mark.parametrize("in_java", [False, True])
def test_a_generator_gives_the_rows_that_capymoa_reads_from_it(in_java):
    stream, twin = generator.AgrawalGenerator(), generator.AgrawalGenerator()
    scenario = whole(stream.get_moa_stream() if in_java else stream, max_rows=50)
    expected = [twin.next_instance() for _ in range(50)]
    np.testing.assert_array_equal(scenario.segments[0].rows.x, [row.x for row in expected])
    assert scenario.segments[0].rows.y.tolist() == [row.y_index for row in expected]
    assert scenario.schema.get_num_nominal_attributes() == 3


def test_arff_as_moa_writes_it(tmp_path):
    text = ARFF + "@attribute y {'u, 1',v}\n\n@data\n\n1,2,?,'u, 1',\n% note\n4,5,6,v,\n"
    expected = pd.DataFrame({"a": [1, 4], "b": [2, 5], "c": [np.nan, 6], "y": ["u, 1", "v"]})
    same(read(tmp_path, text, "d.arff"), expected)
    same(read(tmp_path, "\ufeff" + text.replace("\n", "\r\n"), "d.arff"), expected)
    same(read(tmp_path, gzip.compress(text.encode()), "d.arff.gz"), expected)


def test_sparse_arff_rows_do_not_leak_into_each_other(tmp_path):
    text = ARFF + "@attribute d numeric\n@attribute y {u,v}\n@data\n{0 1}\n{2 1}\n{4 v}\n"
    found = read(tmp_path, text, "d.arff").to_numpy().tolist()
    assert found == [[1, 0, 0, 0, "u"], [0, 0, 1, 0, "u"], [0, 0, 0, 0, "v"]]


def test_dates_and_ids_are_left_out_and_that_is_said():
    days = pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y")
    scenario = whole(FRAME.assign(day=days, key=[f"k-{i}-z" for i in range(60)]), target="sold")
    same(streamed(scenario), FRAME)
    assert {"Left out as dates or times: 'day'.", "Left out as text that never repeats: 'key'."} < {
        *scenario.notes
    }


def test_a_row_of_totals_does_not_pass_unremarked():
    frame = pd.DataFrame({"x": [0.5] * 60 + [30], "y": [0, 1] * 30 + [30]})
    assert "single row, such as the one in row 61 of the data: '30'" in " ".join(whole(frame).notes)


@pytest.mark.parametrize("option", ["target", "ignore", "nominal", "time", "concept"])
def test_a_wrong_column_lists_the_nearest(option):
    with pytest.raises(scl.InputError, match=f"'color' .from `{option}`.. The nearest: 'colour'"):
        scl.scenarios.from_data(FRAME, **{option: "color"})


@pytest.mark.parametrize("rows", [100, 20_000])
@pytest.mark.parametrize("role", ["target", "concept"])
def test_an_id_as_target_or_concept_is_refused(role, rows):
    frame = shop(rows).assign(key=range(rows))
    with pytest.raises(scl.InputError, match="an id"):
        scl.scenarios.from_data(frame, **{"target": "sold", role: "key"})


def test_a_file_that_changes_is_not_read_on(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text(CLEAN)
    scenario = scl.scenarios.from_data(path)
    path.write_text(CLEAN + "1,red,1,no\n")
    with pytest.raises(scl.InputError, match="has changed"):
        scl.evaluate("ARF", scenario)
