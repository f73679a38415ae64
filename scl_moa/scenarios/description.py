"""A table of a scenario's transitions."""

from itertools import pairwise

import numpy as np
import pandas as pd

from scl_moa.errors import whole_number
from scl_moa.scenarios.change import FEWEST_ROWS, measure
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.survey import Stay, Survey, finite_rows

_COLUMNS = "row old new kind shift novel contradicted reach speed recurring moved"


def describe(scenario: Scenario, sample: int) -> pd.DataFrame:
    finite_rows(scenario, "describe")
    survey = Survey(scenario, whole_number("sample", sample, FEWEST_ROWS))
    seen, lines = set(), []
    for old, new in pairwise(survey):
        seen.add(old.concept)
        lines.append(
            {
                "row": new.start,
                "old": survey.names[old.concept],
                "new": survey.names[new.concept],
                **vars(measure(survey.layout, old.sample, new.sample)),
                "speed": "gradual" if _overlap(old, new) else "abrupt",
                "recurring": new.concept in seen,
            }
        )
    index = pd.RangeIndex(1, len(lines) + 1, name="segment")
    return pd.DataFrame(lines, index, _COLUMNS.split())


def _overlap(old: Stay, new: Stay) -> bool:
    """Whether the two concepts take turns on both sides of their boundary."""
    return bool(np.any(old.tail == new.concept) and np.any(new.head == old.concept))
