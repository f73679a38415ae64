"""Copies of modules that keep the hooks on their parameters, which PyTorch's copies lose."""

import copy
from collections.abc import Callable
from typing import Any, TypeVar

from torch import nn

from scl_moa.errors import InputError

T = TypeVar("T")
Hooks = list[list[Callable[..., Any]]]


def gradient_hooks(module: nn.Module) -> Hooks:
    return [list((part._backward_hooks or {}).values()) for part in module.parameters()]


def add_gradient_hooks(module: nn.Module, hooks: Hooks) -> None:
    for part, own in zip(module.parameters(), hooks, strict=False):
        for hook in own:
            part.register_hook(hook)  # type: ignore[no-untyped-call]


def copied(module: nn.Module, companion: T) -> tuple[nn.Module, T]:
    """:param companion: Is copied with it, as its optimiser must be."""
    try:
        twin, companion = copy.deepcopy((module, companion))
    except (RuntimeError, TypeError) as error:
        raise InputError(
            f"model cannot be copied, which checkpoints need: {str(error).partition('.')[0]}. Let "
            "it keep no computed tensor; for weight_norm, use torch.nn.utils.parametrizations."
        ) from None
    add_gradient_hooks(twin, gradient_hooks(module))
    return twin, companion
