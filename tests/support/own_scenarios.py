"""A user's module of scenarios, and a network for the one of images."""

import numpy as np
import pandas as pd
from torch import nn

from scl_moa import scenarios
from support.drifts import Endless, stripes


def tasks(seed):
    split = scenarios.split_classes(stripes(), "task", concepts=3, seed=seed)
    return scenarios.with_blurred_boundaries(split, 0.1)


def users(seed):
    return scenarios.personalisation(seed, data=stripes(), users=3, visits=2, rows=50, held_out=30)


def images(seed):
    x = np.random.default_rng(seed).random((200, 1, 4, 4))
    data = scenarios.labelled((x, (4 * x[:, 0, 0, 0]).astype(int)))
    return scenarios.split_classes(data, concepts=2, seed=seed)


def cnn(schema):
    return nn.Sequential(nn.Conv2d(1, 2, 3), nn.Flatten(), nn.Linear(8, 4))


def sales(seed):
    """Has dates, series, lags, text, weights, and labels that come by the clock."""
    rng = np.random.default_rng(0)
    sold = rng.random(300) < 0.5
    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(300) // 2, "h")
    columns = {"time": time, "known": time + pd.Timedelta("3h"), "shop": [*"ab"] * 150}
    columns |= {"note": np.where(sold, "busy day", "slow day"), "weight": rng.integers(1, 3, 300)}
    roles = {"time": "time", "label_time": "known", "by": "shop", "weight": "weight"}
    frame = pd.DataFrame(columns).assign(size=rng.random(300), sold=sold)
    return scenarios.from_data(frame, seed=seed, lags=[5, "6h"], text="note", **roles)


def late(seed):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.random(200), "wait": rng.integers(0, 30, 200)})
    return scenarios.from_data(frame.assign(y=frame["x"] > 0.5), delay_column="wait", seed=seed)


def growing(seed):
    return Endless.make()


def seedless():
    return tasks(0)


def data_only(seed):
    return stripes()
