"""Speed against CapyMOA, Avalanche, River and plain PyTorch, and how time and memory grow.

Run it with `make benchmark`, on an idle machine. It exits with status 1 if a target is missed.
"""

import argparse
import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

# One core for everything, the JVM's compiler and collector and the peers' processes included.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import numpy as np  # noqa: E402
from findings import report  # noqa: E402
from torch import nn  # noqa: E402

import scl_moa as scl  # noqa: E402
from scl_moa.defaults import JVM_ARGS  # noqa: E402
from scl_moa.jvm.callbacks import implement  # noqa: E402
from scl_moa.jvm.garbage import only_new_garbage  # noqa: E402
from scl_moa.jvm.runtime import java_class  # noqa: E402
from scl_moa.learners.serving import serve_this_jvm  # noqa: E402
from scl_moa.scenarios.scenario import Scenario  # noqa: E402


def as_module(schema, random_seed):
    def model(schema):
        return nn.Sequential(nn.Linear(30, 512), nn.ReLU(), nn.Linear(512, 2))

    return scl.learners.ER(schema, model=model, random_seed=random_seed)


def virtual(seed):
    return scl.scenarios.virtual_drift(seed=seed)


def classes(seed):
    """With two classes, Avalanche's MIR would replay nothing, and our GDumb would fit once."""
    return scl.scenarios.split_classes(scl.scenarios.mnist_features(), seed=seed)


def short_virtual(seed):
    """The 200 batches that Avalanche's A-GEM can take as a stream."""
    whole = virtual(seed)
    segments = [(str(i), s.rows.x[:400], s.rows.y[:400]) for i, s in enumerate(whole.segments)]
    held_out = {str(i): (c.held_out.x, c.held_out.y) for i, c in enumerate(whole.concepts)}
    return scl.scenarios.from_segments(segments, held_out)


OURS = {
    "ER, built-in MLP": "ER",
    "ER, batches of 1": "ER(batch_size=1, preprocess=True)",
    "ER, nn.Module": as_module,
    "ARF, 10 trees": "ARF",
    "EWC": "EWC(fisher_rows=256)",
    "LwF": "LwF",
    "GDumb": "GDumb(refit_every=None)",
    "RAR": "RAR",
    "AGEM": "AGEM",
    "MIR": "MIR(candidates=50, memory='class-balanced')",
}
LONG = 120
"""A peer that takes more seconds than this is run only once."""
# For each scenario: ours, the peer, and the least ratio of their times.
RACES = {
    virtual: [
        ("ER, built-in MLP", "capymoa_er", 12),
        ("ER, built-in MLP", "plain_er", 5),
        ("ER, batches of 1", "plain_er_single", 10),
        ("ER, nn.Module", "plain_er", 1.2),
        ("ER, built-in MLP", "avalanche_er", 40),
        ("ER, nn.Module", "capymoa_er", 2),
        ("ARF, 10 trees", "river_arf", 2),
        ("EWC", "capymoa_ewc", 2),
        ("LwF", "capymoa_lwf", 2),
        ("RAR", "capymoa_rar", 2),
        ("AGEM", "avalanche_agem", 10),
    ],
    classes: [("GDumb", "capymoa_gdumb", 2), ("MIR", "avalanche_mir", 10)],
    short_virtual: [("AGEM", "avalanche_agem_online", 10)],
}


def time_ours(learner, scenario, **options):
    """The whole call, which is more than the result's own `seconds`."""
    start = time.perf_counter()
    result = scl.evaluate(learner, scenario, signals="boundaries", progress=False, **options)
    return {"seconds": time.perf_counter() - start, "accuracy": result.scores("accuracy")["final"]}


def time_peer(python, name, rows):
    script = Path(__file__).with_name("peers.py")
    done = subprocess.run([python, script, name, rows], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{name} failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def write_rows(scenario, path):
    arrays = {}
    for i, (segment, concept) in enumerate(zip(scenario.segments, scenario.concepts, strict=True)):
        for part, rows in (("train", segment.rows), ("test", concept.held_out)):
            arrays |= {f"{part}_x{i}": rows.x, f"{part}_y{i}": rows.y.astype(np.int64)}
    np.savez(path, **arrays)


def against_peers(python, repeats, make_scenario, races):
    scenario = make_scenario(0)
    timings = {name: [] for race in races for name in race[:2]}
    for name in 3 * [name for name in timings if name in OURS]:
        time_ours(OURS[name], make_scenario(100))  # warm up
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.npz")
        write_rows(scenario, rows)
        for _ in range(repeats):  # in turns, so that a slow spell falls on all alike
            for name, runs in timings.items():
                if runs and runs[0]["seconds"] > LONG:
                    continue
                ours = name in OURS
                runs.append(
                    time_ours(OURS[name], scenario) if ours else time_peer(python, name, rows)
                )
                print(name, runs[-1], file=sys.stderr)
    seconds = {n: statistics.median(run["seconds"] for run in runs) for n, runs in timings.items()}
    for ours, peer, target in races:
        ratio = seconds[peer] / seconds[ours]
        detail = f"{seconds[peer]:.2f} s / {seconds[ours]:.2f} s"
        yield f"{peer} / {ours}", detail, ratio, f"at least {target}", ratio >= target


def repeated(scenario, times):
    """The scenario with each segment's rows `times` over, in the same memory."""

    class Repeated(Scenario):
        def parts(self):
            for part in super().parts():
                yield from [part] * (times if hasattr(part, "segment") else 1)

    return Repeated(scenario.name, scenario.layout, scenario.concepts, scenario.segments)


def heap_at_end(learner, times):
    """Bytes that are alive in the JVM once the last block has been handed over."""
    scenario, readings = repeated(scl.scenarios.real_drift(seed=0), times), []

    class Watched(type(scenario)):
        def parts(self):
            yield from super().parts()
            java_class("java.lang.System").gc()
            runtime = java_class("java.lang.Runtime").getRuntime()
            readings.append(int(runtime.totalMemory() - runtime.freeMemory()))

    fields = (scenario.name, scenario.layout, scenario.concepts, scenario.segments)
    scl.evaluate(learner, Watched(*fields), progress=False)
    return readings[0]


def growth(repeats):
    base = scl.scenarios.real_drift(seed=0)
    for learner, times in (("moa:bayes.NaiveBayes", 10), ("ER", 1)):
        scenarios = repeated(base, times), repeated(base, 10 * times)
        time_ours(learner, scenarios[0])
        pairs = [[time_ours(learner, s)["seconds"] for s in scenarios] for _ in range(repeats)]
        short, long = np.median(pairs, axis=0)
        what = f"{learner}: time for {10 * times * base.rows:,} / {times * base.rows:,} rows"
        yield what, f"{long:.2f} s / {short:.2f} s", long / short, "at most 11", long / short <= 11


def heap():
    # Each in a new process, since an earlier run's 4 MB buffer may not have been freed yet.
    # By default a full collection leaves some dead space, which would count as alive.
    compacting = {"CAPYMOA_JVM_ARGS": f"{JVM_ARGS} -XX:MarkSweepDeadRatio=0"}
    with patch.dict(os.environ, compacting), ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        short, long = fresh.map(heap_at_end, 2 * ["moa:bayes.NaiveBayes"], (10, 100))
    what = "moa:bayes.NaiveBayes: live heap after 6,000,000 / 600,000 rows"
    detail = f"{long / 1e6:.2f} MB / {short / 1e6:.2f} MB"
    yield what, detail, long / short, "at most 1.05", long / short <= 1.05


def delays(repeats):
    scenario = scl.scenarios.real_drift(seed=0)
    for learner in ("ARF", "ER"):
        pairs = [
            [time_ours(learner, scenario, delay=rows)["seconds"] for rows in (0, 1000)]
            for _ in range(2 + 2 * repeats)
        ]
        prompt, late = np.median(pairs[2:], axis=0)  # the first ones warm the JVM
        what, ratio = f"{learner}: time with a delay of 1,000 rows / with none", late / prompt
        yield what, f"{late:.2f} s / {prompt:.2f} s", ratio, "at most 1.2", ratio <= 1.2


def time_under_moa(command):
    """Wall time of MOA's task, table and all, from when its worker is ready."""
    task = java_class("moa.options.ClassOption").cliStringToObject(
        command, java_class("moa.tasks.MainTask"), None
    )
    changes = []
    monitor = implement(
        "moa.tasks.TaskMonitor",
        setCurrentActivity=lambda activity, _: changes.append(time.perf_counter()),
        setCurrentActivityFractionComplete=lambda _: None,
        **dict.fromkeys(("taskShouldAbort", "isCancelled", "resultPreviewRequested"), bool),
    )
    java_class("moa.scl.bridge.Python").setHost(None)  # so that it starts a worker
    try:
        # Else JPype would have this Python collect after Java does. MOA's own process has none.
        with only_new_garbage():
            task.doTask(monitor, None)
    finally:
        serve_this_jvm()
    return changes[-1] - changes[-2]


def under_moa(repeats):
    scenario = scl.scenarios.real_drift(seed=0)
    command = "EvaluateSCL -l scl.ER -s (scl.Scenario -n real -r 0) -r 0"
    pairs = [
        (time_ours("ER", scenario)["seconds"], time_under_moa(command))
        for _ in range(4 + 3 * repeats)
    ]
    python, moa = np.median(pairs[4:], axis=0)  # the first ones warm the JVM
    print("ER under Python and MOA", pairs, file=sys.stderr)
    detail = f"{moa:.2f} s / {python:.2f} s"
    yield "ER under MOA / under Python", detail, moa / python, "at most 1.5", moa / python <= 1.5


def interrupts():
    long = repeated(scl.scenarios.real_drift(seed=0), 167)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for learner in ("ARF", "ER"):
        threading.Timer(3, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.perf_counter()
        with contextlib.suppress(KeyboardInterrupt):
            scl.evaluate(learner, long, progress=False)
        delay = time.perf_counter() - start - 3
        yield (
            f"{learner}: seconds to obey Ctrl-C in 10 million rows",
            "",
            delay,
            "at most 2",
            delay <= 2,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", help="the Python of the peers' environment; else no peers")
    parser.add_argument("--repeats", type=int, default=3, help="the median of this many is used")
    parser.add_argument("--only", nargs="+", choices=OURS, help="just these, against their peers")
    given = parser.parse_args()
    findings = []
    if not given.only:
        findings += [*growth(given.repeats), *heap(), *under_moa(given.repeats), *interrupts()]
        findings += delays(given.repeats)
    for make_scenario, races in RACES.items() if given.peers else ():
        chosen = [race for race in races if race[0] in (given.only or OURS)]
        findings += against_peers(given.peers, given.repeats, make_scenario, chosen)
    report(findings)


if __name__ == "__main__":
    main()
