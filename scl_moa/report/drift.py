"""The shifts in a scenario's inputs, as a figure and a table."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from scl_moa.report import bands, tables
from scl_moa.report.drawing import COLOURS, frame, new_figure
from scl_moa.report.stream_axis import label_stream
from scl_moa.report.words import one_line, shift_value, short
from scl_moa.scores.drift import CHANGES, drift_cautions
from scl_moa.scores.run import RunScores

_MOST_COLUMNS = 15
_MOST_LINES = 10


def first_runs(results: Iterable[RunScores]) -> list[RunScores]:
    """One for each scenario, since the learner makes no difference. It has a record if any has."""
    firsts: dict[str, RunScores] = {}
    for result in sorted(results, key=lambda result: not result._record.get("drift")):
        firsts.setdefault(result.scenario, result)
    return list(firsts.values())


def drift_figure(results: Iterable[RunScores]) -> Figure | None:
    shifted = [result for result in first_runs(results) if len(result._shifts)]
    if not shifted:
        return None
    heights = list(map(drift_height, shifted))
    figure = new_figure(10, sum(heights) + 0.3 * len(heights))
    grid = figure.subplots(len(shifted), squeeze=False, height_ratios=heights).flat
    for axes, result in zip(grid, shifted, strict=True):
        drift_panel(axes, result)
        axes.set_title(f"{short(result.scenario)} (seed {result.seed})", parse_math=False, pad=26)
    return figure


def drift_height(result: RunScores) -> float:
    """Of its panel, in inches; 0 without shifts."""
    columns = min(result._shifts["column"].nunique(), _MOST_COLUMNS)
    return 1.3 + 0.27 * columns if columns else 0


def drift_panel(axes: Axes, result: RunScores) -> None:
    """A line for each column, with that of the largest shift on top."""
    shifts = result._shifts
    columns = list(shifts["column"].unique())
    lines = {name: line for line, name in enumerate(columns[:_MOST_COLUMNS])}
    shifts = shifts[shifts["column"].isin(lines)]
    colours = dict(zip(CHANGES, COLOURS, strict=False))
    for marker, own in shifts.groupby((shifts["after"] > shifts["before"]).map(_marker)):
        look = {"marker": marker, "edgecolors": "white", "linewidths": 0.5, "clip_on": False}
        x, y = own["row"], own["column"].map(lines)
        axes.scatter(x, y, 15 + 190 * own["size"], own["change"].map(colours), zorder=2, **look)
    label_stream(axes, result, bands.mean_edges([result]), "▲ rose, ▼ fell")
    axes.set_yticks(range(len(lines)), [short(one_line(n), 24) for n in lines], parse_math=False)
    axes.set_ylim(len(lines) - 0.4, -0.6)
    if len(columns) > len(lines):
        axes.set_ylabel(f"{len(lines)} of {len(columns):,} shifted columns")
    frame(axes)
    shown = [change for change in CHANGES if change in set(shifts["change"])]
    keys = [Line2D([], [], color=colours[change], marker="s", linestyle="") for change in shown]
    place: Any = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
    axes.legend(keys, shown, ncols=len(shown), frameon=False, handletextpad=0, **place)


def _marker(rose: bool) -> str:
    return "^" if rose else "v"


def drift_account(result: RunScores) -> tuple[str, tables.TextTable | None]:
    """What was found in a sentence or two, and the largest shifts."""
    if not (findings := result._record.get("drift")):
        return "An earlier release began this run, and kept no record of shifts.", None
    shifts = result._shifts
    said = " ".join([f"Shifts found: {len(shifts):,}.", *drift_cautions(findings)])
    if shifts.empty:
        return said, None
    largest = shifts.head(_MOST_LINES)
    cells = pd.DataFrame([_line(shift) for _, shift in largest.iterrows()]).set_index("Column")
    return said, tables.table_of("The largest shifts", cells, "")


def _line(shift: pd.Series) -> dict[str, str]:
    category = "" if pd.isna(shift["category"]) else f": {short(shift['category'])}"
    return {
        "Column": short(shift["column"]),
        "Change": shift["change"] + category,
        "Before": shift_value(shift["change"], shift["before"]),
        "After": shift_value(shift["change"], shift["after"]),
        "Size": f"{shift['size']:.2f}",
        "Rows streamed": f"{shift['row']:,}",
    } | ({"Time": str(shift["time"])} if "time" in shift else {})
