"""`scl-moa learn`, `run` and `predict --id`, and two writers on one model."""

import io
import json
import os
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from support.shifts import START, calm, shifted, watched

import scl_moa as scl
from scl_moa import files
from scl_moa.cli import lines, main, pipe
from scl_moa.models import storage

ROWS = calm(60, seed=5)
RECORDS = ROWS.drop(columns="label").to_dict("records")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    watched(calm(START)).model.save(path := tmp_path_factory.mktemp("saved") / "m")
    return path.read_bytes()


@pytest.fixture(autouse=True)
def folder(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.setattr(files, "_PATIENCE_SECONDS", 0)
    Path("m").write_bytes(saved)
    ROWS.to_csv("rows.csv", index=False)


def command(words, given=None):
    return CliRunner().invoke(main, words.split(), given, catch_exceptions=False)


@pytest.fixture
def run(capfd):
    def replies(given, options=""):
        encoded = (x if isinstance(x, bytes) else json.dumps(x).encode() for x in given)
        done = command(f"run m {options}", b"\n".join(encoded))
        said = capfd.readouterr().out.splitlines()
        return [json.loads(line, parse_constant=pytest.fail) for line in said], done

    return replies


def votes(model):
    return model.predict_proba(ROWS).to_numpy().tolist()


@pytest.mark.parametrize("file", ["rows.csv", "-"])
def test_learn_does_what_python_does_and_keeps_a_link_and_the_mode(file):
    expected = scl.load_model("m").learn(ROWS)
    Path("link").symlink_to("m")
    Path("m").chmod(0o600)
    assert "Learned 60 rows" in command(f"learn link {file}", ROWS.to_csv(index=False)).stderr
    assert votes(scl.load_model("m")) == votes(expected)
    assert Path("link").is_symlink() and Path("m").stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir()) == ["link", "m", "rows.csv"]


def test_learn_leaves_the_model_after_a_bad_row_or_a_full_disk(saved, monkeypatch):
    done = command("learn m -", ROWS.to_csv(index=False) + "x,1,1,1,red,north,yes\n")
    assert done.exit_code == 2 and "row 61" in done.stderr

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    done = command("learn m rows.csv")
    assert done.exit_code == 2 and "Make room" in done.stderr
    assert Path("m").read_bytes() == saved and sorted(os.listdir()) == ["m", "rows.csv"]


def test_predict_copies_ids_as_text(saved):
    ids = ["007", "=1+1", "9007199254740993", "1.50", *map(str, range(56))]
    text, labels = ROWS.assign(ref=ids).to_csv(index=False), scl.load_model("m").predict(ROWS)
    answer = json.loads(command("predict m - --id ref --json", text).stdout)
    assert answer == {"ids": ids, "predictions": labels.tolist()}
    printed = command("predict m - --id ref", text).stdout
    table = pd.read_csv(io.StringIO(printed), dtype=str).to_dict("list")
    assert table == {"ref": ["007", "'=1+1", *ids[2:]], "prediction": labels.tolist()}
    for _ in range(2):
        assert command("predict m - --id ref --out out.csv", text).exit_code == 0
    assert Path("out.csv").read_text() == printed and Path("m").read_bytes() == saved
    assert "no column 'rev' (from --id)" in command("predict m - --id rev", text).stderr


def test_run_answers_as_python_does_and_goes_on_after_a_restart(run):
    model, given, expected = scl.load_model("m"), [], []
    for id, row in enumerate(RECORDS):
        shares = model.predict_proba(row, id=id)
        given.append({"id": id} | row)
        expected.append({"id": id, "prediction": shares.idxmax(), "probabilities": dict(shares)})
        if id >= 7:
            model.label(id - 7, y := ROWS["label"][id - 7])
            given.append({"id": id - 7, "label": y, "came": "today"})
            expected.append({"id": id - 7, "learned": True})
    first, _ = run(given[:50], "--proba")
    second, done = run(given[50:], "--proba")
    assert first + second == expected and done.exit_code == 0
    assert "Loaded m, which has had 50 lines" in done.stderr
    assert "Saved m, which has had 113 lines: 60 rows answered, 53 labels" in done.stderr
    pd.testing.assert_frame_equal(scl.load_model("m").scores(), model.scores())


def test_a_row_with_its_label_is_predicted_first_and_its_id_is_no_feature(run):
    scl.new_model("NaiveBayes", target="sold").save("m")
    given = [{"ref": f"r{i}", "size": {"cm": i % 10}, "sold": i % 10 > 4} for i in range(40)]
    replies, _ = run(
        [*given, {"size.cm": 9, "sold": True}, {"size.cm": 1, "tags": [1, 2]}], "--id ref"
    )
    assert replies[0] == {"ref": "r0", "prediction": None, "learned": True}
    assert replies[-2:] == [{"prediction": True, "learned": True}, {"prediction": False}]
    model = scl.load_model("m")
    assert model.features == ("size.cm",) and model.progress[:3] == (42, 41, 40)


def test_a_bad_line_is_reported_and_changes_nothing(run, monkeypatch):
    for module in (lines, pipe):
        monkeypatch.setattr(module, "LONGEST_LINE", 5000)
    row, model = RECORDS[0], scl.load_model("m")
    bad = {
        "Expecting value": b"hello",
        "no object": b"[1]",
        "UTF-8": b'{"a": "\xff"}',
        "longer than": b" " * 12_000 + b"{}",
        "recursion": b"[" * 4000,
        "no features": {"id": 5},
        "has no row": {"label": "yes"},
        "is unknown": {"id": 5, "label": "yes"},
        "is repeated": {"id": 1} | row,
        "An id must be": {"id": float("nan")} | row,
        "no column 'a'": {"id": 6, "b": 1},
        "'many'": row | {"id": 7, "a": "many"},
        "infinite": row | {"a": float("inf")},
        "list": row | {"a": [1, 2]},
        "too large": row | {"label": 10**400},
        "half of a": row | {"kind": "\ud83d"},
        "no label in 'label'": {},
        "'label' holds a list": {"id": 1, "label": ["yes"]},
    }
    replies, done = run([{"id": 1} | row, b"", *bad.values(), {"id": 1, "label": "no"}])
    for number, (cause, reply) in enumerate(zip(bad, replies[1:-1], strict=True), 3):
        assert cause in reply["error"] and reply["line"] == number and "prediction" not in reply
        assert f"Line {number}: {reply['error']}" in done.stderr
    assert replies[-1] == {"id": 1, "learned": True} and done.exit_code == 0
    assert scl.load_model("m").progress == (1, 1, 1, 0, 0)
    assert votes(scl.load_model("m")) == votes(model.learn(row, "no"))


def test_run_saves_every_so_many_lines_and_tells_of_shifts_once(run, monkeypatch):
    saves, write = [], storage.write
    monkeypatch.setattr(storage, "write", lambda *a: saves.append(a[1].lines) or write(*a))
    given = shifted()[START : START + 250].to_dict("records")
    _, done = run(given, "--save-every 100")
    assert saves == [100, 200, 250] and done.stderr.count("Shift in") == 5
    assert "Shift in 'kind' at row 2,000: new categories ('pink') from 0.0%" in done.stderr
    assert "Shift in" not in run(given[:1])[1].stderr


def test_a_learner_that_fails_is_not_saved(run, saved, monkeypatch):
    def fail(*_):
        raise scl.JavaError("It broke")

    monkeypatch.setattr(scl.Model, "label", fail)
    replies, done = run([{"id": 1} | RECORDS[0], {"id": 1, "label": "no"}, RECORDS[1]])
    assert len(replies) == 1 and done.exit_code == 2 and Path("m").read_bytes() == saved
    assert "failed at line 2, and is not saved. m has had 0 lines" in done.stderr


def test_run_keeps_its_work_apart_if_another_model_is_copied_over_its_file(run, monkeypatch):
    scl.load_model("m").learn(ROWS).save("other")
    other, reply = Path("other").read_bytes(), lines.Responder.reply
    monkeypatch.setattr(
        lines.Responder, "reply", lambda *a: Path("m").write_bytes(other) and reply(*a)
    )
    replies, done = run(RECORDS[:3], "--save-every 2")
    assert len(replies) == 3 and "was not saved, and goes on" in done.stderr and done.exit_code == 2
    (spare,) = Path().glob("m.*")
    assert str(spare) in done.stderr and scl.load_model(spare).progress.answered == 3
    assert Path("m").read_bytes() == other


def test_no_one_else_writes_while_a_command_has_the_model(saved):
    has_it, done = threading.Event(), threading.Event()

    def hold():
        with files.sole_writer("m", "path"):
            has_it.set()
            done.wait(60)

    (holder := threading.Thread(target=hold)).start()
    has_it.wait(60)
    try:
        for words in (
            "learn m rows.csv",
            "run m",
            "evaluate rows.csv --learner NaiveBayes --save m",
        ):
            refused = command(words)
            assert refused.exit_code == 2 and "Another writer is using m" in refused.stderr
        with pytest.raises(scl.InputError, match="Another writer is using"):
            scl.load_model("m").save(Path("m").absolute())
        assert command("predict m rows.csv").exit_code == 0 and Path("m").read_bytes() == saved
    finally:
        done.set()
        holder.join()


def test_a_model_is_not_saved_over_what_another_has_learned_since():
    one, other, fresh = scl.load_model("m"), scl.load_model("m"), watched(ROWS).model
    one.learn(ROWS).save("m")
    with pytest.raises(scl.InputError, match="Another writer has changed m"):
        other.save("m")
    assert scl.load_model("m").progress.learned == 60
    for model in (one, fresh, one, fresh):  # a program may choose between its own models
        model.save("m")
    command("learn m rows.csv")
    with pytest.raises(scl.InputError, match="Another writer has changed m"):
        fresh.save("m")
