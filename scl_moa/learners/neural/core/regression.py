"""Strategies that also do regression."""

import functools
import math
from typing import Any

import torch
from capymoa.base import BatchClassifier
from capymoa.core import Instance
from torch import Tensor

from scl_moa.errors import InputError
from scl_moa.learners.neural.core.strategy import Strategy

# A squared loss has no bound on its slope, so a few rows far out would make the steps diverge.
_LONGEST_GRADIENT = 10.0


class ClassifierOrRegressor(Strategy):
    """For a numeric target, its network has one output, and `network.gradient` a squared loss.

    A step's gradient is then cut to a length of 10, if the target is standardised. It is used as
    a `BatchRegressor` is, though it stays a `BatchClassifier` by its type.
    """

    tasks = ("classification", "regression")

    def step(self, gradient: Tensor) -> None:
        if self.network.target and self.network.preprocessor:
            gradient = gradient / max(1, gradient.norm().item() / _LONGEST_GRADIENT)
        super().step(gradient)

    def train(self, instance: Any) -> None:
        if self.network.target:
            y = torch.tensor([instance.y_value], dtype=torch.float64)
            self.batch_train(torch.from_numpy(instance.x)[None], y)
        else:
            super().train(instance)

    def predict(self, instance: Instance) -> Any:
        if not self.network.target:
            return super().predict(instance)
        value = self.batch_predict(torch.from_numpy(instance.x)[None]).item()
        return None if math.isnan(value) else value

    @functools.wraps(BatchClassifier.batch_predict)  # which tells the loop to take the votes
    def batch_predict(self, x: Tensor) -> Tensor:
        if not self.network.target:
            return super().batch_predict(x)
        return self.network.target.labels(self.logits(self._inputs(x)))

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        if self.network.target:
            raise InputError("A numeric target has no probabilities. Use predict or batch_predict.")
        return super().batch_predict_proba(x)

    def _checked(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        if not self.network.target:
            return super()._checked(x, y)
        y = y.to(self.y_dtype).to(self.device)
        if y.shape != x.shape[:1] or y.isinf().any():
            raise InputError(f"y must hold a finite number for each of the {len(x)} rows; got {y}.")
        return (x[~y.isnan()], y[~y.isnan()]) if y.isnan().any() else (x, y)
