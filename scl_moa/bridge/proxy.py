"""The bridge's transport when Python is in charge: Java calls back through JPype."""

from collections.abc import Callable
from typing import Any

from scl_moa.bridge.host import Host
from scl_moa.errors import InputError
from scl_moa.jvm.callbacks import Refusal, implement
from scl_moa.jvm.runtime import java_class

_HEAD_BYTES = 16


def transport(host: Host) -> Any:
    """A moa.scl.bridge.Transport to the host's learner."""
    head = memoryview(b"")

    def share(frame: Any) -> None:
        nonlocal head
        shared = memoryview(frame).cast("B")
        head = shared[:_HEAD_BYTES].cast("i")
        host.share(shared[_HEAD_BYTES:])

    return implement(
        "moa.scl.bridge.Transport",
        share=share,
        exchange=lambda: host.exchange(head[0], head[1], head[2]),
        grow=lambda layout: host.grow(str(layout)),
        copy=lambda: transport(_or_refuse(host.copy, "moa.scl.learner.CannotCopy")),
        traits=host.traits,
        events=host.events,
        export=lambda: _or_refuse(host.export, "moa.scl.Mistake"),
        bytes=host.model_bytes,
        close=host.close,
    )


def _or_refuse(attempt: Callable[[], Any], exception: str) -> Any:
    try:
        return attempt()
    except InputError as reason:
        raise Refusal(java_class(exception)(str(reason))) from None
