"""FastSlow's time against ARF's, and its growth over 200 concepts. It needs an idle machine."""

import warnings
from dataclasses import replace

import numpy as np
from findings import report

import scl_moa as scl
from scl_moa.data.parts import Segment
from scl_moa.data.rows import concatenated

CONCEPTS, ROWS, STRETCH = 200, 1500, 40


def against_arf(drift):
    """Medians of five runs, taken in turns after one of each to warm up."""
    scenario = drift(0)
    times = [
        [scl.evaluate(spec, scenario, signals="none", progress=False).seconds for spec in specs]
        for specs in 6 * [("FastSlow", "ARF")]
    ]
    ours, forest = np.median(times[1:], axis=0)
    ratio, detail = ours / forest, f"{ours:.1f} s, {forest:.1f} s"
    return f"FastSlow and ARF, {scenario.name} drift", detail, ratio, "at most 3", ratio <= 3


def growth():
    """Each stretch of concepts is run as one segment, so that checkpoints are not timed."""
    trees = [f"generators.RandomTreeGenerator -r {n} -o 0 -d 4 -l 2" for n in range(CONCEPTS)]
    scenario = scl.scenarios.from_generators(trees, rows=ROWS, held_out=0)
    learner, results = scl.learners.FastSlow(scenario.schema, random_seed=0), []
    for start in range(0, CONCEPTS, STRETCH):
        rows = concatenated([part.rows for part in scenario.segments[start : start + STRETCH]])
        stretch = replace(scenario, concepts=scenario.concepts[:1], segments=[Segment(0, rows)])
        results.append(scl.evaluate(learner, stretch, progress=False))
    started = (learner.events()["kind"] == "start").sum()
    print(f"{started} concepts were started, and {len(learner.concepts())} are stored.")
    costs = {
        "size (MB)": [result.model_bytes / 1e6 for result in results],
        "time per row (µs)": [1e6 / result.rows_per_second for result in results],
    }
    for name, values in costs.items():
        ratio, detail = values[-1] / values[1], ", ".join(f"{value:.1f}" for value in values)
        yield f"Concepts 161-200 and 41-80: {name}", detail, ratio, "at most 1.25", ratio <= 1.25


if __name__ == "__main__":
    warnings.simplefilter("ignore", scl.ScoreWarning)
    drifts = scl.scenarios.virtual_drift, scl.scenarios.real_drift
    report([*map(against_arf, drifts), *growth()])
