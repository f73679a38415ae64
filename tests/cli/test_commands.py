from dataclasses import replace

import pandas as pd
import pytest
from click.testing import CliRunner
from support.commands import invoke
from support.runs import blobs

import scl_moa as scl
from scl_moa import registry
from scl_moa.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reproduce --learner ERR", "Did you mean ER?"),
        ("reproduce --scenario rael", "Did you mean real?"),
        ("reproduce --runs 0", "--runs"),
        (f"reproduce --out {__file__}/below", "Choose another --out"),
        ("embed nowhere --out x.npz", "nowhere"),
    ],
)
def test_a_mistake_gives_one_message_and_status_2(arguments, message):
    done = CliRunner().invoke(main, arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_list_shows_every_learner_with_its_defaults():
    shown = CliRunner().invoke(main, ["list"]).stdout
    for text in (*registry.LEARNERS, "memory_size=500", "learning_rate=0.001", "virtual"):
        assert text in shown


def test_reproduce_prints_and_writes_what_its_runs_scored(tmp_path, monkeypatch, without_figures):
    """tests/system/test_commands.py has the study at its full size."""
    monkeypatch.setattr(
        scl.scenarios, "real_drift", lambda s: replace(blobs(seed=s), name="real", seed=s)
    )
    done = invoke(
        *[
            "reproduce",
            "--scenario",
            "real",
            "--learner",
            "er",
            "--runs",
            "2",
            "--jobs",
            "1",
            "--out",
        ],
        tmp_path,
    )
    assert done.exit_code == 0, done.output
    k_avg, sd = pd.read_csv(tmp_path / "table.csv").loc[0, ["k_avg", "k_avg_sd"]]
    assert f"{k_avg:.3f} ± {sd:.3f}" in done.stdout
    assert "H2  Stream learners forget under both drifts: not tested" in done.stdout
    assert [run.seed for run in scl.load(tmp_path).results] == [0, 1]
