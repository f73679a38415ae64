"""Bytes by which a stored run knows the class or function that made its learner."""

import io
import pickletools
import struct
import types
from typing import Any

from scl_moa.persistence.pickling import Pickler
from scl_moa.persistence.renames import MODULES, NAMES

_FIRST_MODULES = {
    f"scl_moa.{new.partition(':')[0]}": f"scl_moa.{old.partition(':')[0]}"
    for old, new in (NAMES | MODULES).items()
}


class _Fingerprinter(Pickler):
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
    """As a pickle, but the same in every process and every release. It cannot be loaded."""
    file = io.BytesIO()
    _Fingerprinter(file).dump(value)
    return _with_first_names(file.getvalue())


def _with_first_names(pickled: bytes) -> bytes:
    """Our modules as they were first called, so that moving one does not make a run another."""
    edited = bytearray(pickled)
    growth = 0
    for opcode, argument, at in reversed(list(pickletools.genops(pickled))):
        assert at is not None
        if opcode.name == "SHORT_BINUNICODE" and argument in _FIRST_MODULES:
            first = _FIRST_MODULES[argument].encode()
            edited[at + 1 : at + 2 + len(argument)] = bytes([len(first)]) + first
            growth += len(first) - len(argument)
        elif opcode.name == "FRAME":
            struct.pack_into("<Q", edited, at + 1, int(argument or 0) + growth)
            growth = 0
    return bytes(edited)
