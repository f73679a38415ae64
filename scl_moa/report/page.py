"""A study or a result as HTML. The templates escape all that they are given."""

import base64
import json
from collections.abc import Mapping
from typing import Any

import jinja2
import pandas as pd

from scl_moa.report import score_tables, tables
from scl_moa.report.drift import drift_account, first_runs
from scl_moa.report.verdict import verdicts
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores
from scl_moa.scores.tasks import REINFORCEMENT

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("scl_moa.report"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def report(study: StudyScores[RunScores], title: str, images: Mapping[str, bytes]) -> str:
    """One file that needs no other. The images are PNG."""
    tuning = study.tuning().fillna({"failure": ""}).rename(columns=str.capitalize)
    tuning = tuning.set_index(["Scenario", "Learner", "Variant"])
    versions = {json.dumps(result.versions, sort_keys=True): result for result in study.results}
    return _TEMPLATES.get_template("report.html").render(
        title=title,
        study=study,
        verdicts=verdicts(study),
        means=score_tables.mean_tables(study, further=True),
        caption=f"{score_tables.MEANS_CAPTION} {score_tables.KINDS_CAPTION}",
        holds_out=any(result._holds_out for result in study.results),
        repeated=study.table()["runs"].max() > 1,
        tests=score_tables.test_tables(study),
        ranks=score_tables.rank_table(study),
        cost=score_tables.cost_table(study),
        tuning=tables.table_of("Tuning", tuning, ".4g") if len(tuning) else None,
        images={name: base64.b64encode(image).decode() for name, image in images.items()},
        drift={
            r.scenario: drift_account(r)
            for r in first_runs(study.results)
            if r._task is not REINFORCEMENT
        },
        cautions=_cautions(study),
        scenarios={name: next(iter(runs.values())) for name, runs in study.groups().items()},
        versions=[result.versions for result in versions.values()],
    )


def study_fragment(study: StudyScores[RunScores]) -> str:
    notes = [score_tables.MEANS_CAPTION, *(f"Failed: {failure}" for failure in study.failures)]
    return _fragment(score_tables.mean_tables(study), notes, verdicts(study))


def result_fragment(result: RunScores) -> str:
    task, (means,) = result._drawn, score_tables.mean_tables(StudyScores([result]))
    title = f"{result.scenario}, seed {result.seed}"
    title += "" if result.fold is None else f", fold {result.fold}"
    shown = [tables.TextTable(title, means.head, means.lines)]
    if result._holds_out and max((matrix := result.matrix(task.main)).shape) <= 12:
        matrix = matrix.set_axis(pd.RangeIndex(1, len(matrix) + 1, name="segments finished"))
        shown.append(tables.table_of(f"Held-out {task.title} by concept", matrix, task.form))
    return _fragment(shown, result.warnings, {})


def _fragment(shown: list[tables.TextTable], notes: list[str], said: Mapping[str, str]) -> str:
    return _TEMPLATES.get_template("fragment.html").render(tables=shown, notes=notes, verdicts=said)


def _cautions(study: StudyScores[RunScores]) -> list[dict[str, Any]]:
    return [
        {"about": f"{', '.join(learners)} on {scenario}", "message": message}
        for (scenario, message), learners in study._warnings().items()
    ]
