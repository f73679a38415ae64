"""Copies of Python objects that hold Java objects.

Left to itself, `copy.deepcopy` rebuilds a Java object empty, so a copied learner is untrained.
"""

import copy
import gc
import logging
import types
from typing import Any, TypeVar

import jpype
import numpy as np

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
