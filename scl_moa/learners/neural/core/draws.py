"""Draws different slots of a memory, as Python and NumPy would, in less time."""

import ctypes
import random
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit
from numba.core import types
from numba.extending import intrinsic

# Among more slots than this, `random.sample` draws again whenever it meets a slot twice.
_SPARSE = 277
# Among more than this, NumPy may shuffle instead.
_MOST_FOR_FLOYD = 10_000


def few(generator: random.Random, size: int, count: int) -> list[int]:
    """`generator.sample(range(size), count)`, for a count below 32."""
    if size <= _SPARSE:
        return generator.sample(range(size), count)
    bits, random_bits = size.bit_length(), generator.getrandbits
    chosen: list[int] = []
    while count:
        if (slot := random_bits(bits)) < size and slot not in chosen:
            chosen.append(slot)
            count -= 1
    return chosen


def many(rng: np.random.Generator, size: int, count: int) -> np.ndarray:
    """`rng.choice(size, count, replace=False, shuffle=False)`, which is mostly checks."""
    if size > _MOST_FOR_FLOYD:
        return rng.choice(size, count, replace=False, shuffle=False)
    source, chosen = rng.bit_generator.ctypes, np.empty(count, np.int64)
    function = ctypes.c_void_p.from_buffer(source.next_uint32).value
    _floyd(function or 0, source.state_address, size, chosen)
    return chosen


def _next_word_code(_: Any, function: Any, state: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [given[1].type])
        return builder.call(builder.inttoptr(given[0], kind.as_pointer()), [given[1]])

    return types.uint32(function, state), emit


_next_word: Any = intrinsic(_next_word_code)


@njit("void(intp, intp, intp, i8[::1])", cache=True)
def _floyd(function: int, state: int, size: int, chosen: np.ndarray) -> None:
    """Floyd's sampling (Bentley and Floyd, 1987), with Lemire's (2019) bounded integers."""
    taken = np.zeros(size, np.bool_)
    for i in range(len(chosen)):
        bound, product = size - len(chosen) + i + 1, np.int64(0)
        while bound > 1:
            product = np.int64(_next_word(function, state)) * bound
            low = product & 0xFFFFFFFF
            if low >= bound or low >= 2**32 % bound:
                break
        slot = bound - 1 if taken[product >> 32] else product >> 32
        chosen[i], taken[slot] = slot, True
