"""Does the jobs that a store lacks, and keeps what comes of each."""

import tempfile
import traceback
import warnings
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import joblib
from tqdm import tqdm

from scl_moa.arguments import FLAGS, name_of, option, spelled_as
from scl_moa.defaults import MOST_JOBS
from scl_moa.errors import InputError, ScoreWarning, explain
from scl_moa.evaluation.identity import settings_of
from scl_moa.evaluation.saving import StateFile
from scl_moa.files import PathLike, check_writable
from scl_moa.models import Model
from scl_moa.persistence.formats import library_versions
from scl_moa.results import Result
from scl_moa.results.store import Store, run_name
from scl_moa.scores.study import Failure
from scl_moa.studies.cluster import Cluster, import_ray
from scl_moa.studies.grid import Grid, Job
from scl_moa.studies.kinds import Kind, Source, is_ready, kind_of
from scl_moa.studies.workers import Outcomes, Perform, Processes
from scl_moa.validation import whole_number

Workers: TypeAlias = Processes | Cluster


@dataclass
class Runner:
    """See `compare`. No score depends on any of these."""

    jobs: int = 1
    cluster: str | None = None
    out: PathLike | None = None
    save_every: int | None = None
    keep_models: bool = False
    progress: bool = True
    started: Sequence[Any] = ()
    """From `started_early`."""

    def __post_init__(self) -> None:
        all_cores = self.jobs == -1
        self.jobs = (
            joblib.cpu_count()
            if all_cores
            else whole_number(name_of("jobs"), self.jobs, 1, MOST_JOBS)
        )
        if self.save_every is not None:
            self.save_every = whole_number(name_of("save_every"), self.save_every, 1, 2**53)
            if self.out is None or self.cluster:
                raise InputError(
                    f"{option('save_every')} keeps unfinished runs in the folder of "
                    f"{option('out')}, which a cluster cannot reach. Give {option('out')}, and no "
                    f"{option('cluster')}."
                )
        if self.cluster:
            import_ray()
        if self.out is not None:
            check_writable(self.out)

    def workers(self, grid: Grid) -> Workers:
        """Any that were not `started` start when first needed. All stay until they are closed."""
        return (
            Cluster(self.cluster, grid.code) if self.cluster else Processes(self.jobs, self.started)
        )

    def run(
        self, jobs: Sequence[Job], workers: Workers, store: Store | None, report: Sequence[str] = ()
    ) -> tuple[list[Result], list[Failure]]:
        """In the order of the jobs. If none has a result, the first one's error is raised.

        :param report: The files that will be written afterwards.
        """
        writer = _ResultWriter(store)
        jobs = self._identified(jobs, store) if store else jobs
        names = [_name(job) for job in jobs]
        results: dict[int, Result] = {}
        if store:
            store.check(report)  # only now have all inputs been read
            with suppress(OSError):  # a full disk is no reason not to run
                store.list_runs(names)
            for index, name in enumerate([] if self.keep_models else names):
                results |= {index: result} if (result := store.find(name)) else {}
        todo = [index for index in range(len(jobs)) if index not in results]
        errors: dict[int, BaseException] = {}
        bar = tqdm(total=len(jobs), initial=len(results), unit="run", disable=not self.progress)
        outcomes = self._outcomes([jobs[index] for index in todo], workers)
        with bar, closing(writer), closing(outcomes):
            for place, outcome in outcomes:
                index = todo[place]
                if isinstance(outcome, BaseException):
                    errors[index] = outcome
                    writer.add_failure(names[index], _failure(jobs[index], outcome))
                else:
                    results[index] = outcome[0].with_model(outcome[1])
                    writer.add(results[index])
                bar.update()
        if not results:
            raise errors[min(errors)]
        failures = [_failure(jobs[index], errors[index]) for index in sorted(errors)]
        return [results[index] for index in sorted(results)], failures

    def _identified(self, jobs: Sequence[Job], store: Store) -> list[Job]:
        digests: dict[tuple[object, ...], tuple[str, int]] = {}
        versions, identified = _releases(), []
        for job in jobs:
            key = job.scenario, is_ready(job.source) or str(job.seed), job.options.max_rows
            if key not in digests:
                kind = kind_of(job.source, job.seed)
                digests[key] = kind.digest(job.options.max_rows), kind.scenario.seed
            identity = {
                "settings": settings_of(job.recipe, job.name, job.options, job.seed),
                "seed": digests[key][1],
                "data": digests[key][0],
                "versions": versions,
            }
            job = replace(job, identity=identity)
            if self.save_every:
                job = replace(job, state=(str(store.state(_name(job)).absolute()), self.save_every))
            identified.append(job)
        return identified

    def _outcomes(self, jobs: Sequence[Job], workers: Workers) -> Outcomes:
        progress = self.progress and workers.runs_here(jobs)
        return workers.run(_performer(_releases(), self.keep_models, progress), jobs)


def _releases() -> dict[str, str]:
    """The libraries' versions, without marks such as +cpu."""
    return {name: version.partition("+")[0] for name, version in library_versions().items()}


def _name(job: Job) -> str:
    seed = job.identity["seed"] if job.identity else job.seed
    return run_name(job.scenario, job.name, seed, job.options.fold, job.identity)


def _performer(releases: dict[str, str], keep_model: bool, progress: bool) -> Perform:
    flags = dict(FLAGS.get())

    def perform(job: Job, source: Source) -> tuple[Result, Model | None]:
        if _releases() != releases:
            raise InputError(f"A worker has {_releases()}, not {releases}. Install the same there.")
        with spelled_as(flags):
            result = _perform(job, kind_of(source, job.seed), progress)
        return result.with_model(None), result.model if keep_model else None

    return perform


def _perform(job: Job, kind: Kind, progress: bool) -> Result:
    run = kind.start(job.recipe, job.options, job.seed, job.name)
    if job.identity is None:
        return run.finish(progress)
    state = StateFile(*job.state, job.identity["settings"]) if job.state else None
    result, data = kind.finish(run, progress, state)
    if data != job.identity["data"]:
        raise InputError(
            f"The rows of {job.scenario!r} are not those that the study began with. Keep its files "
            "as they are, and let a function's rows follow from its seed alone."
        )
    return Result(result._record | {"identity": job.identity}, result.model)


def _failure(job: Job, error: BaseException) -> Failure:
    gist, details = explain(error).partition("\n")[0], "".join(traceback.format_exception(error))
    return Failure(job.scenario, job.name, job.seed, job.options.fold, gist, details)


class _ResultWriter:
    """What a full disk refuses is tried again after each run, and at last put elsewhere."""

    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._unwritten: list[Result] = []

    def add(self, result: Result) -> None:
        if self._store:
            self._unwritten.append(result)
            self._write(self._store)

    def add_failure(self, name: str, failure: Failure) -> None:
        if self._store:
            with suppress(OSError):
                self._store.add_failure(name, failure)

    def _write(self, store: Store) -> OSError | None:
        try:
            while self._unwritten:
                store.add(self._unwritten[-1])
                self._unwritten.pop()
        except OSError as error:
            return error
        return None

    def close(self) -> None:
        if not self._store or not (error := self._write(self._store)):
            return
        count, folder = len(self._unwritten), self._store.folder
        fate = "Nor could they be written elsewhere, so they are only in this command's output."
        with suppress(OSError):
            refuge = Store(tempfile.mkdtemp(prefix="scl-moa-"))
            if not self._write(refuge):
                fate = (
                    f"Make room, and move them from {refuge.folder / 'runs'} to {folder / 'runs'}."
                )
        warnings.warn(
            f"{count:,} finished runs cannot be written to {folder}: {error.strerror}. {fate}",
            ScoreWarning,
            stacklevel=2,
        )
