from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.runs import blobs

import scl_moa as scl
from scl_moa.learners.neural.core.memory import ClassBalancedMemory
from scl_moa.persistence.pickling import dumps


def filled(capacity, labels, seed=0):
    """What a memory holds after these labels, as row numbers and labels."""
    memory = ClassBalancedMemory(capacity, seed)
    memory.offer(torch.arange(len(labels))[:, None].float(), torch.tensor(labels))
    x, y = memory.sample(capacity)
    return x[:, 0].int().tolist(), y.tolist()


def test_a_rare_class_gets_an_equal_share():
    assert Counter(filled(20, [0] * 1000 + [1] * 50)[1]) == {0: 10, 1: 10}


def test_slots_that_a_class_cannot_fill_go_to_the_others():
    assert Counter(filled(20, [1] * 3 + [0] * 1000)[1]) == {0: 17, 1: 3}


@given(st.integers(1, 50), st.lists(st.integers(0, 6), min_size=1, max_size=200))
def test_the_memory_holds_distinct_rows_with_their_labels_in_balance(capacity, labels):
    rows, kept = filled(capacity, labels)
    assert len(set(rows)) == len(rows) == min(capacity, len(labels))
    assert kept == [labels[row] for row in rows]
    most = max(Counter(kept).values())
    assert all(kept.count(c) >= min(labels.count(c), most - 1) for c in set(labels))


@pytest.mark.parametrize(("capacity", "offered"), [(1, 2), (5, 20)])
def test_every_row_of_a_class_is_equally_likely_to_stay(capacity, offered):
    stays = Counter(r for seed in range(1500) for r in filled(capacity, [0] * offered, seed)[0])
    shares = [stays[row] / 1500 for row in range(offered)]
    assert shares == pytest.approx([capacity / offered] * offered, abs=0.04)


def test_replay_happens_without_boundaries_in_one_step_per_batch():
    scenario = blobs("A", rows=2000)
    learner = scl.learners.ER(scenario.schema, memory_size=1000)
    trained, gradient = [], learner.network.gradient
    learner.network.gradient = lambda x, y: trained.append(x.clone()) or gradient(x, y)
    scl.evaluate(learner, scenario, signals="none")

    assert learner.steps == 200
    assert [len(x) for x in trained] == [10] + 199 * [20]
    position = {float(np.float32(x[0])): row for row, x in enumerate(scenario.segments[0].rows.x)}
    for step, x in enumerate(trained):
        rows = [position[value] for value in x[:, 0].tolist()]
        assert rows[:10] == list(range(10 * step, 10 * step + 10))
        assert all(row < 10 * step for row in rows[10:])


def test_the_memory_does_not_grow_with_its_updates():
    memory, x = ClassBalancedMemory(200, 0), torch.zeros(1, 4)
    labels = [torch.tensor([label]) for label in range(3)]
    for update in range(100_000):
        memory.offer(x, labels[update % 3])
        if update == 1000:
            early = len(dumps(memory))
    assert len(memory) == 200
    assert len(dumps(memory)) == pytest.approx(early, rel=0.02)


def test_er_without_a_memory_is_naive():
    naive, er = (scl.evaluate(spec, blobs()) for spec in ("Naive", "ER(memory_size=0)"))
    assert er.curve().equals(naive.curve())


def test_agem_projects_over_all_layers_at_once():
    learner = scl.learners.AGEM(blobs().schema, hidden=6, momentum=0, learning_rate=0.1)
    x, y = torch.rand(10, 4, generator=torch.Generator().manual_seed(0)), torch.zeros(10).long()
    learner.batch_train(x, y)

    def flat(tensors):
        return torch.cat([tensor.detach().reshape(-1) for tensor in tensors])

    def gradient(x, y):
        loss = torch.nn.functional.cross_entropy(learner.module(x), y)
        return flat(torch.autograd.grad(loss, list(learner.module.parameters())))

    g, r = gradient(x + 1, 1 - y), gradient(x, y)
    assert g @ r < 0
    expected = flat(learner.module.parameters()) - 0.1 * (g - (g @ r) / (r @ r) * r)
    learner.batch_train(x + 1, 1 - y)
    torch.testing.assert_close(flat(learner.module.parameters()), expected)
