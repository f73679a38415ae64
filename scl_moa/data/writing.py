"""Rows as lines of CSV or ARFF: the features, the label, and last the concept."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError
from scl_moa.files import inert

_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


class CsvWriter:
    @staticmethod
    def header(title: str, layout: Layout, column: str, concepts: Sequence[str]) -> str:
        return _csv_lines([map(inert, (*layout.feature_names, layout.target, column))])

    @staticmethod
    def lines(layout: Layout, rows: Rows, concept: str) -> str:
        if rows.weight is not None and (rows.weight != 1).any():
            raise InputError("The rows have weights, which CSV would lose. Export them as .arff.")
        return _csv_lines(_cells(layout, rows, concept, inert, ""))


class ArffWriter:
    @staticmethod
    def header(title: str, layout: Layout, column: str, concepts: Sequence[str]) -> str:
        features = [(name, layout.nominal.get(i)) for i, name in enumerate(layout.feature_names)]
        lines = [f"@relation {_quoted(title)}"]
        target = (layout.target, layout.classes or None)
        for name, values in (*features, target, (column, concepts)):
            kind = "numeric" if values is None else "{" + ",".join(map(_quoted, values)) + "}"
            lines.append(f"@attribute {_quoted(name)} {kind}")
        return "\n".join([*lines, "@data\n"])

    @staticmethod
    def lines(layout: Layout, rows: Rows, concept: str) -> str:
        weights = [1] * len(rows) if rows.weight is None else rows.weight.tolist()
        return "".join(
            ",".join(map(str, cells)) + ("\n" if weight == 1 else f",{{{weight}}}\n")
            for cells, weight in zip(
                _cells(layout, rows, concept, _quoted, "?"), weights, strict=True
            )
        )


def _cells(
    layout: Layout, rows: Rows, concept: str, text: Callable[[str], str], missing: str
) -> list[list[object]]:
    # As doubles, since those are what learners get, and what a reader will make of the digits.
    numbers = np.column_stack([rows.x, rows.y, np.zeros(len(rows))]).astype(np.float64)
    cells = numbers.astype(object)
    worded = {**layout.nominal, layout.features + 1: (concept,)}
    if not layout.is_regression:
        worded[layout.features] = layout.classes
    for column, values in worded.items():
        found, places = np.unique(numbers[:, column], return_inverse=True)
        words = [missing if np.isnan(index) else text(values[int(index)]) for index in found]
        cells[:, column] = np.array(words, object)[places]
    cells[np.isnan(numbers)] = missing
    return cells.tolist()


def _csv_lines(lines: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue()


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"[\w.+-]+", text, re.ASCII) else f"'{text.translate(_ESCAPES)}'"
