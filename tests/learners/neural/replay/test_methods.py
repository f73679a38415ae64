"""Each replay method's defining property. A memory of ten rows is replayed whole."""

import copy
import math
from collections import Counter

import numpy as np
import pytest
import torch
from support.networks import (
    RATE,
    accuracy,
    assert_step_descends,
    batch,
    cluster,
    linear,
    plain,
    recorded,
    schema_of,
    weights,
)
from support.runs import blobs, quietly
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss

from scl_moa.learners import (
    DERPP,
    ER,
    ERACE,
    MIR,
    RAR,
    REMIND,
    GDumb,
    Joint,
    Naive,
    TriggeredRehearsal,
)
from scl_moa.learners.neural.core.memory import LossAwareMemory, Memory
from scl_moa.learners.neural.replay.quantiser import ProductQuantiser


@pytest.mark.parametrize(("capacity", "offered"), [(1, 2), (5, 20)])
def test_a_reservoir_keeps_every_row_equally_often(capacity, offered):
    stays = Counter()
    for seed in range(1500):
        memory = Memory(capacity, seed)
        memory.offer(torch.zeros(offered, 1), torch.arange(offered))
        stays.update(memory.rows()[1].tolist())
    shares = [stays[row] / 1500 for row in range(offered)]
    assert shares == pytest.approx([capacity / offered] * offered, abs=0.04)


def evictions(labels, losses):
    """How often each slot of a full memory is the one that a new row takes."""
    counts = Counter()
    for seed in range(400):
        memory = LossAwareMemory(len(labels), seed)
        memory.offer(torch.zeros(len(labels), 1), torch.tensor(labels), torch.tensor(losses))
        memory.offer(torch.ones(1, 1), torch.tensor([0]), torch.ones(1))
        counts.update(memory.rows()[0][:, 0].nonzero().flatten().tolist())
    return [counts[slot] for slot in range(len(labels))]


def test_a_loss_aware_memory_evicts_easy_rows_of_frequent_classes():
    easy, middling, hard = evictions([0, 0, 0], [0.1, 1.0, 2.0])
    assert easy > middling > hard == 0
    *frequent, rare = evictions([0, 0, 0, 1], [1.0] * 4)
    assert min(frequent) > rare == 0


def test_er_refreshes_the_loss_of_a_row_that_it_replays():
    learner, first = plain(ER, memory="loss-aware", memory_size=30), batch(0)
    learner.batch_train(*first)
    now = cross_entropy(learner.module(first[0]), first[1], reduction="none").detach()
    learner.batch_train(*batch(1))
    torch.testing.assert_close(learner.memory.notes[:10], now)


@pytest.mark.parametrize("signals", ["boundaries", "ids"])
def test_a_concept_balanced_memory_shares_by_id_or_else_by_segment(signals):
    scenario = blobs("ABA", rows=200)
    learner = ER(scenario.schema, memory="concept-balanced", memory_size=60, hidden=4)
    quietly(learner, scenario, signals=signals)
    of_b = np.isin(learner.memory.rows()[0][:, 0], scenario.segments[1].rows.x[:, 0].astype("f"))
    assert of_b.sum() == {"boundaries": 20, "ids": 30}[signals]


def test_augmentation_varies_replayed_rows_afresh_and_not_the_stored_or_new_ones():
    learner, (x, y) = plain(ER, augment=0.5, memory="reservoir"), batch(0)
    steps = recorded(learner.network, "gradient")
    for _ in range(3):
        learner.batch_train(x, y)
    assert torch.equal(learner.memory.rows()[0], x.repeat(3, 1))
    assert all(torch.equal(inputs[:10], x) for inputs, _ in steps)
    replayed = torch.cat([inputs[10:] for inputs, _ in steps])
    assert len(torch.cat((x, replayed)).unique(dim=0)) == 30


def test_bias_control_fits_the_latest_classes_to_the_memory_and_leaves_the_others():
    learner = plain(ER, classes=4, bias_control=True, replay_size=1)
    for labels in (0, 1), (2, 3):
        learner.batch_train(*batch(0, 300, labels))
        learner.on_segment_end()
    x, y = learner.memory.rows()
    raw, controlled = learner.module(x).detach(), learner.logits(x)
    assert torch.equal(controlled[:, :2], raw[:, :2])
    slope, offset = np.polyfit(raw[:, 2:].flatten(), controlled[:, 2:].flatten(), 1)
    torch.testing.assert_close(controlled[:, 2:], slope * raw[:, 2:] + offset)
    assert cross_entropy(controlled, y) < cross_entropy(raw, y) - 0.05


@pytest.mark.parametrize("size", [1, 20])
def test_the_rate_decays_with_rows_whatever_the_batch_size(size):
    learner = plain(ER, decay=0.99, batch_size=size)
    learner.batch_train(*batch(0, 60))
    assert learner.network.learning_rate == pytest.approx(RATE * 0.99**60)


@pytest.mark.parametrize("from_best", [False, True])
def test_mir_replays_the_row_that_the_batch_contradicts(from_best):
    def model(schema):
        return nn.Linear(4, 2, bias=False).double()

    learner = plain(MIR, model, 2, candidates=3, replay_size=1, batch_size=1, from_best=from_best)
    stored, labels = torch.eye(4).double()[[0, 0, 1]], torch.tensor([0, 1, 1])
    learner.memory.offer(stored, labels, torch.full((3,), math.inf).double())
    assert_step_descends(
        learner,
        stored[:1],
        labels[:1],
        lambda module: cross_entropy(module(stored[:2]), labels[:2]),
    )


def test_mir_measures_the_rise_from_a_rows_lowest_loss():
    learner, (x, y), slots = plain(MIR, learning_rate=0), batch(0), torch.arange(10)
    learner.batch_train(x, y)
    assert not learner.interference(x, y, slots).any()
    before = learner.network.losses(x, y)
    learner.network.parameters *= -1
    rise = (learner.network.losses(x, y) - before).clamp(min=0)
    assert rise.any()
    torch.testing.assert_close(learner.interference(x, y, slots), rise)


def test_mir_with_no_choice_is_er():
    mir, er = plain(MIR, candidates=10), plain(ER, memory="reservoir")
    for learner in mir, er:
        learner.batch_train(*batch(0, 200))
    assert torch.equal(weights(mir.module), weights(er.module))


def test_gdumb_keeps_each_classes_first_rows_and_learns_from_those_alone():
    x, y = torch.arange(200.0)[:, None].repeat(1, 4) / 100, torch.arange(200) // 100
    other_x = x.clone()
    other_x[10:100] = other_x[105:] = -1
    often, once = (GDumb(schema_of(2), memory_size=10, refit_every=n) for n in (1, None))
    often.batch_train(x, y)
    once.batch_train(other_x, y)
    once.on_segment_end()
    kept, labels = often.memory.rows()
    assert Counter(labels.tolist()) == {0: 5, 1: 5}
    assert kept[labels == 1, 0].sort().values.tolist() == x[100:105, 0].tolist()
    assert torch.equal(weights(often.module), weights(once.module))
    assert not torch.equal(weights(often.module), weights(GDumb(schema_of(2)).module))


def test_erace_masks_earlier_classes_for_new_rows_but_not_unseen_ones_or_for_replay():
    learner = plain(ERACE, classes=4)
    (old_x, old_y), (x, y) = batch(0, labels=(3,)), batch(1, labels=(0, 1))
    learner.batch_train(old_x, old_y)
    assert_step_descends(
        learner, x, y, lambda m: cross_entropy(m(x)[:, :3], y) + cross_entropy(m(old_x), old_y)
    )


def test_derpp_is_drawn_to_the_logits_from_before_a_rows_own_step():
    learner, (old_x, old_y), (x, y) = plain(DERPP, alpha=0.7, beta=0.4), batch(0), batch(1)
    first = learner.module(old_x).detach()
    learner.batch_train(old_x, old_y)

    def loss(module):
        replayed = 0.7 * mse_loss(module(old_x), first) + 0.4 * cross_entropy(module(old_x), old_y)
        return cross_entropy(module(x), y) + replayed

    assert_step_descends(learner, x, y, loss)
    torch.testing.assert_close(learner.memory.notes[:10], first)


def test_derpp_without_its_two_terms_is_naive():
    derpp, naive = plain(DERPP, alpha=0, beta=0), plain(Naive)
    for learner in derpp, naive:
        learner.batch_train(*batch(0, 100))
    torch.testing.assert_close(weights(derpp.module), weights(naive.module))


def test_rar_repeats_with_new_draws_and_noise_and_stores_the_batch_once():
    learner, (x, y) = plain(RAR, repeats=3), batch(0, 50)
    learner.batch_train(x[:40], y[:40])
    steps, draws = recorded(learner, "step"), recorded(learner.memory, "rows")
    backward, inputs = learner.network.backward, []
    learner.network.backward = lambda rows, slope: inputs.append(rows) or backward(rows, slope)
    learner.batch_train(x[40:], y[40:])
    assert len(steps) == len({tuple(slots.tolist()) for (slots,) in draws}) == 3
    assert len(torch.cat((x, *inputs)).unique(dim=0)) == 50 + 3 * 20
    assert torch.equal(learner.memory.rows()[0], x)


def test_rar_sums_the_losses_of_new_and_old_rows_both_augmented():
    learner, (old_x, old_y), (x, y) = plain(RAR, repeats=1, augment=torch.sin), batch(0), batch(1)
    learner.batch_train(old_x, old_y)
    assert_step_descends(
        learner, x, y, lambda m: cross_entropy(m(x.sin()), y) + cross_entropy(m(old_x.sin()), old_y)
    )


def test_remind_freezes_its_lower_part_and_stores_a_byte_a_piece():
    learner = REMIND(schema_of(), initial_rows=100, pieces=8, centroids=16, memory_size=150)
    learner.batch_train(*batch(0, 100, labels=(0, 1)))
    lower, upper = weights(learner.lower.module), weights(learner.module)
    centroids = learner.quantiser.centroids.copy()
    learner.batch_train(*batch(1, 300, labels=(2,)))
    assert torch.equal(weights(learner.lower.module), lower)
    assert np.array_equal(learner.quantiser.centroids, centroids)
    assert not torch.equal(weights(learner.module), upper)
    codes, labels = learner.memory.rows()
    assert (codes.dtype, codes.shape) == (torch.uint8, (150, 8))
    assert labels.bincount().tolist() == pytest.approx([50] * 3, abs=1)


@pytest.mark.parametrize("shape", [(6,), (7,), (6, 2, 3)])
def test_a_code_names_the_nearest_centroids_and_survives_decoding(shape):
    features = torch.randn(80, *shape, generator=torch.Generator().manual_seed(0))
    quantiser = ProductQuantiser(features, 3, 8, seed=0)
    codes = quantiser.encode(features)
    assert codes.shape == (80, 3 * math.prod(shape[1:]))
    assert torch.equal(quantiser.encode(quantiser.decode(codes)), codes)
    error = (quantiser.decode(codes) - features).flatten(1).norm(dim=1)
    for shift in range(1, 8):
        other = (quantiser.decode((codes + shift) % 8) - features).flatten(1).norm(dim=1)
        assert (error <= other).all()


def test_pieces_with_few_values_are_stored_exactly():
    features = torch.tensor([[0.0, 1], [0, 2], [0, 2]])
    quantiser = ProductQuantiser(features, 2, 4, seed=0)
    assert torch.equal(quantiser.decode(quantiser.encode(features)), features)


def test_triggered_rehearsal_idles_until_its_errors_rise_or_its_patience_ends():
    learner = TriggeredRehearsal(schema_of(2), model=linear, learning_rate=0.01, patience=5)
    learner.batch_train(*cluster(0, 0, 32 * 60))
    flipped, changes = [], []
    for step in range(12):
        before, (x, y) = weights(learner.module), cluster(step + 1, 0, 32)
        twin = copy.deepcopy(learner)
        twin.batch_train(x, 1 - y)
        flipped.append(not torch.equal(weights(twin.module), before))
        learner.batch_train(x, y)
        changes.append(not torch.equal(weights(learner.module), before))
    assert all(flipped)
    assert np.diff(np.flatnonzero(changes)).tolist() == [6]


def test_a_burst_makes_59_passes_at_an_error_of_a_half():
    learner, x = plain(TriggeredRehearsal, batch_size=16), batch(0, 16)[0]
    learner.error, steps = 0.5, recorded(learner, "step")
    answers = learner.logits(x).argmax(1)
    learner.batch_train(x, torch.cat((answers[:8], (answers[8:] + 1) % 3)))
    assert (learner.error, len(steps)) == (0.5, 59)


def test_joint_is_fitted_on_all_rows_so_far():
    learner = Joint(schema_of(2), learning_rate=0.01)
    for flip, centre in enumerate((torch.zeros(4), torch.tensor([0.0, 4, 4, 4]))):
        x, y = cluster(flip, centre, 1000)
        learner.batch_train(x, y ^ flip)
        learner.on_segment_end()
    assert len(learner.memory) == 2000
    assert accuracy(learner, *cluster(9, 0, 100)) == accuracy(learner, x, 1 - y) == 1
