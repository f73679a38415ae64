"""What our learners add to CapyMOA's classes."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from capymoa.base import LearnerParamsMixin
from capymoa.stream import Schema

from scl_moa.errors import InputError
from scl_moa.jvm.cloning import copy_java_objects
from scl_moa.persistence.upgrades import Versioned
from scl_moa.validation import check_names


class Learner(Versioned, LearnerParamsMixin):
    """Goes before one of CapyMOA's classifiers or regressors, among a class's bases."""

    tasks: ClassVar[tuple[str, ...]] = ("classification",)
    """Those that it can do: "classification", "regression" or both."""

    regression_counterpart: ClassVar[str | None] = None
    """The built-in learner that its name stands for on a numeric target."""
    needs_signals: str = "none"
    """The least that it must be told: "none", "boundaries" or "ids"."""

    exceptions: Mapping[str, str] = {}
    """The conformance checks that it cannot pass, each with the reason."""

    named_parts: ClassVar[tuple[str, ...]] = ()
    """The arguments in which a spec names something other than a learner, such as a detector."""

    fixed_options: ClassVar[tuple[str, ...]] = ()
    """The arguments of its base class that it sets itself, and so does not take."""

    def __new__(cls, *leading: Any, **given: Any) -> Self:
        if isinstance(schema := next(iter(leading), given.get("schema")), Schema):
            check_task(cls.__name__, cls.tasks, schema)
        if given.keys() & set(cls.fixed_options):
            check_names(f"An argument of {cls.__name__}", given, parameters(cls) or given)
        learner: Self = object.__new__(cls)
        return learner

    def get_params(self) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params()
        params |= params.pop("options", {})
        params.pop("random_seed", None)
        return params

    def __str__(self) -> str:
        return type(self).__name__

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copy_java_objects(self, memo)
        twin: Self = object.__new__(type(self))
        memo[id(self)] = twin
        twin.__dict__.update(copy.deepcopy(vars(self), memo))
        return twin


def check_schema(schema: object) -> None:
    if not isinstance(schema, Schema):
        raise InputError(
            f"A learner's first argument is the schema, such as scenario.schema; got {schema!r}."
        )


def check_task(name: str, tasks: tuple[str, ...], schema: Schema) -> None:
    if schema.is_regression() and "regression" not in tasks:
        raise InputError(
            f"{name} is a classifier, but the stream has a numeric target. Choose a regressor, "
            "such as ARFReg, FIMTDD or ER; or, if the numbers are classes, drop --task regression."
        )
    if schema.is_classification() and "classification" not in tasks:
        raise InputError(
            f"{name} is a regressor, but the stream has classes. Choose a classifier; or, to "
            "predict the target as a number, give --task regression."
        )


def parameters(maker: Any) -> dict[str, inspect.Parameter] | None:
    """The arguments that a class or function takes by name, or None if it takes any.

    A learner of ours hands `**options` on to its base class.
    """
    ours = inspect.isclass(maker) and issubclass(maker, Learner)
    makers = [base for base in maker.__mro__ if "__init__" in vars(base)] if ours else [maker]
    found: dict[str, inspect.Parameter] = {}
    for each in makers:
        declared = inspect.signature(each).parameters.values()
        for parameter in declared:
            if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
                found.setdefault(parameter.name, parameter)
        if all(parameter.kind != parameter.VAR_KEYWORD for parameter in declared):
            return {k: v for k, v in found.items() if k not in getattr(maker, "fixed_options", ())}
    return None
