"""Runs many batches of the built-in MLP in one compiled call.

A program is a list of whole numbers: each instruction, and then its two arguments.
"""

from array import array
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numba import int64, typeof
from numba.core.types.containers import StructRef
from numba.experimental import structref

from scl_moa.data.features import preprocessing
from scl_moa.learners.neural.core import kernels
from scl_moa.learners.neural.core.kernels import compiled
from scl_moa.learners.neural.core.optimizers import descend
from scl_moa.learners.neural.core.projection import write_projection

PREDICT, SCALE, GATHER = 0, 1, 2
"""For the rows from a start to an end: give votes; teach the preprocessor; gather them."""
RECALL = 3
"""Gather this many rows of the memory. Their slots follow the arguments."""
GRADIENT, DESCEND = 4, 5
"""For the vector of an index: write the gradient on the gathered rows to it; step along it."""
PROJECT = 6
"""Write a projection to the vector of an index. Those of its gradient and reference follow."""
STORE = 7
"""Copy a row to a slot of the memory."""


Runner = Callable[["array[int]", int, int], tuple[int, int]]
"""Runs a program, given the optimiser's steps so far and any failed rows, and gives both anew.

Failed rows are gathered rows whose gradient was not finite. Once there are some it only stores,
since the memory has already given out its slots.
"""
_ARGUMENTS = (typeof(array("q")), int64, int64)


@structref.register
class _StateType(StructRef):
    pass


class _State(structref.StructRefProxy):
    pass


structref.define_proxy(_State, _StateType, ["arrays"])


def runner(
    block: tuple[np.ndarray, np.ndarray, np.ndarray],
    gathered: tuple[np.ndarray, np.ndarray],
    memory: tuple[np.ndarray, np.ndarray],
    vectors: np.ndarray,
    sgd: tuple[np.ndarray, np.ndarray, float, float],
    tables: preprocessing.Tables,
    shape: tuple[int, int, int, bool],
) -> Runner:
    """Binds what programs work on. Else Numba would look at each array again at each call.

    :param shape: The network's inputs, hidden units and classes, and whether it preprocesses.
    """
    state = _bound((block, gathered, memory, vectors, sgd, tables, shape))
    return partial(_run_for(state._numba_type_), state)


@cache
def _run_for(state: Any) -> Any:
    return _run.compile((state, *_ARGUMENTS))


@compiled
def _bound(arrays: tuple[Any, ...]) -> Any:
    return _State(arrays)


@compiled
def _run(state: Any, program: Any, steps: int, failed: int) -> tuple[int, int]:
    (x, y, votes), (step_x, step_y), (stored_x, stored_y), vectors, sgd, tables, shape = (
        state.arrays
    )
    parameters, velocity, rate, momentum = sgd
    parts, features = _cut(parameters, shape), x.shape[1]
    rows = place = 0
    while place < len(program):
        instruction, a, b = program[place], program[place + 1], program[place + 2]
        place += 3 + (a if instruction == RECALL else 2 if instruction == PROJECT else 0)
        if instruction == STORE:
            stored_y[b] = y[a]
            for j in range(features):
                stored_x[b, j] = x[a, j]
        elif failed:
            continue
        elif instruction == PREDICT:
            kernels.softmax(kernels.predict(_inputs(x[a:b], tables, shape), parts), votes[a:b])
        elif instruction == SCALE:
            preprocessing.learn(x[a:b], tables)
        elif instruction == GATHER:
            for row in range(a, b):
                step_y[rows] = y[row]
                for j in range(features):
                    step_x[rows, j] = x[row, j]
                rows += 1
        elif instruction == RECALL:
            for at in range(place - a, place):
                slot = program[at]
                step_y[rows] = stored_y[slot]
                for j in range(features):
                    step_x[rows, j] = stored_x[slot, j]
                rows += 1
        elif instruction == GRADIENT:
            inputs, out = _inputs(step_x[:rows], tables, shape), _cut(vectors[a], shape)
            finite = np.isfinite(kernels.gradient(inputs, step_y[:rows], parts, out))
            rows, failed = 0, 0 if finite else rows
        elif instruction == PROJECT:
            gradient, reference, size = program[place - 2], program[place - 1], len(parameters)
            write_projection(vectors[gradient][:size], vectors[reference][:size], vectors[a][:size])
        else:
            steps += 1
            descend(parameters, vectors[a], velocity, rate, momentum, steps)
    return steps, failed


@compiled
def _cut(flat: np.ndarray, shape: tuple[int, int, int, bool]) -> tuple[np.ndarray, ...]:
    """As `CompiledMLP` cuts it."""
    inputs, width, classes, _ = shape
    first, second = inputs * width, (inputs + 1) * width
    last = second + classes * width
    weights = flat[:first].reshape(inputs, width), flat[second:last].reshape(classes, width)
    return weights[0], flat[first:second], weights[1], flat[last : last + classes]


@compiled
def _inputs(
    x: np.ndarray, tables: preprocessing.Tables, shape: tuple[int, int, int, bool]
) -> np.ndarray:
    if shape[3]:
        raw, x = x, np.zeros((len(x), shape[0]))
        preprocessing.transform(raw, tables, x)
    return x.astype(np.float32)
