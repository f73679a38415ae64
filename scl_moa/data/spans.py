"""A length, in rows or in time, as for a lag, a season or a delay."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from scl_moa.arguments import name_of
from scl_moa.errors import InputError

_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "min": 60, "s": 1, "ms": 0.001}
_WORDS = {"week": "w", "day": "d", "hour": "h", "minute": "min", "second": "s", "sec": "s"}
_SPAN = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?) ?([a-z]*)")
_MOST_ROWS = 10_000_000
_MOST_SECONDS = 1000 * 365 * 86_400


@dataclass(frozen=True, order=True)
class Span:
    """One of the two is 0."""

    microseconds: int = 0
    rows: int = 0

    @classmethod
    def of(cls, given: Any, argument: str) -> "Span":
        """From a number of rows, a text such as "6h", or a `timedelta`.

        >>> [str(Span.of(given, "lags")) for given in (24, "24h", "90 minutes", timedelta(7))]
        ['24', '1d', '90min', '7d']
        """
        given = given.astype("m8[us]").item() if isinstance(given, np.timedelta64) else given
        text = f"{given.total_seconds():f}s" if isinstance(given, timedelta) else str(given)
        if match := _SPAN.fullmatch(text.strip().lower()):
            count, unit = float(match[1]), _WORDS.get(match[2].removesuffix("s"), match[2])
            if not unit and count.is_integer() and 0 < count <= _MOST_ROWS:
                return cls(rows=int(count))
            if unit in _SECONDS and 0.001 <= count * _SECONDS[unit] <= _MOST_SECONDS:
                return cls(round(count * _SECONDS[unit] * 1e6))
        raise InputError(
            f"{name_of(argument)} takes a number of rows from 1 to {_MOST_ROWS:,}, or a length of "
            f"time such as 30s, 15min, 6h, 7d or 2w; got {text[:60]!r}."
        )

    def __str__(self) -> str:
        if self.rows:
            return str(self.rows)
        for unit in ("d", "h", "min", "s"):
            if self.microseconds % (length := round(_SECONDS[unit] * 1e6)) == 0:
                return f"{self.microseconds // length}{unit}"
        return f"{self.microseconds / 1000:.3f}".rstrip("0").rstrip(".") + "ms"
