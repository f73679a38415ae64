"""A study's tables as cells of text, and those as Markdown and LaTeX."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from scl_moa.report.words import number, one_line, percent
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores
from scl_moa.scores.tasks import BY_NAME, Task

MEANS_CAPTION = "Means over seeds, with their 95% confidence intervals in brackets."

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    # At the start of a row, these would be read as part of the line break before.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
)


@dataclass(frozen=True)
class TextTable:
    title: str
    head: list[str]
    lines: list[list[str]]
    names: int = 1
    """The leading columns that hold names, and not numbers."""


def titles(task: Task) -> dict[str, str]:
    """Of the scores that reports show."""
    shown = (f"Prequential {task.title}", task.average_title, "BWT")
    recall = (f"Recall {task.average_title}", "Recall BWT")
    return dict(zip((*task.scores[:3], *task.recall_scores), (*shown, *recall), strict=True))


def setting(results: list[RunScores]) -> dict[str, str]:
    """How a learner was run, where that can decide a comparison."""
    first = results[0]
    told = {"Runs": len(results), "Signals": first.signals, "Batch": first.batch_size}
    return {key: str(value) for key, value in told.items()} | {"Labels": str(first.schedule)}


def mean_tables(study: StudyScores[RunScores]) -> list[TextTable]:
    intervals = study.intervals().set_index(["scenario", "learner", "score"]).sort_index()
    means, tables = study.table(), []
    for scenario, learners in study.groups().items():
        task = BY_NAME[next(iter(learners.values()))[0].task]
        rows = []
        for learner, results in learners.items():
            row = {"Learner": learner, **setting(results)}
            for score, title in list(titles(task).items())[: 5 if results[0].probe else 3]:
                row[title] = _estimate(intervals.loc[scenario, learner, score], "mean", task.form)
            own = means.loc[scenario, learner]
            if "abstained" in own:
                row["Abstained"] = percent(own["abstained"])
            if results[0].probe:
                floors = (own["nearest_neighbour_floor"], own["untrained_floor"])
                row["Floors: 1-NN, untrained"] = ", ".join(number(f, task.form) for f in floors)
            rows.append(row)
        frame = pd.DataFrame(rows).fillna("")
        frame = frame.loc[:, frame.astype(bool).any()]
        tables.append(TextTable(scenario, list(frame.columns), frame.to_numpy().tolist()))
    return tables


def test_tables(study: StudyScores[RunScores]) -> list[TextTable]:
    """For each scenario, every two learners, with a column for each score."""
    tasks, tables = {result.scenario: BY_NAME[result.task] for result in study.results}, []
    for scenario, tests in study.tests().groupby("scenario", sort=False):
        task, rows = tasks[scenario], dict[tuple[str, str], dict[str, str]]()
        for _, test in tests.iterrows():
            cell = _estimate(test, "difference", task.form) + _chance(test["p_holm"])
            rows.setdefault((test["learner"], test["other"]), {})[titles(task)[test["score"]]] = (
                cell
            )
        head = ["Learner", "Minus", *next(iter(rows.values()))]
        tables.append(TextTable(scenario, head, [[*k, *v.values()] for k, v in rows.items()], 2))
    return tables


def rank_table(study: StudyScores[RunScores]) -> TextTable:
    named = {score: title for task in BY_NAME.values() for score, title in titles(task).items()}
    return table_of("Average ranks", study.ranks().rename(columns=named), ".2f")


def cost_table(study: StudyScores[RunScores]) -> TextTable:
    runs = study.runs().astype({"model_bytes": float}).groupby(["scenario", "learner"], sort=False)
    means = runs[["seconds", "rows", "model_bytes"]].mean()
    cost = {
        "Seconds": means["seconds"].map("{:,.2f}".format),
        "Rows per second": (means["rows"] / means["seconds"]).map("{:,.0f}".format),
        "Model (kB)": [
            "unavailable" if math.isnan(size) else f"{size / 1000:,.1f}"
            for size in means["model_bytes"]
        ],
    }
    return table_of("Cost", pd.DataFrame(cost), "")


def table_of(title: str, frame: pd.DataFrame, form: str) -> TextTable:
    """Its index becomes the leading columns."""
    cells = frame.map(lambda v: number(v, form) if isinstance(v, float) else str(v))
    head = [*(str(name).capitalize() for name in frame.index.names), *map(str, frame.columns)]
    keys = frame.index.to_frame().astype(str).to_numpy().tolist()
    lines = [key + line for key, line in zip(keys, cells.to_numpy().tolist(), strict=True)]
    return TextTable(title, head, lines, frame.index.nlevels)


def _estimate(row: pd.Series, centre: str, form: str) -> str:
    ends = "" if math.isnan(row["low"]) else f" [{row['low']:{form}}, {row['high']:{form}}]"
    return number(row[centre], form) + ends


def _chance(p: float) -> str:
    return "" if math.isnan(p) else ", p < 0.001" if p < 0.001 else f", p = {p:.3f}"


def as_markdown(tables: Iterable[TextTable], caption: str) -> str:
    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(_markdown, cells))} |"

    blocks = [
        "\n".join(
            [f"### {_markdown(t.title)}", "", row(t.head), "|---" * len(t.head) + "|"]
            + [row(line) for line in t.lines]
        )
        for t in tables
    ]
    return "\n\n".join([*blocks, caption]) + "\n"


def as_latex(tables: Iterable[TextTable], caption: str) -> str:
    def row(cells: Iterable[str], names: int) -> str:
        texts = [_latex(cell) for cell in cells]
        numbers = [re.sub(r"-(?=\d)", "$-$", text) for text in texts[names:]]
        return " & ".join(texts[:names] + numbers) + r" \\"

    lines = ["% Needs the packages booktabs and graphicx."]
    for table in tables:
        lines += [
            r"\begin{table}",
            rf"\caption{{{_latex(f'{table.title}. {caption}')}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(table.head)}}}",
            *(r"\toprule", row(table.head, len(table.head)), r"\midrule"),
            *(row(line, table.names) for line in table.lines),
            *(r"\bottomrule", r"\end{tabular}}", r"\end{table}"),
        ]
    return "\n".join(lines) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$#~!:@]", r"\\\g<0>", one_line(text))


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX).replace("--", "-{}-")
