"""The process-wide random generators, which learners from elsewhere may draw on."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


@contextmanager
def kept_generators(seed: int | None = None) -> Iterator[None]:
    """Put Python's, NumPy's and PyTorch's generators back afterwards; meanwhile, seed them."""
    states = generator_states()
    try:
        if seed is not None:
            seed_generators(seed)
        yield
    finally:
        set_generator_states(states)


def generator_states() -> dict[str, Any]:
    states: dict[str, Any] = {"python": random.getstate(), "numpy": np.random.get_state()}
    if torch := sys.modules.get("torch"):
        states["torch"] = torch.get_rng_state()
        if torch.cuda.is_initialized():
            states["cuda"] = torch.cuda.get_rng_state_all()
    return states


def set_generator_states(states: dict[str, Any]) -> None:
    random.setstate(states["python"])
    np.random.set_state(states["numpy"])
    if "torch" in states:
        sys.modules["torch"].set_rng_state(states["torch"])
    if "cuda" in states and sys.modules["torch"].cuda.is_available():
        sys.modules["torch"].cuda.set_rng_state_all(states["cuda"])


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed_all(seed)
