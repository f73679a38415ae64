"""The process-wide random generators, which learners from elsewhere may draw on."""

import random
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

import numpy as np


class _Turns:
    """Threads take turns with the generators, and each seeded run finds them as it left them."""

    def __init__(self) -> None:
        self.seeded: Counter[int] = Counter()
        self._lock = threading.RLock()
        self._holder = 0
        self._parked: dict[int, dict[str, Any]] = {}

    def __enter__(self) -> None:
        self._lock.acquire()
        if (thread := threading.get_ident()) != self._holder:
            if self.seeded[self._holder]:
                self._parked[self._holder] = _states()
            if thread in self._parked:
                _set_states(self._parked.pop(thread))
            self._holder = thread

    def __exit__(self, *_: object) -> None:
        self._lock.release()


turn = _Turns()
"""To be entered around anything that may draw on the generators, or replace their state."""


def turn_in_run() -> AbstractContextManager[None]:
    """`turn` in a thread whose run is seeded. Elsewhere no draw has to repeat."""
    return turn if turn.seeded[threading.get_ident()] else nullcontext()


@contextmanager
def kept_generators(seed: int | None = None) -> Iterator[None]:
    """Put Python's, NumPy's and PyTorch's generators back afterwards; meanwhile, seed them."""
    if seed is not None:
        import_module("torch")  # or a learner that imports it meanwhile would find it unseeded
    seeded = Counter({threading.get_ident(): seed is not None})
    with turn:
        states = _states()
        if seed is not None:
            seed_generators(seed)
        turn.seeded += seeded
    try:
        yield
    finally:
        with turn:
            turn.seeded -= seeded
            _set_states(states)


def generator_states() -> dict[str, Any]:
    with turn:
        return _states()


def set_generator_states(states: dict[str, Any]) -> None:
    with turn:
        _set_states(states)


def _states() -> dict[str, Any]:
    states: dict[str, Any] = {"python": random.getstate(), "numpy": np.random.get_state()}
    if torch := sys.modules.get("torch"):
        states["torch"] = torch.get_rng_state()
        if torch.cuda.is_initialized():
            states["cuda"] = torch.cuda.get_rng_state_all()
    return states


def _set_states(states: dict[str, Any]) -> None:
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
