"""Orders in which concepts are visited."""

from collections.abc import Sequence

import numpy as np

from scl_moa.errors import InputError
from scl_moa.validation import several, whole_number


def checked_order(order: Sequence[int] | None, concepts: int) -> list[int]:
    """A user's order. By default, each concept comes once."""
    visits = range(concepts) if order is None else several(order)
    indices = [whole_number("A concept in order", c, 0, concepts - 1) for c in visits]
    if not indices:
        raise InputError("order is empty. List at least one concept.")
    return indices


def rounds(concepts: int, visits: int, rng: np.random.Generator) -> list[int]:
    """All concepts in turn, then in new orders. None follows itself."""
    order = list(range(concepts))
    while len(order) < concepts * visits:
        again = rng.permutation(concepts).tolist()
        if again[0] != order[-1]:
            order += again
    return order
