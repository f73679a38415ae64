"""A learner's trust in its experts, along the stream."""

from collections.abc import Iterable

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from scl_moa.report import bands
from scl_moa.report.drawing import new_figure
from scl_moa.report.stream_axis import label_stream
from scl_moa.report.words import one_line, short
from scl_moa.scores.run import RunScores

_LEGEND_COLUMNS = 5
_ONE_LINE = 50  # characters of names


def trust_figure(results: Iterable[RunScores]) -> Figure | None:
    """A panel for the first run of each learner that has experts, on each scenario."""
    firsts: dict[tuple[str, str], RunScores] = {}
    for result in filter(lambda result: result._has_experts, results):
        firsts.setdefault((result.scenario, result.learner), result)
    if not firsts:
        return None
    figure = new_figure(10, 4.4 * len(firsts))
    grid = figure.subplots(len(firsts), squeeze=False).flat
    for axes, result in zip(grid, firsts.values(), strict=True):
        title = f"{short(result.learner)} on {short(result.scenario)} (seed {result.seed})"
        trust_panel(axes, result, title)
    return figure


def trust_panel(axes: Axes, result: RunScores, title: str = "") -> None:
    trust = result.trust().dropna()
    paired = matplotlib.colormaps["tab20"](np.r_[0:20:2, 1:20:2])  # the strong shades first
    rows = trust.index.get_level_values("rows")
    areas = axes.stackplot(rows, trust.to_numpy().T, colors=paired, linewidth=0, zorder=0)
    label_stream(axes, result, bands.mean_edges([result]))
    axes.set(ylim=(0, 1), ylabel="Share of the trust")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend = axes.legend(
        areas,
        [""] * len(areas),
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=len(areas) if sum(map(len, trust.columns)) <= _ONE_LINE else _LEGEND_COLUMNS,
        frameon=False,
        fontsize=9,
        title=title or None,
        title_fontsize=12,
    )
    legend.get_title().set_parse_math(False)
    # Set afterwards, since a legend drops names that start with an underscore.
    for text, name in zip(legend.get_texts(), trust.columns, strict=True):
        text.set(text=short(one_line(name), 22), parse_math=False)
