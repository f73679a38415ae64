"""Bias control (Buzzega, Boschini, Porrello and Calderara, 2021)."""

import torch
from torch import Tensor


class BiasControl:
    """Maps the logits z of the last segment's classes to a·z + b."""

    def __init__(self) -> None:
        self._current: set[int] = set()
        self._classes: list[int] = []
        self._line = torch.tensor([1.0, 0.0])

    def observe(self, y: Tensor) -> None:
        self._current.update(y.tolist())

    def fit(self, logits: Tensor, y: Tensor) -> None:
        """At a boundary, on the memory. The problem is convex, so L-BFGS stands in for SGD."""
        latest, self._current = self._current, set()
        self._classes = sorted(latest) if set(y.tolist()) - latest else []
        if not self._classes:
            return
        self._line = logits.new_tensor([1.0, 0.0]).requires_grad_()
        optimizer = torch.optim.LBFGS([self._line], line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            value = torch.nn.functional.cross_entropy(self(logits), y)
            (self._line.grad,) = torch.autograd.grad(value, self._line)
            return value.detach()

        optimizer.step(loss)  # type: ignore[no-untyped-call]
        self._line = self._line.detach()

    def __call__(self, logits: Tensor) -> Tensor:
        mapped = logits.clone()
        if self._classes:
            mapped[:, self._classes] = self._line[0] * logits[:, self._classes] + self._line[1]
        return mapped
