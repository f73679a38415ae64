"""The bridge's transport when Python is in charge: Java calls back through JPype."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import jpype

from scl_moa.generators import kept_generators
from scl_moa.jvm.host import Host, host_for, predicts_purely
from scl_moa.jvm.runtime import java_class
from scl_moa.jvm.state import clone


class Callbacks:
    """Makes Java objects out of Python functions, and hands on what those raise as it is."""

    def __init__(self) -> None:
        self._raised: BaseException | None = None

    def implement(self, interface: str, **methods: Callable[..., Any]) -> Any:
        guarded = {name: self._guard(method) for name, method in methods.items()}
        return jpype.JProxy(java_class(interface), dict=guarded)

    def _guard(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*arguments: Any) -> Any:
            try:
                return method(*arguments)
            except _Refusal as refusal:
                raise refusal.args[0] from None
            except BaseException as error:
                self._raised = self._raised or error
                raise java_class("java.lang.IllegalStateException")("Python raised") from None

        return guarded

    @contextmanager
    def reraising(self) -> Iterator[None]:
        """Wraps the calls into Java during which the functions may run."""
        try:
            yield
        except Exception:
            if self._raised is None:
                raise
        if self._raised is not None:
            raise self._raised


class _Refusal(Exception):
    """Holds a Java exception that the Java caller expects."""


def transport(host: Host, callbacks: Callbacks, close: Callable[[], None] = lambda: None) -> Any:
    """A moa.scl.bridge.Transport to the host's learner."""

    def copy() -> Any:
        try:
            twin = clone(host.learner)
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
            raise _Refusal(java_class("moa.scl.learner.CannotCopy")(reason)) from None
        # The copy shares the process's generators, so undo what it draws from them.
        lifetime = ExitStack()
        lifetime.enter_context(kept_generators())
        return transport(host_for(twin, host.features, host.ids), callbacks, lifetime.close)

    return callbacks.implement(
        "moa.scl.bridge.Transport",
        share=lambda frame: host.share(memoryview(frame)),
        exchange=host.exchange,
        copy=copy,
        predictsPurely=lambda: predicts_purely(host.learner),
        bytes=host.model_bytes,
        close=close,
    )
