"""The scenarios that have a name, for commands and studies."""

from collections.abc import Callable

from scl_moa.errors import one_of
from scl_moa.scenarios.mnist import real_drift, virtual_drift
from scl_moa.scenarios.scenario import Scenario

BUILT_IN: dict[str, Callable[..., Scenario]] = {"virtual": virtual_drift, "real": real_drift}


def named_scenario(name: str) -> Callable[..., Scenario]:
    return BUILT_IN[one_of("The scenario", name, BUILT_IN)]
