"""Streaming continual learning: how fast a model adapts, and how much it forgets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scl_moa.errors import InputError, JavaError, ScoreWarning
from scl_moa.persistence import old_modules
from scl_moa.version import __version__ as __version__

if TYPE_CHECKING:
    from scl_moa import learners, scenarios
    from scl_moa.evaluation import as_moa, evaluate
    from scl_moa.models import Model, load_model
    from scl_moa.results import Result, Study
    from scl_moa.results.loading import load
    from scl_moa.studies import compare

old_modules.install()


__all__ = [
    "InputError",
    "JavaError",
    "Model",
    "Result",
    "ScoreWarning",
    "Study",
    "as_moa",
    "compare",
    "evaluate",
    "learners",
    "load",
    "load_model",
    "scenarios",
]

# Loaded on first use, since some of them start a JVM.
_HOMES = {
    "as_moa": "evaluation",
    "evaluate": "evaluation",
    "compare": "studies",
    "Model": "models",
    "load_model": "models",
    "load": "results.loading",
    "Result": "results",
    "Study": "results",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"scl_moa.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"scl_moa.{name}")
    raise AttributeError(f"module 'scl_moa' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
