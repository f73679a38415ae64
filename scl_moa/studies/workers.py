"""Runs jobs here, or on processes of their own."""

import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import as_completed
from typing import TypeVar

from joblib.externals import loky

from scl_moa.errors import InputError

T = TypeVar("T")

# An idle worker then leaves, so none stays behind if the parent is killed.
_IDLE_SECONDS = 30


def run_all(
    jobs: Sequence[Callable[[], T]], processes: int
) -> Generator[tuple[int, T], None, None]:
    """Each job's index and outcome, as it ends. Closing the iterator ends the processes."""
    if min(processes, len(jobs)) <= 1:
        for index, job in enumerate(jobs):
            yield index, job()
        return
    # loky starts fresh interpreters, as a JVM demands, and needs no `__main__` guard. A pool of
    # our own, since one that is reused would go on running code that the user has since edited.
    pool = loky.ProcessPoolExecutor(
        min(processes, len(jobs)),
        timeout=_IDLE_SECONDS,
        # Ctrl-C reaches the whole process group, and the parent answers it for all. No code of
        # ours may run here: a JVM started before loky enables faulthandler crashes.
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        futures = {pool.submit(job): index for index, job in enumerate(jobs)}
        for future in as_completed(futures):
            yield futures[future], future.result()
    except loky.BrokenProcessPool as error:
        raise InputError(
            "A worker process died or could not load its run, perhaps for lack of memory. "
            f"Run with jobs=1 (--jobs 1) to see why. It reported: {error}"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
