"""River's estimators and pipelines."""

import copy
import inspect
from typing import Any

import numpy as np
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.errors import InputError, listed
from scl_moa.learners.adapters import river_models
from scl_moa.learners.adapters.estimator import Estimator, led_by
from scl_moa.learners.base import check_task
from scl_moa.randomness import kept_generators

_TRIAL_ROWS = 12
_LOSES_WORDS = (
    "River's StandardScaler gets only the words that a row has, so it takes each for a constant "
    "and scales it away. Leave the scaler out, or give it only the other columns."
)


class FromRiver(Estimator):
    """Trains a copy of a River model, on dicts as River's own readers would give them."""

    def __init__(
        self, schema: Schema, estimator: Any, random_seed: int = defaults.RANDOM_SEED
    ) -> None:
        from river import active, base, preprocessing

        super().__init__(schema, random_seed)
        self.estimator = estimator
        if not river_models.steps_of(estimator) or not isinstance(
            estimator, base.Classifier | base.Regressor
        ):
            raise InputError(
                f"{self} is neither a classifier nor a regressor. End the pipeline with one, as "
                "in river.preprocessing:StandardScaler | river.linear_model:LogisticRegression."
            )
        if isinstance(estimator, active.base.ActiveLearningClassifier):
            raise InputError(
                f"{self} chooses its own labels, which a run does not let it. Give the classifier "
                f"inside it, and hide labels with {option('labelled')}."
            )
        classifies = isinstance(estimator, base.Classifier)
        check_task(str(self), ("classification" if classifies else "regression",), schema)
        self._has_run = river_models.has_learned(estimator)
        self.estimator = river_models.copy_with(estimator, seed=self.random_seed)
        *before, last = river_models.steps_of(estimator)
        self._takes_weights = "w" in inspect.signature(last.learn_one).parameters
        scales = any(isinstance(step, preprocessing.StandardScaler) for step in before[:1])
        self._cautions = [_LOSES_WORDS] if scales and self._layout.hashed else []
        self._own_rule = classifies and type(last).predict_one is not base.Classifier.predict_one
        self._binary = classifies and not river_models.takes_many_classes(estimator)
        if self._binary:
            self._labels = [True, False] if self._labels == [1, 0] else [False, True]
        self._one_hot = False
        self._flags: dict[tuple[int, int], str] = {}  # the one-hot name of each nominal value
        self._index()
        if self._layout.nominal and not self._copes(self.estimator, one_hot=False):
            nominal = [self._names[j] for j in self._layout.nominal]
            told = river_models.copy_with(self.estimator, nominal_attributes=nominal)
            if self._copes(told, one_hot=False):
                self.estimator = told
            else:
                self._one_hot = self._copes(self.estimator, one_hot=True)

    def __str__(self) -> str:
        return str(self.estimator) or "An empty pipeline"

    def on_schema_grown(self) -> None:
        super().on_schema_grown()
        self._index()

    def _index(self) -> None:
        layout = self._layout
        if self._binary and len(layout.classes) > 2:
            raise InputError(
                f"{self} takes two classes, but the stream has {listed(layout.classes, 5)}. Wrap "
                "it in river.multiclass:OneVsRestClassifier(classifier=...), or choose another, "
                "such as river.linear_model:SoftmaxRegression."
            )
        self._classes = {label: c for c, label in enumerate(self._labels[: len(layout.classes)])}
        self._names = layout.feature_names
        taken = {*self._names, *self._flags.values()}
        for j, values in layout.nominal.items():
            for index, value in enumerate(values):
                if (j, index) not in self._flags:
                    name = f"{self._names[j]}_{value}"
                    while name in taken:
                        name += "_"
                    taken.add(self._flags.setdefault((j, index), name))
        self._zeros = dict.fromkeys(self._flags.values(), 0)

    def _features(self, row: np.ndarray) -> dict[str, Any]:
        names, nominal = self._names, self._layout.nominal
        words = len(row) - self._layout.hashed
        features: dict[str, Any] = {
            name: value
            for name, value in zip(names, row[:words].tolist(), strict=False)
            if value == value
        }
        if self._one_hot:  # with its zeros, without which a scaler sees constants
            features |= self._zeros
        for j, values in nominal.items():
            if names[j] in features and self._one_hot:
                features[self._flags[j, int(features.pop(names[j]))]] = 1
            elif names[j] in features:
                features[names[j]] = values[int(row[j])]
        if self._layout.hashed:
            for j in (words + np.flatnonzero(np.abs(row[words:]) > 0)).tolist():
                features[names[j]] = float(row[j])
        return features

    def _copes(self, model: Any, one_hot: bool) -> bool:
        """Whether a copy gets through some made-up rows. River's models do not declare it."""
        layout, self._one_hot = self._layout, one_hot
        model, rng = copy.deepcopy(model), np.random.default_rng(0)
        try:
            with kept_generators():
                for number in range(_TRIAL_ROWS):
                    row = 1 + rng.random(layout.features)
                    row[layout.features - layout.hashed :] = 0
                    row[list(layout.nominal)] = [number % len(v) for v in layout.nominal.values()]
                    # A model that reads the category "3" as a number does not take text.
                    features = {
                        name: f"#{v}" if isinstance(v, str) and cells.NUMBER.fullmatch(v) else v
                        for name, v in self._features(row).items()
                    }
                    label = self._labels[number % len(self._labels)] if self._labels else row[0]
                    model.learn_one(dict(features), label)
                    model.predict_one(features)
        except Exception:  # a model's own code may raise anything
            return False
        return True

    def _learn(self, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        with self._blamed():
            for row, label, weight in zip(x, y.tolist(), weights.tolist(), strict=True):
                target = self._labels[int(label)] if self._labels else label
                weighted = {} if weight == 1 else {"w": weight}
                self.estimator.learn_one(self._features(row), target, **weighted)

    def _votes(self, x: np.ndarray) -> np.ndarray:
        votes = self._abstentions(len(x))
        with self._blamed():
            for row, vote in zip(x, votes, strict=True):
                if self._labels:
                    self._vote(row, vote)
                elif (number := self.estimator.predict_one(self._features(row))) is not None:
                    vote[0] = number
        return votes

    def _vote(self, row: np.ndarray, vote: np.ndarray) -> None:
        try:
            shares = self.estimator.predict_proba_one(self._features(row))
        except NotImplementedError:
            shares = {}
        if self._own_rule:
            label = self.estimator.predict_one(self._features(row))
        else:
            label = max(shares, key=shares.__getitem__, default=None)
        if label is not None:
            for each, share in shares.items():
                vote[self._class_of(each, self._classes)] = share
            winner = self._class_of(label, self._classes)
            if vote.argmax() != winner or not 0 < vote[winner] < np.inf:
                led_by(np.array([winner]), vote[None])
