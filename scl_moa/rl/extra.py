"""Gymnasium, which is optional."""

from importlib import import_module
from typing import Any

from scl_moa.errors import InputError


def import_gymnasium() -> Any:
    try:
        return import_module("gymnasium")
    except ModuleNotFoundError:
        raise InputError(
            "Reinforcement learning needs Gymnasium. Install it with: pip install 'scl-moa[rl]'"
        ) from None
