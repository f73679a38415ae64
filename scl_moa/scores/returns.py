"""Scores of episodes, from their sums. NaN means undefined.

A tally has rows of: episodes; the returns of the agent, of a random policy and of the best one; the
steps that had a TD error, and the sizes of those errors.
"""

from collections.abc import Sequence

import numpy as np

from scl_moa.scores.metrics import NAN


def stream_scores(tally: Sequence[Sequence[float]] | None) -> dict[str, float]:
    sums = np.array(tally or [], float).reshape(-1, 6).sum(0).tolist()
    episodes, own, random, best, steps, errors = sums
    return {
        "return": (own - random) / (best - random) if best > random else NAN,
        "raw_return": own / (episodes or NAN),
        "td_error": errors / (steps or NAN),
    }
