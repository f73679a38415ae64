"""Commands that need a process of their own, or the reference study's full size."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner
from support.processes import command

import scl_moa as scl
from scl_moa.cli import main
from scl_moa.scores.reference import PUBLISHED, SLACK

CHATTY = """
from scl_moa.jvm.runtime import java_class
from scl_moa.learners import ER

class Chatty(ER):
    def on_segment_end(self):
        print("from Python")
        java_class("java.lang.System").out.println("from Java")
"""


def test_json_is_all_that_reaches_standard_output(tmp_path):
    (tmp_path / "mine.py").write_text(CHATTY)
    (tmp_path / "moa").mkdir()  # must not hide the Java package
    arguments = "reproduce --scenario real --runs 2 --seed 3 --jobs 2 --json --learner mine:Chatty"
    done = command(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert all(text in done.stderr for text in ("from Python", "from Java", "2/2"))
    run = json.loads(done.stdout)["runs"][1]
    expected = scl.evaluate("ER", scl.scenarios.real_drift(4), progress=False)
    assert run["kappa_matrix"] == expected.matrix().to_numpy().tolist()
    assert run.items() >= {
        "learner": "mine:Chatty", "scenario": "real", "seed": 4, "signals": "boundaries",
        "rows": 60000, "features": 30, "classes": 2, "concepts": 5, "abstentions": 0,
        "prequential_kappa": expected.prequential_kappa, "k_avg": expected.k_avg,
        "bwt": expected.bwt, "recall_k_avg": None, "recall_bwt": None,
    }.items()  # fmt: skip


def test_doctor_passes_here():
    done = command("doctor")
    assert done.returncode == 0, done.stdout
    assert "ok       trial run" in done.stdout


def test_help_and_doctor_work_without_java(tmp_path):
    assert "reproduce" in command("--help", JAVA_HOME=tmp_path).stdout
    assert "--runs" in command("reproduce", "--help", JAVA_HOME=tmp_path).stdout
    doctor = command("doctor", JAVA_HOME=tmp_path)
    assert (doctor.returncode, doctor.stderr) == (1, "")
    assert f"PROBLEM  Java: JAVA_HOME is {tmp_path}" in doctor.stdout
    refused = command("reproduce", JAVA_HOME=tmp_path)
    assert refused.returncode == 2
    assert "Traceback" not in refused.stderr


def test_reproduce_prints_the_table_and_writes_the_folder(tmp_path):
    arguments = "reproduce --scenario real --learner ARF --learner er --runs 2 --jobs 1 --out"
    done = CliRunner().invoke(main, [*arguments.split(), str(tmp_path)])
    assert done.exit_code == 0, done.output
    table = pd.read_csv(tmp_path / "table.csv", index_col="learner")
    mean, sd = PUBLISHED["real", "ARF"]["bwt"]
    assert table.loc["ARF", "bwt"] == pytest.approx(mean, abs=sd + SLACK)
    assert (
        f"{table.loc['er', 'k_avg']:.3f} ± {table.loc['er', 'k_avg_sd']:.3f}  0.27" in done.stdout
    )
    assert "H2  Stream learners forget under both drifts: not tested" in done.stdout

    cells = pd.read_csv(tmp_path / "checkpoints.csv").query("seen and learner == 'er'")
    assert cells["kappa"].mean() == pytest.approx(table.loc["er", "k_avg"])
    assert len(pd.read_csv(tmp_path / "rolling.csv")) == 4 * 600
    assert len([scl.Result.load(path) for path in (tmp_path / "runs").iterdir()]) == 4
    for figure in ("rolling.png", "checkpoints.png"):
        assert (tmp_path / figure).read_bytes().startswith(b"\x89PNG")
