"""A million rows and their labels through `scl-moa run`: whether its memory and latency stay flat.

    python benchmarks/soak.py [--rows 1000000] [--learner NaiveBayes]

Each row has an id, eight numbers and a category. Labels come 1,000 rows late, and one in a hundred
never does. It exits with status 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from findings import report

import scl_moa as scl

BLOCK, TIMED, DELAY, PARTS = 10_000, 400, 1000, 10
# The most that each may be in any later tenth of the rows, as a multiple of the second tenth's.
TARGETS = {"Memory, MB": 1.1, "Median latency, µs": 1.25, "CPU time for a line, µs": 1.25}


def blocks(rows):
    rng, labels = np.random.default_rng(0), {}
    for start in range(0, rows, BLOCK):
        frame = pd.DataFrame(rng.normal(size=(BLOCK, 8)).round(3)).add_prefix("f")
        frame["shop"] = rng.choice([*"abcde"], BLOCK)
        lines = []
        for id, row in enumerate(frame.to_dict("records"), start):
            lines.append({"id": id} | row)
            if id % 100:
                labels[id] = row["f0"] + row["f1"] > row["f2"]
            if id - DELAY in labels:
                lines.append({"id": id - DELAY, "late": labels.pop(id - DELAY)})
        yield [json.dumps(line).encode() + b"\n" for line in lines]


def soak(child, rows):
    """A block's first lines each wait for their answer, and are timed. The rest go all at once."""

    def send(text):
        child.stdin.write(text)
        child.stdin.flush()

    def receive():
        if b'"error"' in (answer := child.stdout.readline()) or not answer:
            child.kill()
            sys.exit(f"scl-moa run failed: {answer}")

    process = psutil.Process(child.pid)
    with ThreadPoolExecutor(1) as sender:
        for lines in blocks(rows):
            waits, used = [], sum(process.cpu_times()[:2])
            for line in lines[:TIMED]:
                start = time.perf_counter()
                send(line)
                receive()
                waits.append(time.perf_counter() - start)
            sender.submit(send, b"".join(lines[TIMED:]))
            for _ in lines[TIMED:]:
                receive()
            cpu = (sum(process.cpu_times()[:2]) - used) / len(lines)
            yield process.memory_info().rss / 1e6, np.median(waits) * 1e6, cpu * 1e6


def measure(path, rows, learner):
    scl.new_model(learner, target="late", max_waiting=2 * DELAY).save(path)
    command = [sys.executable, "-m", "scl_moa", "run", path, "--save-every", "50000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        measured = np.array([*soak(child, rows)])
        child.communicate()
    tenths = pd.DataFrame([np.mean(p, 0) for p in np.array_split(measured, PARTS)], columns=TARGETS)
    print(tenths.set_axis(range(1, PARTS + 1)).rename_axis("Tenth").round().to_string())
    for name, most in TARGETS.items():
        early, late = tenths[name][1], tenths[name][2:].max()
        what, detail = f"{name}: greatest later tenth / second", f"{late:,.0f} / {early:,.0f}"
        yield what, detail, late / early, f"at most {most}", late / early <= most
    answered = scl.load_model(path).progress.answered
    yield "Rows in the saved model / sent", f"{answered:,}", answered / rows, "1", answered == rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--learner", default="NaiveBayes", metavar="SPEC")
    given = parser.parse_args()
    if given.rows <= 0 or given.rows % (BLOCK * PARTS):
        parser.error(f"--rows must be a multiple of {BLOCK * PARTS:,}.")
    with tempfile.TemporaryDirectory() as folder:
        report(measure(Path(folder) / "soak.model", given.rows, given.learner))
