"""A study of a user's data as text for a terminal."""

import textwrap

import pandas as pd

from scl_moa.report.text import add_abstained, beside, columns, further_tables, sample, spread
from scl_moa.report.words import capitalised, one_line, short
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores
from scl_moa.scores.tasks import BY_NAME

_SCORES = {
    "classification": {
        "prequential_accuracy": "Accuracy",
        "prequential_kappa": "Prequential kappa",
        "next_concept_kappa": "Next-concept kappa",
        "k_avg": "K_avg",
        "bwt": "BWT",
    },
    "regression": {
        "prequential_rmse": "Prequential RMSE",
        "prequential_mae": "MAE",
        "prequential_r2": "R2",
        "next_concept_rmse": "Next-concept RMSE",
        "rmse_avg": "RMSE_avg",
        "bwt": "BWT",
    },
}
_BASELINES = {"majority": "(majority class)", "mean": "(mean so far)", "no_change": "(no change)"}
_MOST_CONCEPTS, _MOST_CLASSES = 20, 10


def evaluation_table(study: StudyScores[RunScores]) -> str:
    first, table = study.results[0], study.table().droplevel("scenario")
    runs = table["runs"].iloc[0]
    task, titles = BY_NAME[first.task], _SCORES[first.task]
    target = f"{len(first.classes):,} classes" if first.classes else "a numeric target"
    facts = (
        f"{first.scenario}: {first.rows:,} rows streamed, {_count(first.features, 'feature')}, "
        f"{target} in {first.target!r}, "
        f"{_count(len(first.concepts), 'concept')}; signals: {first.signals}"
        f"{beside(first.schedule)}."
    )
    notes = "\n".join(textwrap.fill(n, 100, subsequent_indent="  ") for n in (facts, *first.notes))
    lines = [["Learner", "Batch", *titles.values(), "Seconds"]]
    for learner, row in table.iterrows():
        scores = [spread(row[score], row[f"{score}_sd"], task.form) for score in titles]
        lines.append([str(learner), str(row["batch_size"]), *scores, f"{row['seconds']:.1f}"])
    seeds = pd.concat([result.baselines() for result in study.results[:runs]])
    for baseline in filter(seeds.index.__contains__, _BASELINES):
        own = seeds.loc[[baseline]].add_prefix("prequential_")
        scores = [
            spread(own[s].mean(), own[s].std(), task.form) if s in own else "" for s in titles
        ]
        lines.append([_BASELINES[baseline], "1", *scores, ""])
    add_abstained(lines, table)
    caption = f"{capitalised(sample(table['runs']))}\n" if table["runs"].max() > 1 else ""
    blocks = [notes, _held_out(first, runs), caption + columns(lines)]
    return "\n\n".join(blocks + further_tables(table, task))


def _held_out(result: RunScores, runs: int) -> str:
    counts = result.held_out_counts()
    shown = counts.iloc[:_MOST_CONCEPTS, :_MOST_CLASSES]
    lines = [["Concept", *map(_cell, shown.columns)]]
    lines += [[_cell(name), *(f"{n:,}" for n in row)] for name, row in shown.iterrows()]
    seed = f", seed {result.seed}" if runs > 1 else ""
    rest = "" if shown.shape == counts.shape else "\nThe rest is in --json and in --out."
    by = " by class" if result.classes else ""
    return f"Held-out rows{by} ({result.holdout}{seed})\n{columns(lines)}{rest}"


def _cell(name: object) -> str:
    return short(one_line(str(name)), 30)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
