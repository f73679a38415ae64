import numpy as np
import pytest
import torch
from support.runs import blobs, quietly
from torch import nn

import scl_moa as scl
from scl_moa.learners import Masked, Naive


def tasks():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 6
    x = rng.normal(size=(6, 4))[y] + rng.normal(size=(600, 4))
    return scl.scenarios.split_classes(scl.scenarios.labelled((x, y)), "task", concepts=3)


def test_it_answers_with_the_best_logit_of_the_tasks_classes_and_trains_as_alone():
    scenario, spec = tasks(), "Naive(hidden=8, batch_size=10, learning_rate=0.05)"
    alone, masked = quietly(spec, scenario), quietly(f"Masked(learner={spec})", scenario)
    expected = []
    for concept in scenario.concepts:
        rows = concept.held_out
        own = np.unique(rows.y).astype(int)
        logits = alone.model.learner.logits(torch.tensor(rows.x)).numpy()
        expected.append(np.mean(own[logits[:, own].argmax(1)] == rows.y))
    assert masked.matrix("accuracy").iloc[-1].tolist() == pytest.approx(expected)
    assert masked.scores("accuracy")["final"] > alone.scores("accuracy")["final"] + 0.2
    # It is not told the classes of a task that is still to come.
    assert masked.matrix("accuracy").iloc[0, 1:].equals(alone.matrix("accuracy").iloc[0, 1:])


def test_classes_whose_probabilities_round_to_zero_are_still_told_apart():
    schema, module = blobs(classes=3).schema, nn.Linear(4, 3)
    module.bias.data = torch.tensor([-1000.0, -990.0, 0.0])
    masked = Masked(schema, learner=Naive(schema, model=module, learning_rate=0))
    masked.on_concept_ids(np.array([0, 0]))
    masked.batch_train(torch.zeros(2, 4), torch.tensor([0, 1]))
    masked.on_concept_ids(np.array([0, 7]))
    assert masked.batch_predict(torch.zeros(2, 4)).tolist() == [1, 2]


def test_it_needs_ids_and_takes_moas_learners():
    with pytest.raises(scl.InputError, match="signals='ids'"):
        scl.evaluate("Masked", tasks(), signals="boundaries")
    alone, masked = (quietly(s, tasks()) for s in ("NaiveBayes", "Masked(learner=NaiveBayes)"))
    gains = (masked.matrix("accuracy") - alone.matrix("accuracy")).to_numpy()
    assert gains.min() == 0 < gains.max()
