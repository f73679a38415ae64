import numpy as np
import pytest
import torch
from support.networks import schema_of, weights
from support.runs import Echo, blobs, quietly

import scl_moa as scl
from scl_moa.learners import SelfTraining


@pytest.mark.parametrize(
    ("inner", "signals"), [("ARF", "none"), ("EWC", "boundaries"), ("PNN", "ids")]
)
def test_self_training_that_is_never_sure_learns_the_labelled_rows_alone(inner, signals):
    bare, wrapped = (
        quietly(spec, blobs(), signals=signals, labelled=0.3)
        for spec in (inner, f"SelfTraining(learner={inner}, threshold=2)")
    )
    assert wrapped.matrix().equals(bare.matrix())
    if inner != "ARF":
        assert torch.equal(
            *(weights(m.module) for m in (bare.model.learner, wrapped.model.learner.learner))
        )


class Hedging(Echo):
    """Its first feature is the probability of class 1."""

    taught = ()

    def train(self, instance):
        self.taught += ((instance.x[0], instance.y_index),)

    def predict_proba(self, instance):
        return np.array([1 - instance.x[0], instance.x[0]])


def test_self_training_takes_its_own_answer_from_the_threshold_up():
    learner = SelfTraining(schema_of(2, 1), learner=Hedging, threshold=0.75, warm_up=0)
    x = torch.tensor([[0.125], [0.5], [0.625], [0.75], [1.0]])
    learner.batch_train(x, torch.tensor([-1, -1, -1, -1, 0]))
    assert learner.learner.taught == ((0.125, 0), (0.75, 1), (1.0, 0))


def test_self_training_is_not_trapped_by_its_first_label():
    trapped, warmed = (
        quietly(f"SelfTraining(warm_up={labels})", blobs("A", 1500, seed=1), labelled=0.05).k_avg
        for labels in (0, 30)
    )
    assert trapped < 0.2 and warmed > 0.7


def test_an_adaptive_threshold_follows_the_mean_confidence():
    learner = SelfTraining(schema_of(2, 1), learner=Hedging, adaptive=True, warm_up=0)
    learner.batch_train(torch.tensor([[0.4], [0.8]]).repeat(500, 1), torch.full((1000,), -1))
    assert learner.threshold == pytest.approx(0.95 * 0.7)


def test_a_detector_is_kept_from_guessed_labels():
    with pytest.raises(scl.InputError, match="Put it outside"):
        scl.evaluate("SelfTraining(learner=Detected)", blobs())
    result = quietly("Detected(learner=SelfTraining)", blobs(), labelled=0.2)
    assert result.model.learner.learner.guesses > 0
