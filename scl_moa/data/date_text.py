"""Dates and times of day that are written as text.

With every digit as 0, a column has only a few shapes. Each shape is matched once, and says where
the digits of its cells are.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

ORDERS = ("dmy", "mdy", "ymd")
NO_TIME = np.datetime64("NaT", "us")
NO_SPAN = np.timedelta64("NaT", "us")
SECOND = 1_000_000

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_TH = "(?:st|nd|rd|th)?"
_FRACTION = r"(?:[.,](?P<fraction>\d{1,6})\d*)?"
_MARK = r"(?::|[.h](?=\d\d))"
_CLOCK = (
    rf"(?P<hour>\d\d?)(?:{_MARK}(?P<minute>\d\d?)(?:{_MARK}(?P<second>\d\d?){_FRACTION})?)?"
    r"(?:\s*(?P<half>[ap])\.?\s?m\.?)?"
)
_PACKED_CLOCK = rf"(?P<hour>\d\d)(?P<minute>\d\d)(?:(?P<second>\d\d){_FRACTION})?"
_ZONE = (
    r"(?:\s*(?:z|utc|gmt))?(?:\s*(?P<sign>[-+−])(?P<zone_hour>\d\d?)(?::?(?P<zone_minute>\d\d))?"
    r"(?:\s*[\[(][\w/ +-]+[\])]|\s[a-z]{3,5})?)?"
)
_DAYS = (
    r"(?P<year>\d{4})(?:[-/. 年] ?)(?P<month>\d\d?)(?:[-/. 月] ?)(?P<day>\d\d?)[.日]?",
    r"(?P<a>\d\d?)[-/.] ?(?P<b>\d\d?)[-/.] ?(?P<c>\d{4}|\d\d)",
    rf"(?P<a>\d\d?){_TH}(?: of )?[-/.\s]*{_NAME}[-/,\s]*(?P<c>\d{{4}}|\d\d)",
    rf"{_NAME}[-/\s]*(?P<day>\d\d?){_TH}[-/.,\s]+(?P<year>\d{{4}}|\d\d)",
    rf"(?P<year>\d{{4}})[-/.\s]*{_NAME}[-/\s]*(?P<day>\d\d?)",
)
_PACKED_DAY = r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)"
_THEN = r"(?:t|[,_]|(?<=\d{4}):|,?\s+(?:at\s|-\s)?)"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        *(rf"{_WEEKDAY}{day}(?:{_THEN}{_CLOCK}{_ZONE})?" for day in (*_DAYS, _PACKED_DAY)),
        *(rf"{day}[t _]{_PACKED_CLOCK}{_ZONE}" for day in (_DAYS[0], _PACKED_DAY)),
        rf"{_WEEKDAY}{_NAME}\s+(?P<day>\d\d?) {_CLOCK}{_ZONE} (?P<year>\d{{4}})",  # C's ctime
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        rf"{_NAME}[-/,\s]*(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[-/\s]*{_NAME}",
    )
]
_CLOCKS = [re.compile(clock + _ZONE, re.IGNORECASE) for clock in (_CLOCK, _PACKED_CLOCK)]
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


@dataclass(frozen=True)
class Stamps:
    """Times as the clock on the wall showed them, and by how much that was ahead of UTC."""

    local: np.ndarray
    ahead: np.ndarray | np.timedelta64 = np.timedelta64(0, "us")  # noqa: RUF009

    def otherwise(self, other: "Stamps") -> "Stamps":
        absent = np.isnat(self.local)
        return Stamps(
            np.where(absent, other.local, self.local), np.where(absent, other.ahead, self.ahead)
        )


class _Fields:
    def __init__(self, text: pa.Array, patterns: list[re.Pattern[str]]) -> None:
        text = text.cast(pa.large_string()).fill_null("")
        _, offsets, data = text.buffers()
        starts = np.frombuffer(offsets, np.int64)[text.offset :][: len(text) + 1]
        written = bytes(memoryview(data or b"")[starts[0] : starts[-1]])
        self._starts, self._bytes = starts - starts[0], np.frombuffer(written, np.uint8)
        buffers = [None, pa.py_buffer(self._starts), pa.py_buffer(written.translate(_ZEROS))]
        shapes = pa.Array.from_buffers(text.type, len(text), buffers).dictionary_encode()
        self._shape = shapes.indices.to_numpy()
        self._matches = [_match(shape, patterns) for shape in shapes.dictionary.to_pylist()]
        self.matched = np.array([m is not None for m in self._matches], bool)[self._shape]

    def digits(self, field: str) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's number, and how many digits it has. Both are 0 where it is absent."""
        spans = np.array([_span(m, field) for m in self._matches], np.int64).reshape(-1, 2)
        first, count = self._starts[:-1] + spans[self._shape, 0], spans[self._shape, 1]
        value = np.zeros(len(first), np.int64)
        for place in range(spans[:, 1].max(initial=0)):
            digit = self._bytes.take(first + place, mode="clip")
            value = np.where(place < count, value * 10 + digit - ord("0"), value)
        return value, count

    def word(self, field: str, words: tuple[str, ...]) -> np.ndarray:
        """Each cell's place among the words, from 1; or 0."""
        found = [m.groupdict().get(field) if m else None for m in self._matches]
        places = [words.index(word[:3].lower()) + 1 if word else 0 for word in found]
        return np.array(places, np.int64)[self._shape]

    def clock(self) -> Stamps:
        """The time since midnight, which is NaT where there is no such time."""
        hour, minute, second = (self.digits(field)[0] for field in ("hour", "minute", "second"))
        fraction, places = self.digits("fraction")
        half = self.word("half", ("a", "p"))
        good = self.matched & (minute < 60) & (second <= 60) & ((half == 0) | (hour <= 12))
        hour = np.where(half > 0, hour % 12 + 12 * (half - 1), hour)
        since = ((hour * 60 + minute) * 60 + second) * SECOND + fraction * 10 ** (6 - places)
        ahead = self.digits("zone_hour")[0] * 60 + self.digits("zone_minute")[0]
        ahead *= np.where(self.word("sign", ("+", "-", "−")) > 1, -1, 1)
        good &= (since <= 86_400 * SECOND) & (abs(ahead) <= 18 * 60)
        return Stamps(np.where(good, since.astype("m8[us]"), NO_SPAN), ahead.astype("m8[m]"))


class Dates:
    """A column of text, which can be read in each of the `ORDERS`."""

    def __init__(self, text: pa.Array) -> None:
        fields = _Fields(text, _DATES)
        self._clock = fields.clock()
        self._name = fields.word("name", _MONTHS)
        self._known = [fields.digits(field) for field in ("year", "month", "day")]
        self._open = [fields.digits(field) for field in "abc"]
        self.needs_order = bool(self._open[0][1].any())

    def read(self, order: str) -> Stamps:
        (year, year_digits), (month, _), (day, has_day) = self._known
        (a, a_digits), (b, _), (c, c_digits) = self._open
        is_open, named = a_digits > 0, self._name > 0
        if order == "ymd":
            possible = ~is_open | ((a_digits == 2) & (c_digits == 2))
            year, year_digits, month, day = year + a, year_digits + a_digits, month + b, day + c
        else:
            possible, swapped = np.True_, ~named & (order == "mdy")
            year, year_digits = year + c, year_digits + c_digits
            month, day = month + np.where(swapped, a, b), day + np.where(swapped, b, a)
        year = np.where(year_digits == 2, year + np.where(year < 69, 2000, 1900), year)
        days = days_of(year, month + self._name, np.where(is_open | (has_day > 0), day, 1))
        return Stamps(np.where(possible, days + self._clock.local, NO_TIME), self._clock.ahead)

    def read_certain(self) -> Stamps:
        """Without the cells that are one date with the day first, and another with the month."""
        one = self.read("dmy")
        if not self.needs_order:
            return one
        other = self.read("mdy")
        unclear = ~np.isnat(one.local) & ~np.isnat(other.local) & (one.local != other.local)
        return Stamps(np.where(unclear, NO_TIME, one.otherwise(other).local), one.ahead)


def times_of_day(text: pa.Array) -> Stamps:
    return _Fields(text, _CLOCKS).clock()


def days_of(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """NaT where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    good = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months)
    return np.where(good, days.astype("M8[us]"), NO_TIME)


def any_date() -> str:
    """A pattern for the spellings that `Dates` reads, where they cannot be a number or a code."""
    year, month = r"(?:19|20)\d\d", "(?:0?[1-9]|1[0-2])"
    spellings = (
        *(rf"{_WEEKDAY}{day}(?:{_THEN}{_CLOCK}{_ZONE})?" for day in _DAYS),
        rf"{year}[01]\d[0-3]\d{_THEN}(?:{_CLOCK}|{_PACKED_CLOCK}){_ZONE}",
        rf"{_WEEKDAY}{_NAME}\s+\d\d? {_CLOCK}{_ZONE} {year}",
        rf"{year}[-/]{month}|{month}/{year}|{_NAME}[-/,\s]*{year}|{year}[-/\s]*{_NAME}",
        rf"(?=\d\d?:){_CLOCK}{_ZONE}",
    )
    return re.sub(r"\?P<\w+>", "?:", "|".join(spellings))


def _match(shape: str, patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
    if len(shape) > 200 or any(c.isdecimal() and c != "0" for c in shape):  # of another script
        return None
    start, end = len(shape) - len(shape.lstrip()), len(shape.rstrip())
    return next(filter(None, (pattern.fullmatch(shape, start, end) for pattern in patterns)), None)


def _span(match: re.Match[str] | None, field: str) -> tuple[int, int]:
    """The field's first byte, and its length."""
    if match is None or field not in match.re.groupindex or match[field] is None:
        return 0, 0
    return len(match.string[: match.start(field)].encode()), len(match[field])
