"""A study's worker processes. They can be started before this one has imported much."""

import functools
import gc
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeVar

import joblib
from joblib.externals import loky

from scl_moa.importing import uncollected
from scl_moa.processes import leave_with

Made = TypeVar("Made")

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


def made_by(pools: Sequence[Any], make: Callable[[], Made]) -> Made:
    """Each pool makes it, and so imports what its runs will need. This process is spared that.

    Without a pool it is made here, and so it is after a failure, which then shows as usual.
    """
    call = functools.partial(_with_warnings, make)
    try:
        futures = [pool.submit(in_worker, call, os.getpid()) for pool in pools]
        found = futures[0].result()[0] if futures else None
    except Exception:  # a user's code may raise anything
        found = None
    if found is None:
        return make()
    made, cautions = found
    for caution in cautions:
        warnings.warn(caution, stacklevel=2)
    return made


def _with_warnings(make: Callable[[], Made]) -> tuple[Made, list[Warning | str]]:
    with uncollected(), warnings.catch_warnings(record=True) as caught:
        return make(), [each.message for each in caught]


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
        import_module("scl_moa.studies")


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
