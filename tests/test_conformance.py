import numpy as np
import pytest
import torch
from capymoa.core import Instance, LabeledInstance
from support.learner_names import CLASSIFIERS, WITH_TASKS, small_spec
from support.runs import Drifting, blobs
from torch import nn

import scl_moa as scl
from scl_moa import conformance
from scl_moa.conformance import interface, invariance
from scl_moa.learners.building import build

_QUICK_REFITS = {
    "classification": "Refit(learner=sklearn.tree:DecisionTreeClassifier, window=100, every=100)",
    "regression": "Refit(learner=sklearn.tree:DecisionTreeRegressor, window=100, every=100)",
}


@pytest.fixture(autouse=True)
def short_stream(monkeypatch):
    """tests/system/test_full_size.py has the whole stream, each learner's defaults, and the checks
    of invariance, which need both."""
    monkeypatch.setattr(interface, "_HALF", 73)
    monkeypatch.setattr(interface, "_SEGMENT", 49)
    for each in invariance.CHECKS:
        monkeypatch.setitem(conformance.CHECKS, each.__name__, lambda bench: None)


@pytest.mark.parametrize(("name", "task"), WITH_TASKS)
def test_every_built_in_learner_conforms(name, task):
    spec = _QUICK_REFITS[task] if name == "Refit" else small_spec(name)
    assert conformance.check(spec, task) is None


def noisy_network(schema):
    layers = nn.Linear(8, 16), nn.BatchNorm1d(16), nn.Dropout(0.3), nn.Linear(16, 3)
    return nn.Sequential(*layers)


def test_a_users_module_and_optimizer_conform():
    spec = f"ER(model={__name__}:noisy_network, optimizer='adam')"
    assert conformance.check(spec) is None


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_probabilities_cover_classes_not_yet_seen(name):
    schema = blobs(classes=7).schema
    learner = build({"Refit": "Refit(every=3)"}.get(name, name), schema, 1)
    for row, label in enumerate((4, 4, 1)):
        learner.train(LabeledInstance.from_array(schema, np.full(4, row), label))
    getattr(learner, "on_batch_end", lambda: None)()
    vote = learner.predict_proba(Instance.from_array(schema, np.ones(4)))
    assert vote.shape == (7,)
    assert vote.sum() == pytest.approx(1)


class Unseeded(scl.learners.Naive):
    def update(self, x, y):
        super().update(x + torch.rand(x.shape), y)


class Scribbling(scl.learners.Naive):
    def batch_train(self, x, y):
        super().batch_train(x.mul_(2), y)


class Forgetful(scl.learners.Naive):
    def __deepcopy__(self, memo):
        return Forgetful(self.schema)


@pytest.mark.parametrize(
    ("learner", "check"),
    [
        (Unseeded, "same_seed"),
        (Unseeded, "global_generators_untouched"),
        (Drifting, "prediction_changes_nothing"),
        (Scribbling, "inputs_untouched"),
        (Forgetful, "copy_keeps_training"),
        ("moa:bayes.NaiveBayes", "other_seed"),
    ],
)
def test_the_suite_catches_a_learner_that_breaks_a_rule(learner, check):
    with pytest.raises(conformance.ConformanceError, match=check):
        conformance.check(learner)


def test_an_exception_needs_a_reason():
    class Excused(Scribbling):
        exceptions = {"inputs_untouched": "It scales in place to save memory."}

    assert conformance.check(Excused) is None
    Excused.exceptions = {"inputs_untouched": ""}
    with pytest.raises(conformance.ConformanceError, match="needs a reason"):
        conformance.check(Excused)
