"""A study that is killed again and again, and what a second worker gains.

    python benchmarks/studies.py crashes
    python benchmarks/studies.py workers

`crashes` kills `scl-moa study` and its workers with SIGKILL at 20 random moments, from when it
starts to write until 8 seconds later, and then lets it end. `workers` times `scl-moa reproduce`,
start-up included, and needs two idle cores. Each exits with status 1 if its target is missed.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from findings import report

import scl_moa as scl

COMMAND = [sys.executable, "-m", "scl_moa"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
KILLS = 20
STUDY = """
runs = 6
save_every = 2500
delay = 50
scenarios = ["virtual", "real"]
learners = ["ER", "HAT"]
"""


def scores(folder):
    return [r.summary() | {"seconds": 0, "model_bytes": 0} for r in scl.load(folder).results]


def written(folder):
    return {(path, path.stat().st_mtime_ns) for path in folder.glob("study.json")}


def crashes(folder):
    (file := folder / "study.toml").write_text(STUDY)
    study, broken = [*COMMAND, "study", file, "--jobs", "2", "--out"], folder / "broken"
    rng, kills = random.Random(0), 0
    for _ in range(KILLS):
        before = written(broken)
        process = subprocess.Popen([*study, broken], start_new_session=True, **QUIET)
        while written(broken) == before and process.poll() is None:
            time.sleep(0.05)
        time.sleep(rng.uniform(0, 8))
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            kills += 1
        process.wait()
        counts = (len(list(broken.glob(f))) for f in ("runs/*.json", "unfinished/*.state"))
        print("Finished and unfinished runs:", *counts, file=sys.stderr)
    for out in (broken, folder / "unbroken"):
        subprocess.run([*study, out], check=True, **QUIET)
    pairs = list(zip(scores(broken), scores(folder / "unbroken"), strict=True))
    differing = sum(one != other for one, other in pairs)
    yield "Kills", "", kills, str(KILLS), kills == KILLS
    yield "Runs that differ from unbroken ones", f"of {len(pairs)}", differing, "0", not differing


def workers(_):
    seconds = []
    for jobs in "12":
        start = time.perf_counter()
        subprocess.run([*COMMAND, "reproduce", "--jobs", jobs], check=True, **QUIET)
        seconds.append(time.perf_counter() - start)
    ratio, detail = seconds[0] / seconds[1], f"{seconds[0]:.0f} s / {seconds[1]:.0f} s"
    yield "The reference study: one worker / two", detail, ratio, "at least 1.6", ratio >= 1.6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("job", choices=["crashes", "workers"])
    job = {"crashes": crashes, "workers": workers}[parser.parse_args().job]
    with tempfile.TemporaryDirectory() as name:
        report(list(job(Path(name))))
