"""A learner's votes as probabilities."""

import numpy as np


def as_shares(winners: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Votes that are no weights, being negative or infinite, give all to the winner.

    A row whose winner is -1 is an abstention, and gets NaN.
    """
    weights = (np.isfinite(votes) & (votes >= 0)).all(1) & (winners >= 0)
    shares = np.zeros_like(votes)
    shares[np.arange(len(votes)), winners] = 1
    scaled = votes[weights] / votes[weights].max(1, keepdims=True)
    shares[weights] = scaled / scaled.sum(1, keepdims=True)
    shares[winners < 0] = np.nan
    return shares
