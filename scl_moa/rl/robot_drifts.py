"""The robot's scenarios."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from scl_moa.rl.extra import import_gymnasium
from scl_moa.rl.scenario import Environments, from_environments
from scl_moa.validation import whole_number

if TYPE_CHECKING:
    from scl_moa.rl.robot import Thing

_EPISODES, _HELD_OUT = 1000, 100
_REWARDS = (10.0, -10.0, 10.0, -10.0)


def virtual_drift(seed: int = 0, episodes: int = _EPISODES) -> Environments:
    """The robot meets four new objects in each of four segments, and no reward ever changes."""
    things = _shuffled(seed)
    concepts = {
        name: dict(zip(things[4 * n :], _REWARDS, strict=False)) for n, name in enumerate("ABCD")
    }
    return _scenario("rl-virtual", concepts, [0, 1, 2, 3], seed, episodes)


def real_drift(seed: int = 0, episodes: int = _EPISODES) -> Environments:
    """The robot meets the same four objects, and at each boundary two rewards are turned round."""
    first = dict(zip(_shuffled(seed), _REWARDS, strict=False))
    second = first | {thing: -first[thing] for thing in list(first)[:2]}
    return _scenario("rl-real", {"A": first, "B": second}, [0, 1, 0, 1], seed, episodes)


def _shuffled(seed: int) -> list["Thing"]:
    import_gymnasium()
    from scl_moa.rl.robot import KINDS

    things = list(itertools.product(range(KINDS), range(KINDS), range(KINDS)))
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    return [things[place] for place in rng.permutation(len(things))]


def _scenario(
    name: str, rewards: dict[str, dict["Thing", float]], order: list[int], seed: int, episodes: int
) -> Environments:
    from scl_moa.rl.robot import Robot

    robots = {concept: Robot(own) for concept, own in rewards.items()}
    best = [robot.best_action for robot in robots.values()]
    return from_environments(
        robots, best, order=order, episodes=episodes, held_out=_HELD_OUT, seed=seed, name=name
    )
