"""Dates and times of day that are written as plain numbers."""

import numpy as np

from scl_moa.data.date_text import NO_SPAN, NO_TIME, SECOND, days_of

# With what each stands for. Where two fit, the first is by far the likelier.
DATE_UNITS = {
    "digits": "the digits of the year, month, day and so on",
    "excel": "Excel's serial numbers",
    "unix": "Unix seconds, in UTC",
    "unix-ms": "Unix milliseconds, in UTC",
    "unix-us": "Unix microseconds, in UTC",
    "unix-ns": "Unix nanoseconds, in UTC",
}
TIME_UNITS = {
    "days": "fractions of a day",
    "hours": "hours",
    "hhmm": "hours and minutes, as in 1830",
    "hhmmss": "hours, minutes and seconds, as in 183000",
    "hh.mm": "hours and minutes, as in 18.30",
}

MICROSECONDS = {"unix": 1e6, "unix-ms": 1e3, "unix-us": 1, "unix-ns": 1e-3}
_EXCEL_1970 = 25_569
_DAY = 86_400


def dates_of(numbers: np.ndarray, unit: str) -> np.ndarray:
    if unit == "digits":
        return _from_digits(numbers)
    if unit == "excel":  # to the second, since 2:00 is saved as 0.083333
        since = np.round((numbers - _EXCEL_1970) * _DAY) * SECOND
    else:
        since = np.round(numbers * MICROSECONDS[unit])
    good = abs(since) < 2e17
    return np.where(good, np.where(good, since, 0).astype(np.int64).astype("M8[us]"), NO_TIME)


def is_plausible(numbers: np.ndarray, unit: str) -> np.ndarray:
    """Whether each is a date in the years for which people use the unit."""
    dates = dates_of(numbers, unit)
    first = {"digits": "1800", "excel": "1950"}.get(unit, "1980")
    return (dates >= np.datetime64(first)) & (dates < np.datetime64("2100"))


@np.errstate(invalid="ignore")
def spans_of(numbers: np.ndarray, unit: str) -> np.ndarray:
    """The times since midnight."""
    if unit == "days":
        seconds = np.where(numbers < 1, np.round(numbers * _DAY), np.nan)
    elif unit == "hours":
        seconds = np.where(numbers * 4 == np.round(numbers * 4), numbers * 3600, np.nan)
    else:
        scaled = numbers * (100 if unit == "hh.mm" else 1)
        packed = np.round(scaled) * (1 if unit == "hhmmss" else 100)
        minute, second = packed // 100 % 100, packed % 100
        fits = (abs(scaled - np.round(scaled)) < 1e-6) & (minute < 60) & (second < 60)
        seconds = np.where(fits, packed // 10_000 * 3600 + minute * 60 + second, np.nan)
    good = (seconds >= 0) & (seconds <= _DAY)
    since = np.where(good, seconds * SECOND, 0).astype(np.int64)
    return np.where(good, since.astype("m8[us]"), NO_SPAN)


def _from_digits(numbers: np.ndarray) -> np.ndarray:
    """20240131, which may go on with the hour, the minute and the second."""
    packed = np.zeros(len(numbers), np.int64)
    for digits in (8, 10, 12, 14):
        such = (numbers >= 10 ** (digits - 1)) & (numbers < 10**digits)
        such &= numbers == np.round(numbers)
        packed[such] = numbers[such].astype(np.int64) * 10 ** (14 - digits)
    day, time = np.divmod(packed, 1_000_000)
    return days_of(day // 10_000, day // 100 % 100, day % 100) + spans_of(time, "hhmmss")
