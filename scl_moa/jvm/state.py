"""Copies and pickles of Python objects that hold Java objects.

Left to itself, `copy.deepcopy` rebuilds a Java object empty, so a copied learner is untrained.
"""

import copy
import gc
import io
import logging
import pickle
import types
from typing import Any, TypeVar

import cloudpickle
import jpype
import numpy as np

from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class

T = TypeVar("T")

_NEVER_COPIED = (type, types.ModuleType, types.FunctionType, types.FrameType, logging.Logger)


def clone(value: T) -> T:
    """A deep copy in which Java objects keep their state."""
    memo: dict[int, Any] = {}
    copy_java_objects(value, memo)
    return copy.deepcopy(value, memo)


def copy_java_objects(root: object, memo: dict[int, Any]) -> None:
    """Enter a true copy of each Java object under `root` in a memo of `copy.deepcopy`."""
    header = java_class("com.yahoo.labs.samoa.instances.InstancesHeader")
    originals = []
    for found in _java_objects(root, set(memo)):
        if isinstance(found, header):
            memo[id(found)] = found
        else:
            originals.append(found)
    if originals:
        # All at once, so that those which refer to each other still do.
        together = jpype.JArray(jpype.JObject)(originals)
        copies = java_class("moa.core.SerializeUtils").copyObject(together)
        memo.update(zip(map(id, originals), copies, strict=True))


def _java_objects(root: object, seen: set[int]) -> list[Any]:
    found, waiting = [], [root]
    while waiting:
        value = waiting.pop()
        if id(value) in seen or isinstance(value, _NEVER_COPIED):
            continue
        seen.add(id(value))
        if isinstance(value, jpype.JObject):
            found.append(value)
        elif isinstance(value, np.ndarray) and value.dtype == object:
            waiting.extend(value.flat)
        else:
            waiting.extend(gc.get_referents(value))
    return found


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, jpype.JClass):
            return java_class, (str(value.class_.getName()),)
        if isinstance(value, jpype.JObject):
            return _from_java_bytes, (_to_java_bytes(value),)
        return super().reducer_override(value)


def dumps(value: object) -> bytes:
    """A pickle that plain `pickle.loads` reads back."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


class _Fingerprinter(_Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, types.CodeType):  # without its file and lines
            constants = [
                sorted(map(repr, c)) if type(c) is frozenset else c for c in value.co_consts
            ]
            return list, ([value.co_code, constants, value.co_names, value.co_varnames],)
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented:
            # cloudpickle's later arguments have an id that is random in each process.
            return reduced[0], reduced[1][:4], *reduced[2:]
        return reduced


def fingerprint(value: object) -> bytes:
    """As a pickle, but the same in every process for what a script defines. It cannot be loaded."""
    file = io.BytesIO()
    _Fingerprinter(file).dump(value)
    return file.getvalue()


def loads(content: bytes, path: object, versions: object) -> Any:
    """A pickle from a user's file, which was written with these versions."""
    try:
        return pickle.loads(content)
    except (ImportError, AttributeError, jpype.JException) as error:
        raise InputError(
            f"Cannot load the learner in {path}: {error}. Run where its class can be imported; "
            f"it was saved with {versions}."
        ) from None


def _to_java_bytes(value: object) -> bytes:
    return bytes(java_class("moa.scl.learner.Serial").toBytes(value))


def _from_java_bytes(content: bytes) -> Any:
    return java_class("moa.scl.learner.Serial").fromBytes(content)
