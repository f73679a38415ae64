"""Blocks must give exactly what `update` gives batch by batch. A subclass never takes them."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from support.runs import blobs, everything, quietly
from torch import nn

import scl_moa as scl
from scl_moa.bridge.host import Host
from scl_moa.learners import AGEM, ER, EWC, MIR, LwF, Naive
from scl_moa.learners.neural.core import draws
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.learners.neural.core.optimizers import FlatSGD
from scl_moa.learners.neural.core.regression import ClassifierOrRegressor
from scl_moa.learners.neural.core.strategy import Strategy


def stepwise(kind):
    return type(kind.__name__, (kind,), {})


def table(rows=600):
    """With gaps, weights, missing labels, and a value and a class that come late."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)) * [1, 50, 1e-3], columns=list("abc"))
    frame["kind"] = rng.choice(list("xy"), rows)
    frame["label"] = np.where(frame.a > 0, "up", "down")
    frame["weight"] = rng.choice([1, 1, 1, 0.5, 2], rows)
    frame.loc[rows // 2 :: 3, ["kind", "label"]] = "z", "new"
    frame.loc[::17, "b"] = frame.loc[::23, "label"] = None
    return frame


def from_table(**options):
    return scl.scenarios.from_data(table(), "label", periods=3, **options)


def from_rows():
    rows = iter(table(2500).drop(columns="weight").to_dict("records"))
    return scl.scenarios.from_data(rows, "label", max_rows=2500)


def state_of(learner):
    memory = getattr(learner, "memory", None)
    network = learner.network
    velocity = getattr(network.optimizer, "velocity", network.parameters)
    kept = [network.parameters, velocity, *(memory.rows() if memory else ())]
    return [learner.steps, *(part.numpy().tobytes() for part in kept)]


def with_dropout(schema):
    return nn.Sequential(nn.Linear(4, 8), nn.Dropout(), nn.Linear(8, 2))


class Noise(nn.Module):
    def forward(self, x):
        return x + torch.randn_like(x)


def always_noisy(schema):
    return nn.Sequential(Noise(), nn.Linear(4, 2))


@pytest.mark.parametrize(
    ("kind", "settings", "scenario", "options"),
    [
        (ER, {}, blobs, {}),
        (Naive, {"batch_size": 1}, blobs, {"anytime_every": 70, "probe": 10}),
        (ER, {"memory": "reservoir", "replay_size": 40}, blobs, {"anytime_every": 64}),
        (ER, {"memory_size": 30}, blobs, {"signals": "boundaries", "epochs": 3}),
        (ER, {}, blobs, {"delay": (3, 40), "labelled": 0.7}),
        (ER, {}, blobs, {"delay": 25, "reevaluate": 5}),
        (ER, {}, blobs, {"folds": 3, "fold": 1, "validation": "bootstrap"}),
        (ER, {"memory_size": 0}, blobs, {}),
        (ER, {"decay": 0.99}, blobs, {}),
        (ER, {"memory": "concept-balanced"}, blobs, {"signals": "ids"}),
        (ER, {"model": with_dropout}, blobs, {"delay": 7}),
        (ER, {"model": with_dropout}, blobs, {"anytime_every": 64}),
        (ER, {"model": with_dropout, "optimizer": "adam"}, blobs, {}),
        (ER, {"model": always_noisy}, blobs, {}),
        (ER, {"hidden": [8, 8], "memory_size": 300}, from_table, {}),
        (ER, {"hidden": [8, 8], "replay_size": 40}, blobs, {"signals": "boundaries", "epochs": 2}),
        (Naive, {"model": with_dropout}, blobs, {}),
        (AGEM, {"model": with_dropout}, blobs, {}),
        (AGEM, {"optimizer": "adam"}, from_table, {}),
        (MIR, {"model": with_dropout}, blobs, {}),
        (MIR, {}, from_table, {}),
        (EWC, {}, blobs, {"signals": "boundaries"}),
        (LwF, {"model": with_dropout}, blobs, {"signals": "boundaries"}),
        (AGEM, {}, blobs, {}),
        (AGEM, {"hidden": 37, "replay_size": 9}, from_table, {}),
        (ER, {"memory_size": 300}, partial(from_table, weight="weight"), {}),
        (ER, {"batch_size": 3}, partial(from_table, holdout="random"), {"delay": 11}),
        (ER, {}, from_rows, {"delay": 5}),
    ],
)
def test_a_run_is_the_same_batch_by_batch(kind, settings, scenario, options):
    settings = settings if "model" in settings else {"hidden": 16} | settings
    ours, theirs = (
        quietly(partial(each, **settings), scenario(), name="it", keep_predictions=True, **options)
        for each in (kind, stepwise(kind))
    )
    assert state_of(ours.model.learner) == state_of(theirs.model.learner)
    np.testing.assert_equal(everything(ours), everything(theirs))


def test_no_strategy_of_ours_has_a_method_that_a_block_would_pass_by():
    kinds = [getattr(scl.learners, name) for name in scl.learners.__all__]
    strategies = [k for k in kinds if isinstance(k, type) and issubclass(k, Strategy)]
    strategies = [kind for kind in strategies if not hasattr(kind, "on_concept_ids")]
    assert len(strategies) > 15
    for kind in strategies:
        base = ClassifierOrRegressor if issubclass(kind, ClassifierOrRegressor) else Strategy
        for name in ("batch_train", "batch_predict_proba", "on_batch_end"):
            assert getattr(kind, name) is getattr(base, name), kind


@pytest.mark.parametrize("kind", [Naive, ER, AGEM])
def test_many_batches_cross_the_bridge_at_once_and_are_compiled(monkeypatch, kind):
    crossings, steps, exchange, step = [], [], Host.exchange, FlatSGD.step
    monkeypatch.setattr(Host, "exchange", lambda *call: crossings.append(exchange(*call)))
    monkeypatch.setattr(FlatSGD, "step", lambda *call: steps.append(step(*call)))
    learner = scl.evaluate(partial(kind, batch_size=1, hidden=8), blobs("A", 3000)).model.learner
    assert learner.steps == 3000 and len(crossings) < 10
    assert len(steps) == 1  # which makes the optimiser's state


def test_with_any_module_only_the_first_block_calls_the_memory_with_tensors(monkeypatch):
    offers, offer = [], Memory.offer
    monkeypatch.setattr(Memory, "offer", lambda *call: offers.append(offer(*call)))
    learner = scl.evaluate(partial(ER, model=with_dropout), blobs("A", 3000)).model.learner
    assert learner.steps == 300 and 0 < len(offers) <= 100


@pytest.mark.parametrize(
    "change",
    [
        lambda learner: setattr(learner, "replay_size", 2),
        lambda learner: setattr(learner, "decay", 0.5),
        lambda learner: setattr(learner, "step", lambda gradient: None),
        lambda learner: setattr(learner.network, "learning_rate", 0.1),
        lambda learner: setattr(learner.network, "step", lambda gradient: None),
        lambda learner: learner.memory.clear(),
        lambda learner: setattr(learner.memory, "offer", lambda *rows: False),
        lambda learner: setattr(learner.network.optimizer, "momentum", 0.5),
        lambda learner: learner.network.reset_optimizer(),
        lambda learner: setattr(learner.module[2].bias, "data", torch.ones(3)),
        lambda learner: learner.module[0].register_forward_hook(lambda *call: 2 * call[2]),
    ],
)
def test_a_change_to_a_learner_in_service_counts_at_once(change):
    frame, states = table(120).drop(columns="weight"), []
    for kind in (ER, stepwise(ER)):
        model = scl.new_model(partial(kind, hidden=8), "label", columns_from=frame)
        change(model.learn(frame[:60]).learner)
        states.append(state_of(model.learn(frame[60:]).learner))
    assert states[0] == states[1]


def test_a_memory_that_was_empty_at_a_prediction_is_replayed_once_the_user_has_filled_it():
    frame, states = table(120).drop(columns="weight"), []
    for kind in (ER, stepwise(ER)):
        model = scl.new_model(partial(kind, hidden=8), "label", columns_from=frame).learn(frame)
        memory, row = model.learner.memory, frame.iloc[1].to_dict()
        x, y = (part[:20].clone() for part in memory.rows())
        memory.clear()
        model.predict(row)
        memory.offer(x, y)
        states.append(state_of(model.learn(row).learner))
    assert states[0] == states[1]


@pytest.mark.parametrize(("cell", "hidden"), [(np.nan, 512), (3e38, 512), (np.nan, [8, 8])])
def test_a_row_that_is_refused_leaves_the_learner_as_batch_by_batch(cell, hidden):
    x, y = np.random.default_rng(0).normal(size=(800, 4)), np.arange(800) % 2
    x[733] = cell
    scenario, states = scl.scenarios.from_segments([("A", x, y)], {"A": (x[:9], y[:9])}), []
    for kind in (ER, stepwise(ER)):
        learner = kind(scenario.schema, hidden=hidden)
        with pytest.raises(scl.InputError, match="loss is"):
            scl.evaluate(learner, scenario)
        states.append(state_of(learner))
    assert states[0] == states[1] and states[0][0] == 73


def test_an_interrupted_block_leaves_no_empty_slot_in_the_memory(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    scenario = blobs("A")
    learner = AGEM(scenario.schema)
    monkeypatch.setattr(draws, "many", interrupt)  # first called a few batches into the block
    with pytest.raises(KeyboardInterrupt):
        scl.evaluate(learner, scenario)
    (x, y), rows = learner.memory.rows(), scenario.segments[0].rows
    assert len(y) > 10
    np.testing.assert_array_equal(x, rows.x[: len(y)].astype(np.float32))
    np.testing.assert_array_equal(y, rows.y[: len(y)])


def test_a_run_that_diverges_in_a_block_says_so():
    with pytest.raises(scl.InputError, match="lower the learning rate"):
        scl.evaluate("ER(learning_rate=1000)", blobs())
