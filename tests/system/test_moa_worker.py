"""MOA in charge: Python learners in a child process."""

import io
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support.moa_tasks import (
    SEA,
    failure,
    has_ended,
    outcome,
    process_in,
    start,
    table,
    wait_for,
    workers,
)
from support.paths import TESTS
from support.processes import command, environment

import scl_moa as scl
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.serving import serve_this_jvm

TIMELESS = ["Kappa Statistic (percent)", "K_avg", "BWT"]


@pytest.fixture(autouse=True)
def with_workers(monkeypatch):
    monkeypatch.chdir(TESTS)
    java_class("moa.scl.bridge.Python").setHost(None)
    yield
    serve_this_jvm()
    wait_for(lambda: not workers())


def in_process(task):
    serve_this_jvm()
    return table(task)


@pytest.mark.parametrize(
    ("in_moa", "spec"), [("scl.ER", "ER"), ("bayes.NaiveBayes", "moa:bayes.NaiveBayes")]
)
def test_the_command_prints_the_scores_of_the_reference_study(in_moa, spec, tmp_path):
    path = tmp_path / "résultat.json"
    done = command("moa", f"EvaluateSCL -l {in_moa} -s (scl.Scenario -n real -r 0) -r 0 -j {path}")
    assert done.returncode == 0, done.stderr
    last = pd.read_csv(io.StringIO(done.stdout), na_values="?").iloc[-1]
    [expected] = scl.compare(spec, "real", runs=1, progress=False).results
    assert (last["K_avg"], last["BWT"]) == pytest.approx((expected.k_avg, expected.bwt), abs=1e-9)
    varying = {"learner": 0, "seconds": 0, "model_bytes": 0}
    assert scl.Result.load(path).summary() | varying == expected.summary() | varying


def test_a_worker_serves_a_users_scenario_from_the_current_folder():
    task = "EvaluateSCL -l bayes.NaiveBayes -s (scl.Scenario -n support.own_scenarios:sales) -f 50"
    assert table(task)[TIMELESS].equals(in_process(task)[TIMELESS])


def test_two_tasks_at_once_give_what_they_give_alone_even_if_one_prints():
    tasks = [
        f"EvaluateSCL -l ({learner}) -s ({SEA}) -f 50" for learner in ("scl.AGEM", "scl.Naive")
    ]
    noisy = tasks[1].replace("scl.Naive", "scl.Python -l support.moa_tasks:Noisy")
    threads = [start(tasks[0]), start(noisy)]
    together = [table(thread)[TIMELESS] for thread in threads]
    assert workers() == []
    assert all(
        rows.equals(in_process(t)[TIMELESS]) for rows, t in zip(together, tasks, strict=True)
    )


def test_nested_meta_learners_share_one_worker():
    learner = "meta.OzaBag -s 4 -l (drift.DriftDetectionMethodClassifier -l (scl.ER -n 8))"
    task = f"EvaluateSCL -l ({learner}) -s ({SEA}) -f 50"
    thread, seen = start(task), set()
    wait_for(lambda: seen.update(workers()) or not thread.isAlive())
    assert len(seen) == 1
    assert table(thread)[TIMELESS].equals(in_process(task)[TIMELESS])


def test_a_model_outlives_its_worker_in_a_file_and_in_memory(tmp_path):
    learn = "LearnModel -l (scl.ER -n 8) -s generators.SEAGenerator -m 1005"
    model = outcome(start(f"{learn} -O {tmp_path / 'er.moa'}"))
    wait_for(lambda: not workers())
    assert "model training instances = 1,005" in str(model).replace(".", ",")
    assert workers() == []

    examine = "-s (generators.SEAGenerator -i 2) -i 300 -f 300"
    from_file = table(f"EvaluateModel -m file:{tmp_path / 'er.moa'} {examine}")
    java_class("moa.core.SerializeUtils").writeToFile(
        java_class("java.io.File")(str(tmp_path / "later.moa")), model
    )
    for source in (f"({learn})", f"file:{tmp_path / 'later.moa'}"):
        expected = in_process(f"EvaluateModel -m {source} {examine}")
        assert from_file.iloc[:, :7].equals(expected.iloc[:, :7])


def test_an_exception_and_a_bad_spec_name_their_cause():
    raising = start("EvaluatePrequential -l (scl.Python -l support.moa_tasks:Raising)")
    assert "Did you mean memory_size?" in failure("EvaluateSCL -l (scl.Python -l ER(memory=1))")
    message = str(outcome(raising).getFailureReason().getMessage())
    assert message.startswith("Python raised ZeroDivisionError: café is closed")
    assert 'moa_tasks.py", line' in message


def test_a_learner_that_cannot_be_copied_has_no_checkpoint_scores():
    rows = table(f"EvaluateSCL -l (scl.Python -l support.moa_tasks:Unpicklable) -s ({SEA})")
    assert rows[["K_avg", "model serialized size (bytes)"]].isna().all(axis=None)


def stuck(task, mark):
    return f"{task} -l (scl.Python -l support.moa_tasks:Stuck(mark='{mark}'))"


def test_a_killed_worker_fails_the_task_and_had_no_socket(tmp_path):
    thread = start(stuck("EvaluateSCL", tmp_path / "mark"))
    worker = process_in(tmp_path / "mark")
    if sys.platform == "linux":
        held = {os.readlink(path) for path in Path(f"/proc/{worker}/fd").iterdir()}
        tables = [p for p in Path("/proc/net").iterdir() if p.name[:3] in ("tcp", "udp")]
        lines = [line.split() for path in tables for line in path.read_text().splitlines()[1:]]
        assert not held & {f"socket:[{line[9]}]" for line in lines}
    os.kill(worker, signal.SIGKILL)
    message = str(outcome(thread).getFailureReason().getMessage())
    assert "worker died" in message
    assert "killed" in message


def test_a_cancel_ends_even_a_stuck_worker(tmp_path):
    names = "EvaluateSCL", "EvaluatePrequential"
    ours, moas = (start(stuck(name, tmp_path / name)) for name in names)
    for name, thread in zip(names, (ours, moas), strict=True):
        process_in(tmp_path / name)
        thread.cancelTask()
    assert outcome(ours) is None
    assert "cancelled" in str(outcome(moas))
    assert (ours.isCancelled(), workers()) == (True, [])


def test_no_worker_outlives_a_killed_jvm(tmp_path):
    task = stuck("EvaluateSCL", tmp_path / "mark")
    with subprocess.Popen([sys.executable, "-m", "scl_moa", "moa", task], env=environment()) as jvm:
        worker = process_in(tmp_path / "mark")
        jvm.kill()
    assert wait_for(lambda: has_ended(worker))


def test_the_plain_java_command_and_its_ways_of_failing(tmp_path):
    line = shlex.split(command("moa", "--show-command", "TASK").stdout)[:-1]

    def run(task, python=None):
        chosen = [f"-Dscl.python={python}" if "scl.python" in w and python else w for w in line]
        return subprocess.run([*chosen, task], capture_output=True, text=True)

    # With MOA's learners, generators need no Python; and the agent measures the model.
    sized = run(f"EvaluatePrequential -l scl.ARF -s ({SEA}) -S", tmp_path / "none")
    assert pd.read_csv(io.StringIO(sized.stdout))["model serialized size (bytes)"][0] > 10_000
    assert run(f"EvaluateSCL -s ({SEA})", tmp_path / "none").returncode == 0

    (tmp_path / "python").write_text("#!/bin/sh\necho hello; echo No module named scl_moa >&2\n")
    (tmp_path / "python").chmod(0o755)
    for task, python, message in [
        ("EvaluateSCL -l scl.ER", tmp_path / "none", "SCL_MOA_PYTHON"),
        ("EvaluateSCL -l scl.ER", tmp_path / "python", "Its last output:\nNo module named"),
        ("EvaluateSCL -l (scl.ER -z 1)", None, "Unknown option: -z"),
    ]:
        failed = run(task, python)
        assert (failed.returncode, failed.stdout) == (2, "")
        assert message in failed.stderr
        assert "\tat " not in failed.stderr
