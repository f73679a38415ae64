"""Keeps workers from outliving the process that started them."""

import functools
import os
import threading
import time


@functools.cache
def leave_with(parent: int) -> None:
    """From now on, this process ends soon after its parent does.

    A closed pipe would say the same, but a busy worker does not read it.
    """

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
