"""Rows whose columns shift."""

import numpy as np
import pandas as pd

import scl_moa as scl
from support.runs import quietly

ROWS, START = 2600, 2000


def calm(rows=ROWS, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=[*"abcd"])
    frame["kind"] = rng.choice(["red", "green", "blue"], rows)
    frame["shop"] = rng.choice(["north", "south"], rows)
    return frame.assign(label=rng.choice(["yes", "no"], rows))


def shifted():
    """From row 2,000 on, each column but `d` is different in its own way."""
    frame, rng = calm(), np.random.default_rng(1)
    later = frame.index >= START
    frame["a"] += 3 * later
    frame["b"] *= 1 + 2 * later
    frame["c"] = frame["c"].mask(later & (rng.random(ROWS) < 0.3))
    frame["kind"] = frame["kind"].mask(later & (rng.random(ROWS) < 0.2), "pink")
    frame["shop"] = frame["shop"].mask(later & (rng.random(ROWS) < 0.8), "south")
    return frame


def watched(frame, run=None, **options):
    scenario = scl.scenarios.from_data(frame, target="label", **{"holdout": "none"} | options)
    return quietly("NaiveBayes", scenario, **run or {})


def named(shifts):
    return set(zip(shifts["column"], shifts["change"], strict=True))
