"""The runs of real_streams.py in plain pandas, River and scikit-learn, without scl_moa."""

import re
import zlib

import numpy as np
import pandas as pd
from river import forest, naive_bayes
from sklearn import metrics
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

WINDOW, EVERY, EARLY_FITS = 5000, 500, (25, 50, 100, 200, 400)
DAY = pd.Timedelta("24h")


def arrivals(times, known):
    """The rows in the order of their labels' arrival, and how many have arrived before each row."""
    assert (known > times).all()
    order = np.argsort(known.to_numpy(), kind="stable")
    return order, np.searchsorted(known.to_numpy()[order], times.to_numpy(), side="right")


def refitted(make, x, y, order, arrived):
    """Each fitted model, with the rows that it answers."""
    fits = np.array([0, *EARLY_FITS, *range(EVERY, len(y), EVERY)])
    latest = fits[np.searchsorted(fits, arrived, side="right") - 1]
    for labels in np.unique(latest[latest > 0]):
        window = order[:labels][-WINDOW:]
        inputs = np.where(np.isnan(x[window]).all(0), 0, x)
        rows = np.flatnonzero(latest == labels)
        yield make(random_state=0).fit(inputs[window], y[window]), rows, inputs[rows]


def flights(path):
    frame = pd.read_csv(path, parse_dates=["time", "landed"])
    order, arrived = arrivals(frame.time, frame.landed)
    features, y = frame.drop(columns=["time", "landed", "target"]), frame.target.to_numpy()
    boosted, grown = np.full((2, len(y)), 0.5)  # an abstention gives both classes the same

    x = pd.get_dummies(features).to_numpy(float)
    for model, rows, inputs in refitted(HistGradientBoostingClassifier, x, y, order, arrived):
        boosted[rows] = model.predict_proba(inputs)[:, list(model.classes_).index("late")]

    model = forest.ARFClassifier(nominal_attributes=["carrier", "dest"], seed=0)
    records, learned = features.to_dict("records"), 0
    for row, record in enumerate(records):
        for earlier in order[learned : arrived[row]]:
            model.learn_one(records[earlier], y[earlier])
        learned = arrived[row]
        if shares := model.predict_proba_one(record):
            grown[row] = shares.get("late", 0)

    return {
        name: {
            "pr_auc": metrics.average_precision_score(y == "late", late),
            "roc_auc": metrics.roc_auc_score(y == "late", late),
            "brier": metrics.brier_score_loss(y == "late", late),
        }
        for name, late in {"booster": boosted, "forest": grown}.items()
    }


def pm25(path):
    frame = pd.read_csv(path, parse_dates=["time"])
    order, arrived = arrivals(frame.time, frame.time + DAY)
    y, time = frame.target.to_numpy(float), frame.time.dt

    def before(days):
        return frame.set_index("time").target.reindex(frame.time - days * DAY).to_numpy()

    columns = [frame[name] for name in ("DEWP", "TEMP", "PRES", "Iws", "Is", "Ir")]
    season = (time.dayofyear - 1) / (365 + time.is_leap_year)
    for place, length in (time.hour, 24), (time.weekday, 7), (season, 1):
        angle = 2 * np.pi * place / length
        columns += [place] * (length > 1) + [np.sin(angle), np.cos(angle)]
    x = np.column_stack([*columns, before(1), before(2), before(7), pd.get_dummies(frame.cbwd)])

    # An abstention is scored as the mean so far, and without any label as 0.
    boosted = np.r_[0, y.cumsum()][arrived] / np.maximum(arrived, 1)
    for model, rows, inputs in refitted(HistGradientBoostingRegressor, x, y, order, arrived):
        boosted[rows] = model.predict(inputs)
    seasonal = np.r_[0, y][arrived]
    for days in range(8, 0, -1):
        seasonal = np.where(np.isnan(before(days)), seasonal, before(days))

    return {
        name: {
            "rmse": metrics.root_mean_squared_error(y, said),
            "mae": metrics.mean_absolute_error(y, said),
        }
        for name, said in {"booster": boosted, "seasonal": seasonal}.items()
    }


def headlines(path):
    frame, model, said = pd.read_csv(path), naive_bayes.ComplementNB(), []
    for text, topic in zip(frame.text, frame.target, strict=True):
        words = re.findall(r"\w\w+|[!?]", text.casefold())
        row = dict.fromkeys(sorted(zlib.crc32(word.encode()) % 4096 for word in words), 1)
        said.append(model.predict_one(row) or -1)
        model.learn_one(row, topic)
    topics = frame.target.unique()
    scores = {
        "accuracy": metrics.accuracy_score(frame.target, said),
        "kappa": metrics.cohen_kappa_score(frame.target, said),
        "macro_f1": metrics.f1_score(frame.target, said, labels=topics, average="macro"),
    }
    return {"bayes": scores}
