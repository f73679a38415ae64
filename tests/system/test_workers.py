"""Studies on worker processes, and studies that are killed."""

import os
import signal
import subprocess
import sys
import time
import warnings
from contextlib import closing

import numpy as np
import pandas as pd
import psutil
import pytest
from support.environments import levers
from support.moa_tasks import has_ended, process_in, wait_for
from support.processes import command, environment
from support.runs import Echo
from support.studies import assert_a_failure_is_made_up, compare, scores, stamps
from support.tables import shop

import scl_moa as scl
from scl_moa.scenarios import open_data
from scl_moa.studies.grid import Job
from scl_moa.studies.workers import Processes
from scl_moa.worker_processes import made_by, started_early


def test_workers_give_the_serial_results_after_a_moa_learner_was_used():
    learners = {"ARF": "ARF", "mine": lambda s, random_seed: scl.learners.ER(s, random_seed=2)}
    serial = compare(learners, runs=4)
    assert scores(compare(learners, runs=4, jobs=2)) == scores(serial)


def test_a_workers_exception_arrives_with_its_type():
    class Faulty(Echo):
        def predict_proba(self, instance):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        compare(Faulty, runs=2, jobs=2)


def test_a_worker_that_dies_is_reported():
    class Dying(Echo):
        def predict_proba(self, instance):
            os._exit(9)

    with pytest.raises(scl.InputError, match="jobs=1"):
        compare(Dying, runs=2, jobs=2)


def test_workers_are_kept_from_tuning_on_though_their_memory_grows():
    def grow(job, source):
        sys.ballast = [*getattr(sys, "ballast", []), b"x" * 350_000_000]
        time.sleep(1.1)
        return os.getpid()

    jobs = [Job("", "", None, "", "", seed) for seed in range(2)]
    with closing(Processes(2)) as workers:
        assert len({pid for _ in range(3) for _, pid in workers.run(grow, jobs)}) == 2


def test_workers_read_the_file_for_themselves(tmp_path):
    shop(300).to_csv(tmp_path / "d.csv", index=False)
    make = open_data(tmp_path / "d.csv", periods=2)
    one, two = (
        scl.compare("moa:bayes.NaiveBayes", make, runs=2, jobs=j, keep_models=True) for j in (1, 2)
    )
    assert one.runs().k_avg.tolist() == two.runs().k_avg.tolist()
    assert one.runs().k_avg.nunique() == 2
    assert one.results[1].model.predict(shop()).equals(two.results[1].model.predict(shop()))


def test_agents_run_from_a_study_file_and_leave_no_warning(tmp_path):
    (tmp_path / "s.toml").write_text("""
        runs = 2
        learners = ["QLearning"]
        scenarios = [{ source = "support.environments:levers", episodes = 20 }]""")
    done = command("study", "s.toml", "--jobs", 2, cwd=tmp_path)
    assert done.returncode == 0 and "leaked" not in done.stderr, done.stderr
    serial = compare("QLearning", lambda seed: levers(seed, episodes=20), runs=2)
    assert scores(scl.load(tmp_path / "s")) == scores(serial)


SMALL = 'scenarios = ["support.studies:small"]\n'


def started(folder, *flags):
    return subprocess.Popen(
        [sys.executable, "-m", "scl_moa", "study", "s.toml", *flags],
        cwd=folder,
        env=environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def test_a_busy_worker_ends_with_a_study_that_is_killed(tmp_path):
    spec = f"support.moa_tasks:Stuck(mark='{tmp_path / 'mark'}')"
    (tmp_path / "s.toml").write_text(f'{SMALL}learners = ["{spec}"]\nruns = 2\n')
    with started(tmp_path, "--jobs", "2") as process:
        worker = process_in(tmp_path / "mark")
        process.kill()
    assert wait_for(lambda: has_ended(worker))


def test_a_killed_study_and_two_at_once_end_as_an_unbroken_one(tmp_path):
    """benchmarks/studies.py kills a larger one twenty times."""
    text = SMALL + 'learners = ["ER", "HAT"]\nruns = 12\nsave_every = 150\n'
    (tmp_path / "s.toml").write_text(text)
    process, out = started(tmp_path, "--jobs", "1"), tmp_path / "s"
    while len(stamps(out)) < 3:
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    kept = stamps(out)
    with pytest.warns(scl.ScoreWarning, match="not ended"):
        assert len(scl.load(out).results) == len(kept) < 24
    both = [started(tmp_path, "--jobs", "1") for _ in range(2)]
    assert [process.wait(240) for process in both] == [0, 0]
    unbroken = compare(["ER", "HAT"], runs=12)
    assert scores(scl.load(out)) == scores(unbroken)
    assert kept.items() <= stamps(out).items()
    np.testing.assert_allclose(pd.read_csv(out / "table.csv")["bwt"], unbroken.table()["bwt"])


def test_a_workers_death_is_recorded_the_others_go_on_and_it_is_made_up(tmp_path):
    assert_a_failure_is_made_up(2, tmp_path)


@pytest.mark.parametrize("chosen", [None, "-Xmx1g -XX:+UseParallelGC"])
def test_a_jvm_has_the_serial_collector_unless_the_user_has_chosen(monkeypatch, chosen):
    def arguments(job, source):
        from scl_moa.jvm.runtime import java_class

        runtime = java_class("java.lang.management.ManagementFactory").getRuntimeMXBean()
        return [str(each) for each in runtime.getInputArguments() if each.endsWith("GC")]

    monkeypatch.delenv("CAPYMOA_JVM_ARGS")
    if chosen:
        monkeypatch.setenv("CAPYMOA_JVM_ARGS", chosen)
    jobs = [Job("", "", None, "", "", seed) for seed in range(2)]
    with closing(Processes(2)) as workers:
        found = [outcome for _, outcome in workers.run(arguments, jobs)]
    assert found == 2 * [["-XX:+UseParallelGC" if chosen else "-XX:+UseSerialGC"]]


def test_workers_that_were_started_early_take_the_jobs_and_a_dead_one_is_replaced():
    jobs = [Job("", "", None, "", "", seed) for seed in range(2)]
    with started_early(2, 2) as started:
        killed, kept = (pool.submit(os.getpid).result() for pool in started)
        assert started[1].submit(lambda: "scl_moa.studies" in sys.modules).result()
        assert started[0].submit(os._exit, 1).exception()
        with closing(Processes(2, started)) as workers:
            found = dict(workers.run(lambda job, source: os.getpid(), jobs))
    assert found[1] == kept and isinstance(found[0], int) and found[0] != killed
    assert not any(map(psutil.pid_exists, found.values()))


@pytest.mark.parametrize(("jobs", "runs"), [(1, 9), (4, 1)])
def test_no_worker_is_started_for_runs_that_stay_here(jobs, runs):
    with started_early(jobs, runs) as started:
        assert started == []


def test_what_workers_make_comes_with_its_warnings_and_a_failure_is_repeated_here():
    here = os.getpid()

    def warning():
        warnings.warn("Few rows.", scl.ScoreWarning, stacklevel=1)
        return os.getpid()

    def failing():
        raise ValueError(os.getpid())

    with started_early(2, 2) as started:
        with pytest.warns(scl.ScoreWarning, match="Few rows") as caught:
            assert made_by(started, warning) == started[0].submit(os.getpid).result()
        assert len(caught) == 1
        with pytest.raises(ValueError, match=f"^{here}$"):
            made_by(started, failing)
        assert made_by(started, lambda: os.getpid() == here or os._exit(1))
    assert made_by([], os.getpid) == here
