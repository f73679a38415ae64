"""Turns the trace of a strategy's `update` into programs, and runs them."""

import math
from array import array
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch

from scl_moa.data.features.preprocessing import Preprocessor, Tables
from scl_moa.data.rows import Layout
from scl_moa.epochs import current_epoch
from scl_moa.learners.neural.core import programs
from scl_moa.learners.neural.core.optimizers import FlatSGD
from scl_moa.learners.neural.core.programs import (
    DESCEND,
    GATHER,
    GRADIENT,
    PREDICT,
    PROJECT,
    RECALL,
    SCALE,
    STORE,
)
from scl_moa.learners.neural.core.tracing import Action, Draw, Step, Vector

Call = tuple[int, int, int, int]
"""Whether rows are predicted, whether they are then learned as a batch, their start and end."""
Block = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The inputs, labels and votes of some calls' rows."""

# A larger input may overflow. Batch by batch, it is then refused before the memory has it.
_SAFE_INPUT = 1e10


class CompiledUpdate:
    """Writes and runs the programs of one trace."""

    def __init__(self, strategy: Any, actions: list[Action]) -> None:
        self._strategy, self._network = strategy, strategy.network
        self._memory: Any = getattr(strategy, "memory", None)
        self._actions = actions
        self._steps = sum(isinstance(action, Step) for action in self._actions)
        vectors = [action for action in self._actions if isinstance(action, Vector)]
        self._capacity, size = getattr(self._memory, "capacity", 0), strategy.batch_size
        self.most_rows: int = max(
            sum(min(part.count, self._capacity) if part else size for part in vector.rows.parts)
            for vector in vectors
        )
        rows = self.most_rows
        self._gathered = np.empty((rows, strategy._features)), np.empty(rows, np.int64)
        self._no_rows = torch.empty((0, strategy._features), dtype=strategy.x_dtype)
        self._no_labels = torch.empty(0, dtype=torch.int64)
        self._parameters = self._network.parameters
        size = len(self._parameters)
        size += -size % 16  # so that each starts with a cache line
        self._store = torch.empty(len(vectors), size, dtype=torch.float32).numpy()
        self._key: tuple[Any, ...] = ()
        self._parts: tuple[Any, ...] = ()  # kept, so that nothing else takes their ids
        self._run: programs.Runner
        self._tidies = False
        self._attributes = (0, 0)

    def is_valid(self) -> bool:
        network, memory = self._network, self._memory
        # A method of the user's would be one attribute more.
        attributes = len(network.__dict__), 0 if memory is None else len(memory.__dict__)
        if attributes != self._attributes:
            if is_patched(network) or (memory is not None and is_patched(memory)):
                return False
            self._attributes = attributes
        return (
            network.parameters is self._parameters
            and type(network.optimizer) is FlatSGD
            and (memory is None or max(memory._size, memory.capacity) <= self._capacity)
            and not network._is_hooked()
        )

    def can_learn(self, x: np.ndarray) -> bool:
        """The first step makes the optimiser's state, and gives the memory its first row."""
        network, memory = self._network, self._memory
        if network.optimizer.velocity is None or (memory is not None and not memory._size):
            return False
        return bool(network.preprocessor or np.abs(x).max() < _SAFE_INPUT)

    def predict(self, start: int, end: int, block: Block) -> None:
        """As `take`, for one call that learns nothing."""
        self._runner(block)(array("q", (PREDICT, start, end)), 0, 0)

    def take(self, calls: Sequence[Call], labels: list[int], block: Block) -> None:
        network, program, sgd = self._network, array("q"), self._network.optimizer
        before = sgd._steps
        try:
            self._write(program, calls, labels)
            sgd._steps, failed = self._runner(block)(program, before, 0)
        except BaseException:  # such as Ctrl-C. The memory must get the rows that it has admitted.
            self._runner(block)(program, 0, 1)
            raise
        finally:
            if sgd._steps > before:
                self._strategy.steps += (sgd._steps - before) // self._steps
                if self._tidies:
                    network.preprocessor.tidy()
        if failed:
            network._checked(math.nan, torch.from_numpy(self._gathered[0][:failed]))

    def _write(self, program: "array[int]", calls: Sequence[Call], labels: list[int]) -> None:
        """The memory makes its choices meanwhile."""
        memory = self._memory
        slots: dict[Draw, list[int] | np.ndarray] = {}
        add = program.fromlist
        scales = self._network.preprocessor and not current_epoch()
        for predicts, learns, start, end in calls:
            if predicts:
                add([PREDICT, start, end])
            if learns and scales:
                add([SCALE, start, end])
            for action in self._actions if learns else ():
                if type(action) is Draw:
                    slots[action] = memory._drawn(action.count)
                elif type(action) is Vector and action.projected:
                    gradient, reference = action.projected
                    add([PROJECT, action.index, 0, gradient.index, reference.index])
                elif type(action) is Vector:
                    for part in action.rows.parts:
                        if part is None:
                            add([GATHER, start, end])
                        else:
                            add([RECALL, len(drawn := slots[part]), 0])
                            if isinstance(drawn, list):
                                add(drawn)
                            else:
                                program.frombytes(drawn.tobytes())
                    add([GRADIENT, action.index, 0])
                elif type(action) is Step:
                    add([DESCEND, action.vector.index, 0])
                else:
                    for row, slot in memory._admitted(
                        labels[start:end], self._no_rows, self._no_labels
                    ):
                        add([STORE, start + row, slot])

    def _runner(self, block: Block) -> programs.Runner:
        """It is made anew only if something that programs work on has been replaced."""
        network, memory = self._network, self._memory
        sgd, preprocessor = network.optimizer, network.preprocessor
        is_empty = memory is None or not memory._size
        x, y = (self._no_rows, self._no_labels) if is_empty else (memory._x, memory._y)
        first = preprocessor and preprocessor._first  # the one table that learning replaces
        parts = block, x, y, sgd.velocity, first
        if (key := (*map(id, parts), sgd.learning_rate, sgd.momentum)) != self._key:
            velocity = self._store[0] if sgd.velocity is None else sgd.velocity.numpy()
            inputs, width = network._arrays[0].shape
            self._run = programs.runner(
                block,
                self._gathered,
                (x.numpy(), y.numpy()),
                self._store,
                (self._parameters.numpy(), velocity, float(sgd.learning_rate), float(sgd.momentum)),
                preprocessor.tables if preprocessor else _no_tables(),
                (inputs, width, len(network._arrays[3]), preprocessor is not None),
            )
            self._key, self._parts, self._tidies = key, parts, bool(preprocessor and first.size)
        return self._run


def is_patched(part: Any) -> bool:
    """Whether a user has given it a method of its own, which a program would pass by."""
    return not _methods(part.__class__).isdisjoint(vars(part))


@cache
def _methods(kind: Any) -> frozenset[str]:
    return frozenset(name for name in dir(kind) if callable(getattr(kind, name, None)))


@cache
def _no_tables() -> Tables:
    return Preprocessor(Layout((1,), ())).tables
