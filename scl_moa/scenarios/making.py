"""From a name or a function, and a seed, to a scenario."""

import inspect
from dataclasses import replace
from typing import Any

from scl_moa.errors import InputError
from scl_moa.registry import scenario_function
from scl_moa.scenarios.scenario import Scenario


def scenario_of(source: object, seed: int, kind: Any = Scenario) -> Any:
    """:param kind: What it may be."""
    maker = source
    if isinstance(source, str):
        maker = scenario_function(source)
        _check_takes_seed(source, maker)
    scenario = maker(seed) if callable(maker) else maker
    if not isinstance(scenario, kind):
        raise InputError(
            "A scenario must be a name, a Scenario, or a function from a seed to one; got an "
            f"object of type {type(scenario).__name__}. For data, use scl.scenarios.open_data."
        )
    return scenario if scenario is source else replace(scenario, seed=seed)


def _check_takes_seed(name: str, maker: Any) -> None:
    try:
        inspect.signature(maker).bind(0)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must take the seed, and nothing else: {error}.") from None
