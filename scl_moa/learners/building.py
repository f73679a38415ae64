"""From a spec, or a function that makes learners, to a learner."""

import functools
import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

from capymoa.stream import Schema

from scl_moa.bridge.kinds import Predictor
from scl_moa.bridge.preprocessing import add_preprocessing, encoded_schema, wants_preprocessing
from scl_moa.errors import InputError, suggestion
from scl_moa.learners.adapters.moa import moa_learner
from scl_moa.learners.base import parameters
from scl_moa.learners.specs import Spec, parse
from scl_moa.randomness import turn_in_run
from scl_moa.registry import LEARNERS, learner_class
from scl_moa.validation import check_names, one_of

Recipe = str | Callable[..., Predictor]


def build(recipe: Recipe, schema: Schema, seed: int, *, user_data: bool = False) -> Predictor:
    learner = _build(recipe, schema, seed)
    if wants_preprocessing(learner, schema, user_data):
        if schema.get_num_nominal_attributes():
            schema_given = encoded_schema(schema)
            learner = _build(recipe, schema_given, seed)
            learner.schema = getattr(learner, "schema", None) or schema_given
        add_preprocessing(learner, schema)
    return learner


def _build(recipe: Recipe, schema: Schema, seed: int) -> Predictor:
    if isinstance(recipe, str):
        return _from_spec(parse(recipe), schema, seed)
    if not callable(recipe):
        raise InputError(
            "A learner must be a spec such as 'ER', a CapyMOA learner, or a function that "
            f"makes one from a schema; got an object of type {type(recipe).__name__}."
        )
    return _call(recipe, getattr(recipe, "__name__", "The function"), {}, schema, seed)


def _from_spec(spec: Spec, schema: Schema, seed: int) -> Predictor:
    if spec.module == "moa":
        return moa_learner(spec.name, schema, seed)
    maker = _find(spec)
    if spec.module is None and schema.is_regression():
        maker = learner_class(maker.regression_counterpart or maker.__name__)
    return _call(maker, spec.name, _arguments(maker, spec, schema, seed), schema, seed)


def _find(spec: Spec) -> Any:
    if spec.module is None:
        try:
            return learner_class(one_of("A learner's name", spec.name, LEARNERS))
        except InputError as error:
            raise InputError(
                f"{error} Other learners are written with a colon, as in "
                "moa:bayes.NaiveBayes, capymoa.classifier:KNN or my_module:MyLearner."
            ) from None
    return imported(spec.module, spec.name)


def imported(module: str, name: str) -> Any:
    try:
        return functools.reduce(getattr, name.split("."), _import(module))
    except AttributeError as error:
        if error.name not in name.split("."):
            raise
        hint = suggestion(name, dir(error.obj)) or " Check the name."
        raise InputError(f"The module {module} has no {name}.{hint}") from None


def _import(module: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        fix = "Install it, or put its folder on PYTHONPATH"
        fix = "Leave out .py" if module.endswith(".py") else fix
        raise InputError(f"Cannot import {module}: {error}. {fix}.") from None


def _arguments(maker: Any, spec: Spec, schema: Schema, seed: int) -> dict[str, Any]:
    arguments = dict(spec.arguments)
    for name, value in arguments.items():
        if isinstance(value, Spec):
            by_name = name in getattr(maker, "named_parts", ()) and value.module in (None, "moa")
            arguments[name] = _as_name(value) if by_name else _nested(name, value, schema, seed)
    return arguments


def _as_name(spec: Spec) -> str:
    if spec.arguments:
        raise InputError(
            f"{spec.name} takes no arguments here. Write it as moa:DDM -n 50, or as "
            "capymoa.drift.detectors:DDM(min_n_instances=50)."
        )
    return f"moa:{spec.name}" if spec.module else spec.name


def _nested(name: str, spec: Spec, schema: Schema, seed: int) -> Any:
    """A learner is built. Anything else, such as an optimiser's class, is left to be called."""
    if spec.module is None and spec.name.lower() not in map(str.lower, LEARNERS):
        raise InputError(
            f"The value of {name}, {spec.name}, is no literal and no built-in learner. "
            f"Put text in quotes ({name}='{spec.name}'), and write True, False and None so."
        )
    if spec.module != "moa":
        found = _find(spec)
        if not (inspect.isclass(found) and issubclass(found, Predictor)):
            arguments = _arguments(found, spec, schema, seed)
            return functools.partial(found, **arguments) if arguments else found
    return _from_spec(spec, schema, seed)


def _call(maker: Any, name: str, given: dict[str, Any], schema: Schema, seed: int) -> Predictor:
    if not callable(maker):
        raise InputError(f"{name} is neither a class nor a function. Name a learner's class.")
    known = parameters(maker)
    if known is not None:
        check_names(f"An argument of {name}", given, (key for key in known if key != "schema"))
    fixed = maker.keywords if isinstance(maker, functools.partial) else {}
    if (known is None or "random_seed" in known) and "random_seed" not in fixed:
        given = {"random_seed": seed, **given}
    declared = inspect.signature(maker)
    # Wrappers take the schema from the learner inside; a function may call it what it likes.
    leading = [schema] if not inspect.isclass(maker) or known is None else []
    if "schema" in declared.parameters:
        leading, given = [], {**given, "schema": schema}
    try:
        declared.bind(*leading, **given)
    except TypeError as error:
        raise InputError(f"Cannot make a learner with {name}: {error}.") from None
    with turn_in_run():
        learner = maker(*leading, **given)
    if not isinstance(learner, Predictor):
        raise InputError(
            f"{name} made an object of type {type(learner).__name__}. "
            "A learner must subclass capymoa.base.Classifier or BatchClassifier; or, for "
            "a numeric target, Regressor."
        )
    return learner
