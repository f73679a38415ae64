"""Small scenarios for studies, and learners that count, fail or die."""

import os
import signal
import warnings
from pathlib import Path

import pytest

import scl_moa as scl
from scl_moa.learners import Naive
from support.runs import blobs


def small(seed, rows=205):
    return blobs(seed=seed, rows=rows)


def compare(learners, scenarios=small, **options):
    return scl.compare(learners, scenarios, progress=False, **options)


def compare_quietly(learners, scenarios=small, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", scl.ScoreWarning)
        return compare(learners, scenarios, **options)


def scores(study):
    return [result.summary() | {"seconds": 0, "model_bytes": 0} for result in study.results]


def stamps(folder):
    """Of the stored runs. A run that is done again gets a new file."""
    return {path.name: path.stat().st_mtime_ns for path in Path(folder).glob("runs/*.json")}


class Frail(Naive):
    """Fails on one seed for as long as a file exists, by raising or by killing its process."""

    def __init__(self, schema, *, on_seed, flag, kill=False, **options):
        super().__init__(schema, **options)
        self.fails, self.flag, self.kill = self.random_seed == on_seed, flag, kill

    def update(self, x, y):
        if self.fails and self.steps == 30 and os.path.exists(self.flag):
            if self.kill:
                os.kill(os.getpid(), signal.SIGKILL)
            raise ZeroDivisionError("frail")
        super().update(x, y)


def assert_a_failure_is_made_up(jobs, folder):
    """With several jobs, the failure is a worker's death."""
    (flag := folder / "flag").touch()
    frail = {"frail": f"support.studies:Frail(on_seed=1, flag={str(flag)!r}, kill={jobs > 1})"}
    cause = "worker process died" if jobs > 1 else "ZeroDivisionError: frail"
    with pytest.warns(scl.ScoreWarning, match=cause):
        study = compare(frail, runs=4, jobs=jobs, out=folder)
    assert [result.seed for result in study.results] == [0, 2, 3]
    (record,) = (folder / "failures").iterdir()
    assert cause in record.read_text()
    with pytest.warns(scl.ScoreWarning, match="1 of the 4 runs"):
        assert [failure.seed for failure in scl.load(folder).failures] == [1]
    flag.unlink()
    assert scores(compare(frail, runs=4, out=folder)) == scores(compare(frail, runs=4))
    assert not record.exists()
