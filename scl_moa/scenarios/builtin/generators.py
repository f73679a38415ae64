"""MOA's generators as concepts."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from scl_moa.data.parts import Concept, Segment
from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError
from scl_moa.scenarios.orders import checked_order
from scl_moa.scenarios.scenario import Scenario
from scl_moa.validation import whole_number


def from_generators(
    generators: Any,
    *,
    order: Sequence[int] | None = None,
    rows: int = 10_000,
    held_out: int = 1000,
    name: str = "generated",
    seed: int = 0,
) -> Scenario:
    """A scenario with the rows of MOA's stream `scl.Concepts`. They are kept in memory.

    :param generators: A list with one for each concept: MOA's text for it, or a CapyMOA generator.
        Or a CapyMOA `DriftStream` of generators, whose drifts are then the boundaries.
    :param order: Each segment's concept, counted from 0. By default, each comes once.
    :param rows: Rows in each segment. Of a `DriftStream`, the rows after its last drift has
        ended, unless it has a length.
    :param held_out: Held-out rows of each concept.

    >>> sea = ["generators.SEAGenerator -f 1", "generators.SEAGenerator -f 3"]
    >>> from_generators(sea, order=[0, 1, 0], rows=50).rows
    150
    """
    from scl_moa.jvm.runtime import java_class, java_errors

    rows, seed = whole_number("rows", rows, 1), whole_number("seed", seed, 0)
    if drifting := hasattr(generators, "get_drifts"):
        if order is not None:
            raise InputError("A DriftStream has an order of its own. Leave out order.")
        commands, indices, lengths, drawn = _drifts(generators, rows, seed)
    else:
        commands, indices = _listed(generators, order)
        lengths, drawn = [rows] * len(indices), np.array(indices)
    with java_errors("MOA cannot generate the rows"):
        source = java_class("moa.scl.source.GeneratedSource")(
            java_class("java.util.ArrayList")(commands),
            drawn.astype(np.int32),
            1 if drifting else rows,
            whole_number("held_out", held_out, 0, 1_000_000),
            seed,
        )
        header = source.header()
        layout = Layout.from_json(str(java_class("moa.scl.source.Layout").of(header).toJson()))

        def fetch(java_rows: Any) -> Rows:
            block = java_class("moa.scl.source.BlockSource").pack(java_rows, header)
            return Rows.unpacked(np.array(block, np.float64), layout.features)

        concepts = [Concept(str(c.name), fetch(c.heldOut)) for c in source.concepts()]
        parts = [fetch(source.take(length)) for length in lengths]
    if drifting:
        owners = np.split(drawn, np.cumsum(lengths)[:-1])
        parts = [replace(part, concept=own) for part, own in zip(parts, owners, strict=True)]
    segments = [Segment(concept, part) for concept, part in zip(indices, parts, strict=True)]
    return Scenario(str(name), layout, concepts, segments, seed)


def _listed(generators: Any, order: Sequence[int] | None) -> tuple[list[str], list[int]]:
    if not isinstance(generators, list | tuple) or not generators:
        raise InputError(
            "generators must be a list, such as ['generators.SEAGenerator -f 1'], or a DriftStream."
        )
    return [_command(generator) for generator in generators], checked_order(order, len(generators))


def _drifts(
    stream: Any, rows: int, seed: int
) -> tuple[list[str], list[int], list[int], np.ndarray]:
    """The distinct generators, each segment's concept and length, and each row's concept."""
    from capymoa.stream import NumpyStream
    from capymoa.stream.drift import DriftStream

    if stream.stream is None or not stream.get_drifts():
        raise InputError("Build the DriftStream from a list of generators and drifts.")
    given = [_command(part.stream if stream.range_form else part) for part in stream.stream[::2]]
    # A RecurrentConceptDriftStream reseeds a concept at each return, which changes its text.
    keys = [visit["id"] for visit in getattr(stream, "concept_info", [])] or given
    distinct = list(dict.fromkeys(keys))
    commands = [given[keys.index(key)] for key in distinct]
    indices = [distinct.index(key) for key in keys]
    drifts = [copy.copy(drift) for drift in stream.get_drifts()]
    total = stream.length or drifts[-1].position + drifts[-1].width // 2 - 1 + rows
    # CapyMOA counts from 1, and the row at a drift's position is the new concept's.
    edges = [0, *(drift.position - 1 for drift in drifts), total]
    lengths = [end - start for start, end in pairwise(edges)]
    if min(lengths) < 1:
        raise InputError("The drifts' positions must rise, from 2 on. Put them in order.")

    # The same drifts, between streams whose one feature says which they are.
    parts: list[Any] = [None] * (2 * len(given) - 1)
    labels = np.arange(total) % 2
    parts[::2] = [NumpyStream(np.broadcast_to(float(i), (total, 1)), labels) for i in indices]
    parts[1::2] = drifts
    for number, drift in enumerate(drifts):
        drift.random_seed += seed * (1_000_003 + number)
    marked = DriftStream(stream=parts)
    return commands, indices, lengths, np.array([marked.next_instance().x[0] for _ in labels], int)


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
