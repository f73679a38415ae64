"""Gives a module more inputs or outputs, and keeps what it and its optimiser have learned."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from scl_moa.errors import InputError


def grow_module(module: nn.Module, inputs: tuple[int, int], classes: tuple[int, int]) -> None:
    """Each pair is the old number and the new.

    New inputs get weights of zero, and new classes the mean of the others' weights, so no
    prediction changes.
    """
    layers = [
        layer for layer in module.modules() if next(layer.parameters(False), None) is not None
    ]
    first, last = layers[0], layers[-1]
    if inputs[1] > inputs[0]:
        if hasattr(module, "grow_inputs"):
            module.grow_inputs(inputs[1] - inputs[0])  # type: ignore[operator]
        elif isinstance(first, nn.Linear) and first.in_features == inputs[0]:
            first.weight.data = padded(first.weight.data, (first.out_features, inputs[1]))
            first.in_features = inputs[1]
        else:
            raise cannot_grow("its first layer is no nn.Linear on all inputs")
    if classes[1] > classes[0]:
        if not (isinstance(last, nn.Linear) and last.out_features == classes[0]):
            raise cannot_grow("its last layer is no nn.Linear with one output per class")
        for part in last.parameters():
            mean = part.data.mean(0, keepdim=True)
            part.data = torch.cat((part.data, *[mean] * (classes[1] - classes[0])))
        last.out_features = classes[1]


def grow_state(optimizer: torch.optim.Optimizer, part: Tensor, old: Sequence[int]) -> None:
    """Pad the optimiser's state for a parameter whose shape was `old`."""
    part.grad = None
    state = optimizer.state.get(part, {})
    for name, value in state.items():
        if isinstance(value, Tensor) and value.ndim == part.ndim:
            sizes = zip(value.shape, old, part.shape, strict=True)
            state[name] = padded(value, [new if own == was else own for own, was, new in sizes])


def padded(values: Tensor, shape: Sequence[int]) -> Tensor:
    grown = values.new_zeros(tuple(shape))
    grown[tuple(map(slice, values.shape))] = values
    return grown


def cannot_grow(reason: str) -> InputError:
    return InputError(
        f"The data has a new class or nominal value, and the model cannot grow: {reason}. List "
        "all classes beforehand, with from_data(classes=...), or start and end with nn.Linear."
    )
