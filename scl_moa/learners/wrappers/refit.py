"""A batch model, retrained on the latest rows."""

import copy
import math
from typing import Any

import numpy as np
from capymoa.stream import Schema
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import Pipeline

from scl_moa import defaults
from scl_moa.data import cells
from scl_moa.errors import InputError
from scl_moa.learners.adapters import sklearn_models
from scl_moa.learners.adapters.sklearn import FromSklearn
from scl_moa.learners.adapters.sklearn_inputs import Inputs, split
from scl_moa.learners.building import made
from scl_moa.validation import whole_number

_FIRST_FIT = 25
_MOST_PIECES = 100


class Refit(FromSklearn):
    """Retrains a batch model from scratch on the latest labelled rows, as a scheduled job would.

    It abstains until it has about 25 labels, and at first refits whenever their number has
    doubled. If it is told that a segment has ended, it refits then too.

    :param learner: Any model with `fit` and `predict`, as a spec or an object, which is copied.
        By default, scikit-learn's histogram gradient booster.
    :param window: The labelled rows that it keeps.
    :param every: The labels between two fits.

    The labels swap. A short window follows them:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[600, 200], held_out=100)
    >>> spec = "Refit(learner=sklearn.naive_bayes:GaussianNB, window={}, every=100)"
    >>> long, short = (scl.evaluate(spec.format(n), scenario).matrix() for n in (800, 100))
    >>> long.iloc[-1].tolist()[1] < 0, short.iloc[-1].tolist()[1] > 0.8
    (True, True)
    """

    _takes_weights = True

    learns_once = True

    def __init__(
        self,
        schema: Schema,
        *,
        learner: Any = None,
        window: int = 5000,
        every: int = 500,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(schema, random_seed)
        self.window = whole_number("window", window, 1)
        self.every = whole_number("every", every, 1)
        if learner is None:
            numeric = self._layout.is_regression
            learner = HistGradientBoostingRegressor if numeric else HistGradientBoostingClassifier
        model = made(learner, schema, self.random_seed)
        if not hasattr(model, "fit"):
            raise InputError(
                f"learner, {model}, has no fit. Give a batch model, such as "
                "sklearn.ensemble:RandomForestClassifier, or run this one without Refit."
            )
        model = clone(model) if isinstance(model, BaseEstimator) else model
        self._unfitted = sklearn_models.checked_copy(model, schema, self.random_seed)
        self.estimator = None
        # The latest rows, in pieces of columns, words, labels and weights.
        self._pieces: list[tuple[Any, ...]] = []
        self._step = max(size for size in range(1, _FIRST_FIT + 1) if self.every % size == 0)
        self._seen = self._fitted_at = 0

    def __str__(self) -> str:
        return f"Refit({sklearn_models.name_of(self._unfitted)})"

    @property
    def steady_labels(self) -> int:
        """Its answers change only after multiples of so many more labels."""
        return math.gcd(self._step, self._until_fit())

    def _until_fit(self) -> int:
        gap, before = self.every, self._fitted_at
        if before < gap:
            gap = min(max(before, _FIRST_FIT // self._step * self._step), gap - before)
        return before + math.ceil(gap / self._step) * self._step - self._seen

    def _learn(self, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        while len(y):
            rows = min(len(y), self._until_fit())
            self._pieces.append((*split(x[:rows], self._layout), y[:rows], weights[:rows]))
            x, y, weights, self._seen = x[rows:], y[rows:], weights[rows:], self._seen + rows
            if not self._until_fit():
                self._refit()
            elif len(self._pieces) > _MOST_PIECES:
                self._latest()

    def on_segment_end(self) -> None:
        if self._seen > self._fitted_at:
            self._refit()

    def _latest(self) -> tuple[Any, ...]:
        """Joins the pieces, and drops the rows that have left the window."""
        columns, words, y, weights = zip(*self._pieces, strict=True)
        joined = (
            np.concatenate(columns),
            sparse.vstack(words, format="csr") if self._layout.hashed else None,
            np.concatenate(y),
            np.concatenate(weights),
        )
        self._pieces = [tuple(p if p is None else p[-self.window :].copy() for p in joined)]
        return self._pieces[0]

    def _refit(self) -> None:
        columns, words, y, weights = self._latest()
        inputs = Inputs(self._unfitted, self._layout)
        inputs.learn(columns)
        x, classes = inputs.of(columns.copy(), words), {}
        if not self._layout.is_regression:
            labels, y = cells.typed(self._layout.classes), y.astype(int)
            classes = {labels[c]: c for c in np.unique(y).tolist()}
            y = np.array(labels)[y]
        with self._blamed(), sklearn_models.limited_threads():
            try:
                model = _constant(classes) if len(classes) == 1 else copy.deepcopy(self._unfitted)
                _fit(model, x, y, weights)
                self._votes_of(model, x[-1:], classes)
            except ValueError:
                # Some need more rows than an early fit has, for their neighbours or folds.
                if self._seen >= min(self.window, max(self.every, 20 * _FIRST_FIT)):
                    raise
                model = _constant(classes)
                _fit(model, x, y, weights)
        self.estimator, self._inputs, self._classes = model, inputs, classes
        self._fitted_at = self._seen


def _constant(classes: dict[Any, int]) -> Any:
    return DummyClassifier() if classes else DummyRegressor()


def _fit(model: Any, x: Any, y: np.ndarray, weights: np.ndarray) -> None:
    if (weights == 1).all():
        model.fit(x, y.copy())
    elif sklearn_models.takes_weights(sklearn_models.steps_of(model)[-1], "fit"):
        route, step = "", model
        while isinstance(step, Pipeline):
            name, step = step.steps[-1]
            route += f"{name}__"
        model.fit(x, y.copy(), **{f"{route}sample_weight": weights.copy()})
    else:  # as many rows, each repeated in proportion to its weight
        ends = np.cumsum(weights / weights.mean())
        rows = np.searchsorted(ends, np.arange(len(y)) + 0.5)
        model.fit(x.iloc[rows] if hasattr(x, "iloc") else x[rows], y[rows])
