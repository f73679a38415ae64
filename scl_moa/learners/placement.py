"""The device of the learners that a run builds, at any depth of a spec."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_CURRENT: ContextVar[tuple[str | None, set[str]]] = ContextVar("placement")


@contextmanager
def placing(default: str | None, used: set[str]) -> Iterator[None]:
    """:param used: Gains the device of each learner that is given one meanwhile."""
    token = _CURRENT.set((default, used))
    try:
        yield
    finally:
        _CURRENT.reset(token)


def device_argument(given: dict[str, Any]) -> dict[str, Any]:
    """For a maker that takes a device. Its own comes before the run's."""
    default, used = _CURRENT.get((None, set[str]()))
    if (device := given.get("device", default)) is None:
        return {}
    used.add(str(device))
    return {"device": device}
