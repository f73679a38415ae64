"""One run of the league, and its scores."""

import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from league_entrants import LAST, SHARES
from sklearn.metrics import cohen_kappa_score

import scl_moa as scl

UNSCORED = 30
LAGS = 3
_WARM_UP = 3000
_warm = set()


def scored(spec, path, stream, delay, lags):
    if spec in (LAST, SHARES):
        return _baseline(spec, pd.read_csv(path, usecols=["target"])["target"], stream, delay)
    with warnings.catch_warnings(action="ignore", category=scl.ScoreWarning):
        scenario = scenario_of(path, stream, delay, lags)
        options = {"delay": delay, "seed": 0, "progress": False}
        options["keep_predictions"] = not stream.classes
        if spec not in _warm:  # imports, and the compilers of Java and Numba
            scl.evaluate(spec, scenario, max_rows=_WARM_UP, **options)
            _warm.add(spec)
        before, start = _compiling(), time.process_time()
        result = scl.evaluate(spec, scenario, **options)
        spent = time.process_time() - start
        found = {"seconds": spent - (_compiling() - before).total()}
    if stream.classes:
        pooled = result.prequential(pooled=True)
        return found | {"kappa": pooled["kappa"], "log_loss": pooled["log_loss"]}
    kept = result.predictions()
    return found | {"rmse": _rmse(kept["label"], kept["prediction"])}


def scenario_of(path, stream, delay, lags):
    """The lags are the latest labels that have arrived."""
    return scl.scenarios.from_data(
        path,
        "target",
        task="classification" if stream.classes else "regression",
        ignore=[name for name in pd.read_csv(path, nrows=0) if name in ("time", "landed")],
        text="text" if stream.text_target else (),
        lags=range(delay + 1, delay + 1 + LAGS) if lags else (),
        holdout="none",
        periods=1,
    )


def _compiling():
    """The CPU seconds of each of Java's compiler threads, where Linux names them."""
    seconds = Counter()
    for thread in psutil.Process().threads():
        with suppress(OSError):
            if "CompilerThre" in Path(f"/proc/self/task/{thread.id}/comm").read_text():
                seconds[thread.id] = thread.user_time + thread.system_time
    return seconds


def _rmse(labels, answers):
    """An abstention counts as the mean of the rows that are not scored."""
    errors = answers.fillna(labels[:UNSCORED].mean()) - labels
    return float(np.sqrt(np.mean(errors[UNSCORED:] ** 2)))


def _baseline(name, labels, stream, delay):
    if not stream.classes:
        return {"rmse": _rmse(labels, labels.shift(delay + 1))}
    codes = pd.Series(pd.factorize(labels)[0])
    if name == LAST:
        return {"kappa": cohen_kappa_score(codes, codes.shift(delay + 1, fill_value=-1))}
    counts = 1 + pd.get_dummies(codes).cumsum().shift(delay + 1, fill_value=0).to_numpy()
    return {"log_loss": -np.log(counts[codes.index, codes] / counts.sum(1)).mean()}
