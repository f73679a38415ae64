"""A robot that should touch some objects and avoid others."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

Thing = tuple[int, int, int]
"""An object's form, colour and symbol."""

KINDS = 3
"""Of each of those."""

_LANES, _STEPS, _TURN_COST = 5, 3, 0.5
_MIDDLE = _LANES // 2
_LEFT, _STRAIGHT = 0, 1


class Robot(gymnasium.Env[np.ndarray, np.int64]):
    """After Figure 4 of Cossu et al. (2026).

    The robot starts in any of five lanes, three steps from an object in the middle lane. With each
    step it goes left, straight on or right, and a turn costs 0.5. It gets the object's reward if it
    ends on it. It sees its lane, the steps that it has taken, and the object.
    """

    def __init__(self, rewards: Mapping[Thing, float]) -> None:
        self.rewards = dict(rewards)
        self.observation_space = gymnasium.spaces.MultiDiscrete([_LANES, _STEPS + 1, *[KINDS] * 3])
        self.action_space = gymnasium.spaces.Discrete(3)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._thing = list(self.rewards)[self.np_random.integers(len(self.rewards))]
        self._lane, self._steps = int(self.np_random.integers(_LANES)), 0
        return self._observation(), {}

    def step(self, action: np.int64) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        self._lane = min(max(self._lane + int(action) - _STRAIGHT, 0), _LANES - 1)
        self._steps += 1
        ended = self._steps == _STEPS
        reward = self.rewards[self._thing] if ended and self._lane == _MIDDLE else 0.0
        return (
            self._observation(),
            reward - _TURN_COST * (int(action) != _STRAIGHT),
            ended,
            False,
            {},
        )

    def _observation(self) -> np.ndarray:
        return np.array([self._lane, self._steps, *self._thing])

    def best_action(self, observation: np.ndarray) -> int:
        lane, _, form, colour, symbol = observation.tolist()
        if self.rewards[form, colour, symbol] < 0:
            return _LEFT if lane == _MIDDLE else _STRAIGHT
        return _STRAIGHT + int(np.sign(_MIDDLE - lane))
