"""A scenario in the blocks in which it crosses to the JVM."""

import json
from collections.abc import Generator

import numpy as np

from scl_moa.data.parts import Block, Concept
from scl_moa.data.rows import Layout
from scl_moa.registry import scenario_function
from scl_moa.scenarios.scenario import Scenario


def packed_parts(
    scenario: Scenario,
) -> Generator[tuple[Concept | Block | Layout, np.ndarray], None, None]:
    concepts = 0
    for part in scenario.parts():
        if isinstance(part, Concept):
            yield part, part.held_out.packed(concepts)
            concepts += 1
        else:
            yield part, part.rows.packed(part.concept) if isinstance(part, Block) else np.empty(0)


def packed_scenario(name: str, seed: int) -> bytes:
    """A built-in scenario, as moa.streams.scl.Scenario reads it."""
    scenario = scenario_function(name)(seed)
    parts, blocks = [], []
    for part, block in packed_parts(scenario):
        keys = ("name",) if isinstance(part, Concept) else ("segment", "concept")
        parts.append({key: getattr(part, key) for key in keys} | {"values": len(block)})
        blocks.append(block.tobytes())
    layout = scenario.layout.to_json()
    about = {"name": scenario.name, "rows": scenario.rows, "layout": layout, "parts": parts}
    return b"".join((json.dumps(about).encode(), b"\n", *blocks))
