"""No command replaces an input, or a file that it did not write."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.tables import shop

import scl_moa as scl
from scl_moa.cli import main
from scl_moa.report import folder as reports
from scl_moa.studies.runner import Runner

pytestmark = pytest.mark.filterwarnings("ignore::scl_moa.errors.ScoreWarning")

EVALUATE = "evaluate shop.csv --learner NaiveBayes"
TABLE = b"scenario,learner,mine\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reports, "report_files", lambda *_: {"events.csv": shop_text()})
    Path("shop.csv").write_bytes(shop_text())


def shop_text():
    return shop(200).to_csv(index=False).encode()


def run(arguments):
    done = CliRunner().invoke(main, arguments.split())
    assert done.exit_code == 0, (done.output, done.exception)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refusal(arguments):
    """It must come before any run, and change no file."""
    before = files()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "_outcomes", None)
        done = CliRunner().invoke(main, arguments.split())
    assert (done.exit_code, files()) == (2, before), (done.output, done.exception)
    return done.stderr


@pytest.mark.parametrize(
    "inputs", ["events.csv", "ev*.csv", "link.csv", "shop.csv --test events.csv"]
)
def test_a_folder_that_holds_an_input_is_refused(inputs):
    shop(200, seed=1).to_csv("events.csv", index=False)
    os.symlink("events.csv", "link.csv")
    message = refusal(f"evaluate {inputs} --learner NaiveBayes --out .")
    assert "events.csv is an input" in message and "--out" in message


def test_an_input_is_spared_though_we_wrote_it():
    run(f"{EVALUATE} --out o")
    assert "is an input" in refusal("evaluate o/events.csv --learner NaiveBayes --out o")
    Path("s.toml").write_text(
        'out = "o"\nlearners = ["NaiveBayes"]\nscenarios = [{ file = "o/events.csv" }]'
    )
    assert "is an input" in refusal("study s.toml")


@pytest.mark.parametrize(
    "name", ["table.csv", "cost.png", "report.html", "study.json", "runs", ".lock"]
)
def test_a_folder_that_holds_anothers_file_is_refused(name):
    Path(name).write_bytes(TABLE)
    assert repr(name) in refusal(f"{EVALUATE} --out .")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{EVALUATE} --save notes.txt", "no model that scl_moa wrote"),
        (f"{EVALUATE} --save notes.txt/m", "Cannot write to notes.txt/m"),
        (f"{EVALUATE} --save o/table.csv --out o", "Choose another --save"),
        (f"{EVALUATE} --save o --out o", "it is a folder"),
        ("predict m shop.csv --out notes.txt", "no table of predictions"),
        ("embed . --out notes.txt", "no file of features"),
    ],
)
def test_a_named_output_replaces_nothing_else(arguments, message):
    Path("notes.txt").write_text("prediction,notes\n")
    assert message in refusal(arguments)


def test_our_own_outputs_are_replaced():
    shop(200).replace({"yes": 'a,"b"\n'}).to_csv("shop.csv", index=False)
    for more in ("--proba", "", "--proba"):
        run(f"{EVALUATE} --save m --out .")
        run(f"predict m shop.csv --out p.csv {more}")
    assert "is an input" in refusal("predict m shop.csv --out m")
    assert len(scl.load(".").results) == 1
