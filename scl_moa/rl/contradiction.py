"""Whether new transitions contradict a memory: whether the same steps had other outcomes."""

import numpy as np
from scipy.spatial.distance import cdist

from scl_moa.learners.neural.core.memory import Memory
from scl_moa.rl.q_learning import Transitions

_OWN = 100
# A mean gap is a contradiction from so many times the usual gap, plus so many standard deviations.
_USUAL_GAPS, _LEAST_GAP = 3, 0.05


def compare(new: Transitions, memory: Memory) -> tuple[float, bool]:
    """The share of the transitions that is familiar to the memory, and whether that contradicts it.

    Both are measured against how a part of the memory compares with the rest of it.
    """
    slots = memory.draw(len(memory))
    own, rest = memory.rows(slots[:_OWN]), memory.rows(slots[_OWN:])
    usual_distances, usual_gaps = _against_nearest(own, rest)
    distances, gaps = _against_nearest(new, rest)
    reach = np.quantile(usual_distances, 0.75, method="lower")
    if not (familiar := distances <= reach).any():
        return 0.0, False
    limits = _USUAL_GAPS * usual_gaps[usual_distances <= reach].mean(0) + _LEAST_GAP
    return float(familiar.mean()), bool((gaps[familiar].mean(0) > limits).any())


def _against_nearest(some: Transitions, others: Transitions) -> tuple[np.ndarray, np.ndarray]:
    """How far each one is from the nearest with its action, and its gaps in reward and motion."""
    (new, new_outcomes), (old, old_outcomes) = _parts(some), _parts(others)
    distances = cdist(new / _spread(old), old / _spread(old))
    distances[some[1].numpy()[:, None] != others[1].numpy()] = np.inf
    gaps = abs(new_outcomes - old_outcomes[distances.argmin(1)]) / _spread(old_outcomes)
    return distances.min(1), np.column_stack((gaps[:, -1], gaps[:, :-1].mean(1)))


def _parts(transitions: Transitions) -> tuple[np.ndarray, np.ndarray]:
    """The observations; and how each then changed, followed by the reward."""
    x = transitions[0].double().numpy()
    before, after = np.hsplit(x[:, :-2], 2)
    return before, np.column_stack((after - before, x[:, -2]))


def _spread(columns: np.ndarray) -> np.ndarray:
    return np.where(np.ptp(columns, axis=0) > 0, columns.std(0), 1)
