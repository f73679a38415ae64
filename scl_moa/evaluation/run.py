"""One learner through one scenario."""

import json
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from typing import Any

import torch
from capymoa.base import Classifier
from tqdm import tqdm

from scl_moa import __version__
from scl_moa.errors import InputError, ScoreWarning, whole_number
from scl_moa.evaluation.options import Options
from scl_moa.evaluation.vetting import batch_size_of, cautions, stays_in_java, vet
from scl_moa.generators import kept_generators
from scl_moa.jvm.host import host_for, predicts_purely
from scl_moa.jvm.proxy import Callbacks, transport
from scl_moa.jvm.runtime import java_class, java_errors, reclaim_interrupt
from scl_moa.learners.building import Recipe, build
from scl_moa.results import Result
from scl_moa.scenarios.scenario import Concept, Scenario

_CHUNK_ROWS = 10_000


def evaluate(
    learner: Classifier | Recipe,
    scenario: Scenario,
    *,
    signals: str | None = None,
    seed: int | None = None,
    name: str | None = None,
    batch_size: int | None = None,
    max_rows: int | None = None,
    window: int = 1000,
    fading_factor: float = 0.999,
    curve_every: int = 100,
    anytime_every: int | None = None,
    keep_predictions: bool = False,
    threads: int = 1,
    progress: bool = True,
) -> Result:
    """Test, then train, on every row; and score all concepts at the end of every segment.

    :param learner: A CapyMOA classifier, which is trained in place; or a spec, or a function
        from the schema to a classifier.
    :param signals: "none", "boundaries" or "ids". By default, the scenario's.
    :param seed: For a learner that is built here. By default, the scenario's.
    :param name: What the result calls the learner.
    :param batch_size: Rows predicted before any is trained on. By default, the learner's, or 1.
    :param max_rows: End the stream after this many rows.
    :param window: Rows in the rolling scores.
    :param fading_factor: How much of its weight a row keeps at each later row, in fading scores.
    :param curve_every: Rows between the points of the curves.
    :param anytime_every: Rows between extra checkpoints, for average anytime accuracy.
    :param keep_predictions: Keep every row's prediction.
    :param threads: PyTorch's threads. Their number can change the rounding, and so the scores.
    :param progress: Show a bar on standard error if the run takes a while.
    """
    options = Options(
        signals=signals,
        batch_size=batch_size,
        max_rows=max_rows,
        window=window,
        fading_factor=fading_factor,
        curve_every=curve_every,
        anytime_every=anytime_every,
        keep_predictions=keep_predictions,
        threads=threads,
    )
    result = Run(learner, scenario, options, seed, name).finish(progress)
    for message in result.warnings:
        warnings.warn(message, ScoreWarning, stacklevel=2)
    return result


class Run:
    """Making one checks everything that can be checked before the first row."""

    def __init__(
        self,
        learner: Classifier | Recipe,
        scenario: Scenario,
        options: Options,
        seed: int | None = None,
        name: str | None = None,
    ) -> None:
        if not isinstance(scenario, Scenario):
            raise InputError(
                "scenario must be a Scenario, such as scl.scenarios.real_drift(seed=0); "
                f"got an object of type {type(scenario).__name__}."
            )
        self.scenario = scenario
        self.options = options
        self.signals = options.signals or scenario.signals
        # For a learner built here, the seed also covers what it draws from global generators.
        self._global_seed = None
        if isinstance(learner, Classifier):
            if seed is not None:
                raise InputError("This learner is built already. Give it random_seed, not seed.")
            self.learner = learner
        else:
            self._global_seed = scenario.seed if seed is None else whole_number("seed", seed, 0)
            with kept_generators(self._global_seed):
                self.learner = build(learner, scenario.schema, self._global_seed)
        self.name = name or (learner if isinstance(learner, str) else str(self.learner))
        vet(self.learner, self.name, scenario.schema, self.signals)
        self.batch_size = batch_size_of(self.learner, self.name, options.batch_size)

    def finish(self, progress: bool = False) -> Result:
        notes = cautions(self.learner)
        self.learner._has_run = True
        callbacks = Callbacks()
        total = min(self.scenario.rows, self.options.max_rows or self.scenario.rows)
        reclaim_interrupt()
        with ExitStack() as stack:
            bar = tqdm(
                desc=self.name, total=total, unit="row", delay=2, leave=False, disable=not progress
            )
            stack.enter_context(bar)
            stack.enter_context(_torch_threads(self.options.threads))
            if self._global_seed is not None:
                stack.enter_context(kept_generators(self._global_seed))
            # The listener also gives Python its turn to raise KeyboardInterrupt.
            listener = callbacks.implement(
                "java.lang.Runnable", run=lambda: bar.update(loop.rows() - bar.n)
            )
            loop = self._loop(callbacks, listener)
            with callbacks.reraising(), java_errors(f"{self.name} failed"):
                while loop.advance(_CHUNK_ROWS):
                    pass
                record = json.loads(str(loop.record().toJson()))
        record["notes"] += notes
        libraries = {library: version(library) for library in ("capymoa", "torch", "numpy")}
        record["versions"] |= {"scl_moa": __version__, **libraries}
        return Result(record)

    def _loop(self, callbacks: Callbacks, listener: Any) -> Any:
        settings = self.options.for_java()
        settings.learner = self.name
        settings.scenario = self.scenario.name
        settings.seed = self.scenario.seed
        if isinstance(seed := getattr(self.learner, "random_seed", None), int) and seed < 2**63:
            settings.learnerSeed = java_class("java.lang.Long")(seed)
        settings.signals = java_class("moa.scl.learner.Signals").named(self.signals)
        header = self.scenario.schema.get_moa_header()
        if stays_in_java(self.learner):
            learner = java_class("moa.scl.learner.MoaLearner")(
                self.learner.moa_learner, self.batch_size, predicts_purely(self.learner)
            )
        else:
            host = host_for(self.learner, self.scenario.layout.features, self.signals == "ids")
            learner = java_class("moa.scl.bridge.PythonLearner")(
                transport(host, callbacks), header, self.batch_size, settings.signals
            )
        source = java_class("moa.scl.source.BlockSource")(header, _feed(self.scenario, callbacks))
        scoring = java_class("moa.scl.score.ClassificationScoring")(
            settings.window, settings.fadingFactor
        )
        return java_class("moa.scl.loop.Loop")(source, learner, scoring, settings, listener)


def _feed(scenario: Scenario, callbacks: Callbacks) -> Any:
    parts = scenario.parts()

    def fill(source: Any) -> bool:
        part = next(parts, None)
        if isinstance(part, Concept):
            source.addConcept(part.name, part.held_out.packed(source.concepts().size()))
        elif part is not None:
            source.addRows(part.segment, part.concept, part.rows.packed(part.concept))
        return part is not None

    return callbacks.implement("moa.scl.source.BlockSource$Feed", fill=fill)


@contextmanager
def _torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
