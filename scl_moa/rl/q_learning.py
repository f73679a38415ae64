"""Q-learning with a network, without and with replay."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from scl_moa.learners.neural.core.generator import LocalGenerator
from scl_moa.learners.neural.core.memory import ConceptBalancedMemory, Memory
from scl_moa.learners.neural.core.mlp import CompiledMLP, perceptron
from scl_moa.learners.neural.core.optimizers import FlatAdam
from scl_moa.rl.agent import Agent
from scl_moa.validation import real_number, whole_number

HIDDEN, LEARNING_RATE, DISCOUNT, EXPLORATION = 64, 0.01, 0.95, 0.2
MEMORY_SIZE, REPLAY_SIZE = 5000, 32

Transitions = tuple[Tensor, Tensor]
"""Rows of the observation, the following one, the reward and that one's discount; and actions."""

# Targets come from a copy of the network that is renewed after so many steps.
_TARGET_EVERY = 50


class QLearning(Agent):
    """Q-learning (Watkins 1989) with a network, which takes one step of Adam on each transition.

    As in DQN (Mnih et al. 2015), the targets come from a slightly older copy of the network. Unlike
    there, exploration never decays, since the environment may change at any time.

    >>> QLearning(features=2, actions=3).act(np.zeros(2, np.float32), explore=False) in range(3)
    True

    :param hidden: The units of the network's one hidden layer.
    :param discount: What a reward is worth one step earlier.
    :param exploration: The share of actions that are random.
    """

    def __init__(
        self,
        features: int,
        actions: int,
        random_seed: int = 0,
        *,
        hidden: int = HIDDEN,
        learning_rate: float = LEARNING_RATE,
        discount: float = DISCOUNT,
        exploration: float = EXPLORATION,
    ) -> None:
        self._features = whole_number("features", features, 1)
        self._actions = whole_number("actions", actions, 1)
        self._discount = real_number("discount", discount, 0, 1)
        self._exploration = real_number("exploration", exploration, 0, 1)
        self._random = random.Random(seed := whole_number("random_seed", random_seed, 0))
        with (generator := LocalGenerator(seed, torch.device("cpu"))):
            module = perceptron([features, whole_number("hidden", hidden, 1, 100_000), actions])
        optimizer = FlatAdam(real_number("learning_rate", learning_rate, 0))
        self._network = CompiledMLP(module.float(), optimizer, (features,), generator)
        self._target, self._steps = self._network.frozen(), 0

    def values(self, observation: np.ndarray) -> np.ndarray:
        """The return that it expects from each action."""
        return self._network.logits(torch.from_numpy(np.array([observation], np.float32)))[
            0
        ].numpy()

    def act(self, observation: np.ndarray, explore: bool) -> int:
        if explore and self._random.random() < self._exploration:
            return self._random.randrange(self._actions)
        return int(self.values(observation).argmax())

    def learn(
        self, observation: np.ndarray, action: int, reward: float, following: np.ndarray, last: bool
    ) -> float:
        row = np.concatenate((observation, following, [reward, 0 if last else self._discount]))
        new = torch.from_numpy(row.astype(np.float32)[None]), torch.tensor([action])
        x, actions = joined([new, *self._replayed()])
        targets, chosen = self._targets(x), (np.arange(len(x)), actions.numpy())
        errors = np.empty(len(x), np.float32)

        def slope(values: Tensor) -> Tensor:
            """Of half the mean squared TD error."""
            errors[:] = targets - values.numpy()[chosen]
            by_value = np.zeros(values.shape, np.float32)
            by_value[chosen] = -errors / len(errors)
            return torch.from_numpy(by_value)

        self._network.step(self._network.backward(x[:, : self._features], slope))
        self._steps += 1
        if self._steps % _TARGET_EVERY == 0:
            self._target.parameters.copy_(self._network.parameters)
        self._remember(new, float(targets[0]), float(errors[0]))
        return float(errors[0])

    def _targets(self, x: Tensor) -> np.ndarray:
        ahead, rows = self._target.logits(x[:, self._features : -2]).numpy().max(1), x.numpy()
        return rows[:, -2] + rows[:, -1] * ahead

    def _replayed(self) -> list[Transitions]:
        return []

    def _remember(self, new: Transitions, target: float, error: float) -> None:
        pass


class ReplayQ(QLearning):
    """`QLearning` that adds transitions from a uniform sample of its whole past to each step.

    That is the replay of continual learning. DQN keeps only the latest transitions instead.

    :param memory_size: The transitions that it keeps.
    :param replay_size: The transitions that it adds to each step.
    """

    _kind: type[Memory] = Memory

    def __init__(
        self,
        features: int,
        actions: int,
        random_seed: int = 0,
        *,
        memory_size: int = MEMORY_SIZE,
        replay_size: int = REPLAY_SIZE,
        hidden: int = HIDDEN,
        learning_rate: float = LEARNING_RATE,
        discount: float = DISCOUNT,
        exploration: float = EXPLORATION,
    ) -> None:
        super().__init__(
            features,
            actions,
            random_seed,
            hidden=hidden,
            learning_rate=learning_rate,
            discount=discount,
            exploration=exploration,
        )
        self._memory = self._kind(memory_size, random_seed)
        self._replay_size = whole_number("replay_size", replay_size, 0)
        self._begin()

    def _begin(self) -> None:
        """Spares a subclass a constructor of its own."""

    def _replayed(self) -> list[Transitions]:
        return [self._memory.sample(self._replay_size)] if len(self._memory) else []

    def _remember(self, new: Transitions, target: float, error: float) -> None:
        self._memory.offer(*new)


class TaskReplayQ(ReplayQ):
    """`ReplayQ` with an equal share of its memory for each segment or, given ids, each concept."""

    needs_signals = "boundaries"
    _kind = ConceptBalancedMemory
    _memory: ConceptBalancedMemory

    def on_segment_end(self) -> None:
        self._memory.note_boundary()

    def on_concept(self, concept: int) -> None:
        self._memory.note_ids(np.array([concept]))


def joined(parts: Sequence[Transitions]) -> Transitions:
    if len(parts) == 1:
        return parts[0]
    return torch.cat([x for x, _ in parts]), torch.cat([actions for _, actions in parts])
