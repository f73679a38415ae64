"""How `scl-moa evaluate` grows with a CSV file's rows, and its speed against CapyMOA's reader.

Run it with `make benchmark`, on an idle machine. It exits with status 1 if a target is missed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# One core for everything, the JVM's compiler and collector and child processes included.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from findings import report  # noqa: E402

import scl_moa as scl  # noqa: E402

BAYES = "moa:bayes.NaiveBayes"
BLOCK = 100_000


def write_csv(path, rows):
    """Eight numbers with three decimals, and a label that three of them decide."""
    rng = np.random.default_rng(0)
    for start in range(0, rows, BLOCK):
        frame = pd.DataFrame(rng.normal(size=(BLOCK, 8)).round(3)).add_prefix("f")
        frame["label"] = (frame.f0 + frame.f1 > frame.f2).astype(int)
        frame.to_csv(path, mode="a", header=not start, index=False)
    return path


def command(path):
    """The whole command's seconds and peak resident bytes."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "scl_moa", "evaluate", path, "--learner", BAYES]
    child = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def ours(path):
    result = scl.evaluate(BAYES, scl.scenarios.from_data(path), progress=False)
    return result.prequential(pooled=True)["accuracy"]


def capymoa(path):
    from capymoa.classifier import NaiveBayes
    from capymoa.evaluation import prequential_evaluation
    from capymoa.stream import stream_from_file

    stream = stream_from_file(str(path), target_type="categorical")
    return prequential_evaluation(stream, NaiveBayes(stream.get_schema())).accuracy() / 100


def seconds(run, path):
    start = time.perf_counter()
    accuracy = run(path)
    elapsed = time.perf_counter() - start
    print(f"{run.__name__}, {path.name}: {elapsed:.2f} s, accuracy {accuracy:.4f}", file=sys.stderr)
    return elapsed


def measure(folder):
    tiny, small, large = (write_csv(folder / f"{n}.csv", n) for n in (BLOCK, 10**6, 10**7))
    # First, since a child's peak starts from the size of its parent.
    (short, little), (long, much) = command(small), command(large)
    what, growth = "10,000,000 / 1,000,000 rows", long / short
    yield (
        f"Command: time, {what}",
        f"{long:.1f} s / {short:.1f} s",
        growth,
        "at most 11",
        growth <= 11,
    )
    detail, growth = f"{much / 1e6:.0f} MB / {little / 1e6:.0f} MB", much / little
    yield f"Command: peak memory, {what}", detail, growth, "at most 1.3", growth <= 1.3

    ours(tiny), capymoa(tiny)  # warm up
    short = statistics.median(seconds(ours, small) for _ in range(3))
    long, peer = seconds(ours, large), seconds(capymoa, small)
    detail, growth = f"{long:.1f} s / {short:.1f} s", long / short
    yield f"Python: time, {what}", detail, growth, "at most 11", growth <= 11
    detail, lead = f"{peer:.1f} s / {short:.1f} s", peer / short
    yield "CapyMOA / ours, 1,000,000 rows", detail, lead, "at least 10", lead >= 10


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        report(measure(Path(folder)))
