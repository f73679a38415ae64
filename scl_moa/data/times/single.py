"""One time in a common spelling, read without a column. The rest is left to `Clock`."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

from scl_moa.data.calendar import DAY
from scl_moa.data.date_text import SECOND
from scl_moa.data.times.clock import Clock
from scl_moa.data.times.numbers import MICROSECONDS

_CLOCK = r"(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)?"
_ISO = re.compile(rf"\d{{4}}-\d\d-\d\d{_CLOCK}", re.ASCII)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](\d{{4}})({_CLOCK})", re.ASCII)
_PLAIN_FORMAT = re.compile(r"(?=.*%Y)(?:%[YmdHMS]|[-/.: T])+")
_FIRST_DAY = date(1970, 1, 1).toordinal()
_MICROSECOND = timedelta(microseconds=1)


def moment_of(clock: Clock, cells: Sequence[Any]) -> tuple[int, int] | None:
    """Microseconds since 1970, in UTC and as the clock on the wall showed them."""
    cell = cells[0]
    if len(cells) == 1 and type(cell) in (int, float) and clock.unit in MICROSECONDS:
        since = float(cell) * MICROSECONDS[clock.unit]
        return (round(since), round(since)) if abs(since) < 1e16 else None
    if set(map(type, cells)) == {str}:
        cell = _parsed(clock, cells)
    elif len(cells) > 1:
        return None
    # Far from now, pandas' range ends and zones are uncertain.
    if not isinstance(cell, date) or not 1902 <= cell.year < 2200:
        return None
    local = (cell.toordinal() - _FIRST_DAY) * DAY
    if not isinstance(cell, datetime):
        return local, local
    local += ((cell.hour * 60 + cell.minute) * 60 + cell.second) * SECOND + cell.microsecond
    ahead = cell.utcoffset()
    return local - ahead // _MICROSECOND if ahead else local, local


def _parsed(clock: Clock, cells: Sequence[str]) -> datetime | None:
    text = " ".join(cells)
    try:
        if clock.written:
            if not (clock.has_one_format and _PLAIN_FORMAT.fullmatch(clock.written)):
                return None
            parsed = datetime.strptime(text, clock.written)
            return parsed if parsed.strftime(clock.written) == text else None
        if len(cells) > 1 and (clock.time_unit or " " in cells[0] or "T" in cells[0]):
            return None
        if clock.order in ("dmy", "mdy") and (match := _YEAR_LAST.fullmatch(text)):
            day, month = (match[1], match[2]) if clock.order == "dmy" else (match[2], match[1])
            text = f"{match[3]}-{month:0>2}-{day:0>2}{match[4]}"
        return datetime.fromisoformat(text) if _ISO.fullmatch(text) else None
    except ValueError:
        return None
