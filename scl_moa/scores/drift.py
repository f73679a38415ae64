"""The shifts that moa.scl.drift.InputMonitor has found in the inputs."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from scl_moa.scores.places import place_columns

CHANGES = ("mean", "spread", "missing", "new categories", "share", "new words")
FEWEST_ROWS = 750
"""Before so many, the monitor knows too little of a column to report a shift."""

_COLUMNS = {
    "row": "int64", "column": "str", "change": "str", "category": "string", "before": "float64",
    "after": "float64", "size": "float64", "noticed": "int64",
}  # fmt: skip


def drift_frame(findings: Mapping[str, Any], places: Collection[str], dated: bool) -> pd.DataFrame:
    """:param places: Those of `file_row` and `time` that the rows have."""
    shifts = sorted(findings["shifts"], key=lambda shift: -shift["size"])
    stored = {key: [shift[key] for shift in shifts] for key in places}
    frame = pd.DataFrame(shifts, columns=list(_COLUMNS)).astype(_COLUMNS)
    return frame.assign(**place_columns(stored, {"dated": dated}))


def drift_cautions(findings: Mapping[str, Any]) -> list[str]:
    """Why the list may lack a shift."""
    messages = []
    if findings["rows"] < FEWEST_ROWS:
        messages.append(
            f"Only {findings['rows']:,} rows have been watched, and no shift can be found in "
            f"fewer than {FEWEST_ROWS}."
        )
    if findings["unwatched"]:
        messages.append(
            f"Only the first {findings['columns']:,} columns are watched for shifts, and not the "
            f"other {findings['unwatched']:,}."
        )
    if findings["dropped"]:
        messages.append(
            f"Only the latest {len(findings['shifts']):,} shifts are kept, and not the "
            f"{findings['dropped']:,} before them."
        )
    return messages
