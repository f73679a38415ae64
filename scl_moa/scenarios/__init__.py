"""Streams cut into concepts, each with held-out rows."""

from scl_moa.scenarios.arrays import from_segments
from scl_moa.scenarios.generated import from_generators
from scl_moa.scenarios.mnist import real_drift, virtual_drift
from scl_moa.scenarios.own import from_data, open_data
from scl_moa.scenarios.scenario import Scenario

__all__ = [
    "Scenario",
    "from_data",
    "from_generators",
    "from_segments",
    "open_data",
    "real_drift",
    "virtual_drift",
]
