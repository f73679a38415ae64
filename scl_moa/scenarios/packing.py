"""A scenario in the blocks in which it crosses to the JVM."""

import json
from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np

from scl_moa.choices import SIGNALS
from scl_moa.data.parts import Block, Concept
from scl_moa.data.rows import Layout, Rows
from scl_moa.data.schemas import data_settings
from scl_moa.scenarios.making import scenario_of
from scl_moa.scenarios.scenario import Scenario
from scl_moa.validation import one_of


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


def scenario_settings(scenario: Scenario) -> dict[str, Any]:
    """The fields of a moa.scl.loop.Settings that follow from it."""
    return data_settings(scenario.layout) | {
        "scenario": scenario.name,
        "seed": scenario.seed,
        "signals": one_of("signals", scenario.signals, SIGNALS).upper(),
        "holdout": scenario.holdout,
        "delayColumn": scenario.delay_column,
        "periods": scenario.periods,
        "dataNotes": list(scenario.notes),
        "users": list(scenario.users) or None,
    }


def messages(name: str, seed: int) -> Generator[bytes, None, None]:
    """A scenario as moa.scl.bridge.PythonSource reads it."""
    scenario = scenario_of(name, seed)
    settings = json.dumps(scenario_settings(scenario), default=int)
    rows = -1 if scenario.rows is None else scenario.rows
    about = {"name": scenario.name, "rows": rows, "settings": settings}
    yield _message(about | {"layout": _with_shape(scenario.layout)})
    with closing(packed_parts(scenario)) as parts:
        for part, block in parts:
            if isinstance(part, Layout):
                yield _message({"layout": _with_shape(part)})
            elif isinstance(part, Concept):
                yield _message({"name": part.name}, **_arrays(part.held_out, block))
            else:
                place = {"segment": part.segment, "concept": part.concept}
                yield _message(place, **_arrays(part.rows, block))


def _with_shape(layout: Layout) -> str:
    shape = {"shape": layout.shape} if len(layout.shape) > 1 else {}
    return json.dumps(json.loads(layout.to_json()) | shape)


def _arrays(rows: Rows, block: np.ndarray) -> dict[str, np.ndarray]:
    arrays = {"values": block, "delays": rows.delay, "gaps": rows.gap, "stamps": rows.stamps}
    arrays["words"] = rows.packed_words()
    return {name: np.asarray(a, np.float64) for name, a in arrays.items() if a is not None}


def _message(head: dict[str, Any], **arrays: np.ndarray) -> bytes:
    line = json.dumps(head | {name: array.size for name, array in arrays.items()}, default=int)
    return b"".join((line.encode(), b"\n", *(array.tobytes() for array in arrays.values())))
