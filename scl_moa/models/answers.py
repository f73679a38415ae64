"""A learner's answers, with the user's own labels."""

import math
from typing import Any

import numpy as np
import pandas as pd

from scl_moa.arguments import FLAGS
from scl_moa.bridge.kinds import MoaPredictor
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError
from scl_moa.learners.base import Learner
from scl_moa.models import cautions
from scl_moa.models.deployed import Answer, Deployed

_BLANKS = 32


class Answers:
    """Puts those of one layout into words."""

    def __init__(self, deployed: Deployed) -> None:
        self.layout = deployed.layout
        self._labels = (*self.layout.labels, None)
        self._index = pd.Index(self.layout.labels, tupleize_cols=False)
        self._like = pd.Series(0.0, self._index)._mgr
        self._blanks: list[tuple[pd.Series, np.ndarray]] = []
        self._name = deployed.metadata.name
        self._foreign = not isinstance(deployed.learner, MoaPredictor | Learner | None)

    def labels(self, answers: Answer | np.ndarray, data: Any) -> Any:
        """A label for one row, and a Series for many."""
        if self.layout.clustering:
            return _clusters(answers, data)
        if isinstance(answers, list):
            if self.layout.classes:
                return self._labels[int(answers[0])]
            return None if math.isnan(answers[0]) else answers[0]
        chosen = answers[:, 0]
        if self.layout.is_regression:
            return pd.Series(chosen, _index(data), float, self.layout.target)
        labels = np.array(self._labels, object)[chosen.astype(int)]
        series = pd.Series(labels, _index(data), object, self.layout.target)
        return series if (chosen < 0).any() else series.infer_objects()

    def shares(self, answers: Answer | np.ndarray, data: Any) -> Any:
        """A Series for one row, and a frame for many."""
        if isinstance(answers, list):
            return self._series(answers[1 : len(self._labels)])
        shares = answers[:, 1 : len(self._labels)].copy()
        self._check(shares)
        return pd.DataFrame(shares, _index(data), self._index.view())

    def _series(self, shares: list[float]) -> pd.Series:
        try:
            series, values = self._blanks.pop()
        except IndexError:
            # Between a learner's calls, pandas takes thrice as long for each as in a row.
            (series, values), *self._blanks = (self._blank() for _ in range(_BLANKS))
        values[:] = shares
        if self._foreign:
            self._check(values)
        return series

    def _blank(self) -> tuple[pd.Series, np.ndarray]:
        """It is made as pandas makes its own results, since the constructor is mostly checks."""
        values, (block,) = np.empty(len(self._labels) - 1), self._like.blocks
        manager = type(self._like)(type(block)(values, block.mgr_locs, 1), self._index.view())
        series = pd.Series._from_mgr(manager, manager.axes)
        object.__setattr__(series, "_name", None)
        return series, values

    def _check(self, shares: np.ndarray) -> None:
        checks = self._foreign and len(self._index) > 1 and shares.size
        if checks and ((shares == 0) | (shares == 1)).all():
            cautions.gave_no_probabilities(self._name)


def check_has_shares(layout: Layout) -> None:
    if layout.is_regression or layout.clustering:
        what = "a cluster" if layout.clustering else f"{layout.target!r} as a number"
        flag = FLAGS.get().get("proba")
        raise InputError(
            f"The model predicts {what}, which has no probabilities. "
            + (f"Leave out {flag}." if flag else "Use predict.")
        )


def _clusters(answers: Answer | np.ndarray, data: Any) -> Any:
    if isinstance(answers, list):
        return None if math.isnan(answers[0]) else int(answers[0])
    return pd.Series(answers[:, 0], _index(data), name="cluster").astype("Int64")


def _index(data: Any) -> pd.Index | None:
    return data.index if isinstance(data, pd.DataFrame) else None
