"""Scores of a matrix of checkpoints by concepts."""

from collections.abc import Sequence

import numpy as np

from scl_moa.scores.metrics import NAN, mean


class Transfer:
    """`order[i]` is the concept of the segment that checkpoint i ends.

    For a matrix of errors too, a negative BWT and a positive forgetting mean that it got worse.
    """

    def __init__(self, matrix: np.ndarray, order: Sequence[int], of_errors: bool = False) -> None:
        self.matrix = matrix
        self._merit = -matrix if of_errors else matrix
        self.order = list(order)
        checkpoints, concepts = np.indices(matrix.shape)
        own = concepts == np.array(self.order[: len(matrix)], int)[:, None]
        # The checkpoint that ended each concept's latest segment, or -1.
        last = np.maximum.accumulate(np.where(own, checkpoints, -1))
        self.seen = last >= 0
        self._earlier = self.seen & ~own
        self._change = self._merit - self._merit[last, concepts]

    def averages(self) -> list[float]:
        """At each checkpoint, the mean over seen concepts."""
        return [mean(row[seen]) for row, seen in zip(self.matrix, self.seen, strict=True)]

    def forgetting(self) -> list[float]:
        """At each checkpoint, how far earlier concepts have fallen from their best."""
        best = np.fmax.accumulate(self._merit)
        return [
            mean((best[i - 1] - row)[self._earlier[i]]) if i else NAN
            for i, row in enumerate(self._merit)
        ]

    def scores(self) -> dict[str, float]:
        bwt = mean(self._change[self._earlier])
        following = zip(self.matrix, self.order[1:], strict=False)
        return {
            "average": mean(self.matrix[self.seen]),
            "final": mean(self.averages()[-1:]),
            "incremental": mean(self.averages()),
            "bwt": bwt,
            "positive_bwt": float(np.maximum(bwt, 0)),
            "forgetting": mean(self.forgetting()[-1:]),
            "fwt": mean(self.matrix[~self.seen]),
            "next_concept": mean([row[concept] for row, concept in following]),
        }
