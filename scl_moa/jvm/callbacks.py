"""Python functions that Java can call, and the way back for what they raise."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any

import jpype

from scl_moa.errors import InputError, JavaError, explain
from scl_moa.jvm.runtime import java_class, java_errors, lack_of_memory


class _Pending(threading.local):
    error: BaseException | None = None
    interrupted = False


_pending = _Pending()


class Refusal(Exception):
    """Holds a Java exception that the Java caller expects, and may get over."""


def implement(interface: str, **methods: Callable[..., Any]) -> Any:
    guarded = SimpleNamespace(**{name: _guard(method) for name, method in methods.items()})
    return jpype.JProxy(java_class(interface), inst=guarded)


def _guard(method: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*arguments: Any) -> Any:
        try:
            if _pending.interrupted:
                raise KeyboardInterrupt
            return method(*arguments)
        except Refusal as refusal:
            raise refusal.args[0] from None
        except Exception as raised:
            error = JavaError(lack) if (lack := lack_of_memory(raised)) else raised
            _pending.error = _pending.error or error
            kind = "Mistake" if isinstance(error, InputError) else "Failure"
            raise java_class(f"moa.scl.{kind}")(explain(error)) from None
        except BaseException as error:
            _pending.error = _pending.error or error
            raise

    return guarded


@contextmanager
def reraising() -> Iterator[None]:
    """Around calls into Java: what a callback raises comes out as itself."""
    _pending.error = None
    try:
        with _interrupts_noted():
            yield
    except BaseException:
        if _pending.error is None:
            raise
    finally:
        error, _pending.error, _pending.interrupted = _pending.error, None, False
    if error is not None:
        raise error


def briefly(what: str, method: Callable[..., Any], *arguments: Any) -> Any:
    """One short call, as under `reraising` and `java_errors`, which would take longer than it does.

    The method itself must reserve and check the heap.
    """
    try:
        answer = method(*arguments)
    except BaseException as raised:
        error, _pending.error = _pending.error, None
        if error is None:
            with java_errors(what, reserve=False):
                raise raised
    else:
        error, _pending.error = _pending.error, None
    if error is not None:
        raise error
    return answer


@contextmanager
def _interrupts_noted() -> Iterator[None]:
    # Ctrl-C can land in JPype's own Python code, which would drop it or call it something else.
    handler = signal.getsignal(signal.SIGINT)

    def noting(*arguments: Any) -> None:
        try:
            handler(*arguments)  # type: ignore[misc, operator]
        except BaseException as error:
            _pending.error, _pending.interrupted = _pending.error or error, True
            raise

    with ExitStack() as restore:
        if callable(handler) and threading.current_thread() is threading.main_thread():
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, noting))
        yield
