"""Models with scikit-learn's interface."""

from typing import Any

import numpy as np
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.learners.adapters import sklearn_models
from scl_moa.learners.adapters.estimator import Estimator, led_by
from scl_moa.learners.adapters.sklearn_inputs import Inputs, split


class FromSklearn(Estimator):
    """Predicts with `estimator`, once a subclass has fitted it and set `_classes`."""

    predicts_purely = True
    _inputs: Inputs
    _classes: dict[Any, int] | None = None
    """The index of each label that it can answer."""

    def _votes(self, x: np.ndarray) -> np.ndarray:
        if self._classes is None:
            return self._abstentions(len(x))
        with self._blamed(), sklearn_models.limited_threads():
            inputs = self._inputs.of(*split(x, self._layout))
            return self._votes_of(self.estimator, inputs, self._classes)

    def _votes_of(self, model: Any, inputs: Any, classes: dict[Any, int]) -> np.ndarray:
        answers = np.asarray(model.predict(inputs)).ravel()
        if self._layout.is_regression:
            return answers.astype(float)[:, None]
        votes = self._abstentions(len(answers))
        if hasattr(model, "predict_proba"):
            order = getattr(model, "classes_", sorted(classes))
            with np.errstate(all="ignore"):  # a model that is far too sure divides 0 by 0
                votes[:, [self._class_of(c, classes) for c in order]] = model.predict_proba(inputs)
        return led_by(np.array([self._class_of(a, classes) for a in answers.tolist()]), votes)


class PartialFit(FromSklearn):
    """Trains a copy of a model that has `partial_fit`, or of a pipeline whose steps all have it."""

    def __init__(
        self, schema: Schema, estimator: Any, random_seed: int = defaults.RANDOM_SEED
    ) -> None:
        super().__init__(schema, random_seed)
        self.estimator = sklearn_models.checked_copy(estimator, schema, self.random_seed)
        *before, last = sklearn_models.steps_of(self.estimator)
        fitted = [s for s in before if sklearn_models.tag(s, "requires_fit") is not False]
        for step in (last, *fitted):
            if not hasattr(step, "partial_fit"):
                raise InputError(
                    f"{type(step).__name__} has no partial_fit, so it cannot learn row by row. "
                    "Retrain it on the latest rows: Refit(learner=..., window=5000, every=500)."
                )
        self._takes_weights = sklearn_models.takes_weights(last, "partial_fit")
        self._inputs = Inputs(self.estimator, self._layout)
        self._has_run = hasattr(last, "n_features_in_") or hasattr(last, "classes_")
        if self._has_run:
            self._classes = {label: c for c, label in enumerate(self._labels)}

    def __str__(self) -> str:
        return sklearn_models.name_of(self.estimator)

    def _learn(self, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        columns, words = split(x, self._layout)
        self._inputs.learn(columns)
        *before, last = sklearn_models.steps_of(self.estimator)
        more: dict[str, Any] = {} if (weights == 1).all() else {"sample_weight": weights}
        if self._labels:
            y = np.array(self._labels)[y.astype(int)]
            more |= {"classes": np.unique(self._labels)} if self._classes is None else {}
        with self._blamed(), sklearn_models.limited_threads():
            inputs = self._inputs.of(columns, words)
            for step in before:
                getattr(step, "partial_fit", step.fit)(inputs)
                inputs = step.transform(inputs)
            last.partial_fit(inputs, y, **more)
        if self._classes is None:
            self._classes = {label: c for c, label in enumerate(self._labels)}

    def on_schema_grown(self) -> None:
        known = len(self._labels)
        super().on_schema_grown()
        if self._classes is not None and len(self._labels) > known:
            raise InputError(
                f"{self} cannot take the new class {self._layout.classes[known]!r}. List all "
                "classes beforehand, with from_data(classes=...), or wrap it in Refit."
            )
