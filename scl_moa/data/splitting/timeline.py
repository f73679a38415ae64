"""The segments that a user's rows fall into."""

from collections.abc import Iterable

from scl_moa.data.limits import MOST_CONCEPTS, MOST_SEGMENTS
from scl_moa.errors import InputError

# More segments than this, with fewer rows than this on average, mean that the concept flips.
FEW = 10


class Timeline:
    """Rows are numbered from 0 through all tables, the held-out ones included."""

    def __init__(self, way_out: str) -> None:
        self._way_out = way_out
        self.concepts: dict[str, int] = {}
        self.segments: list[tuple[int, range]] = []
        """Each one's concept and rows."""
        self.rows = 0

    def extend(self, stretches: Iterable[tuple[str, int]]) -> None:
        for name, rows in stretches:
            concept, start = self.concepts.setdefault(name, len(self.concepts)), self.rows
            if self.segments and self.segments[-1][0] == concept:
                start = self.segments.pop()[1].start
            self.rows += rows
            self.segments.append((concept, range(start, self.rows)))
            if len(self.concepts) > MOST_CONCEPTS or len(self.segments) > MOST_SEGMENTS:
                raise self._refusal(
                    f"The limits are {MOST_CONCEPTS:,} concepts and {MOST_SEGMENTS:,} segments"
                )

    def check_lasting(self) -> None:
        changes = len(self.segments) - 1
        flips = changes > len(self.concepts) and self.rows < 2 * changes
        if flips or (changes >= FEW and self.rows < FEW * len(self.segments)):
            raise self._refusal("A concept must last for many rows")

    def stays(self) -> list[list[range]]:
        """The rows of each concept's segments."""
        stays: list[list[range]] = [[] for _ in self.concepts]
        for concept, rows in self.segments:
            stays[concept].append(rows)
        return stays

    def _refusal(self, rule: str) -> InputError:
        return InputError(
            f"The concept changes {len(self.segments) - 1:,} times in the first {self.rows:,} "
            f"rows, among {len(self.concepts):,} values. {rule}. {self._way_out}."
        )
