import copy
from functools import partial

import numpy as np
import pytest
import torch
from support.labels import memorised, numbered
from support.moa_tasks import SEA, assert_same_scores, failure, sea, table
from support.runs import Spy, blobs, everything, predicted, quietly
from torch import nn
from torch.optim import lr_scheduler

import scl_moa as scl
from scl_moa.learners import ER, Naive

TOLD = {"signals": "boundaries"}
STEP = "torch.optim.lr_scheduler:StepLR(step_size=1, gamma=0.5)"


def counted(seed=0):
    """Two segments of ten rows, each of which holds its own number."""
    x, y = np.arange(20.0)[:, None], np.arange(20) % 2
    held_out = {name: ([[-1.0], [-1.0]], [0, 1]) for name in "AB"}
    parts = [("A", x[:10], y[:10]), ("B", x[10:], y[10:])]
    return scl.scenarios.from_segments(parts, held_out, seed=seed)


def test_later_epochs_shuffle_the_segment_and_come_before_its_end_and_checkpoint():
    spy = Spy(counted().schema)
    quietly(spy, counted(), epochs=3, **TOLD)
    steps = ["start", *["predict", "train"] * 3, *["train"] * 6, "end", "exam", "exam"]
    assert [event[0] for event in spy.log] == steps * 2
    batches = [event[1] for event in spy.log if event[0] == "train"]
    assert list(map(len, batches)) == [4, 4, 2] * 6
    passes = np.concatenate(batches).reshape(6, 10)
    assert np.sort(passes).tolist() == [[*range(10)]] * 3 + [[*range(10, 20)]] * 3
    assert len(np.unique(passes % 10, axis=0)) == 5  # both first passes are in order
    other = Spy(counted().schema)
    quietly(other, counted(seed=1), epochs=3, **TOLD)
    assert other.log != spy.log


def test_only_labels_that_have_arrived_are_repeated_and_no_repeat_is_scored():
    options = {"delay": 7, "labelled": 0.5} | TOLD
    once, first = memorised(numbered(60), **options)
    thrice, result = memorised(numbered(60), epochs=3, **options)
    counts = np.bincount(thrice.trained, minlength=60)
    assert counts.tolist() == [(3 if row < 53 else 1) * (row in once.trained) for row in range(60)]
    assert (result.abstentions, result.labels_given) == (60, first.labels_given)
    assert str(result.schedule) == "3 epochs; labels 7 rows late; 50% of labels"


class Recording(Naive):
    def update(self, x, y):
        self.batches = [*getattr(self, "batches", []), (self.epoch, x.clone(), y.clone())]
        super().update(x, y)


@pytest.mark.parametrize(
    ("every", "scheduler"),
    [
        ("epoch", partial(lr_scheduler.MultiStepLR, milestones=[1, 2], gamma=0.3)),
        ("batch", partial(lr_scheduler.CosineAnnealingLR, T_max=9)),
    ],
)
def test_epochs_and_schedulers_train_as_a_plain_pytorch_loop(every, scheduler):
    scenario, module = blobs("AB", rows=25), nn.Linear(4, 2)
    options = {"learning_rate": 0.1, "scheduler": scheduler, "scheduler_every": every}
    learner = Recording(scenario.schema, model=module, **options)
    quietly(learner, scenario, epochs=3, **TOLD)
    assert [epoch for epoch, *_ in learner.batches] == [0, 0, 0, 1, 1, 1, 2, 2, 2] * 2

    plain, batches = copy.deepcopy(module), iter(learner.batches)
    optimizer = torch.optim.SGD(plain.parameters(), 0.1, momentum=0.9)
    for _segment in range(2):
        optimizer.param_groups[0]["lr"] = 0.1
        rates = scheduler(optimizer)
        for batch in range(9):
            _, x, y = next(batches)
            optimizer.zero_grad()
            nn.functional.cross_entropy(plain(x), y).backward()
            optimizer.step()
            if every == "batch" or batch % 3 == 2:
                rates.step()
    torch.testing.assert_close(learner.module.state_dict(), plain.state_dict())


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_memory_and_a_scaler_get_each_row_once(wrapped):
    def run(epochs):
        spec = "ER(hidden=8, memory_size=100, preprocess=True)"
        spec = f"Masked(learner={spec})" if wrapped else spec
        result = quietly(spec, blobs("AB", rows=30), epochs=epochs, signals="ids")
        return result.model.learner.learner if wrapped else result.model.learner

    once, thrice = run(1), run(3)
    assert (len(thrice.memory), thrice.steps) == (60, 3 * once.steps)
    torch.testing.assert_close(thrice.memory.rows(), once.memory.rows())
    row = np.ones((1, 4))
    assert np.array_equal(*(each.network.preprocessor.transform(row) for each in (once, thrice)))


@pytest.mark.parametrize(
    "spec", ["SLDA", "NCM", "RanPAC(random_features=50)", "Joint(hidden=8, epochs=1)"]
)
def test_epochs_pass_by_a_learner_that_has_all_from_one(spec):
    options = {"keep_predictions": True} | TOLD
    once, twice = (quietly(spec, blobs(rows=40), epochs=n, **options) for n in (1, 2))
    assert once.predictions().equals(twice.predictions()) and once.matrix().equals(twice.matrix())


class Replaying(ER):
    def loss(self, x, y):
        self.joined_rows = [*getattr(self, "joined_rows", []), x[:, 0].int().tolist()]
        return super().loss(x, y)


def test_a_memory_that_is_renewed_by_segment_replays_all_of_the_earlier_ones_and_no_other():
    options = {"memory_every": "segment", "memory_size": 10, "batch_size": 5, "hidden": 8}
    learner = Replaying(counted().schema, **options)
    quietly(learner, counted(), epochs=2, **TOLD)
    assert [sorted(rows[5:]) for rows in learner.joined_rows] == [[]] * 4 + [[*range(10)]] * 4
    assert learner.memory.rows()[0].max() >= 10


def test_a_run_with_epochs_is_resumed_and_stored(tmp_path):
    spec = f"ER(hidden=8, learning_rate=0.05, scheduler={STEP})"
    options = {"epochs": 3, "keep_predictions": True} | TOLD
    saving = {"state": tmp_path / "s", "save_every": 70}
    unbroken = quietly(spec, blobs(rows=45), **options)
    for _ in range(2):
        result = quietly(spec, blobs(rows=45), **options, **saving)
        assert everything(result) == everything(unbroken)
    with pytest.raises(scl.InputError, match="differs in 'epochs'"):
        quietly(spec, blobs(rows=45), **options | {"epochs": 2}, **saving)
    result.save(tmp_path / "r.json")
    assert scl.load(tmp_path / "r.json").summary()["schedule"]["epochs"] == 3
    once = quietly("ER(hidden=8, learning_rate=0.05)", blobs(rows=45), **options | {"epochs": 1})
    assert predicted(once)[:45] == predicted(result)[:45] != predicted(once)[45:90]


def test_moas_task_has_the_same_epochs():
    rows = table(f"EvaluateSCL -l scl.ER -s ({SEA}) -g boundaries -E 2")
    assert_same_scores(rows, quietly("ER(preprocess=True)", sea(), epochs=2, **TOLD))
    assert "-g boundaries" in failure(f"EvaluateSCL -l bayes.NaiveBayes -s ({SEA}) -E 2")


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("Naive", {"signals": "none"}, "Run it with signals='boundaries'"),
        ("ER(memory_every='segment')", {"signals": "none", "epochs": 1}, "needs the signals"),
        ("ER(memory_every='segment', memory='loss-aware')", {}, "Choose another"),
        ("Naive", {"epochs": 0}, "epochs must be from 1"),
        ("Naive", {"delay": 3, "reevaluate": 1}, "needs one epoch"),
        *((spec, {}, "order of the rows") for spec in ("Stacked", "FastSlow", "CLSTM", "Detected")),
        (f"Naive(scheduler={STEP})", {"epochs": 1}, "scheduler_every='batch'.* epochs=5,"),
        (f"SelfTraining(learner=Naive(scheduler={STEP}))", {"epochs": 1}, "has only one"),
    ],
)
def test_what_does_not_go_with_epochs_is_refused(spec, options, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(spec, counted(), **{"epochs": 2} | TOLD | options)


ONE_CYCLE = partial(lr_scheduler.OneCycleLR, max_lr=0.1, total_steps=4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scheduler": lr_scheduler.StepLR}, "step_size"),
        ({"scheduler": "cosine"}, "Give a function"),
        ({"scheduler": lr_scheduler.ReduceLROnPlateau}, "validation score"),
        ({"scheduler": ONE_CYCLE}, "cycle_momentum=False"),
        ({"scheduler": partial(ONE_CYCLE, cycle_momentum=False)}, "has run out"),
        ({"scheduler": lr_scheduler.LinearLR, "decay": 0.9}, "Give one of them"),
        ({}, "Give scheduler too"),
    ],
)
def test_a_scheduler_that_cannot_work_is_refused(options, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(partial(ER, hidden=8, scheduler_every="batch", **options), blobs())
