"""What a model takes for one dict, against River and against the same learner in the loop.

Times are CPU time, and the sides of a comparison take turns, so the machine need not be idle. It
exits with status 1 if a target is missed.
"""

import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from findings import report
from river import forest

import scl_moa as scl

ROWS, TURNS, TREES = 3000, 7, 10
MOST_MICROSECONDS = 50
PLAIN = {"ignore": "time"}
DERIVED = {"time": "time", "calendar": True, "lags": [1, "1d"], "by": "sensor"}
LEARNERS = [
    ("NaiveBayes", PLAIN),
    ("NaiveBayes", DERIVED),
    ("ARF", PLAIN),
    ("Stacked", PLAIN),
    ("ER", PLAIN),
]


def readings():
    """Ten sensors report eight numbers every ten minutes. Three of those decide the label."""
    rng = np.random.default_rng(0)
    steps, sensors = np.divmod(np.arange(ROWS), 10)
    frame = pd.DataFrame(rng.normal(size=(ROWS, 8)).round(3)).add_prefix("f")
    frame["sensor"] = np.char.add("s", sensors.astype(str))
    frame["time"] = (np.datetime64("2020-01-01") + steps * np.timedelta64(600, "s")).astype(str)
    return frame.assign(label=np.where(frame.f0 + frame.f1 > frame.f2, "high", "low"))


def each_row(frame, ask, teach):
    """Microseconds for a row's two calls."""
    rows = frame.drop(columns="label").to_dict("records")
    labels, start = frame.label.tolist(), time.process_time()
    for id, (row, label) in enumerate(zip(rows, labels, strict=True)):
        ask(row, id)
        teach(row, id, label)
    return (time.process_time() - start) * 1e6 / len(frame)


def in_model(frame, learner, options, method, by_id=False):
    model = scl.new_model(learner, "label", columns_from=frame, **options)
    ask = getattr(model, method)
    if by_id:
        return each_row(frame, lambda x, id: ask(x, id=id), lambda _, id, y: model.label(id, y))
    return each_row(frame, lambda x, _: ask(x), lambda x, _, y: model.learn(x, y))


def in_loop(frame, learner, options):
    scenario = scl.scenarios.from_data(frame, "label", holdout="none", periods=1, **options)
    start = time.process_time()
    scl.evaluate(learner, scenario, progress=False)
    return (time.process_time() - start) * 1e6 / len(frame)


def in_river(frame):
    model = forest.ARFClassifier(n_models=TREES, nominal_attributes=["sensor"], seed=0)
    frame = frame.drop(columns="time")
    return each_row(frame, lambda x, _: model.predict_one(x), lambda x, _, y: model.learn_one(x, y))


def quickest(runs):
    """Of each one's turns: the rest were slowed by the JVM's warm-up, or by other work."""
    return np.min([[run() for run in runs] for _ in range(TURNS)], axis=0)


def measure(frame):
    forests = partial(in_model, frame, f"ARF(ensemble_size={TREES})", PLAIN, "predict")
    ours, rivers = quickest([forests, partial(in_river, frame)])
    what, detail = f"ARF, {TREES} trees: ours / River's", f"{ours:.0f} µs / {rivers:.0f} µs"
    yield what, detail, ours / rivers, "at most 1", ours <= rivers

    for learner, options in LEARNERS:
        served = partial(in_model, frame, learner, options)
        ways = {
            "predict, learn": partial(served, "predict"),
            "predict_proba, learn": partial(served, "predict_proba"),
            "predict with an id, label": partial(served, "predict", by_id=True),
        }
        loops = [partial(in_loop, frame, each, options) for each in (learner, "MajorityClass")]
        looped, idle, *times = quickest([*loops, *ways.values()])
        own = max(0, looped - idle)  # without reading the rows and scoring them
        name = learner + (" with lags and the calendar" if options is DERIVED else "")
        for way, taken in zip(ways, times, strict=True):
            extra, detail = (taken - own) / 2, f"({taken:.0f} µs - {own:.0f} µs) / 2"
            target = f"at most {MOST_MICROSECONDS}"
            yield f"{name}: {way}", detail, extra, target, extra <= MOST_MICROSECONDS


if __name__ == "__main__":
    warnings.simplefilter("ignore", scl.ScoreWarning)
    report(measure(readings()))
