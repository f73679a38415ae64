"""A JVM does not survive `fork`: its threads stay behind, and the child would wait for them."""

import gc
import os
import signal
import sys
from importlib import import_module

from scl_moa.errors import JavaError

_jvm_lost = False


def jvm_is_lost() -> bool:
    return _jvm_lost


def check_not_forked() -> None:
    if _jvm_lost:
        raise JavaError(
            "This process was made by fork from one that runs Java, which cannot be used here. "
            "Start processes with spawn, as in multiprocessing.get_context('spawn')."
        )


def _in_child() -> None:
    global _jvm_lost
    jpype = sys.modules.get("jpype")
    if jpype and jpype.isJVMStarted():
        _jvm_lost = True
        # JPype itself calls on the JVM at the exit, and when Python collects garbage.
        import_module("jpype.config").onexit = False  # type: ignore[attr-defined]
        gc.callbacks[:] = [c for c in gc.callbacks if getattr(c, "__module__", "") != "_jpype"]
        # The JVM's handlers would swallow these, and so a pool could not end its processes.
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, signal.getsignal(number) or signal.SIG_DFL)


def watch() -> None:
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_in_child)
