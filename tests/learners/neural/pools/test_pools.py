import pytest
import torch
from support.networks import accuracy, cluster, schema_of, weights

from scl_moa.learners import CAND, ODIN, ODIP


def all_weights(networks):
    return [weights(network.module) for network in networks]


def changed(learner, x, y):
    before = all_weights(member.network for member in learner.members)
    learner.batch_train(x, y)
    after = all_weights(member.network for member in learner.members)
    return {i for i, pair in enumerate(zip(before, after, strict=True)) if not torch.equal(*pair)}


def test_cand_watches_all_trains_the_best_and_others_in_turn_and_answers_with_the_best():
    learner = CAND(schema_of(2), widths=(4, 5, 6), skip_below=0, learning_rates=(0.1, 0.01, 0.001))
    for seed in range(10):
        assert len(changed(learner, *cluster(seed, 0, 10))) == 18
    ever = set()
    for seed in range(10, 16):
        ever |= (now := changed(learner, *cluster(seed, 0, 10)))
        ranked = sorted(range(18), key=lambda i: learner.members[i].adwin.getEstimation())
        assert len(now) == 10 and now >= set(ranked[:5])
        x, best = cluster(99, 0, 5)[0], learner.members[ranked[0]].network.module
        torch.testing.assert_close(learner.batch_predict_proba(x), best(x).softmax(1))
    assert len(ever) > 15
    assert all(member.adwin.getWidth() > 0 for member in learner.members)
    assert max(member.adwin.getWidth() for member in learner.members) == 160


def test_cand_skips_a_batch_that_a_network_knows():
    learner = CAND(schema_of(2), widths=32, optimizers="adam", learning_rates=(0.05, 1e-6))
    learner.batch_train(*cluster(0, 0, 500))
    assert changed(learner, *cluster(1, 0, 10)) == {1}


def follow(learner, loss, batches):
    """Trains while every network is scripted to have this loss. Gives each batch's rate."""
    rates = []
    for seed in range(batches):
        for member in learner.members:
            member.network.losses = lambda x, y: torch.full(y.shape, loss)
        learner.batch_train(*cluster(seed, 0, 10))
        rates.append(learner.network.learning_rate)
    return rates


@pytest.mark.parametrize("kind", [ODIP, ODIN])
def test_a_rise_in_the_loss_freezes_one_network_for_good_and_a_fall_none(kind):
    learner = kind(schema_of(2), hidden=4)
    follow(learner, 1.0, 50)
    follow(learner, 0.1, 50)
    assert not learner.frozen
    follow(learner, 1.0, 20)
    (frozen,) = all_weights(learner.frozen)
    follow(learner, 1.0, 50)
    assert len(learner.frozen) == 1 and torch.equal(weights(learner.frozen[0].module), frozen)
    assert not any(torch.equal(weights(m.network.module), frozen) for m in learner.members)


def test_odins_rate_doubles_after_a_rise_and_decays_from_the_base_after_a_fall():
    learner = ODIN(schema_of(2), hidden=4, learning_rate=0.01, decay=0.9)
    assert follow(learner, 1.0, 50) == pytest.approx([0.01 * (1 + 0.9**j) for j in range(50)])
    fallen = follow(learner, 0.1, 100)
    last = max(i for i, rate in enumerate(fallen) if rate == 0.01)
    assert fallen[last:] == pytest.approx([0.01 * 0.9**j for j in range(100 - last)])
    assert max(follow(learner, 1.0, 20)) == 0.02


@pytest.mark.parametrize(("kind", "options"), [(ODIP, {"learning_rates": 0.005}), (ODIN, {})])
def test_each_row_is_answered_by_the_network_of_its_own_task(kind, options):
    learner, rows = kind(schema_of(2), **options), []
    for seed, centre in enumerate((torch.zeros(4), torch.tensor([0.0, 4, 4, 4]))):
        x, y = cluster(seed, centre, 2100)
        learner.batch_train(x[100:], y[100:] ^ seed)
        rows.append((x[:100], y[:100] ^ seed))
    x, y = (torch.cat(parts) for parts in zip(*rows, strict=True))
    assert learner.task_probabilities(x).argmax(1).tolist() == [0] * 100 + [1] * 100
    assert accuracy(learner, x, y) > 0.95
    alone = torch.cat([learner.batch_predict_proba(row[None]) for row in x[95:105]])
    torch.testing.assert_close(learner.batch_predict_proba(x[95:105]), alone)
