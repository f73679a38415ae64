"""Running means and variances that wild values, such as a stray -999, do not spoil."""

import numpy as np
from numba import njit

FIRST_VALUES = 32
"""Until a column has had this many, none can be told to be wild. They are then looked at again."""

_WILD = 20.0  # standard deviations
_MOST_WILD_AT_FIRST = 3
# Wild values are set aside. Once there are this many, they are taken in if they have been this
# share of the values since the first of them, as after a drift, and are otherwise dropped.
_ASIDE, _NO_ACCIDENT = 10, 0.05


@njit(cache=True)
def add(moments: np.ndarray, value: float) -> None:
    """Welford's update of a count, a mean and a sum of squared deviations."""
    moments[0] += 1
    gap = value - moments[1]
    moments[1] += gap / moments[0]
    moments[2] += gap * (value - moments[1])


@njit(cache=True)
def add_unless_wild(
    moments: np.ndarray, aside: np.ndarray, first: np.ndarray, value: float
) -> None:
    """`aside` has the moments of the wild values, and the count of the others when those began."""
    count = int(moments[0])
    if count < FIRST_VALUES:
        add(moments, value)
        if len(first):
            first[count] = value
            if count + 1 == FIRST_VALUES:
                _drop_wild(moments, first)
    elif not _is_wild(moments, value):
        add(moments, value)
    else:
        aside[3] = aside[3] if aside[0] else count
        add(aside, value)
        if aside[0] == _ASIDE:
            if _NO_ACCIDENT * (count - aside[3]) <= _ASIDE:
                _merge(moments, aside)
            aside[:] = 0


@njit(cache=True)
def _is_wild(moments: np.ndarray, value: float) -> bool:
    return bool(0 < _WILD**2 * moments[2] < moments[0] * (value - moments[1]) ** 2)


@njit(cache=True)
def _drop_wild(moments: np.ndarray, values: np.ndarray) -> None:
    """Judges the few that lie farthest from the mean by the others."""
    rest, tame = values.copy(), np.zeros(3)
    suspects = np.empty(_MOST_WILD_AT_FIRST)
    for index in range(_MOST_WILD_AT_FIRST):
        kept = rest[: len(rest) - index]
        farthest = np.abs(kept - kept.mean()).argmax()
        suspects[index], kept[farthest] = kept[farthest], kept[-1]
    for value in rest[:-_MOST_WILD_AT_FIRST]:
        add(tame, value)
    for value in suspects[::-1]:
        if not _is_wild(tame, value):
            add(tame, value)
    if tame[0] < len(values):
        moments[1], moments[2] = tame[1], tame[2] * len(values) / tame[0]


@njit(cache=True)
def _merge(moments: np.ndarray, other: np.ndarray) -> None:
    count, gap = moments[0] + other[0], other[1] - moments[1]
    moments[2] += other[2] + gap**2 * moments[0] * other[0] / count
    moments[1] += gap * other[0] / count
    moments[0] = count
