import copy

import pytest
import torch
from support.networks import assert_step_descends, batch, flat, gradient, linear, plain, weights
from support.runs import blobs, predicted
from torch.nn.functional import cross_entropy, kl_div, one_hot

import scl_moa as scl
from scl_moa.learners import ER, EWC, LwF, Naive, OnlineEWC
from scl_moa.persistence.pickling import dumps


def linear_fisher(module, x, y):
    squares = (module(x).softmax(1) - one_hot(y, 3)).detach().square()
    return torch.cat(((squares.T @ x.square()).flatten(), squares.sum(0))) / len(y)


def distance(module, importance, anchor):
    return (importance * (flat(module.parameters()) - anchor).square()).sum()


@pytest.mark.parametrize("kind", [EWC, OnlineEWC, LwF])
def test_there_is_no_penalty_before_a_boundary_nor_straight_after_it(kind):
    learner, naive = plain(kind), plain(Naive)
    for each in learner, naive:
        each.batch_train(*batch(0, 600))
        each.on_segment_end()
        each.batch_train(*batch(1))
    torch.testing.assert_close(weights(learner.module), weights(naive.module))
    for each in learner, naive:
        each.batch_train(*batch(2))
    assert (weights(learner.module) - weights(naive.module)).abs().max() > 1e-5


@pytest.mark.parametrize("size", [1, 10])
def test_ewc_has_a_penalty_for_each_segment_from_its_rows_own_gradients(size):
    learner, anchors = plain(EWC, linear, strength=0.8, batch_size=size), []
    for seed in 0, 1:
        learner.batch_train(*(rows := batch(seed, 40)))
        learner.on_segment_end()
        anchors.append((linear_fisher(learner.module, *rows), weights(learner.module)))
    learner.batch_train(*batch(2))
    x, y = batch(3, size)
    assert_step_descends(
        learner,
        x,
        y,
        lambda m: cross_entropy(m(x), y) + 0.4 * sum(distance(m, *a) for a in anchors),
    )


def test_a_strength_too_high_for_the_rate_holds_the_weights_and_does_not_diverge():
    learner = plain(EWC, linear, strength=1e9)
    learner.batch_train(*batch(0, 100))
    learner.on_segment_end()
    anchor = weights(learner.module)
    learner.batch_train(*batch(1, 500, labels=(0,)))
    assert (weights(learner.module) - anchor).abs().max() < 0.2


def test_online_ewc_anchors_at_the_latest_boundary_with_the_running_fisher_of_that_time():
    learner = plain(OnlineEWC, strength=2, alpha=0.6, fisher_steps=2)
    fisher, seeds = 0, iter(range(99))
    for _ in range(2):
        for _ in range(3):
            squares = []
            for x, y in batch(next(seeds)), batch(next(seeds)):
                squares.append(gradient(cross_entropy(learner.module(x), y), learner.module) ** 2)
                learner.batch_train(x, y)
            fisher = 0.6 * sum(squares) / 2 + 0.4 * fisher
        learner.on_segment_end()
    anchor, fisher = (
        weights(learner.module),
        (fisher - fisher.min()) / (fisher.max() - fisher.min()),
    )
    learner.batch_train(*batch(50, 40))
    x, y = batch(51)
    assert_step_descends(
        learner, x, y, lambda m: cross_entropy(m(x), y) + 2 * distance(m, fisher, anchor)
    )


@pytest.mark.parametrize("kind", [EWC, OnlineEWC, LwF])
def test_storage_does_not_grow_with_the_segments(kind):
    learner, sizes = plain(kind), []
    for seed in range(6):
        learner.batch_train(*batch(seed, 500))
        learner.on_segment_end()
        sizes.append(len(dumps(learner)))
    assert sizes[-1] < 1.01 * sizes[1]
    learner.batch_train(*batch(6))
    no_gradient = torch.zeros_like(learner.network.parameters)
    assert learner.regulariser.penalised(learner.network, no_gradient).any()


def distillation(module, teacher, x):
    own, target = ((m(x)[:, [0, 2]] / 3).log_softmax(1) for m in (module, teacher))
    return kl_div(own, target.detach(), reduction="batchmean", log_target=True)


def test_lwf_distils_the_old_classes_from_the_network_of_the_boundary():
    learner = plain(LwF, strength=1.5, temperature=3)
    learner.batch_train(*batch(0, 50, labels=(0, 2)))
    learner.on_segment_end()
    teacher, (x, y) = copy.deepcopy(learner.module), batch(2)
    learner.batch_train(*batch(1, 50))
    assert distillation(learner.module, teacher, x) > 1e-5
    assert_step_descends(
        learner, x, y, lambda m: cross_entropy(m(x), y) + 1.5 * distillation(m, teacher, x)
    )


def test_a_regulariser_combines_with_replay():
    learner = plain(ER, regulariser="LwF(strength=1.5, temperature=3)", replay_size=99)
    old, (x, y) = [batch(0, 20, labels=(0, 2)), batch(1)], batch(2)
    learner.batch_train(*old[0])
    learner.on_segment_end()
    teacher = copy.deepcopy(learner.module)
    learner.batch_train(*old[1])
    all_x, all_y = (torch.cat(parts) for parts in zip(*old, (x, y), strict=True))
    assert_step_descends(
        learner, x, y, lambda m: cross_entropy(m(all_x), all_y) + 1.5 * distillation(m, teacher, x)
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("EWC", "Detected"),
        ("ER(regulariser=EWC)", "boundaries"),
        ("ER(regulariser=Naive)", "EWC, OnlineEWC or LwF"),
        ("ER(regulariser=EWC(hidden=8))", "Give 'hidden' to the strategy"),
    ],
)
def test_a_regulariser_that_could_do_nothing_is_refused(spec, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(spec, blobs(), signals="none")


def test_detected_boundaries_anchor_ewc():
    scenario = scl.scenarios.virtual_drift(seed=0)
    naive, ewc = (
        scl.evaluate(spec, scenario, signals="none", max_rows=14_000, keep_predictions=True)
        for spec in ("Naive", "Detected(learner=EWC)")
    )
    assert ewc.detection()["misses"] == 0
    assert predicted(ewc)[:1000] == predicted(naive)[:1000]
    assert predicted(ewc) != predicted(naive)


def test_ewc_forgets_classes_where_replay_keeps_them():
    scenario = scl.scenarios.split_classes(scl.scenarios.mnist_features())
    ewc, er = (scl.evaluate(spec, scenario, max_rows=25_000).bwt for spec in ("EWC", "ER"))
    assert ewc < -0.8 and er > -0.1
