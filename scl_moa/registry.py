"""The names of the built-in learners and scenarios. Reading them needs no JVM."""

from importlib import import_module
from pathlib import Path
from typing import Any

import lazy_loader

from scl_moa.validation import one_of

_PACKAGE = "scl_moa.learners"
_BASE_CLASSES = {"Replay", "Strategy"}
_, _, _EXPORTED = lazy_loader.attach_stub(
    _PACKAGE, str(Path(__file__).with_name("learners") / "__init__.pyi")
)

LEARNERS = tuple(sorted(set(_EXPORTED) - _BASE_CLASSES, key=str.lower))

REGRESSION_SCENARIOS = {
    "virtual-regression": "virtual_regression",
    "real-regression": "real_regression",
}
SCENARIOS = {
    "virtual": "virtual_drift",
    "real": "real_drift",
    "recurring": "recurring_drift",
    "mixed": "mixed_drift",
    **REGRESSION_SCENARIOS,
}
"""Each with its function in `scl_moa.scenarios`."""


def learner_class(name: str) -> Any:
    """It starts the JVM."""
    return getattr(import_module(_PACKAGE), name)


def scenario_function(name: str) -> Any:
    """From a name as a user gives it."""
    function = SCENARIOS[one_of("The scenario", name, SCENARIOS)]
    return getattr(import_module("scl_moa.scenarios"), function)


def names(kind: str) -> str:
    """What MOA's GUI offers in its lists."""
    return "\n".join(LEARNERS if kind == "learners" else SCENARIOS)
