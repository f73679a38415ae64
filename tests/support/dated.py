"""Dated streams, and a learner that keeps every row that it is asked about."""

import numpy as np
import pandas as pd
from capymoa.base import Regressor

import scl_moa as scl
from support.runs import quietly

HOUR = pd.Timedelta("1h")


def readings(rows=120, shops=1, seed=0):
    """Hourly, with some hours left out. A label is its row's number, so a lag shows its source."""
    rng = np.random.default_rng(seed)
    hours = np.sort(rng.choice(rows // shops * 9 // 8, rows // shops, replace=False)).repeat(shops)
    time = pd.Timestamp("2024-02-27") + hours * HOUR
    frame = pd.DataFrame({"time": time, "row": np.arange(rows, dtype=float)})
    frame["shop"] = np.concatenate([rng.permutation(shops) for _ in range(rows // shops)])
    frame["known"] = time + rng.integers(0, 7, rows) * HOUR
    return frame.assign(y=frame.row)


class Witness(Regressor):
    """Its copies share its log."""

    def __init__(self, schema):
        super().__init__(schema)
        self.asked = asked = {}
        self.learned = []
        self.note = lambda x: asked.__setitem__(int(x[0]), x.copy())
        self.had = {}

    def __str__(self):
        return "Witness"

    def train(self, instance):
        self.learned.append(int(instance.x[0]))

    def predict(self, instance):
        self.note(instance.x)
        self.had.setdefault(int(instance.x[0]), set(self.learned))
        return 0.0


def scenario_of(frame, **options):
    unused = [
        c
        for c in ("known", "shop")
        if c not in (options.get("by"), options.get("label_time"), options.get("delay_column"))
    ]
    usual = {"time": "time", "holdout": "none", "ignore": unused, "task": "regression"}
    return scl.scenarios.from_data(frame, "y", **usual | options)


def witnessed(scenario, **options):
    witness = Witness(scenario.schema)
    return witness, quietly(witness, scenario, **options)


def lags_by_hand(frame, row, lags, arrived):
    """From the rows of the frame before this one, of which some have had their labels arrive."""
    before, found = frame.iloc[:row], []
    before = before[before.shop == frame.shop[row]]
    for lag in lags:
        if isinstance(lag, int):
            source = before.index[-lag:][: len(before) >= lag]
        else:
            source = before.index[before.time == frame.time[row] - pd.Timedelta(lag)]
        found.append(frame.y[source[0]] if len(source) and source[0] in arrived else np.nan)
    return found
