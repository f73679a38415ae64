"""Runs jobs here, or on processes of their own."""

import functools
import gc
import os
import traceback
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeAlias

from joblib.externals import loky

from scl_moa.arguments import option
from scl_moa.errors import InputError, JavaError
from scl_moa.studies.grid import Job
from scl_moa.studies.kinds import Source
from scl_moa.studies.order import LongestFirst
from scl_moa.worker_processes import in_worker, new_pool

Perform: TypeAlias = Callable[[Job, Source], Any]
Outcomes: TypeAlias = Generator[tuple[int, Any], None, None]
"""Each job's index, and what it returned or raised, as it ends."""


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

    def __init__(self, most: int, started: Sequence[Any] = ()) -> None:
        self._most = most
        self._pools = [*started]

    def runs_here(self, jobs: Sequence[Job]) -> bool:
        return min(self._most, len(jobs)) <= 1 and not self._pools

    def run(self, perform: Perform, jobs: Sequence[Job]) -> Outcomes:
        calls = [functools.partial(perform, job, job.source) for job in jobs]
        if self.runs_here(jobs):
            return _run_here(calls)
        return self._spread(calls, LongestFirst([(job.scenario, job.name) for job in jobs]))

    def _spread(self, calls: Sequence[Callable[[], Any]], order: LongestFirst) -> Outcomes:
        pools = self._pools
        pools += [new_pool() for _ in range(len(pools), min(self._most, len(calls)))]
        running: dict[Future[Any], tuple[int, int]] = {}

        def start(slot: int) -> None:
            if (index := next(order, None)) is not None:
                call = functools.partial(in_worker, calls[index], os.getpid())
                try:
                    future = pools[slot].submit(call)
                except loky.BrokenProcessPool:  # it has died while it had no job
                    pools[slot] = new_pool()
                    future = pools[slot].submit(call)
                running[future] = index, slot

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
                    pools[slot], outcome = new_pool(), died(outcome)
                start(slot)
                yield index, outcome

    def close(self) -> None:
        while self._pools:
            self._pools.pop().shutdown(kill_workers=True)


def died(report: BaseException) -> InputError:
    error = InputError(
        "A worker process died or could not load its run, perhaps for lack of memory. Run with "
        f"{option('jobs', 1)} to see why."
    )
    error.__cause__ = report
    return error
