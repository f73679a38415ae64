"""The built-in network."""

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

import numpy as np
import torch
from torch import Tensor, nn

from scl_moa.learners.neural.core import kernels
from scl_moa.learners.neural.core.network import LossGradient, Network

_HOOKS = attrgetter("_backward_hooks")


def perceptron(widths: Sequence[int]) -> nn.Sequential:
    """Linear layers from each width to the next, with ReLUs between them."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class CompiledMLP(Network):
    """A `perceptron` with one hidden layer, on the CPU, with its gradient in closed form.

    On small batches, PyTorch spends more on calling its operations than on their arithmetic.
    While the module has a hook, it goes through autograd like any other.
    """

    def _flatten(self) -> None:
        super()._flatten()
        self._arrays = self._as_arrays(self.parameters)
        self._gradient_arrays = self._as_arrays(self._gradient)
        self._gradient_array = self._gradient.numpy()
        kinds = ("_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks")
        self._hooks = [getattr(layer, kind) for layer in self.module.modules() for kind in kinds]
        # Numba compiles, or loads, on the first call. That is no part of a run's time.
        x, y = np.zeros((1, len(self._arrays[0])), np.float32), np.zeros(1, np.int64)
        kernels.backward(x, *kernels.forward(x, self._arrays), self._arrays, self._gradient_arrays)
        self._softmax(torch.from_numpy(kernels.predict(x, self._arrays)))
        kernels.losses(x, y, self._arrays)
        kernels.gradient(x, y, self._arrays, self._gradient_arrays)

    def _cut(self, flat: Tensor, shapes: Sequence[torch.Size]) -> list[Tensor]:
        first, *others = super()._cut(flat, shapes)
        return [first.view(first.shape[::-1]).T, *others]

    def _as_arrays(self, flat: Tensor) -> tuple[np.ndarray, ...]:
        first, *others = self.views(flat)
        return tuple(part.numpy() for part in (first.T, *others))

    def _is_hooked(self) -> bool:
        return any(self._hooks) or any(map(_HOOKS, self._parts)) or self._is_scattered()

    def logits(self, x: Tensor) -> Tensor:
        if self._is_hooked():
            return super().logits(x)
        return torch.from_numpy(kernels.predict(self._rows(x), self._arrays))

    def _softmax(self, logits: Tensor) -> Tensor:
        """As a program rounds it."""
        if logits.dtype is not torch.float32 or logits.ndim != 2 or logits.requires_grad:
            return super()._softmax(logits)
        shares = np.empty(logits.shape, np.float32)
        kernels.softmax(np.ascontiguousarray(logits.numpy()), shares)
        return torch.from_numpy(shares)

    def _cross_entropy_gradient(self, x: Tensor, y: Tensor, training: bool) -> Tensor:
        if self._is_hooked():
            return super()._cross_entropy_gradient(x, y, training)
        labels = np.ascontiguousarray(y.numpy())
        witness = kernels.gradient(self._rows(x), labels, self._arrays, self._gradient_arrays)
        return self._checked(witness, x)

    def backward(self, x: Tensor, slope: LossGradient) -> Tensor:
        if self._is_hooked():
            return super().backward(x, slope)
        rows = self._rows(x)
        hidden, logits = kernels.forward(rows, self._arrays)
        error = np.ascontiguousarray(slope(torch.from_numpy(logits)).numpy(), np.float32)
        witness = kernels.backward(rows, hidden, error, self._arrays, self._gradient_arrays)
        return self._checked(witness, x)

    def losses(self, x: Tensor, y: Tensor) -> Tensor:
        if self._is_hooked():
            return super().losses(x, y)
        labels = np.ascontiguousarray(y.numpy())
        return torch.from_numpy(kernels.losses(self._rows(x), labels, self._arrays))

    def _rows(self, x: Tensor) -> np.ndarray:
        if self.preprocessor:
            return self.preprocessor.transform(x.numpy()).astype(np.float32)
        return np.ascontiguousarray(x.numpy())
