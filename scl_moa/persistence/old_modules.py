"""Makes the old names in `renames` importable, for pickles, specs and programs alike."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from scl_moa.persistence.renames import MODULES, NAMES

_ROOT = "scl_moa."
_OLD = {_ROOT + name.partition(":")[0] for name in (*MODULES, *NAMES)}


def current_name(name: str) -> str:
    """From "module:name" as any release had it."""
    module, _, attribute = name.partition(":")
    return NAMES.get(name, f"{MODULES.get(module, module)}:{attribute}")


def _look_up(module: str, attribute: str) -> Any:
    old = f"{module.removeprefix(_ROOT)}:{attribute}"
    if attribute.startswith("__") or (new := current_name(old)) == old:
        raise AttributeError(f"module {module!r} has no attribute {attribute!r}")
    home, _, name = new.partition(":")
    return getattr(import_module(_ROOT + home), name)


class _Loader(Loader):
    """Loads what is left of a module, if anything, and has it forward the other names."""

    def __init__(self, remainder: Loader | None) -> None:
        self._remainder = remainder

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)
        if self._remainder and module.__spec__:
            module.__loader__ = module.__spec__.loader = self._remainder
            self._remainder.exec_module(module)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Loader(spec.loader)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
