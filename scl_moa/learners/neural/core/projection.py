"""Bends a gradient so that it does not point against another."""

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.overrides import wrap_torch_function

from scl_moa.learners.neural.core.products import dot


@wrap_torch_function(lambda gradient, reference: (gradient, reference))  # for tracing
def project(gradient: Tensor, reference: Tensor) -> Tensor:
    """The nearest vector to `gradient` that does not point against `reference`."""
    if gradient.shape == reference.shape and _is_plain(gradient) and _is_plain(reference):
        out = torch.empty_like(gradient)
        write_projection(gradient.numpy(), reference.numpy(), out.numpy())
        return out
    if gradient.dot(reference).item() >= 0:
        return gradient
    # Scaled first: the square of a well-fitted memory's gradient can round to zero.
    direction = reference / reference.abs().max()
    return gradient - direction * (gradient.dot(direction) / direction.dot(direction))


def _is_plain(vector: Tensor) -> bool:
    plain = vector.is_cpu and vector.dtype is torch.float32 and not vector.requires_grad
    return plain and vector.stride() == (1,)


@njit(cache=True, error_model="numpy")
def write_projection(gradient: np.ndarray, reference: np.ndarray, out: np.ndarray) -> None:
    """`project`, for float32 vectors."""
    size = len(out)
    if dot(gradient, reference) >= 0:
        for i in range(size):
            out[i] = gradient[i]
        return
    bits, most = reference.view(np.int32), np.int32(0)
    for i in range(size):  # magnitudes rank as their bits, which are compared many at once
        most = max(most, np.int32(bits[i] & 0x7FFFFFFF))
    largest = np.int32(most).view(np.float32)
    for i in range(size):
        out[i] = reference[i] / largest
    along = dot(gradient, out) / dot(out, out)
    for i in range(size):
        out[i] = gradient[i] - out[i] * along
