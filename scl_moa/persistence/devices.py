"""Loads tensors onto the device that they were saved from, or onto the CPU if it is absent."""

import io
from typing import Any

import torch


def device(*arguments: Any) -> torch.device:
    saved = torch.device(*arguments)
    try:
        torch.empty(0, device=saved)
    except Exception:  # PyTorch has no one type for this
        return torch.device("cpu")
    return saved


def storage(content: bytes) -> Any:
    def placed(loaded: Any, location: str) -> Any:
        restore: Any = torch.serialization.default_restore_location
        return restore(loaded, str(device(location)))

    return torch.load(io.BytesIO(content), placed, weights_only=False)
