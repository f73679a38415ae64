"""Plays episodes: an agent's, and those of the two policies that its returns are scaled between."""

import hashlib
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from scl_moa.errors import InputError
from scl_moa.rl.agent import Agent
from scl_moa.rl.scenario import Concept, Environments

# Few episodes give a noisy mean, so the random policy plays each until it has played so many.
_RANDOM_EPISODES = 500


class Step(NamedTuple):
    observation: Any
    action: int
    reward: float
    following: Any
    last: bool


def steps(
    concept: Concept, seed: int, most: int, policy: Callable[[Any], int], flat: bool = False
) -> Iterator[Step]:
    """One episode. The policy is asked for an action only once the step before has been used."""
    environment, seen = concept.environment, concept.flat if flat else lambda raw: raw
    start = int(environment.action_space.start) * flat
    observation = seen(environment.reset(seed=seed)[0])
    for _ in range(most):
        action = policy(observation)
        following, reward, terminated, truncated, _ = environment.step(start + action)
        if not math.isfinite(reward := float(reward)):
            raise InputError(f"{concept.name!r} gave a reward of {reward}. Make it finite.")
        following = seen(following)
        yield Step(observation, action, reward, following, bool(terminated))
        if terminated or truncated:
            return
        observation = following


def play(agent: Agent, concept: Concept, seed: int, most: int, learn: bool) -> list[float]:
    """The return, the steps that had a TD error, and the sum of those errors' sizes."""

    def policy(observation: np.ndarray) -> int:
        return _checked(agent.act(observation, learn), concept.actions)

    total, errors = 0.0, []
    for step in steps(concept, seed, most, policy, flat=True):
        total += step.reward
        if learn and (error := agent.learn(*step)) is not None:
            errors.append(abs(float(error)))
    if not math.isfinite(sum(errors)):
        raise InputError("The agent's TD error is no longer finite. Lower its learning rate.")
    return [total, len(errors), sum(errors)]


def _checked(action: Any, actions: int) -> int:
    try:
        if 0 <= (number := operator.index(action)) < actions:
            return number
    except TypeError:
        pass
    raise InputError(
        f"An agent's act must return a number from 0 to {actions - 1}; got {action!r}."
    )


def references(concept: Concept, seeds: Sequence[int], most: int) -> np.ndarray:
    """For each episode, the return of a random policy and that of the best."""

    def returns(policy: Callable[[Any], int]) -> list[float]:
        return [sum(step.reward for step in steps(concept, s, most, policy)) for s in seeds]

    chance = _random_policy(concept, seeds[0])
    random = np.mean([returns(chance) for _ in range(math.ceil(_RANDOM_EPISODES / len(seeds)))], 0)
    best = returns(concept.best) if callable(concept.best) else [concept.best] * len(seeds)
    if np.mean(best) <= random.mean():
        raise InputError(
            f"On {concept.name!r}, a random policy earns {random.mean():.4g} and the best only "
            f"{np.mean(best):.4g}, so no return can be scaled between them. Correct best, or give "
            "the scenario more episodes."
        )
    return np.column_stack((random, best))


def _random_policy(concept: Concept, seed: int) -> Callable[[Any], int]:
    rng, space = np.random.default_rng([seed, *b"random"]), concept.environment.action_space
    return lambda _: int(space.start + rng.integers(space.n))


def digest(scenario: Environments) -> str:
    """Environments are told apart by how they answer random actions in the held-out episodes."""
    found = hashlib.sha256(repr(scenario).encode())
    for concept in scenario.concepts:
        seeds, most = scenario.held_out_seeds(), scenario.max_steps
        found.update(concept.name.encode() + references(concept, seeds, most).tobytes())
        policy = _random_policy(concept, 0)
        for seed in seeds:
            for step in steps(concept, seed, most, policy):
                found.update(concept.flat(step.following).tobytes())
    return found.hexdigest()
