"""A learner's events along the stream."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from scl_moa.scores.run import RunScores

# Each kind's marker and colour. Those that are not listed are not drawn.
_MARKS = {
    "alarm": ("|", "#D55E00"),
    "dismiss": (".", "0.55"),
    "start": ("o", "#0072B2"),
    "recall": ("D", "#009E73"),
    "extend": ("^", "#E69F00"),
    "prime": ("+", "#000000"),
    "merge": ("v", "#CC79A7"),
    "evict": ("x", "#000000"),
    "forget": ("X", "#000000"),
}
_LANE = 0.025


def timeline_panel(axes: Axes, result: RunScores) -> None:
    """A line for each of the learner's concepts, drawn where it is the active one."""
    events = result.events()
    moves = events[events["kind"].isin(["start", "recall"])]
    ends = [*moves["row"][1:], result.rows][: len(moves)]
    axes.hlines(moves["concept"].astype(float), moves["row"], ends, color="0.82", linewidth=5)
    # A merge is shown where a concept ends, not where it goes.
    lines = events["concept"].mask(events["kind"] == "merge", events["other"]).fillna(0)
    for kind, (marker, colour) in _MARKS.items():
        if (own := events["kind"] == kind).any():
            x, y = events["row"][own], lines[own].astype(float)
            size = 13 if kind == "alarm" else 6
            axes.plot(x, y, marker, color=colour, markersize=size, label=kind, clip_on=False)
    for boundary in result.boundaries:
        axes.axvline(boundary, color="0.4", linestyle="--", linewidth=0.8, zorder=0)
    axes.set(xlim=(0, result.rows), ylim=(-0.7, max(lines, default=0) + 0.7))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    if len(moves):
        axes.set_ylabel("Learner's concept")
    else:
        axes.set_yticks([])
    axes.set_title(_account(result.detection(), result._task.row), fontsize=10, loc="left")
    if len(events):
        axes.legend(loc="lower right", bbox_to_anchor=(1, 0.97), **_LEGEND)
    axes.spines[["top", "right"]].set_visible(False)


_LEGEND = {"ncols": 9, "frameon": False, "handletextpad": 0, "columnspacing": 0.4, "fontsize": 9}


def _account(detection: pd.Series, row: str) -> str:
    if pd.isna(detection["alarms"]):
        return "The first events only"
    if pd.isna(detection["detected"]):
        return f"Alarms: {detection['alarms']:,.0f}"
    delay = "" if pd.isna(detection["delay"]) else f", mean delay {detection['delay']:,.0f} {row}s"
    return (
        f"Boundaries detected: {detection['detected']:,.0f}, missed: {detection['misses']:,.0f}; "
        f"false alarms: {detection['false_alarms']:,.0f}{delay}"
    )


def mark_alarms(axes: Axes, rows: np.ndarray, lane: int, colour: str) -> None:
    """Ticks along the foot of a panel, a lane for each learner."""
    heights = [_LANE * (lane + 0.7)] * len(rows)
    foot = axes.get_xaxis_transform()
    axes.scatter(rows, heights, 30, colour, marker="|", linewidths=0.9, alpha=0.7, transform=foot)
