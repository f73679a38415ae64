"""A study's worker processes. They can be started before this one has imported much."""

import functools
import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import joblib
from joblib.externals import loky

from scl_moa.importing import uncollected
from scl_moa.processes import leave_with

# An idle worker then leaves, even one whose parent was killed before it gave a job.
_IDLE_SECONDS = 30


@contextmanager
def started_early(jobs: int, runs: int) -> Iterator[list[Any]]:
    """Pools for so many runs. They import the libraries while this process does."""
    count = min(joblib.cpu_count() if jobs == -1 else jobs, runs)
    pools = [new_pool() for _ in range(count if count > 1 else 0)]
    try:
        for pool in pools:
            pool.submit(in_worker, _import_libraries, os.getpid())
        yield pools
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


def in_worker(job: Callable[[], Any], parent: int) -> tuple[Any, float]:
    """What it returns, and its seconds."""
    leave_with(parent)
    # With psutil, loky takes a growing Java heap for a leak, and restarts the worker.
    loky.process_executor._USE_PSUTIL = False
    _freeze(len(sys.modules))
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def _import_libraries() -> None:
    with uncollected():
        for name in ("scl_moa.studies", "torch"):
            import_module(name)


@functools.cache
def _freeze(modules: int) -> None:
    """Whenever more have been imported. No collection need then scan the libraries again."""
    gc.collect()
    gc.freeze()


def new_pool() -> Any:
    # loky starts fresh interpreters, as a JVM demands, and needs no `__main__` guard. A pool of
    # our own, since one that is reused would go on running code that the user has since edited.
    return loky.ProcessPoolExecutor(
        1,
        timeout=_IDLE_SECONDS,
        # Ctrl-C reaches the whole process group, and the parent answers it for all. No code of
        # ours may run here: a JVM started before loky enables faulthandler crashes.
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
