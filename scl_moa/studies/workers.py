"""Runs jobs here, or on processes of their own."""

import functools
import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeAlias

from joblib.externals import loky

from scl_moa.arguments import option
from scl_moa.errors import InputError, JavaError
from scl_moa.processes import leave_with
from scl_moa.studies.grid import Job
from scl_moa.studies.kinds import Source
from scl_moa.studies.order import LongestFirst

Perform: TypeAlias = Callable[[Job, Source], Any]
Outcomes: TypeAlias = Generator[tuple[int, Any], None, None]
"""Each job's index, and what it returned or raised, as it ends."""

# An idle worker then leaves, even one whose parent was killed before it gave a job.
_IDLE_SECONDS = 30


def _run_here(jobs: Sequence[Callable[[], Any]]) -> Outcomes:
    for index, job in enumerate(jobs):
        try:
            outcome = job()
        except JavaError as error:
            # Its frames hold the learner, which may have filled the heap that the next job needs.
            traceback.clear_frames(error.__traceback__)
            error.__context__ = None
            gc.collect()
            outcome = error
        except Exception as error:  # a learner's own code may raise anything
            outcome = error
        yield index, outcome


class Processes:
    """Each process is a pool of its own, so that one which dies takes only its job with it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._pools: list[Any] = []

    def runs_here(self, jobs: Sequence[Job]) -> bool:
        return min(self._most, len(jobs)) <= 1 and not self._pools

    def run(self, perform: Perform, jobs: Sequence[Job]) -> Outcomes:
        calls = [functools.partial(perform, job, job.source) for job in jobs]
        if self.runs_here(jobs):
            return _run_here(calls)
        return self._spread(calls, LongestFirst([(job.scenario, job.name) for job in jobs]))

    def _spread(self, calls: Sequence[Callable[[], Any]], order: LongestFirst) -> Outcomes:
        pools = self._pools
        pools += [_pool() for _ in range(len(pools), min(self._most, len(calls)))]
        running: dict[Future[Any], tuple[int, int]] = {}

        def start(slot: int) -> None:
            if (index := next(order, None)) is not None:
                running[pools[slot].submit(_in_worker, calls[index], os.getpid())] = index, slot

        for slot in range(len(pools)):
            start(slot)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                index, slot = running.pop(future)
                error = future.exception()
                outcome, seconds = (error, 0) if error else future.result()
                order.note(index, seconds)
                if isinstance(outcome, loky.BrokenProcessPool):
                    pools[slot].shutdown(kill_workers=True)
                    pools[slot], outcome = _pool(), died(outcome)
                start(slot)
                yield index, outcome

    def close(self) -> None:
        while self._pools:
            self._pools.pop().shutdown(kill_workers=True)


def _in_worker(job: Callable[[], Any], parent: int) -> tuple[Any, float]:
    """What it returns, and its seconds."""
    leave_with(parent)
    # With psutil, loky takes a growing Java heap for a leak, and restarts the worker.
    loky.process_executor._USE_PSUTIL = False
    _freeze(len(sys.modules))
    start = time.perf_counter()
    return job(), time.perf_counter() - start


@functools.cache
def _freeze(modules: int) -> None:
    """Whenever more have been imported. No collection need then scan the libraries again."""
    gc.collect()
    gc.freeze()


def _pool() -> Any:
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


def died(report: BaseException) -> InputError:
    error = InputError(
        "A worker process died or could not load its run, perhaps for lack of memory. Run with "
        f"{option('jobs', 1)} to see why."
    )
    error.__cause__ = report
    return error
