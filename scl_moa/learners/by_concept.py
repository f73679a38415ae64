"""Learners that keep something apart for each concept."""

from abc import abstractmethod
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from scl_moa.errors import InputError
from scl_moa.learners.batched import Batched


class ByConcept(Batched):
    """A concept is an id. Where there are none, each segment is one, with a number below 0.

    Rows that come without an id, as a probe's do, count as of the concept last learned from.
    """

    needs_signals = "boundaries"

    concept: int | None = None
    """That of the latest rows learned."""

    _ids: np.ndarray | None = None
    _segment = -1

    @abstractmethod
    def _enter(self, concept: int) -> None:
        """The next rows to learn are of another concept than `self.concept`."""

    @abstractmethod
    def _votes_for(self, concept: int | None, x: Tensor) -> Tensor:
        """The concept may be one that has not been met."""

    def on_concept_ids(self, ids: np.ndarray) -> None:
        self._ids = np.asarray(ids)

    def on_segment_start(self) -> None:
        self._segment -= 1

    def batch_train(self, x: Tensor, y: Tensor) -> None:
        ids = self._take_ids(x)
        if ids is None:
            told = self.concept is not None and self.concept >= 0
            ids = [self.concept or 0 if told else self._segment] * len(x)
        start = 0
        for concept, rows in groupby(ids):
            if concept != self.concept:
                self.on_batch_end()
                self._enter(concept)
                self.concept = concept
            stop = start + len(list(rows))
            super().batch_train(x[start:stop], y[start:stop])
            start = stop

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        ids, x = self._take_ids(x), self._inputs(x)
        if not ids:
            return self._votes_for(self.concept, x)
        first, *others = dict.fromkeys(ids)
        votes = self._votes_for(first, x)
        for concept in others:  # on all rows, which may be a series
            own = torch.tensor(ids, device=votes.device)[:, None] == concept
            votes = torch.where(own, self._votes_for(concept, x), votes)
        return votes

    def _take_ids(self, x: Tensor) -> list[int] | None:
        ids, self._ids = self._ids, None
        if ids is not None and ids.shape != x.shape[:1]:
            raise InputError(
                f"Give on_concept_ids one id for each of the {len(x)} rows; got {ids}."
            )
        return None if ids is None else ids.tolist()
