"""What lags and the calendar cost, and how memory grows with the rows when they are on.

Times are CPU time, and both sides of a ratio take turns, so the machine need not be idle. It exits
with status 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from findings import report

import scl_moa as scl

BLOCK, SENSORS = 10_000, 10
PLAIN = {"time": "time", "holdout": "none"}
DERIVED = PLAIN | {"calendar": True, "lags": "1,24,1h,7d", "by": "sensor"}
# The first ignores the features, so its ratio is the cost of making them.
LEARNERS = {
    "moa:functions.MajorityClass": 200_000,
    "NaiveBayes": 200_000,
    "HAT": 100_000,
    "ARF": 20_000,
    "ER": 20_000,
}


def write_csv(path, rows):
    """Sensors that report eight numbers every ten minutes. Three of those decide the label."""
    rng = np.random.default_rng(0)
    for start in range(0, rows, BLOCK):
        steps, sensors = np.divmod(np.arange(start, start + BLOCK), SENSORS)
        frame = pd.DataFrame(rng.normal(size=(BLOCK, 8)).round(3)).add_prefix("f")
        frame["time"] = np.datetime64("2020-01-01") + steps * np.timedelta64(10, "m")
        frame["sensor"] = np.char.add("s", sensors.astype(str))
        frame["label"] = (frame.f0 + frame.f1 > frame.f2).astype(int)
        frame.to_csv(path, mode="a", header=not start, index=False)
    return path


def peak_bytes(path):
    options = [f"--{name}={value}".removesuffix("=True") for name, value in DERIVED.items()]
    command = ["evaluate", path, "--learner=NaiveBayes", "--delay=10min", *options]
    child = subprocess.Popen([sys.executable, "-m", "scl_moa", *command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def cpu_seconds(learner, path, options):
    """From the file to the result, in all threads of the process."""
    start = time.process_time()
    scl.evaluate(learner, scl.scenarios.from_data(path, **options), progress=False)
    return time.process_time() - start


def measure(folder):
    files = {n: write_csv(folder / f"{n}.csv", n) for n in {*LEARNERS.values(), 2_000_000}}
    # First, since a child's peak starts from the size of its parent.
    little, much = peak_bytes(files[200_000]), peak_bytes(files[2_000_000])
    detail, growth = f"{much / 1e6:.0f} MB / {little / 1e6:.0f} MB", much / little
    yield "Peak memory, 2,000,000 / 200,000 rows", detail, growth, "at most 1.3", growth <= 1.3

    for learner, rows in LEARNERS.items():
        times = [[cpu_seconds(learner, files[rows], o) for o in (DERIVED, PLAIN)] for _ in range(6)]
        derived, plain = np.median(times[1:], axis=0)
        what, cost = f"{learner}, {rows:,} rows: derived / plain", derived / plain
        yield what, f"{derived:.2f} s / {plain:.2f} s", cost, "under 1.5", cost < 1.5


if __name__ == "__main__":
    warnings.simplefilter("ignore", scl.ScoreWarning)
    with tempfile.TemporaryDirectory() as folder:
        report(measure(Path(folder)))
