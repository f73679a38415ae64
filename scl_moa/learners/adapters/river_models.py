"""What can be told about one of River's models, and seeded copies of it."""

import copy
import io
import pickle
import random
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)


def is_river(model: object) -> bool:
    """It imports nothing, since River is an extra."""
    return "river.base" in sys.modules and isinstance(model, sys.modules["river.base"].Base)


def steps_of(model: Any) -> list[Any]:
    if isinstance(steps := getattr(model, "steps", None), dict):
        return [inner for step in steps.values() for inner in steps_of(step)]
    return [model]


def takes_many_classes(model: Any) -> bool:
    """Not all of River's ensembles say so, but they take what their members take."""
    last = steps_of(model)[-1]
    if last._multiclass:
        return True
    members = list(_classifiers_in(vars(last).values()))
    return bool(members) and all(map(takes_many_classes, members))


def _classifiers_in(values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, list):
            yield from _classifiers_in(value)
        elif isinstance(value, sys.modules["river.base"].Classifier):
            yield value


def has_learned(model: Any) -> bool:
    """River keeps no mark of that, so the model is held against a new one."""
    new = _state(lambda: _renewed(model, {}))
    return new is not None and new != _state(lambda: model)


def copy_with(model: Any, **settings: Any) -> Any:
    """The settings fill the parameters that are None, at any depth, unless it has learned."""
    new = _state(lambda: _renewed(model, {}))
    if new is not None and new == _state(lambda: model):
        return _renewed(model, settings)
    return copy.deepcopy(model)


def _renewed(model: Any, settings: dict[str, Any]) -> Any:
    return model.clone(_filled(model._get_params(), settings))


def _filled(params: Any, settings: dict[str, Any]) -> Any:
    if isinstance(params, dict):
        return {
            name: settings.get(name) if value is None else _filled(value, settings)
            for name, value in params.items()
        }
    if type(params) in (list, tuple):
        return type(params)(_filled(value, settings) for value in params)
    return _renewed(params, settings) if is_river(params) else params


class _Comparable(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        if isinstance(value, type | types.FunctionType | types.MethodType):
            return id(getattr(value, "__func__", value))
        return 0 if isinstance(value, _GENERATORS) else None


def _state(make: Callable[[], Any]) -> bytes | None:
    pickler = _Comparable(file := io.BytesIO())
    pickler.fast = True  # no memo, which would tell equal objects from the same one
    try:
        pickler.dump(make())
    except Exception:  # a user's class may follow none of River's conventions
        return None
    return file.getvalue()
