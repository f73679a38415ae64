"""A scenario for tuning, which knows nothing of the held-out rows."""

from dataclasses import replace

import numpy as np

from scl_moa.data.parts import true_concepts
from scl_moa.data.rows import concatenated
from scl_moa.scenarios.scenario import Scenario, in_memory

_SHARE, _MOST_ROWS = 6, 2000


def for_validation(scenario: Scenario) -> Scenario:
    """The last sixth of each segment, or 2,000 rows, is held out in place of its concept's rows."""
    scenario = in_memory(scenario, "tune on")
    held = [[replace(concept.held_out[:0], concept=None)] for concept in scenario.concepts]
    segments, gap = [], 0
    for segment in scenario.segments:
        cut = len(segment.rows) - min(len(segment.rows) // _SHARE, _MOST_ROWS)
        own = np.flatnonzero(true_concepts(segment) == segment.concept)
        held[segment.concept].append(segment.rows[own[own >= cut]])
        streamed, gap = segment.rows.without(np.arange(cut, len(segment.rows)), gap)
        segments.append(replace(segment, rows=streamed))
    concepts = [
        replace(concept, held_out=concatenated(parts))
        for concept, parts in zip(scenario.concepts, held, strict=True)
    ]
    return replace(scenario, concepts=concepts, segments=segments, holdout=None)
