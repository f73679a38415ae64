"""What `--out` writes: the results, tidy tables, figures and the report."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from filelock import FileLock
from matplotlib.figure import Figure

from scl_moa.files import PathLike, inert, replacing, writing_to
from scl_moa.report import figures, overview_figures, page, tables
from scl_moa.report.drawing import rendered
from scl_moa.results import Result, Study
from scl_moa.results.store import Store
from scl_moa.scores.tasks import BY_NAME

# Only some studies have these, and an earlier one's must not pass for the latest's.
_OPTIONAL = ("reevaluation.csv", "reevaluation.png", "reevaluation.pdf", "tuning.csv")


def write_folder(study: Study, path: PathLike) -> None:
    folder = Path(path)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        # So that of two commands, one's files are all replaced by the other's.
        with FileLock(folder / ".lock"):
            Store(folder).add_study(study)
            contents = _contents(study, folder.resolve().name)
            for name, content in contents.items():
                with replacing(folder / name) as file:
                    file.write(content)
            for name in set(_OPTIONAL) - contents.keys():
                (folder / name).unlink(missing_ok=True)


def _contents(study: Study, title: str) -> dict[str, bytes]:
    contents = {f"{name}.csv": as_csv(frame) for name, frame in _frames(study).items()}
    means = tables.mean_tables(study)
    contents["table.md"] = tables.as_markdown(means, tables.MEANS_CAPTION).encode()
    contents["table.tex"] = tables.as_latex(means, tables.MEANS_CAPTION).encode()
    images = {}
    for name, figure in _figures(study).items():
        contents[f"{name}.png"] = images[name] = rendered(figure, "png", 150)
        contents[f"{name}.pdf"] = rendered(figure, "pdf")
    return contents | {"report.html": page.report(study, title, images).encode()}


def _frames(study: Study) -> dict[str, pd.DataFrame]:
    frames = {
        "table": study.table().reset_index(),
        "runs": study.runs(),
        "intervals": study.intervals(),
        "tests": study.tests(),
        "ranks": study.ranks().reset_index(),
        "segments": _stacked(study, lambda r: r.segments().reset_index()),
        "checkpoints": _stacked(study, _cells),
        "rolling": _stacked(study, Result.curve),
        "baselines": _stacked(study, lambda r: r.baselines().reset_index()),
        "held_out": _stacked(study, _held_out),
        "events": _stacked(study, Result.events),
    }
    if _reevaluated(study):
        frames["reevaluation"] = _stacked(study, Result.reevaluation)
    return frames | ({"tuning": study.tuning()} if len(study.tuning()) else {})


def _figures(study: Study) -> dict[str, Figure]:
    panels: dict[str, figures.Panel] = {
        "rolling": figures.rolling_panel,
        "checkpoints": figures.checkpoint_panel,
    }
    if _reevaluated(study):
        panels["reevaluation"] = figures.waiting_panel
    return {name: figures.study_figure(study, [panel]) for name, panel in panels.items()} | {
        "tradeoff": overview_figures.tradeoff_figure(study),
        "matrices": overview_figures.matrices_figure(study),
        "cost": overview_figures.cost_figure(study),
    }


def _reevaluated(study: Study) -> bool:
    return all(result.schedule.reevaluate for result in study.results)


def as_csv(frame: pd.DataFrame) -> bytes:
    return str(frame.map(inert).to_csv(index=False)).encode()


def _stacked(study: Study, table: Callable[[Result], pd.DataFrame]) -> pd.DataFrame:
    keys = ["scenario", "learner", "seed", "learner_seed"]
    keys += ["fold"] if any(result.fold is not None for result in study.results) else []
    places = [tuple(getattr(result, key) for key in keys) for result in study.results]
    return pd.concat(map(table, study.results), keys=places, names=keys).reset_index(keys)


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
