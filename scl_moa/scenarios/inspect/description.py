"""A table of a scenario's segments, each with the drift that leads into it."""

from collections.abc import Iterable
from dataclasses import asdict

import numpy as np
import pandas as pd

from scl_moa.scenarios.inspect.change import FEWEST_ROWS, Change, label_noise, measure
from scl_moa.scenarios.inspect.sampling import Sampler, SegmentSample
from scl_moa.scenarios.streamed import Streamed, finite_rows
from scl_moa.validation import whole_number

_COLUMNS = (
    *("row", "old", "new", "kind", "speed", "recurring", "shift", "novel", "contradicted"),
    *("new_classes", "blips", "noise", "reach", "moved"),
)
_NEAR = 20  # rows


def describe(scenario: Streamed, sample: int) -> pd.DataFrame:
    finite_rows(scenario, "describe")
    sampler = Sampler(scenario, whole_number("sample", sample, FEWEST_ROWS))
    lines, strays = {}, []
    concepts: set[int] = set()
    classes: set[int] = set()
    last = old = None  # they differ in an incremental drift, which is measured from its start
    for new in sampler:
        concept, before, speed, change = sampler.concepts[new.concept], "", "", Change("start")
        if last is not None and old is not None:
            before = sampler.concepts[old.concept].name
            change = measure(sampler.layout, old.sample, new.sample)
            speed = "gradual" if _remove_overlap(last, new) else "abrupt"
            if concept.intermediate or sampler.concepts[last.concept].intermediate:
                speed = "incremental"
        held_out = concept.held_out[
            np.random.default_rng(0).permutation(len(concept.held_out))[:sample]
        ]
        lines[new.segment] = asdict(change) | {
            "row": new.start,
            "old": before,
            "new": concept.name,
            "speed": speed,
            "recurring": new.concept in concepts,
            "new_classes": len(new.classes - classes),
            "noise": label_noise(sampler.layout, new.sample, held_out),
        }
        strays.append(new.strays)
        concepts.add(new.concept)
        classes |= new.classes
        last, old = new, old if old and concept.intermediate else new
    table = pd.DataFrame(lines.values(), pd.Index(lines, name="segment"), _COLUMNS)
    # Only now are all rows of gradual drifts gone from the strays.
    return table.assign(blips=[sum(row - 1 not in rows for row in rows) for rows in strays])


def _remove_overlap(old: SegmentSample, new: SegmentSample) -> bool:
    """Whether two concepts take turns around their boundary. If so, those rows are no strays."""
    early = _from_boundary(old, reversed(old.strays), new.concept, new.start)
    late = _from_boundary(new, new.strays, old.concept, new.start)
    if not (early and late):
        return False
    for stay, rows in ((old, early), (new, late)):
        for row in rows:
            del stay.strays[row]
    return True


def _from_boundary(
    stay: SegmentSample, rows: Iterable[int], concept: int, boundary: int
) -> list[int]:
    """A concept's strays from the boundary outwards, up to the first wide gap."""
    found, reach = [], 0
    for row in rows:
        if abs(row - boundary) > reach + max(_NEAR, reach):
            break
        if stay.strays[row] == concept:
            found.append(row)
            reach = abs(row - boundary)
    return found
