"""Does the jobs that a store lacks, and keeps what comes of each."""

import functools
import tempfile
import traceback
import warnings
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

import joblib
from tqdm import tqdm

from scl_moa.arguments import FLAGS, name_of, option, spelled_as
from scl_moa.errors import InputError, ScoreWarning, explain
from scl_moa.evaluation.identity import DataDigest, settings_of
from scl_moa.evaluation.run import Run
from scl_moa.evaluation.saving import StateFile
from scl_moa.files import PathLike, check_writable
from scl_moa.models import Model
from scl_moa.persistence.formats import library_versions
from scl_moa.results import Result
from scl_moa.results.store import Store, run_name
from scl_moa.rl import episodes
from scl_moa.rl.run import Run as AgentRun
from scl_moa.scenarios.packing import packed_parts
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scores.study import Failure
from scl_moa.studies.cluster import import_ray, run_on_cluster
from scl_moa.studies.grid import AnyScenario, Job, Source, scenario_of
from scl_moa.studies.workers import Outcomes, run_here, run_on_processes
from scl_moa.validation import whole_number


@dataclass
class Runner:
    """See `compare`. No score depends on any of these."""

    jobs: int = 1
    cluster: str | None = None
    out: PathLike | None = None
    save_every: int | None = None
    keep_models: bool = False
    progress: bool = True

    def __post_init__(self) -> None:
        all_cores = self.jobs == -1
        self.jobs = (
            joblib.cpu_count() if all_cores else whole_number(name_of("jobs"), self.jobs, 1, 1024)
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

    def run(
        self, jobs: Sequence[Job], store: Store | None, report: Sequence[str] = ()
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
        with bar, closing(writer), closing(self._outcomes([jobs[i] for i in todo])) as outcomes:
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
        digests: dict[tuple[Any, ...], tuple[str, int]] = {}
        versions, identified = _releases(), []
        for job in jobs:
            ready = isinstance(job.source, AnyScenario)
            key = job.scenario, ready or str(job.seed), job.options.max_rows
            if key not in digests:
                scenario = scenario_of(job.source, job.seed)
                digests[key] = _digest(scenario, job.options.max_rows), scenario.seed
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

    def _outcomes(self, jobs: Sequence[Job]) -> Outcomes:
        alone = not self.cluster and min(self.jobs, len(jobs)) <= 1
        perform = _performer(_releases(), self.keep_models, self.progress and alone)
        if self.cluster and jobs:
            return run_on_cluster(perform, jobs, self.cluster)
        calls = [functools.partial(perform, job, job.source) for job in jobs]
        return run_here(calls) if alone else run_on_processes(calls, self.jobs)


def _releases() -> dict[str, str]:
    """The libraries' versions, without marks such as +cpu."""
    return {name: version.partition("+")[0] for name, version in library_versions().items()}


def _digest(scenario: AnyScenario, max_rows: int | None) -> str:
    if not isinstance(scenario, Scenario):
        return episodes.digest(scenario)
    digest = DataDigest(scenario, max_rows)
    with closing(packed_parts(scenario)) as parts:
        for part in parts:
            digest.add(*part)
            if not digest.rows_left:
                break
    return str(digest)


def _name(job: Job) -> str:
    seed = job.identity["seed"] if job.identity else job.seed
    return run_name(job.scenario, job.name, seed, job.options.fold, job.identity)


def _performer(releases: dict[str, str], keep_model: bool, progress: bool) -> Any:
    flags = dict(FLAGS.get())

    def perform(job: Job, source: Source) -> tuple[Result, Model | None]:
        if _releases() != releases:
            raise InputError(f"A worker has {_releases()}, not {releases}. Install the same there.")
        with spelled_as(flags):
            result = _perform(job, scenario_of(source, job.seed), progress)
        return result.with_model(None), result.model if keep_model else None

    return perform


def _perform(job: Job, scenario: AnyScenario, progress: bool) -> Result:
    if isinstance(scenario, Scenario):
        result, data = _stream(job, scenario, progress)
    else:
        result = AgentRun(job.recipe, scenario, job.options, job.seed, job.name).finish(progress)
        data = episodes.digest(scenario) if job.identity else ""
    if job.identity is None:
        return result
    if data != job.identity["data"]:
        raise InputError(
            f"The rows of {job.scenario!r} are not those that the study began with. Keep its files "
            "as they are, and let a function's rows follow from its seed alone."
        )
    return Result(result._record | {"identity": job.identity}, result.model)


def _stream(job: Job, scenario: Scenario, progress: bool) -> tuple[Result, str]:
    """With the digest of the rows that it was given, if the job has an identity."""
    run = Run(job.recipe, scenario, job.options, job.seed, job.name)
    if job.identity is None:
        return run.finish(progress), ""
    digest = DataDigest(scenario, job.options.max_rows)
    state = StateFile(*job.state, job.identity["settings"]) if job.state else None
    return run.finish(progress, digest, state), str(digest)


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
