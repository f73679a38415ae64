"""Which pass over a segment a learner is being trained in. It reaches through any wrapper."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_EPOCH = ContextVar("epoch", default=0)


def current_epoch() -> int:
    """0 while rows are new to the learner, and outside training."""
    return _EPOCH.get()


@contextmanager
def in_epoch(epoch: int) -> Iterator[None]:
    before = _EPOCH.set(epoch)
    try:
        yield
    finally:
        _EPOCH.reset(before)
