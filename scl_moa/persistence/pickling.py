"""Pickles of Python objects that hold Java objects and tensors."""

import io
import pickle
from functools import lru_cache
from typing import Any

import cloudpickle
import jpype

from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.persistence.formats import LEARNER
from scl_moa.persistence.renames import JAVA_CLASSES
from scl_moa.persistence.upgrades import JAVA_STEPS

_SERIAL = "moa.scl.persistence.Serial"
# What PyTorch's pickles call, and what `devices` has in its place.
_ON_DEVICE = {("torch", "device"): "device", ("torch.storage", "_load_from_bytes"): "storage"}


class Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, jpype.JClass):
            return java_class, (str(value.class_.getName()),)
        if isinstance(value, jpype.JObject):
            return _from_java_bytes, (self._java_bytes(value),)
        return super().reducer_override(value)

    def _java_bytes(self, value: Any) -> bytes:
        return _to_java_bytes(value)


class _Measurer(Pickler):
    """A stream's header stays as it is, and takes a new JVM longer than a whole small learner."""

    def _java_bytes(self, value: Any) -> bytes:
        is_header = isinstance(value, java_class("com.yahoo.labs.samoa.instances.InstancesHeader"))
        return _header_bytes(value) if is_header else _to_java_bytes(value)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _ON_DEVICE:
            from scl_moa.persistence import devices  # which imports PyTorch

            return getattr(devices, _ON_DEVICE[module, name])
        return super().find_class(module, name)


def dumps(value: object) -> bytes:
    """A pickle that plain `pickle.loads` reads back too."""
    file = io.BytesIO()
    Pickler(file).dump(value)
    return file.getvalue()


def pickled_size(value: object) -> int:
    """The length of its `dumps`, for a value that is measured again and again."""
    file = io.BytesIO()
    _Measurer(file).dump(value)
    return file.tell()


def loads(content: bytes, source: object, versions: object = None) -> Any:
    """:param versions: Those of the libraries that it was written with, if they are known."""
    try:
        return _Unpickler(io.BytesIO(content)).load()
    except (ImportError, AttributeError, jpype.JException) as error:
        saved = f"; it was saved with {versions}" if versions else ""
        raise InputError(
            f"Cannot load the learner in {source}: {error}. "
            f"Run where its class can be imported{saved}."
        ) from None


def export_learner(learner: object) -> bytes:
    """A Python learner as MOA stores it: a line with the format, and a pickle."""
    return f"{LEARNER.name} {LEARNER.version}\n".encode() + dumps(learner)


def restore_learner(exported: bytes) -> Any:
    head, _, content = exported.partition(b"\n")
    LEARNER.check_version("This learner", int(head.split()[1]))
    return loads(content, "MOA's model")


def _to_java_bytes(value: Any) -> bytes:
    return bytes(java_class(_SERIAL).toBytes(value))


_header_bytes = lru_cache(1)(_to_java_bytes)


def _from_java_bytes(content: bytes) -> Any:
    names = java_class("java.util.HashMap")(JAVA_CLASSES)
    for kind, steps in JAVA_STEPS.items():
        names.putAll({f"{kind}#{old}": new for s in steps for old, new in s.renamed.items()})
    return java_class(_SERIAL).fromBytes(content, names)
