"""What learners around an estimator of another library have in common."""

import functools
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from capymoa.base import BatchClassifier
from capymoa.core import Instance
from capymoa.stream import Schema
from torch import Tensor

from scl_moa.data import cells
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import whole_number

# Enough to win a tie after the votes have been rounded again.
_JUST_ABOVE = 1 + 1e-12


class Estimator(Learner, BatchClassifier):
    """For a numeric target it is used as a `BatchRegressor` is."""

    tasks = ("classification", "regression")
    needs_preprocessing = False  # it runs as its owner runs it
    x_dtype = torch.float64
    exceptions = {"other_seed": "Many estimators draw no random numbers."}

    estimator: Any
    """The library's own object, as it has been trained so far."""

    def __init__(self, schema: Schema, random_seed: int) -> None:
        check_schema(schema)
        super().__init__(schema, whole_number("random_seed", random_seed, 0))
        self._layout = layout_of(schema)
        self._labels = cells.typed(self._layout.classes)
        self.y_dtype = torch.float64 if self._layout.is_regression else torch.int64

    @abstractmethod
    def _learn(self, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        """The arrays may be kept."""

    @abstractmethod
    def _votes(self, x: np.ndarray) -> np.ndarray:
        """For each row, a share for each class or a number. See `_abstentions`."""

    def _abstentions(self, rows: int) -> np.ndarray:
        nothing = np.nan if self._layout.is_regression else 0.0
        return np.full((rows, self._layout.outputs), nothing)

    def batch_train(self, x: Tensor, y: Tensor, weights: np.ndarray | None = None) -> None:
        labels = y.detach().cpu().numpy()
        kept = ~np.isnan(labels) if self._layout.is_regression else labels >= 0
        if kept.any():
            weights = np.ones(len(labels)) if weights is None else weights
            self._learn(self._rows(x)[kept], labels[kept], weights[kept])

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        if self._layout.is_regression:
            raise InputError("A numeric target has no probabilities. Use predict or batch_predict.")
        return torch.from_numpy(self._votes(self._rows(x)))

    @functools.wraps(BatchClassifier.batch_predict)  # which tells the loop to take the votes
    def batch_predict(self, x: Tensor) -> Tensor:
        votes = self._votes(self._rows(x))
        if self._layout.is_regression:
            return torch.from_numpy(votes[:, 0])
        return torch.from_numpy(np.where(votes.any(1), votes.argmax(1), -1))

    def train(self, instance: Any) -> None:
        y = instance.y_value if self._layout.is_regression else instance.y_index
        self.batch_train(torch.tensor(instance.x)[None], torch.tensor([y], dtype=self.y_dtype))

    def predict_proba(self, instance: Instance) -> np.ndarray | None:
        vote = self.batch_predict_proba(torch.tensor(instance.x)[None])[0].numpy()
        return vote if vote.any() else None

    def predict(self, instance: Instance) -> Any:
        answer = self.batch_predict(torch.tensor(instance.x)[None]).item()
        return None if (np.isnan(answer) if self._layout.is_regression else answer < 0) else answer

    def on_schema_grown(self) -> None:
        self._layout = layout_of(self.schema)
        # One that comes later must not change what the estimator knows the others as.
        self._labels += cells.typed(self._layout.classes)[len(self._labels) :]

    def _rows(self, x: Tensor) -> np.ndarray:
        rows = np.asarray(x.detach().cpu().numpy(), np.float64).reshape(len(x), -1)
        if rows.shape[1] != self._layout.features:
            raise InputError(f"x must have {self._layout.features} features; got {rows.shape[1]}.")
        return rows

    def _class_of(self, label: Any, classes: Mapping[Any, int]) -> int:
        if label not in classes:
            raise InputError(
                f"{self} answered {label!r}, which is none of the labels {list(classes)[:10]}. "
                "Give a classifier that has learned no other labels."
            )
        return classes[label]

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ArithmeticError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{self} failed with {type(error).__name__}: {error!s:.400}\n"
                "Check its settings, and that it takes this data's columns and missing values."
            ) from error


def led_by(winners: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Shares in which the predicted class leads, as it need not in a tie or with a threshold."""
    votes[~np.isfinite(votes).all(1)] = 0
    for row in np.flatnonzero((votes.argmax(1) != winners) | ~votes.any(1)):
        votes[row, winners[row]] = votes[row].max() * _JUST_ABOVE or 1
        votes[row] /= votes[row].sum()
    return votes
