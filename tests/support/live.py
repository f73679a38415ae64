"""A stream given to a model row by row, to hold against its evaluation."""

import numpy as np
import pandas as pd

import scl_moa as scl
from support.runs import quietly


def orders(rows=240, seed=0):
    """Hourly, from two shops. The label follows the price, and tends to last."""
    rng = np.random.default_rng(seed)
    price = rng.normal(size=rows).round(3)
    amount = (price + 2 * np.sin(np.arange(rows) / 9) + rng.normal(0, 0.3, rows)).round(3)
    return pd.DataFrame(
        {
            "time": pd.date_range("2024-02-27", periods=rows // 2, freq="h").repeat(2).astype(str),
            "shop": ["north", "south"] * (rows // 2),
            "price": np.where(np.arange(rows) % 23 == 22, np.nan, price),
            "amount": amount,
            "late": np.where(amount > 0, "yes", "no"),
        }
    )


CLASSES = {"target": "late", "ignore": "amount", "time": "time"}
NUMBERS = {"target": "amount", "ignore": "late", "time": "time", "task": "regression"}


def evaluated(learner, frame, options, **how):
    scenario = scl.scenarios.from_data(frame, holdout="none", periods=1, **options)
    return quietly(learner, scenario, keep_predictions=True, **how)


def predictions_of(result):
    return [None if pd.isna(said) else said for said in result.predictions().prediction]


def replay(model, frame, delays, rows=None, ask="predict"):
    """The label of row i comes once row i + delays[i] has been predicted."""
    records, said = frame.to_dict("records"), []
    due = np.arange(len(frame)) + delays
    for i in range(len(frame)) if rows is None else rows:
        features = {key: cell for key, cell in records[i].items() if key != model.target}
        said.append(getattr(model, ask)(features, id=i))
        for earlier in np.flatnonzero(due == i):
            model.label(earlier, records[earlier][model.target])
    return said


def reloaded(model, folder):
    model.save(folder / "model")
    return scl.load_model(folder / "model")
