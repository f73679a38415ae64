"""Figures of one run and of a study."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from scl_moa.report import bands
from scl_moa.report.drawing import Styles, add_legend, frame, heat_map, new_figure, styles_of
from scl_moa.report.text import beside, sample
from scl_moa.report.timeline import mark_alarms, timeline_panel
from scl_moa.report.words import capitalised, number, short
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores
from scl_moa.scores.tasks import BY_NAME, CLASSIFICATION, Task

Runs = Mapping[str, Sequence[RunScores]]
Panel = Callable[[Axes, Runs, Styles], None]

# Errors of more than so many times the usual get a logarithmic axis.
_WIDEST = 10


def rolling_panel(axes: Axes, runs: Runs, styles: Styles, alarms: bool = True) -> None:
    edges = bands.mean_edges([result for results in runs.values() for result in results])
    for learner, results in runs.items():
        style = styles[learner]
        for _, band in bands.rolling_band(results, edges).groupby("segment"):
            marker = "." if band["x"].nunique() == 1 else ""
            axes.plot(band["x"], band["mean"], linewidth=1.3, marker=marker, **style)
            axes.fill_between(
                band["x"], band["low"], band["high"], color=style["color"], alpha=0.15, linewidth=0
            )
    alarming = [name for name, results in runs.items() if results[0].reports_events]
    for lane, learner in enumerate(alarming if alarms else []):
        mark_alarms(axes, bands.alarm_rows(runs[learner], edges), lane, styles[learner]["color"])
    key = "dashed: boundaries" + ("; ticks: alarms" if alarms and alarming else "")
    for edge in edges[1:-1]:
        axes.axvline(edge, color="0.4", linestyle="--", linewidth=0.8, zorder=0)
    axes.set(xlabel=f"Rows streamed ({key})", ylabel=f"Rolling {_task(runs).title}")
    axes.set_xlim(0, edges[-1])
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _finish(axes, _task(runs))


def checkpoint_panel(axes: Axes, runs: Runs, styles: Styles) -> None:
    for learner, results in runs.items():
        band, style = bands.checkpoint_band(results), styles[learner]
        axes.plot(band["x"], band["mean"], marker="o", markersize=4, **style)
        axes.fill_between(
            band["x"], band["low"], band["high"], color=style["color"], alpha=0.15, linewidth=0
        )
    axes.set(xlabel="Segments finished", ylabel=f"Mean {_task(runs).title} over seen concepts")
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    _finish(axes, _task(runs))


def waiting_panel(axes: Axes, runs: Runs, styles: Styles) -> None:
    task = _task(runs)
    for learner, results in runs.items():
        scores = pd.concat([r.reevaluation() for r in results]).groupby("waited")[task.main]
        mean, spread, style = scores.mean(), scores.std().fillna(0), styles[learner]
        axes.plot(mean, marker="o", markersize=4, markevery=[0, -1], **style)
        axes.fill_between(
            mean.index, mean - spread, mean + spread, color=style["color"], alpha=0.15, linewidth=0
        )
    axes.set_xlabel("Share of the wait for the label")
    axes.set_ylabel(f"{capitalised(task.title)} of the prediction by then")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    frame(axes)


def _task(runs: Runs) -> Task:
    return BY_NAME[next(iter(runs.values()))[0].task]


def _finish(axes: Axes, task: Task) -> None:
    # To the worst mean: a band's spike at one boundary should not squash the curves.
    curves = [line for line in axes.lines if line.get_transform() is axes.transData]
    means = np.concatenate([[0.0], *(line.get_ydata() for line in curves)])
    if task is CLASSIFICATION:
        axes.set_ylim(np.nanmin(means) - 0.08, 1.03)
    elif (errors := means[means > 0]).size and errors.max() > _WIDEST * np.median(errors):
        axes.set_yscale("log")
        axes.set_ylim(0.8 * errors.min(), 1.25 * errors.max())
    else:
        axes.set_ylim(0, 1.08 * np.nanmax(means) or 1)
    frame(axes)


def study_figure(study: StudyScores[RunScores], panels: Sequence[Panel] = ()) -> Figure:
    """A row for each kind of panel, and a column for each scenario."""
    groups = study.groups()
    if not panels:
        waiting = all(result.schedule.reevaluate for result in study.results)
        panels = [rolling_panel, checkpoint_panel, *([waiting_panel] if waiting else [])]
    styles = styles_of([result.learner for result in study.results])
    figure = new_figure(max(7, 6 * len(groups)), 0.8 + 3.6 * len(panels))
    grid = figure.subplots(len(panels), len(groups), squeeze=False)
    for column, (scenario, runs) in zip(grid.T, groups.items(), strict=True):
        for axes, panel in zip(column, panels, strict=True):
            panel(axes, runs, styles)
        results = next(iter(runs.values()))
        title = (
            f"{short(scenario)} (signals: {results[0].signals}; {sample(map(len, runs.values()))})"
        )
        column[0].set_title(f"{title}\n{results[0].schedule}".strip(), parse_math=False)
    # The titles give the first learner's signals.
    others = {
        learner: f"{learner} (signals: {results[0].signals})"
        for runs in groups.values()
        for learner, results in runs.items()
        if results[0].signals != next(iter(runs.values()))[0].signals
    }
    add_legend(figure, styles, [others.get(name, name) for name in styles], len(groups))
    return figure


def result_figure(result: RunScores) -> Figure:
    last = ["checkpoints", "matrix", *(["recall"] if result.probe else [])]
    last += ["waiting"] if result.schedule.reevaluate else []
    wide = ["rolling", *(["events"] if result.reports_events else [])]
    heights = [3.75, 2, 3.75] if result.reports_events else [3.75, 3.75]
    figure = new_figure(5 + 3 * len(last), sum(heights))
    mosaic: Any = [*([name] * len(last) for name in wide), last]
    grid = figure.subplot_mosaic(mosaic, height_ratios=heights)
    runs, styles = {result.learner: [result]}, styles_of([result.learner])
    rolling_panel(grid["rolling"], runs, styles, alarms=False)
    checkpoint_panel(grid["checkpoints"], runs, styles)
    _matrix_panel(grid["matrix"], result)
    task = _task(runs)
    scores = {
        f"prequential {task.title}": result.prequential()[task.main],
        task.average_title: result.scores()["average"],
        "BWT": result.bwt,
    }
    if result.reports_events:
        timeline_panel(grid["events"], result)
        grid["events"].sharex(grid["rolling"])
    if result.schedule.reevaluate:
        waiting_panel(grid["waiting"], runs, styles)
    if result.probe:
        _matrix_panel(grid["recall"], result, recall=True)
        scores |= {
            f"recall {task.average_title}": getattr(result, f"recall_{task.average}"),
            "recall BWT": result.recall_bwt,
            "1-NN floor": result.recall_floors["nearest_neighbour"],
            "untrained floor": result.recall_floors["untrained"],
        }
    about = (
        f"{short(result.learner, 60)} on {short(result.scenario)} (seed {result.seed}, "
        f"learner's seed {result.learner_seed}, "
        f"signals: {result.signals}, batches of {result.batch_size}{beside(result.schedule)}"
        f"{'' if result.fold is None else f', fold {result.fold}'})"
    )
    shown = (f"{k} {number(v, task.form)}" for k, v in scores.items())
    # Matplotlib's own wrapping would read a user's dollar signs as mathematics.
    figure.suptitle(f"{textwrap.fill(about, 110)}\n{', '.join(shown)}", parse_math=False)
    return figure


def _matrix_panel(axes: Axes, result: RunScores, recall: bool = False) -> None:
    matrix = result.matrix(recall=recall)
    image = heat_map(
        axes, matrix, None if result.classes else np.nanmax(matrix.to_numpy(), initial=0)
    )
    when = f"after a probe of {result.probe} rows" if recall else "on held-out rows"
    axes.figure.colorbar(image, label=f"{capitalised(BY_NAME[result.task].title)} {when}")
