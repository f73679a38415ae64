"""A user's column of numbers to predict."""

import numpy as np

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.limits import LARGEST_LABEL
from scl_moa.data.table import Chunk, Table
from scl_moa.errors import InputError


class NumericTarget:
    """What is noted of it while the layout is inferred."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.rows = 0
        self.least, self.most = np.inf, -np.inf

    def add(self, table: Table, chunk: Chunk, position: int) -> np.ndarray:
        numbers = numeric_labels(table, chunk, position)
        labels = numbers[~np.isnan(numbers)]
        self.rows += len(labels)
        self.least, self.most = labels.min(initial=self.least), labels.max(initial=self.most)
        return numbers


def numeric_labels(table: Table, chunk: Chunk, position: int) -> np.ndarray:
    column, name = chunk.column(position), table.names[position]
    labels, stray = cells.numbers(column, table.spelling)
    if stray is not None:
        text = str(column[stray].as_py()).strip()[:60]
        raise InputError(
            f"For regression the target {name!r} must hold numbers, but "
            f"{table.place(chunk, stray)} has {text!r}. Mend the cell, name the numbers' marks "
            f"with {option('decimal')} and {option('thousands')}, or give "
            f"{option('missing', text)}. If the column holds classes, drop "
            f"{option('task', 'regression')}; or name another with {option('target')}."
        )
    if (beyond := np.abs(labels) > LARGEST_LABEL).any():
        row = int(beyond.argmax())
        raise InputError(
            f"The target {name!r} is {labels[row]:g} in {table.place(chunk, row)}, beyond the "
            f"limit of {LARGEST_LABEL:g}. Rescale it, or have it count as missing with "
            f"{option('missing')}."
        )
    return labels
