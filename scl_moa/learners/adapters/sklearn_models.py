"""What can be told about a model with scikit-learn's interface, and how to call it."""

import copy
import functools
import inspect
import sys
from contextlib import AbstractContextManager
from typing import Any

import torch
from capymoa.stream import Schema
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from scl_moa.errors import InputError
from scl_moa.learners.base import check_task

_TASKS = {"classifier": "classification", "regressor": "regression"}
_READ_COLUMNS = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)


def steps_of(model: Any) -> list[Any]:
    if not isinstance(model, Pipeline):
        return [model]
    steps = (step for _, step in model.steps if step is not None and not isinstance(step, str))
    return [inner for step in steps for inner in steps_of(step)]


def name_of(model: Any) -> str:
    return " | ".join(type(step).__name__ for step in steps_of(model))


def tag(model: Any, path: str) -> Any:
    """None if the model has no such tags, as before scikit-learn 1.6."""
    try:
        return functools.reduce(getattr, path.split("."), model.__sklearn_tags__())
    except AttributeError:
        return None


def params_of(model: Any) -> dict[str, Any]:
    return model.get_params() if hasattr(model, "get_params") else {}


def checked_copy(model: Any, schema: Schema, seed: int) -> Any:
    """A copy in which every `random_state` that was None is set."""
    name, last = name_of(model), steps_of(model)[-1]
    kind = tag(last, "estimator_type") or getattr(last, "_estimator_type", None)
    if not hasattr(last, "predict") or kind not in (None, *_TASKS):
        raise InputError(
            f"{name} is neither a classifier nor a regressor. Give one, or a pipeline that ends "
            "with one."
        )
    if kind:
        check_task(name, (_TASKS[kind],), schema)
    model, params = copy.deepcopy(model), params_of(model)
    unset = [k for k, v in params.items() if k.split("__")[-1] == "random_state" and v is None]
    if unset:
        model.set_params(**dict.fromkeys(unset, seed))
    try:
        for part in (model, *params.values()):
            if hasattr(part, "_parameter_constraints") and not isinstance(part, type):
                part._validate_params()
    except ValueError as error:
        raise InputError(f"{name} cannot take its settings. {error}") from None
    return model


def reads_columns(model: Any) -> bool:
    """Whether it picks or encodes columns itself, and so needs them as the user has them."""
    return any(
        isinstance(value, _READ_COLUMNS)
        or (name.endswith("categorical_features") and not isinstance(value, str | None))
        for name, value in params_of(model).items()
    )


def takes_gaps(model: Any) -> bool:
    for step in steps_of(model):
        if type(step).__module__.startswith("sklearn.impute"):
            return True
        if not tag(step, "input_tags.allow_nan"):
            return False
    return True


def takes_sparse(model: Any) -> bool:
    return all(tag(step, "input_tags.sparse") for step in steps_of(model))


def takes_weights(step: Any, method: str) -> bool:
    return "sample_weight" in inspect.signature(getattr(step, method)).parameters


def limited_threads() -> AbstractContextManager[Any]:
    """Holds OpenMP and BLAS to PyTorch's number of threads, which is the run's."""
    return _thread_pools(len(sys.modules)).limit(limits=torch.get_num_threads())


@functools.lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Finding them is slow, and only an import can add one."""
    return ThreadpoolController()
