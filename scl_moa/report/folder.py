"""What `--out` writes: tidy tables, figures, and each run's result."""

import re
import zlib
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from scl_moa.files import inert, replacing
from scl_moa.report.figures import (
    Panel,
    checkpoint_panel,
    rolling_panel,
    study_figure,
    waiting_panel,
)
from scl_moa.results import Result, Study
from scl_moa.results.tasks import BY_NAME


def write_folder(study: Study, folder: Path) -> None:
    for result in study.results:
        result.save(folder / "runs" / file_name(result))
    write_csv(study.table().reset_index(), folder / "table.csv")
    write_csv(study.runs(), folder / "runs.csv")
    write_csv(_stacked(study, lambda r: r.segments().reset_index()), folder / "segments.csv")
    write_csv(_stacked(study, _cells), folder / "checkpoints.csv")
    write_csv(_stacked(study, Result.curve), folder / "rolling.csv")
    write_csv(_stacked(study, lambda r: r.baselines().reset_index()), folder / "baselines.csv")
    write_csv(_stacked(study, _held_out), folder / "held_out.csv")
    write_csv(_stacked(study, Result.events), folder / "events.csv")
    panels: dict[str, Panel] = {"rolling": rolling_panel, "checkpoints": checkpoint_panel}
    if all(result.schedule.reevaluate for result in study.results):
        write_csv(_stacked(study, Result.reevaluation), folder / "reevaluation.csv")
        panels["reevaluation"] = waiting_panel
    for name, panel in panels.items():
        with replacing(folder / f"{name}.png") as file:
            study_figure(study, [panel]).savefig(file, format="png", dpi=150)


def file_name(result: Result) -> str:
    """Readable, safe on any file system, and different for different learners."""
    run = f"{result.scenario}-{result.learner}"
    readable = re.sub(r"[^A-Za-z0-9]+", "-", run).strip("-")[:60]
    fold = "" if result.fold is None else f"-fold{result.fold}"
    return f"{readable}-{zlib.crc32(run.encode()):08x}-seed{result.seed}{fold}.json"


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        frame.map(inert).to_csv(file, index=False)


def _stacked(study: Study, table: Callable[[Result], pd.DataFrame]) -> pd.DataFrame:
    keys = ["scenario", "learner", "seed"]
    keys += ["fold"] if any(result.fold is not None for result in study.results) else []
    tables = {tuple(getattr(r, key) for key in keys): table(r) for r in study.results}
    return pd.concat(tables, names=keys).reset_index(keys)


def _held_out(result: Result) -> pd.DataFrame:
    counts = result.held_out_counts().stack(future_stack=True)
    return counts[counts > 0].reset_index(name="rows")


def _cells(result: Result) -> pd.DataFrame:
    metrics = BY_NAME[result.task].metrics
    matrices = {metric: result.matrix(metric) for metric in metrics}
    if result.probe:
        matrices |= {f"recall_{metric}": result.matrix(metric, recall=True) for metric in metrics}
    cells = pd.DataFrame({k: m.stack(future_stack=True) for k, m in matrices.items()}).reset_index()
    first = result.checkpoints().reset_index().groupby("concept")["checkpoint"].min()
    cells.insert(2, "seen", cells["checkpoint"] >= cells["concept"].map(first))
    return cells
