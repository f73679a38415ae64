"""Windows, where output that is not a console's has a code page such as cp1252."""

import sys

from click.testing import CliRunner
from support.runs import quietly
from support.tables import shop, whole

from scl_moa.cli import main


def test_list_prints_in_cp1252():
    done = CliRunner(charset="cp1252").invoke(main, ["list"])
    assert done.exit_code == 0 and "Scenarios" in done.stdout, done.exception


def test_predict_prints_labels_in_utf_8(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = shop(100).replace({"yes": "是", "no": "否"})
    frame.to_csv("shop.csv", index=False)
    quietly("NaiveBayes", whole(frame)).model.save("m")
    done = CliRunner(charset="cp1252").invoke(main, ["predict", "m", "shop.csv"])
    assert set(done.stdout_bytes.decode().split()) == {"是", "否"}, done.exception


def test_doctor_reads_its_trial_whatever_pythons_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setattr(sys.modules["scl_moa.cli.doctor"], "_TRIAL", "raise SystemExit('José')")
    assert "José" in CliRunner().invoke(main, ["doctor"]).stdout
