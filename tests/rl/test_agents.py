import copy

import numpy as np
import pytest
import torch
from support.environments import Switching, bandit

import scl_moa as scl
from scl_moa import conformance
from scl_moa.registry import AGENTS

A, B = {0: (1, -1), 1: (-1, 1)}, {0: (-1, 1), 1: (-1, 1)}
OTHERS = {2: (-4, 4), 3: (4, -4)}


@pytest.mark.parametrize("name", AGENTS)
def test_it_conforms(name):
    assert conformance.check(name, "reinforcement") is None


def test_an_agent_that_learns_nothing_does_not_conform():
    with pytest.raises(conformance.ConformanceError, match="learns"):
        conformance.check(Switching, "reinforcement")


def test_q_learning_equals_a_plain_pytorch_loop():
    agent, rng = scl.rl.QLearning(3, 2, 5), np.random.default_rng(0)
    network = torch.nn.Sequential(torch.nn.Linear(3, 64), torch.nn.ReLU(), torch.nn.Linear(64, 2))
    network.load_state_dict(agent._network.module.state_dict())
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for step in range(120):
        if step % 50 == 0:
            target = copy.deepcopy(network)
        now, then = torch.tensor(rng.normal(size=(2, 3))).float()
        action, reward, last = int(rng.integers(2)), rng.normal(), step % 4 == 0
        error = reward + 0.95 * (not last) * target(then).max().detach() - network(now)[action]
        optimizer.zero_grad()
        (error**2 / 2).backward()
        optimizer.step()
        own = agent.learn(now.numpy(), action, reward, then.numpy(), last)
        assert own == pytest.approx(error.item(), abs=1e-3)


def test_replay_by_task_gives_a_short_segment_its_share():
    for kind, share in (scl.rl.TaskReplayQ, 20), (scl.rl.ReplayQ, pytest.approx(4, abs=4)):
        agent, rng = kind(4, 2, memory_size=40), np.random.default_rng(0)
        bandit(agent, A, 360, rng)
        agent.on_segment_end()
        bandit(agent, OTHERS, 40, rng)
        assert agent._memory.rows()[0][:, 2:4].sum().item() == share


def decisions(agent):
    return [event for event in agent.take_events() if event[0] not in ("alarm", "dismiss")]


def test_contradicted_experience_is_set_aside_and_taken_up_again():
    agent, plain = scl.rl.ArchivingQ(4, 2), scl.rl.ReplayQ(4, 2)
    rng = np.random.default_rng(0)
    for each, action in (agent, 1), (plain, 0):
        bandit(each, A, 1000, rng)
        assert bandit(each, B, 450, rng)[0] == action
    assert (decisions(agent), agent._aside) == ([("start", 0), ("start", 1)], {0})
    bandit(agent, B, 600, rng)
    assert bandit(agent, A, 450, rng)[0] == 0
    assert (decisions(agent), agent._aside) == ([("recall", 0)], {1})


def test_experience_of_other_observations_is_still_replayed():
    agent, rng = scl.rl.ArchivingQ(4, 2), np.random.default_rng(0)
    bandit(agent, A, 1000, rng)
    assert bandit(agent, {2: (-40, 40), 3: (40, -40)}, 800, rng) == [0, 1, 1, 0]
    assert not agent._aside
