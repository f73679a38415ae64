"""Finds numbers, such as -200 or 9999, that seem to stand for a missing value."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from scl_moa.arguments import option
from scl_moa.data.cells import spelled
from scl_moa.errors import listed

_CUSTOMARY = re.compile(r"-?99+(\.9+)?|-9|-[1-9]\d+|32767|65535|-?\d{20,}")


class _Lowest:
    """Each column's three lowest values, and how often it has the first."""

    def __init__(self, columns: int) -> None:
        self.values = np.full((columns, 3), np.inf)
        self.counts = np.zeros(columns, np.int64)

    def add(self, columns: np.ndarray, block: np.ndarray) -> None:
        least = np.fmin.reduce(block, axis=1)
        near = least <= self.values[columns, -1]
        columns, block = columns[near], block[near]
        known = self.values[columns]
        lowest = np.fmin(least[near], known[:, 0])
        earlier = np.where(lowest == known[:, 0], self.counts[columns], 0)
        self.counts[columns] = earlier + np.count_nonzero(block == lowest[:, None], axis=1)
        self.values[columns, 0] = lowest
        block = np.hstack([known, block])
        for rank in (1, 2):
            np.putmask(block, block <= lowest[:, None], np.inf)
            self.values[columns, rank] = lowest = np.fmin.reduce(block, axis=1)


class GapMarkers:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._low, self._high = _Lowest(len(names)), _Lowest(len(names))

    def add(self, columns: Sequence[int], block: np.ndarray) -> None:
        """The block has a row for each of these columns."""
        places, block = np.asarray(columns), np.ascontiguousarray(block, np.float64)
        self._low.add(places, block)
        self._high.add(places, -block)

    def notes(self) -> Iterator[str]:
        found: dict[str, list[str]] = {}
        for sign, end, other in ((1, self._low, self._high), (-1, self._high, self._low)):
            ends = zip(end.values.tolist(), end.counts.tolist(), other.values.tolist(), strict=True)
            for name, ((first, second, third), count, far) in zip(self._names, ends, strict=True):
                if third >= -far[0]:  # too few values to tell
                    continue
                marker = spelled(sign * first)
                if _stands_out(marker, count, first, second, third, -far[0]):
                    found.setdefault(marker, []).append(name)
        for marker, names in found.items():
            yield (
                f"In {listed(names)}, {marker} lies far from all other values, and is read as a "
                f"number. If it marks a gap, give {option('missing', marker)}."
            )


def _stands_out(
    marker: str, count: int, first: float, second: float, third: float, last: float
) -> bool:
    """Of a column's lowest value. The more it looks like a marker, the less else it takes."""
    ranges = (second - first) / (last - second)  # its distance, in ranges of all other values
    isolated = count > 2 and second - first > 5 * (third - second)
    if _CUSTOMARY.fullmatch(marker):
        return ranges > (1 if count > 1 else 3) or (isolated and (ranges > 0.05 or second >= 0))
    return isolated and marker != "0" and ranges > (0.5 if marker == "-1" else 3)
