"""What the loop of episodes assumes of an agent."""

import pickle
from collections.abc import Callable

import numpy as np

from scl_moa.conformance.faults import require
from scl_moa.jvm.cloning import clone
from scl_moa.persistence.pickling import dumps
from scl_moa.rl.agent import Agent
from scl_moa.rl.building import Recipe, build

_STATES, _STEPS = 3, 60
_OBSERVATIONS = np.eye(_STATES, dtype=np.float32)


def _agent(recipe: Recipe) -> Agent:
    agent = build(recipe, _STATES, _STATES, 1)
    if agent.needs_signals == "ids":
        agent.on_concept(0)
    return agent


def _trained(
    agent: Agent, steps: int = _STEPS, between: Callable[[np.ndarray], object] = len
) -> list[tuple[int, float | None]]:
    """Its actions and TD errors, where each state rewards an action of its own."""
    trace = []
    for state in np.random.default_rng(0).integers(_STATES, size=steps):
        observation = _OBSERVATIONS[state].copy()
        action = agent.act(observation, True)
        reward = float(action == state)
        trace.append((action, agent.learn(observation, action, reward, observation, True)))
        between(observation)
    return trace


def repeats_with_a_seed(recipe: Recipe) -> None:
    same = _trained(_agent(recipe)) == _trained(_agent(recipe))
    require(same, "two agents with one random_seed differ. Draw only from generators made from it.")


def keeps_no_array(recipe: Recipe) -> None:
    same = _trained(_agent(recipe)) == _trained(_agent(recipe), between=lambda x: x.fill(9))
    require(same, "it changes when the caller reuses an observation. Store a copy.")


def copies_are_whole_and_apart(recipe: Recipe) -> None:
    _trained(agent := _agent(recipe))
    copies = [clone(agent), pickle.loads(dumps(agent)), agent]
    first, *others = map(_trained, copies)
    require(
        all(other == first for other in others),
        "a copy does not go on as the original does. Keep all state in the agent's attributes.",
    )


def learns(recipe: Recipe) -> None:
    _trained(agent := _agent(recipe), 10 * _STEPS)
    actions = [agent.act(observation.copy(), False) for observation in _OBSERVATIONS]
    require(
        actions == list(range(_STATES)), "it does not find the one rewarded action of 3 states."
    )


CHECKS = (repeats_with_a_seed, keeps_no_array, copies_are_whole_and_apart, learns)
