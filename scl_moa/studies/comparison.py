"""Learners by scenarios by seeds."""

import dataclasses
import functools
import inspect
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

import joblib
from tqdm import tqdm

from scl_moa.errors import InputError, ScoreWarning, one_of, whole_number
from scl_moa.evaluation.options import Options
from scl_moa.evaluation.run import Run
from scl_moa.learners.building import Recipe
from scl_moa.models import Model
from scl_moa.results import Result, Study
from scl_moa.scenarios.registry import named_scenario
from scl_moa.scenarios.scenario import Scenario
from scl_moa.studies.workers import run_all

ScenarioChoice = str | Scenario | Callable[[int], Scenario]

MOST_RUNS = 100_000


def compare(
    learners: Recipe | Sequence[Recipe] | Mapping[str, Recipe],
    scenarios: ScenarioChoice | Sequence[ScenarioChoice],
    *,
    runs: int = 10,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = True,
    keep_models: bool = False,
    **options: Any,
) -> Study:
    """Run every learner on every scenario. Run r gives both of them the seed `seed + r`.

    :param learners: Specs, or functions `(schema, random_seed)` that make a learner. In a dict,
        the keys are their names.
    :param scenarios: Names, or functions from a seed to a scenario. With a ready `Scenario`,
        only the learners' seeds vary.
    :param jobs: Processes to run on; -1 for one per core. The scores do not depend on it.
    :param keep_models: Keep each result's `model`.
    :param options: Any of `evaluate`'s settings, such as `signals`. With `folds`, each run gives
        a result for every fold.
    """
    runs = whole_number("runs", runs, 1, MOST_RUNS)
    seed = whole_number("seed", seed, 0, 2**31 - runs)
    processes = joblib.cpu_count() if jobs == -1 else whole_number("jobs", jobs, 1, 1024)
    known = inspect.signature(Options).parameters
    settings = Options(**{one_of("An option", key, known): options[key] for key in options})
    folds = settings.each_fold()
    whole_number("runs times folds", runs * len(folds), 1, MOST_RUNS)
    named = _named(learners)
    sources = _listed(scenarios, "scenario")

    # Mistakes show now, not when their turn comes.
    first = [_scenario(source, seed) for source in sources]
    _check_distinct([scenario.name for scenario in first], "scenarios", "Give each its own name.")
    for scenario in first:
        for name, recipe in named.items():
            Run(recipe, scenario, folds[0], seed, name)

    total = len(sources) * len(named) * runs * len(folds)
    own_bars = progress and min(processes, total) == 1
    todo = [
        functools.partial(_run, name, recipe, source, fold, seed + run, keep_models, own_bars)
        for source in sources
        for name, recipe in named.items()
        for run in range(runs)
        for fold in folds
    ]
    with closing(run_all(todo, processes)) as outcomes:
        done = dict(tqdm(outcomes, total=total, unit="run", disable=not progress))
    study = Study(result.with_model(model) for result, model in map(done.__getitem__, range(total)))
    _warn(study)
    return study


def _warn(study: Study) -> None:
    """Once for each message, with the learners that it is about."""
    about: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for result in study.results:
        for message in result.warnings:
            about[result.scenario, message][result.learner] = None
    for (scenario, message), learners in about.items():
        warnings.warn(f"{', '.join(learners)} on {scenario}: {message}", ScoreWarning, stacklevel=3)


def _run(
    name: str,
    recipe: Recipe,
    source: ScenarioChoice,
    options: Options,
    seed: int,
    keep_model: bool,
    progress: bool,
) -> tuple[Result, Model | None]:
    result = Run(recipe, _scenario(source, seed), options, seed, name).finish(progress)
    return result.with_model(None), result.model if keep_model else None


def _scenario(source: ScenarioChoice, seed: int) -> Scenario:
    maker = named_scenario(source) if isinstance(source, str) else source
    scenario = maker(seed) if callable(maker) else maker
    if not isinstance(scenario, Scenario):
        raise InputError(
            "A scenario must be a name, a Scenario, or a function from a seed to one; got an "
            f"object of type {type(scenario).__name__}. For data, use scl.scenarios.open_data."
        )
    return scenario if scenario is source else dataclasses.replace(scenario, seed=seed)


def _named(learners: Recipe | Sequence[Recipe] | Mapping[str, Recipe]) -> dict[str, Recipe]:
    if isinstance(learners, Mapping):
        names, recipes = list(map(str, learners)), _listed(list(learners.values()), "learner")
    else:
        recipes = _listed(learners, "learner")
        names = [r if isinstance(r, str) else getattr(r, "__name__", str(r)) for r in recipes]
    for name, recipe in zip(names, recipes, strict=True):
        if not (isinstance(recipe, str) or callable(recipe)):
            raise InputError(
                f"Every run needs a new learner, so {name} cannot be given as an object. "
                "Give a spec such as 'ER', or a function (schema, random_seed) that makes it."
            )
    _check_distinct(names, "learners", "Give each once, or name them in a dict.")
    return dict(zip(names, recipes, strict=True))


def _listed(given: Any, what: str) -> list[Any]:
    items = list(given) if isinstance(given, list | tuple) else [given]
    if not items:
        raise InputError(f"There is nothing to compare. Give at least one {what}.")
    return items


def _check_distinct(names: list[str], what: str, fix: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} {what} are called {name!r}. {fix}")
