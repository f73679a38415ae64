"""MOA's generators as concepts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError, whole_number
from scl_moa.scenarios.scenario import Concept, Scenario, Segment


def from_generators(
    generators: Sequence[Any],
    *,
    order: Sequence[int] | None = None,
    rows: int = 10_000,
    held_out: int = 1000,
    name: str = "generated",
    seed: int = 0,
) -> Scenario:
    """A scenario with the rows of MOA's stream `scl.Concepts`. They are kept in memory.

    :param generators: One for each concept: MOA's text for it, or a CapyMOA generator.
    :param order: Each segment's concept, counted from 0. By default, each comes once.
    :param rows: Rows in each segment.
    :param held_out: Held-out rows of each concept.

    >>> sea = ["generators.SEAGenerator -f 1", "generators.SEAGenerator -f 3"]
    >>> from_generators(sea, order=[0, 1, 0], rows=50).rows
    150
    """
    from scl_moa.jvm.runtime import java_class, java_errors

    if not isinstance(generators, list | tuple) or not generators:
        raise InputError("generators must be a list, such as ['generators.SEAGenerator -f 1'].")
    visits = range(len(generators)) if order is None else order
    indices = [whole_number("A concept in order", c, 0, len(generators) - 1) for c in visits]
    if not indices:
        raise InputError("order is empty. List at least one concept.")
    with java_errors("MOA cannot generate the rows"):
        source = java_class("moa.scl.source.GeneratedSource")(
            java_class("java.util.ArrayList")([_command(generator) for generator in generators]),
            np.array(indices, np.int32),
            whole_number("rows", rows, 1),
            whole_number("held_out", held_out, 0, 1_000_000),
            whole_number("seed", seed, 0),
        )
        header = source.header()
        layout = Layout.from_json(str(java_class("moa.scl.source.Layout").of(header).toJson()))

        def fetch(java_rows: Any) -> Rows:
            block = java_class("moa.scl.source.BlockSource").pack(java_rows, header)
            return Rows.unpacked(np.array(block, np.float64), layout.features)

        concepts = [Concept(str(c.name), fetch(c.heldOut)) for c in source.concepts()]
        segments = [Segment(concept, fetch(source.take(rows))) for concept in indices]
    return Scenario(str(name), layout, concepts, segments, int(seed))


def _command(generator: Any) -> str:
    if isinstance(generator, str):
        return generator
    if hasattr(generator, "to_moa_stream"):  # a DriftStream
        generator = generator.to_moa_stream()
    stream = getattr(generator, "moa_stream", None)
    if stream is None:
        raise InputError(
            f"A generator must be text or one of CapyMOA's; got a {type(generator).__name__}."
        )
    return f"{stream.getClass().getName()} {stream.getOptions().getAsCLIString()}".strip()
