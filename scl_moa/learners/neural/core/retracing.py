"""Repeats the trace of a strategy's `update` with any module, batch by batch.

The rows stay in NumPy until the module needs them, since it moves so few in less time than PyTorch.
"""

from typing import Any

import numpy as np
from torch import Tensor, from_numpy

from scl_moa.epochs import current_epoch
from scl_moa.learners.neural.core.optimizers import FlatSGD
from scl_moa.learners.neural.core.projection import project
from scl_moa.learners.neural.core.tracing import Action, Draw, Step, Vector


class RetracedUpdate:
    """For the rows of one block, in the strategy's own types. Any memory must not be empty."""

    def __init__(self, strategy: Any, actions: list[Action], x: np.ndarray, y: np.ndarray) -> None:
        self._strategy, self._network, self._actions = strategy, strategy.network, actions
        self._memory: Any = getattr(strategy, "memory", None)
        self._x, self._y, self._labels = x, y, y.tolist()
        self._scaler = None if current_epoch() else self._network.preprocessor
        self._keeps_gradients = sum(type(action) is Vector for action in actions) > 1
        self._viewed = None
        network, self._descend = self._network, None
        if type(network.optimizer) is FlatSGD and not self._keeps_gradients:
            self._descend = network.optimizer.bound(network.parameters, network._gradient)

    def step(self, start: int, end: int) -> None:
        """As the strategy's own `_step` on these rows."""
        x, y, memory = self._x[start:end], self._y[start:end], self._memory
        if self._scaler:
            self._scaler.learn(x)
        made: dict[Any, Any] = {None: (x, y)}
        for action in self._actions:
            if type(action) is Draw:
                slots, (all_x, all_y) = np.asarray(memory._drawn(action.count)), self._stored()
                made[action] = all_x.take(slots, 0), all_y.take(slots)
            elif type(action) is Vector:
                made[action] = self._computed(action, made)
            elif type(action) is Step:
                self._descend() if self._descend else self._network.step(made[action.vector])
            else:
                for row, slot in memory._admitted(self._labels[start:end], memory._x, memory._y):
                    all_x, all_y = self._stored()
                    all_x[slot], all_y[slot] = x[row], y[row]
        self._strategy.steps += 1

    def _computed(self, vector: Vector, made: dict[Any, Any]) -> Tensor:
        if vector.projected:
            return project(*(made[given] for given in vector.projected))
        x, y = [], []
        for part in vector.rows.parts:
            x.append(made[part][0])
            y.append(made[part][1])
        gradient: Tensor = self._network.gradient(
            from_numpy(np.concatenate(x)), from_numpy(np.concatenate(y))
        )
        return gradient.clone() if self._keeps_gradients else gradient

    def _stored(self) -> tuple[np.ndarray, np.ndarray]:
        memory = self._memory
        if memory._x is not self._viewed:  # it has grown
            self._viewed, self._views = memory._x, (memory._x.numpy(), memory._y.numpy())
        return self._views
