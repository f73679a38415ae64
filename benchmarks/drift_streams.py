"""The streams of input_drift.py: columns in which nothing happens, and shifts to plant in them."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

COLUMNS = 30
DAYS = (24, 48, 96, 288, 1440)


def steady(rng, rows, i):
    forms = (rng.normal, rng.uniform, rng.exponential, rng.poisson)
    return rng.random(rows) < 0.1 if i % 5 == 4 else forms[i % 5](size=rows)


def wandering(rng, rows, i):
    """Each value keeps most of the last, or all of it. Half of the columns are read with noise."""
    kept = (0.9, 0.99, 0.999, 1)[i % 4]
    path = lfilter([1], [1, -kept], rng.normal(size=rows + 5000))[5000:]
    return path + rng.normal(size=rows) * 5 * (i // 4 % 2)


def daily(rng, rows, i):
    """A wave or a peak each day, of a height that differs from day to day."""
    days = np.arange(rows) / DAYS[i % 5] + rng.random()
    wave = np.sin(2 * np.pi * days)
    heights = np.interp(days, np.arange(rows), rng.normal(3, 0.5, rows))
    return heights * (wave if i % 2 else np.maximum(wave, 0)) + rng.normal(size=rows)


def heavy_tailed(rng, rows, i):
    forms = (
        lambda: rng.standard_t(2, rows),
        lambda: rng.standard_cauchy(rows),
        lambda: rng.lognormal(0, 2, rows),
        lambda: rng.pareto(1, rows) * (rng.random(rows) < 0.05),
    )
    return forms[i % 4]()


def categories(rng, rows, i):
    """From 3 to 300 values, most of them rare. Half of the columns have gaps."""
    shares = 1 / np.arange(1, (3, 20, 300)[i % 3] + 1)
    values = rng.choice([f"c{k}" for k in range(len(shares))], rows, p=shares / shares.sum())
    return pd.Series(values).mask(rng.random(rows) < 0.1 * (i % 2))


def switched(rng, rows, i):
    """On for a third of each day."""
    return 5 * ((np.arange(rows) / DAYS[i % 5] + rng.random()) % 1 < 1 / 3) + rng.normal(size=rows)


MIXED = (steady, wandering, daily, heavy_tailed, categories)


def stream(rng, rows, families):
    """The families take turns."""
    made = (families[i % len(families)](rng, rows, i // len(families)) for i in range(COLUMNS))
    frame = pd.DataFrame({f"x{i}": column for i, column in enumerate(made)})
    return frame.astype(dict.fromkeys(frame.select_dtypes(bool), int))


def moved(by, family=steady, i=0, over=1):
    return lambda rng, since: family(rng, len(since), i) + by * np.clip((since + 1) / over, 0, 1)


def widened(by):
    return lambda rng, since: rng.normal(size=len(since)) * np.where(since < 0, 1, by)


def replaced(value, share, family):
    def column(rng, since):
        chosen = (since >= 0) & (rng.random(len(since)) < share)
        return pd.Series(family(rng, len(since), 0)).mask(chosen, value)

    return column
