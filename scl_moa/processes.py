"""Keeps workers from outliving the process that started them."""

import functools
import os
import threading
import time
from contextlib import suppress

import psutil


@functools.cache
def leave_with(parent: int) -> None:
    """From now on, this process ends soon after the one that it works for.

    A closed pipe would say the same, but a busy worker does not read it. Nor does `os.getppid`
    serve: on Windows it never changes, and may name a virtual environment's launcher.
    """

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
