"""The scenarios that have a name, for commands and studies."""

from collections.abc import Callable

from scl_moa.scenarios.builtin import friedman, mnist
from scl_moa.scenarios.scenario import Scenario
from scl_moa.validation import one_of

BUILT_IN: dict[str, Callable[..., Scenario]] = {
    "virtual": mnist.virtual_drift,
    "real": mnist.real_drift,
    "recurring": mnist.recurring_drift,
    "mixed": mnist.mixed_drift,
    "virtual-regression": friedman.virtual_regression,
    "real-regression": friedman.real_regression,
}


def named_scenario(name: str) -> Callable[..., Scenario]:
    return BUILT_IN[one_of("The scenario", name, BUILT_IN)]
