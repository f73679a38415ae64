"""Runs MOA's tasks in the tests' own JVM, and learners that misbehave in a worker."""

import io
import os
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import scl_moa as scl
import scl_moa.evaluation  # noqa: F401  (makes this process the JVM's Python)
from scl_moa.jvm.runtime import java_class
from scl_moa.learners import Naive

SEA = (
    "scl.Concepts -n 200 -t 100 -o 1,2,1 "
    "-c (generators.SEAGenerator -f 1,generators.SEAGenerator -f 3)"
)


def moa_object(command, kind):
    return java_class("moa.options.ClassOption").cliStringToObject(command, java_class(kind), None)


def start(command):
    thread = java_class("moa.tasks.TaskThread")(moa_object(command, "moa.tasks.MainTask"))
    thread.start()
    return thread


def outcome(thread):
    thread.join(200_000)
    assert not thread.isAlive()
    return thread.getFinalResult()


def failure(command):
    thread = start(command)
    report = outcome(thread)
    assert thread.isFailed(), report
    return str(report.getFailureReason().getMessage())


def table(task):
    """The table of a command, or of a thread that has been started."""
    thread = start(task) if isinstance(task, str) else task
    result = outcome(thread)
    assert not thread.isFailed(), result
    return pd.read_csv(io.StringIO(str(result)), na_values="?", float_precision="round_trip")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def process_in(mark):
    wait_for(mark.exists)
    return int(mark.read_text())


def has_ended(process):
    listed = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True)
    return listed.stdout.strip()[:1] in (b"", b"Z")


def workers():
    children = java_class("java.lang.ProcessHandle").current().children().toArray()
    return [
        int(child.pid())
        for child in children
        if "scl_moa.cli.worker" in str(child.info().commandLine().orElse(""))
    ]


class Noisy(Naive):
    def update(self, x, y):
        print("\0scl-moa worker 1")
        os.write(1, b"\xff" * 9 + b"\n")
        assert os.read(0, 1) == b""
        super().update(x, y)


class Raising(Naive):
    def update(self, x, y):
        raise ZeroDivisionError("café is closed")


class Stuck(Naive):
    """Writes its process's number to a file, and never returns."""

    def __init__(self, schema, mark):
        super().__init__(schema)
        self.mark = mark

    def update(self, x, y):
        Path(self.mark + ".part").write_text(str(os.getpid()))
        Path(self.mark + ".part").rename(self.mark)
        time.sleep(3600)


class NeedsIds(Naive):
    needs_signals = "ids"


class Unpicklable(Naive):
    def update(self, x, y):
        self.lock = threading.Lock()
        super().update(x, y)


def stream(command):
    made = moa_object(command, "moa.streams.ExampleStream")
    made.prepareForUse()
    return made


def rest(moa_stream, most=10**6):
    rows = []
    while len(rows) < most and moa_stream.hasMoreInstances():
        rows.append(list(moa_stream.nextInstance().getData().toDoubleArray()))
    return rows


def streamed(scenario):
    return np.concatenate([np.c_[s.rows.x, s.rows.y] for s in scenario.segments]).tolist()


GENERATORS = [f"generators.SEAGenerator -f {f}" for f in (1, 3, 4)]


def sea(seed=0):
    return scl.scenarios.from_generators(
        GENERATORS[:2], order=[0, 1, 0], rows=200, held_out=100, seed=seed
    )


def as_columns(result):
    kappa, accuracy = result.scores(), result.scores("accuracy")
    pooled = result.prequential(pooled=True)
    return {
        "K_avg": result.k_avg,
        "BWT": result.bwt,
        "prequential kappa": result.prequential_kappa,
        "ACC": accuracy["final"],
        "forgetting": kappa["forgetting"],
        "positive BWT": kappa["positive_bwt"],
        "FWT": kappa["fwt"],
        "next-concept kappa": kappa["next_concept"],
        "anytime accuracy": accuracy["anytime"],
        "abstentions": result.abstentions,
        "average incremental accuracy": accuracy["incremental"],
        **{f"pooled {name.replace('_', ' ')}": pooled[name] for name in result._task.stream},
    }


def assert_same_scores(rows, result):
    expected = as_columns(result)
    assert rows.iloc[-1][list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)
