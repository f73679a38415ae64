"""The figure of a scenario: when each concept comes, and what it looks like."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from scl_moa.report.drawing import COLOURS, new_figure
from scl_moa.report.words import short

_MOST_NAMED = 20
_MOST_COLUMNS = 6


@dataclass(frozen=True)
class View:
    """A sample of one concept, in two dimensions."""

    name: str
    points: np.ndarray
    y: np.ndarray


def scenario_figure(
    title: str,
    counts: Mapping[str, np.ndarray],
    edges: Sequence[int],
    views: Sequence[View],
    classes: Sequence[str],
    axis_names: Sequence[str],
) -> Figure:
    """`counts` has each concept's rows in equal stretches of the stream, cut at `edges`.

    Without classes, the labels are numbers, and are shown on a scale.
    """
    lines = math.ceil(len(views) / _MOST_COLUMNS)
    columns = math.ceil(len(views) / lines)
    heights = [1.1 + 0.25 * min(len(counts), _MOST_NAMED), 0.7 + 2.3 * lines]
    figure = new_figure(max(8, 2.2 * columns), sum(heights))
    top, bottom = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
    schedule = top.subplots()
    _schedule_panel(schedule, counts, edges)
    schedule.set_title(short(title, 90), parse_math=False)

    many = matplotlib.colormaps["tab10" if len(classes) <= 10 else "tab20"]
    palette = COLOURS if len(classes) <= len(COLOURS) else [many(i) for i in range(many.N)]
    grid = bottom.subplots(lines, columns, sharex=True, sharey=True, squeeze=False)
    everything = np.concatenate([view.points for view in views])
    scale = ScalarMappable(cmap=matplotlib.colormaps["viridis"].with_extremes(bad="0.5"))
    scale.norm.autoscale(np.ma.masked_invalid(np.concatenate([view.y for view in views])))
    for axes, view in zip(grid.flat, views, strict=False):
        colours: Any = scale.to_rgba(view.y)
        if classes:
            colours = ["0.5" if np.isnan(y) else palette[int(y) % len(palette)] for y in view.y]
        axes.scatter(*everything.T, s=4, color="0.92", linewidths=0, rasterized=True)
        axes.scatter(*view.points.T, s=6, c=colours, linewidths=0)
        axes.set_title(textwrap.fill(short(view.name, 52), 28), fontsize=9, parse_math=False)
        axes.tick_params(labelsize=8)
    for axes in grid.flat[len(views) :]:
        axes.set_visible(False)
    for axes in grid[-1]:
        axes.set_xlabel(short(axis_names[0], 25), fontsize=9, parse_math=False)
    for axes in grid[:, 0]:
        axes.set_ylabel(short(axis_names[1], 25), fontsize=9, parse_math=False)
    if not classes:
        bottom.colorbar(scale, ax=grid, label="Label")
    elif len(classes) <= _MOST_NAMED:
        names = [short(name, 20) for name in classes]
        marks = [Line2D([], [], color=c, marker="o", linestyle="") for c in palette[: len(names)]]
        legend = bottom.legend(
            marks,
            [""] * len(names),
            loc="outside lower center",
            ncols=min(len(names), 80 // (7 + max(map(len, names)))),
            frameon=False,
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=name, parse_math=False)
    return figure


def _schedule_panel(axes: Axes, counts: Mapping[str, np.ndarray], edges: Sequence[int]) -> None:
    table = np.array(list(counts.values()))
    shares = table / np.maximum(table.sum(0), 1)
    bins = np.linspace(0, edges[-1], shares.shape[1] + 1)
    for lane, share in enumerate(shares):
        # A blip of a few rows must still show.
        height = 0.8 * np.where(share > 0, np.maximum(share, 0.1), 0)
        axes.stairs(lane + 0.4 - height, bins, baseline=lane + 0.4, fill=True, color="0.35")
    if len(edges) <= 100:
        for edge in edges[1:-1]:
            axes.axvline(edge, color=COLOURS[4], linestyle="--", linewidth=0.9)
    axes.set(xlim=(0, edges[-1]), ylim=(len(counts) - 0.5, -0.5))
    axes.set_xlabel("Rows streamed (height: the concept's share; dashed: boundaries)")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if len(counts) <= _MOST_NAMED:
        axes.set_yticks(range(len(counts)), [short(name, 32) for name in counts], parse_math=False)
    else:
        axes.set_ylabel("Concept")
    axes.spines[["top", "right"]].set_visible(False)
