"""The checks of invariance catch the faults that they are for. Every built-in learner takes them in
tests/system/test_full_size.py."""

import numpy as np
import pytest
from capymoa.base import Classifier, Regressor

from scl_moa import conformance
from scl_moa.conformance import interface, invariance
from scl_moa.learners import NaiveBayes


class Centroids(Classifier):
    """Predicts the class whose mean is nearest. The mean of a class is its median, if `robust`."""

    robust = True

    def __init__(self, schema, random_seed=1):
        super().__init__(schema, random_seed)
        self.rows = {}

    def __str__(self):
        return type(self).__name__

    def features(self, instance):
        return np.array(instance.x)

    def train(self, instance):
        self.rows.setdefault(instance.y_index, []).append(self.features(instance))

    def predict_proba(self, instance):
        gaps = np.full(3, np.inf)
        for label, rows in self.rows.items():
            centre = (np.median if self.robust else np.mean)(rows[:30], axis=0)
            gaps[label] = abs(self.features(instance) - centre)[0]
        return np.eye(3)[gaps.argmin()]


class Clipping(Centroids):
    def features(self, instance):
        return np.where(abs(instance.x) > 10, 0, instance.x)


class Averaging(Centroids):
    robust = False


class Hoarding(Centroids):
    def features(self, instance):
        return instance.x


class Ordinal(Centroids):
    def predict_proba(self, instance):
        return np.eye(3)[int(np.clip(round(instance.x[0]) + 1, 0, 2))]


def run(check, learner, numeric=False):
    if check == "reused_array":
        return interface.reused_array(interface.Bench(learner))
    return conformance.CHECKS[check](invariance.Bench(learner, numeric, "none"))


@pytest.mark.parametrize(
    ("faulty", "check"),
    [
        (Clipping, "other_units"),
        (Clipping, "shifted_features"),
        (Averaging, "wild_cell"),
        (Hoarding, "reused_array"),
        (Ordinal, "renamed_labels"),
    ],
)
def test_a_fault_is_caught_and_a_sound_learner_passes(faulty, check):
    with pytest.raises(conformance.ConformanceError):
        run(check, faulty)
    assert run(check, NaiveBayes) is None


class Line(Regressor):
    """Fits a slope, and no intercept."""

    xy = xx = 0.0

    def __str__(self):
        return "Line"

    def train(self, instance):
        self.xy += instance.x[0] * instance.y_value
        self.xx += instance.x[0] ** 2

    def predict(self, instance):
        return instance.x[0] * self.xy / max(self.xx, 1)


def test_a_regressor_that_counts_on_a_centred_target_is_caught():
    with pytest.raises(conformance.ConformanceError, match="RMSE goes from"):
        run("other_target_units", Line, numeric=True)
    assert run("other_target_units", "FIMTDD", numeric=True) is None
