"""What can be told about one of River's models, and seeded copies of it."""

import copy
import io
import pickle
import random
import sys
import types
from collections.abc import Iterator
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
    try:
        return _state(model) != _state(_renewed(model, None))
    except Exception:  # a user's class may follow none of River's conventions
        return False


def seeded_copy(model: Any, seed: int) -> Any:
    """A new model in which every `seed` that was None is set."""
    try:
        unseeded = _state(_renewed(model, None)) != _state(seeded := _renewed(model, seed))
    except Exception:  # likewise
        unseeded = False
    return seeded if unseeded else copy.deepcopy(model)


def _renewed(model: Any, seed: int | None) -> Any:
    return model.clone(_with_seed(model._get_params(), seed))


def _with_seed(params: Any, seed: int | None) -> Any:
    if isinstance(params, dict):
        filled = {name: _with_seed(value, seed) for name, value in params.items()}
        return filled | ({"seed": seed} if params.get("seed", 0) is None else {})
    if type(params) in (list, tuple):
        return type(params)(_with_seed(value, seed) for value in params)
    return _renewed(params, seed) if is_river(params) else params


class _Comparable(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        if isinstance(value, type | types.FunctionType):
            return id(value)
        return 0 if isinstance(value, _GENERATORS) else None


def _state(model: Any) -> bytes:
    pickler = _Comparable(file := io.BytesIO())
    pickler.fast = True  # no memo, which would tell equal objects from the same one
    pickler.dump(model)
    return file.getvalue()
