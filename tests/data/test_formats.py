import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from support.tables import read, same, shop, streamed, whole

import scl_moa as scl
from scl_moa.cli import main
from scl_moa.data.readers import delimited
from scl_moa.files import is_input, noting_inputs

FRAME = shop(60).replace({"red": "dark red"})[["price", "colour", "age", "sold"]]
CLEAN = FRAME.to_csv(index=False)
LINES = FRAME.to_json(orient="records", lines=True)
ALIGNED = FRAME.replace({"dark red": '"dark red"'}).to_string(index=False)


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(startrow=0, startcol=0, **sheets):
    with pd.ExcelWriter(content := io.BytesIO(), engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(
                writer, sheet_name=name, index=False, startrow=startrow, startcol=startcol
            )
    return content.getvalue()


def from_r(frame, separator=",", quoting=2):
    rows = frame.set_axis([str(i + 1) for i in range(len(frame))])
    return rows.to_csv(sep=separator, index_label=False, quoting=quoting, na_rep="NA")


FILES = {
    "d.jsonl": LINES,
    "windows.ndjson": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "no-nulls.jsonl.gz": gzip.compress(LINES.replace('"age":null,', "").encode()),
    "d.json": LINES,
    "d.xlsx": workbook(data=FRAME),
    "margins.xlsx": workbook(2, 1, empty=pd.DataFrame(), data=FRAME),
    "d.zip": zipped(**{"in/d.csv": CLEAN, "README.txt": "Sales", "__MACOSX/in/._d.csv": "\0"}),
    "jsonl.zip": zipped(**{"d.jsonl": LINES}),
    "xlsx.zip": zipped(**{"d.xlsx": workbook(data=FRAME)}),
    "parquet.zip": zipped(**{"d.parquet": FRAME.to_parquet()}),
    "arff.zip": zipped(
        **{
            "d.arff": "@relation r\n@attribute price real\n@attribute colour string\n"
            "@attribute age real\n@attribute sold {no,yes}\n@data\n"
            + FRAME.to_csv(index=False, header=False, na_rep="?").replace("dark red", "'dark red'")
        }
    ),
    "r.csv": from_r(FRAME),
    "r.txt": from_r(FRAME, " "),
    "r.tsv": from_r(FRAME, "\t", quoting=0),
    "r-edited.csv": from_r(FRAME).replace("\n", ",\n"),
    "aligned.txt": ALIGNED,
    "windows.txt": "\ufeff" + ALIGNED.replace("\n", " \r\n") + "\r\n\r\n",
    "aligned.zip": zipped(**{"d.data": ALIGNED}),
    "gaps.txt": FRAME.to_csv(index=False, sep=" ").replace("  ", ' "" ', 1),
}


@pytest.mark.parametrize("name", FILES)
def test_every_file_of_a_table_gives_its_rows_in_any_process(name, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 64)
    path, content = tmp_path / name, FILES[name]
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with noting_inputs():
        scenario = whole(path)
        assert is_input(path)
    same(streamed(pickle.loads(pickle.dumps(scenario)))[FRAME.columns], FRAME)
    assert scenario.layout.target == "sold" and scenario.layout.features == 3
    path.write_bytes(path.read_bytes() + b"\n")
    with pytest.raises(scl.InputError, match="has changed"):
        streamed(scenario)


def test_aligned_columns_are_read_across_blocks(tmp_path):
    x = np.random.default_rng(0).integers(-999, 999, (40_000, 4)) * 10 ** np.arange(4)
    x[:, -1] = x[:, 0] > 0
    np.savetxt(tmp_path / "d.txt", x, "%9d", newline="\r\n", encoding="utf-16")
    found = streamed(whole(tmp_path / "d.txt", header=0, encoding="utf-16"))
    np.testing.assert_array_equal(found.to_numpy(), x)


def test_keys_may_differ_by_row_and_objects_may_nest(tmp_path):
    found = read(tmp_path, '{"a": 1, "y": "u"}\n{"b": 2, "a": 3, "y": "v"}', "d.jsonl")
    same(found, pd.DataFrame({"a": [1, 3], "b": [np.nan, 2], "y": ["u", "v"]}))
    rows = [{"at": None}, {"at": {"x": 1}}, {"at": {"x": "2"}, "y": 0}, {"at": {}, "y": 1}]
    found = read(tmp_path, "\n".join(map(json.dumps, rows)), "d.jsonl")
    same(found, pd.DataFrame({"at.x": [np.nan, 1, 2, np.nan], "y": [np.nan, np.nan, 0, 1]}))


def test_a_sheet_is_chosen_by_name_or_number(tmp_path):
    book = workbook(notes=FRAME[:20], Sales=FRAME)
    for sheet in ("sales", "2", 2):
        same(read(tmp_path, book, "d.xlsx", sheet=sheet), FRAME)
    for sheet in (None, "costs", 3):
        with pytest.raises(scl.InputError, match="'notes', 'Sales'"):
            read(tmp_path, book, "d.xlsx", sheet=sheet)


def test_row_names_are_found_where_the_last_column_is_empty(tmp_path):
    text = from_r(FRAME.assign(note="")).replace(',""\n', ",\n")
    same(read(tmp_path, text, ignore="note"), FRAME)


def test_merged_cells_count_in_each_of_their_rows(tmp_path):
    frame = FRAME.sort_values("colour", ignore_index=True)
    frame.set_index(["colour", "price"]).to_excel(tmp_path / "d.xlsx", merge_cells=True)
    same(streamed(whole(tmp_path / "d.xlsx"))[frame.columns], frame)


def test_a_typographic_minus_is_a_minus(tmp_path):
    assert read(tmp_path, "a,y\n−1.5,u\n2,v\n").a.tolist() == [-1.5, 2]


def test_a_european_export_reads_alike_as_text_workbook_and_archive(tmp_path):
    when = pd.date_range("2021-03-10 18:00", periods=120, freq="h")
    values = pd.DataFrame({"CO": np.arange(120) / 8, "alarm": ["no", "yes"] * 60})
    typed = pd.DataFrame({"Date": when.date, "Time": when.time}).join(values)
    spelled = typed.assign(Date=when.strftime("%d/%m/%Y"), Time=when.strftime("%H.%M.%S"))
    text = spelled.to_csv(index=False, sep=";", decimal=",").replace("\n", ";;\n") + ";;;;;\n" * 9
    files = {"d.csv": text.encode(), "d.zip": zipped(**{"d.csv": text})}
    files |= {"text.xlsx": workbook(data=spelled), "typed.xlsx": workbook(data=typed)}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        found = scl.scenarios.from_data(
            tmp_path / name, time=["Date", "Time"], period="day", holdout_share=0
        )
        same(streamed(found), values)
        days = {c.name: len(s.rows) for c, s in zip(found.concepts, found.segments, strict=True)}
        assert days == when.strftime("%Y-%m-%d").value_counts().to_dict()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.jsonl", LINES + '{"price": 1', "line 61 .* one whole JSON object"),
        ("d.jsonl", "[1, 2]", "line 1 .* no object"),
        ("d.jsonl", "\n", "is empty"),
        ("d.json", FRAME.to_json(orient="records"), "JSON Lines"),
        ("d.xlsx", CLEAN, "Cannot read .*`format`"),
        ("d.xlsx", workbook(data=pd.DataFrame()), "is empty"),
        ("d.zip", CLEAN, "not a zip file"),
        ("d.zip", zipped(**{"a.csv": CLEAN, "b.csv": CLEAN}), "'a.csv', 'b.csv'"),
        ("d.zip", zipped(**{"a.csv": CLEAN}).replace(b"a.csv", b"a.csv\0\0", 1), "Cannot read"),
        ("d.txt", ALIGNED + "\n 1.5  blue  no\n", "Row 61 .* 3 cells"),
        ("d.txt", ALIGNED.replace("age", "age in days"), "Line 1 .* 6 cells, and the rows have 4"),
        ("d.csv", "a,b,y\n1.5,err,3,u\n2.5,2,4,v\n3.5,3,5,u\n", "Line 1 .* 3 cells"),
        ("d.csv", '"a","y"\n"1",err,u\n"2",2,v\n"3",3,u\n', "'a' holds numbers, but row 1"),
        ("d.csv", CLEAN.replace("blue", "blue\0"), "NUL"),
        ("d.csv", CLEAN.replace(",sold", ""), "header"),
        ("d.csv", FRAME.rename_axis("id").to_csv().replace(",sold", ""), "header"),
        ("d.csv", "a,b,y\n" + "".join(f"{i},1,u,{'x' * (i == 3)}\n" for i in range(9)), "header"),
    ],
    ids=range(17),
)
def test_a_broken_file_is_refused(name, content, message, tmp_path):
    with pytest.raises(scl.InputError, match=message):
        read(tmp_path, content, name)


def test_a_folder_of_tables_keeps_its_workbook_out(tmp_path):
    (tmp_path / "d.xlsx").write_bytes(workbook(data=FRAME[:30]))
    same(streamed(whole(tmp_path)), FRAME[:30])
    (tmp_path / "d.csv").write_text(CLEAN)
    same(streamed(whole(tmp_path)), FRAME)


def test_labels_come_from_a_file_of_their_own(tmp_path):
    x = np.random.default_rng(0).integers(-50, 50, (30, 3)) / 4
    y = ["on time", "late", ""] * 10
    data, labels = tmp_path / "x.data", tmp_path / "x.labels"
    np.savetxt(data, x, "%8.2f")
    for text in ("\n".join(y) + "\n", "\r\n".join(["y", *map('"{}"'.format, y), "", ""])):
        labels.write_text(text)
        with noting_inputs():
            scenario = whole(data, labels=labels)
            assert is_input(data) and is_input(labels)
        np.testing.assert_array_equal(streamed(scenario).iloc[:, :3], x)
        assert streamed(scenario).iloc[:, 3].fillna("").tolist() == y
    for count in (29, 31):
        labels.write_text("".join(f"{i % 2}\n" for i in range(count)))
        with pytest.raises(scl.InputError, match=f"x.data has 30 rows, and .* {count} labels"):
            whole(data, labels=labels, max_rows=10)
    with pytest.raises(scl.InputError, match="names the data itself"):
        whole(data, labels=data)
    with pytest.raises(scl.InputError, match=r"x\.labels has changed"):
        streamed(scenario)


def test_standard_input_gives_what_the_file_gives(tmp_path):
    def run(*arguments, text=None):
        done = CliRunner().invoke(main, list(map(str, arguments)), text, catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    def predictions(file, text=None):
        run("evaluate", file, "--learner=NaiveBayes", "--periods=1", "--save", model, text=text)
        return run("predict", model, file, "--proba", text=text)

    model = tmp_path / "m.model"
    (tmp_path / "d.csv").write_text(CLEAN)
    expected = predictions(tmp_path / "d.csv")
    assert len(expected.splitlines()) == 61
    assert predictions("-", CLEAN) == predictions("-", LINES) == expected


def test_blocks_never_cut_a_cell_in_two(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 64)
    rng = np.random.default_rng(0)
    texts = ["a" + "".join(rng.choice([*'\n\n",é'], rng.integers(9))) + "z" for _ in range(300)]
    frame = pd.DataFrame({"size": '5" nail', "note": texts, "y": np.arange(300) % 2})
    text = frame.to_csv(index=False).replace('"5"" nail"', '5" nail')
    same(read(tmp_path, zipped(**{"d.csv": text}), "d.zip", nominal="note"), frame)
    same(read(tmp_path, text.encode("cp1252"), encoding="cp1252", nominal="note"), frame)
    with pytest.raises(scl.InputError, match=r"Row 301 .* 2 cells"):
        read(tmp_path, zipped(**{"d.csv": text + "a,b\n"}), "d.zip", nominal="note")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_quote_that_is_never_closed_in_a_large_file_is_named(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 64)
    with pytest.raises(scl.InputError, match="never closed"):
        read(tmp_path, "a,y\n" + "1,u\n" * 30 + '2,"v\n' + "1,u\n" * 900, encoding=encoding)


@pytest.mark.parametrize("name", ["d.csv", "d.jsonl", "d.xlsx"])
def test_a_category_may_have_a_line_break(name, tmp_path):
    frame = FRAME.replace({"dark red": "dark\nred"})
    lines = frame.to_json(orient="records", lines=True)
    files = {"d.csv": frame.to_csv(index=False), "d.jsonl": lines, "d.xlsx": workbook(data=frame)}
    same(read(tmp_path, files[name], name), frame)


@pytest.mark.parametrize("place", range(3))
def test_a_quote_that_is_left_open_is_told_from_a_line_break(place, tmp_path):
    def table(texts):
        rows = [[str(i), "uv"[i % 2]] for i in range(len(texts))]
        rows = [[*row[:place], text, *row[place:]] for row, text in zip(rows, texts, strict=True)]
        header = ["x", "y"]
        header.insert(place, "note")
        return "".join(",".join(row) + "\n" for row in [header, *rows])

    texts = [f"text {i}" for i in range(60)]
    prose = table([*texts, '"Dear all,\n\nthanks"'])
    assert read(tmp_path, prose, target="y").x.tolist() == list(range(61))
    texts[50], texts[53] = '"open', "shut" + '"' * (place < 2)
    with pytest.raises(scl.InputError, match="several lines in row 51"):
        read(tmp_path, table(texts), target="y")
