"""The false alarms of `drift()`, and the planted shifts that it names.

    python benchmarks/input_drift.py [--seed 100]

Seeds 0 to 9 are for reporting. Tune on those from 100 up. It exits with status 1 if a target is
missed.
"""

import argparse
import warnings

import drift_streams as streams
import numpy as np
from drift_streams import moved, replaced, widened
from findings import report
from scipy.stats import ks_2samp

import scl_moa as scl

SEEDS, QUIET_ROWS, PER = 10, 20_000, 100_000

# The most false alarms in 100,000 rows of a column. Every line of `drift()` counts as one.
QUIET = {
    streams.steady: 0.1,
    streams.categories: 0.1,
    streams.heavy_tailed: 0.5,
    streams.wandering: 0.5,
    streams.daily: 0.5,
    streams.switched: None,  # its first switches cannot be told from shifts
}

# The column, its change, the rows after which the stream ends, and the seeds that must name it.
PLANTED = {
    "Mean, by 1 SD": (moved(1), "mean", 500, SEEDS),
    "Spread, doubled": (widened(2), "spread", 500, SEEDS),
    "A fifth missing": (replaced(np.nan, 0.2, streams.steady), "missing", 500, SEEDS),
    "A fifth new": (replaced("other", 0.2, streams.categories), "new categories", 500, SEEDS),
    "A category, 18% to 51%": (replaced("c2", 0.4, streams.categories), "share", 500, None),
    "Mean, by 0.5 SD": (moved(0.5), "mean", 500, None),
    "Mean, by 0.5 SD, later": (moved(0.5), "mean", 2000, None),
    "Mean, by 2 SD over 2,000 rows": (moved(2, over=2000), "mean", 2000, None),
    "Cauchy, by 5": (moved(5, streams.heavy_tailed, 1), "mean", 500, None),
    "Wandering, by 5 SD": (moved(35, streams.wandering, 1), "mean", 500, None),
    "Daily (24 rows), by 1 SD": (moved(1.5, streams.daily), "mean", 500, None),
    "Daily (288 rows), by 2 SD": (moved(4.8, streams.daily, 3), "mean", 500, None),
}


def drift(frame):
    rows = frame.assign(label=np.arange(len(frame)) % 2)
    scenario = scl.scenarios.from_data(rows, holdout="none")
    return scl.evaluate("moa:functions.MajorityClass", scenario, progress=False).drift()


def naive_alarms(frame):
    """Kolmogorov and Smirnov's test of each 200 rows against the last, at the 0.1% level."""
    windows = frame.to_numpy(float).reshape(-1, 200, frame.shape[1])
    return (ks_2samp(windows[:-1], windows[1:], axis=1, method="asymp").pvalue < 0.001).sum()


def false_alarms(family, seeds):
    frames = [streams.stream(np.random.default_rng(s), QUIET_ROWS, [family]) for s in seeds]
    alarms, units = sum(len(drift(frame)) for frame in frames), sum(f.size for f in frames) / PER
    detail = f"{alarms} in all"
    if family is not streams.categories:
        detail += f"; a naive test has {naive_alarms(frames[0]) / frames[0].size * PER:.1f}"
    return detail, alarms / units


def delay(seed, column, change, within):
    """Until the shift was noticed. NaN unless it is the first line, and noticed after it began."""
    rng = np.random.default_rng(seed)
    start, name = rng.integers(1000, 5000), f"x{rng.integers(streams.COLUMNS)}"
    frame = streams.stream(rng, start + within, streams.MIXED)
    frame[name] = column(rng, np.arange(len(frame)) - start)
    for first in drift(frame).head(1).itertuples():
        if (first.column, first.change) == (name, change) and first.noticed >= start:
            return first.noticed + 1 - start
    return np.nan


def measure(seeds):
    for family, most in QUIET.items():
        detail, rate = false_alarms(family, seeds)
        what = f"False alarms in {PER:,} rows: {family.__name__}"
        yield what, detail, rate, f"at most {most}" if most else "none", not most or rate <= most
    for what, (column, change, within, least) in PLANTED.items():
        delays = [d for seed in seeds if (d := delay(seed, column, change, within)) > 0]
        detail = f"after {min(delays)} to {max(delays)} rows" if delays else ""
        what = f"Named first within {within:,} rows: {what}"
        yield what, detail, len(delays), str(least or "none"), len(delays) >= (least or 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help=f"The first of {SEEDS}.")
    first = parser.parse_args().seed
    warnings.simplefilter("ignore", scl.ScoreWarning)
    report(measure(range(first, first + SEEDS)))
