"""Any of a user's data, as named columns that are read in chunks."""

import difflib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from scl_moa.data.cells import Spelling
from scl_moa.data.limits import MOST_COLUMNS
from scl_moa.errors import InputError, listed

_CHUNK_CELLS = 1 << 19


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows. The columns of `matrix`, which holds plain numbers, come first."""

    columns: Sequence[pa.Array]
    matrix: np.ndarray | None = None
    weight: np.ndarray | None = None
    start: int = 0
    """The rows of its table that come before it."""

    @property
    def leading(self) -> int:
        return 0 if self.matrix is None else self.matrix.shape[1]

    def __len__(self) -> int:
        return len(self.columns[0] if self.matrix is None else self.matrix)

    def column(self, index: int) -> pa.Array:
        if self.matrix is not None and index < self.leading:
            return pa.array(self.matrix[:, index])
        return self.columns[index - self.leading]

    def take(self, rows: np.ndarray) -> "Chunk":
        matrix, weight = (None if a is None else a[rows] for a in (self.matrix, self.weight))
        # Nothing reads the cells of a nested column, and Arrow cannot take from every such one.
        columns = [c[: len(rows)] if c.type.num_fields else c.take(rows) for c in self.columns]
        return Chunk(columns, matrix, weight, self.start)


@dataclass(eq=False)
class Table(ABC):
    title: str
    names: Sequence[str] = ()
    named: bool = True
    """False if the names were made up, as for an array."""
    target: str | None = None
    """The labels' column, where the data itself says which that is."""
    aside: Sequence[str] = ()
    """Columns that are no features, such as a frame's index."""
    shape: tuple[int, ...] | None = None
    """The shape of one input, if it has more than one dimension."""
    untyped: bool = False
    """Whether the format leaves open if a label is a number or text."""
    unbounded: bool = False
    """Whether the rows may never end."""
    once: bool = False
    """Whether they can be read only once."""
    separator: str | None = None
    """Between the cells of a delimited file."""
    spelling: Spelling = field(default_factory=Spelling)
    notes: list[str] = field(default_factory=list)
    folder: Path | None = None
    """That of its file, from which the paths in its cells start."""
    longest_chunk: int | None = None
    """In rows, if they will become much wider than they are."""

    @abstractmethod
    def _read(self) -> Iterator[Chunk]: ...

    def chunks(self) -> Iterator[Chunk]:
        start = 0
        for chunk in self._read():
            step = self.longest_chunk or len(chunk) or 1
            for first in range(0, len(chunk), step):
                rows = np.arange(first, min(first + step, len(chunk)))
                part = chunk if len(rows) == len(chunk) else chunk.take(rows)
                yield replace(part, start=start + first)
            start += len(chunk)

    def place(self, chunk: Chunk, row: int) -> str:
        return f"row {chunk.start + row + 1:,} of {self.title}"

    def check_names(self) -> None:
        check_width(self.title, len(self.names))
        for name, count in Counter(self.names).items():
            if count > 1:
                raise InputError(f"{self.title} has {count} columns called {name!r}. Rename them.")

    @cached_property
    def _positions(self) -> dict[str, int]:
        folded = Counter(map(_folded, self.names))
        loose = {_folded(n): i for i, n in enumerate(self.names) if folded[_folded(n)] == 1}
        return loose | {name: i for i, name in enumerate(self.names)}

    def find(self, name: object) -> int | None:
        """A column's position. Letter case matters only where two names differ in nothing else."""
        return self._positions.get(str(name), self._positions.get(_folded(str(name))))

    def index(self, name: object, purpose: str) -> int:
        position = self.find(name)
        if position is None:
            known = {_folded(known): known for known in self.names}
            nearest = difflib.get_close_matches(_folded(str(name)), list(known)[:5000], 3)
            hint = f"The nearest: {listed(known[n] for n in nearest)}. " if nearest else ""
            raise InputError(
                f"{self.title} has no column {str(name)!r} ({purpose}). "
                f"{hint}Its columns: {listed(self.names, 20)}."
            )
        return position


class Derived(Table):
    """Chunks from elsewhere, under the description of the table that they came from."""

    def __init__(self, source: Table, read: Callable[[], Iterable[Chunk]], unbounded: bool) -> None:
        vars(self).update({name: getattr(source, name) for name in Table.__dataclass_fields__})
        self.unbounded = unbounded
        self._source = read

    def _read(self) -> Iterator[Chunk]:
        return iter(self._source())


class Padded(Derived):
    """A table with an empty column for each of the names that it lacks."""

    def __init__(self, source: Table, names: Iterable[object]) -> None:
        absent = [*dict.fromkeys(str(name) for name in names if source.find(name) is None)]

        def read() -> Iterator[Chunk]:
            for chunk in source.chunks():
                yield replace(
                    chunk, columns=[*chunk.columns, *[pa.nulls(len(chunk))] * len(absent)]
                )

        super().__init__(source, read, source.unbounded)
        self.names = [*source.names, *absent]
        self.place = source.place  # type: ignore[method-assign]


class Names(Table):
    """Columns without rows, to be matched by name."""

    def _read(self) -> Iterator[Chunk]:
        return iter(())


def chunk_rows(columns: int) -> int:
    return max(16, min(1 << 16, _CHUNK_CELLS // max(1, columns)))


def check_width(title: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{title} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Select or embed the features first."
        )


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()
