"""What the cells of a column mean: numbers, values of a category, or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scl_moa.data.date_text import any_date

BLANKS = ("", "?")
# Missing among numbers. Among words they may be meant: NA is Namibia, and None a level.
NOT_NUMBERS = ("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n")

_PLAIN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_GROUPED = r"\d{1,3}(?:[\s,.'’]\d{2,3})*[\s,.'’]\d{3}(?:[.,]\d+)?"
_ANY_MARK = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"

NUMBER = re.compile(_PLAIN)
DRESSED_NUMBER = re.compile(
    rf"""[-+−–(\s"'=$€£¥]*(?:{_GROUPED}|{_ANY_MARK}|(?i:inf(?:inity)?))[-)\s"'%$€£¥]*"""
)
NUMBER_WITH_UNIT = re.compile(rf"[-+−]?{_ANY_MARK}\s*[^\d\s]{{1,8}}")
DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}|\d\d?:\d\d(?::\d\d)?"
    rf"|(?:\w+,? )?(?:\d\d?[-. ]+{_MONTH}|{_MONTH}\.? \d\d?)[-., ]+(?:\d\d){{1,2}})(?:[ T,].*)?"
    f"|{any_date()}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Spelling:
    """How a table writes numbers, and what the user says stands for a missing value."""

    decimal: str = "."
    thousands: str | None = None
    missing: tuple[str, ...] = ()


def is_text(column: pa.Array) -> bool:
    kind = column.type
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def is_number(column: pa.Array) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_null)
    return any(test(column.type) for test in tests)


def numbers(column: pa.Array, spelling: Spelling) -> tuple[np.ndarray, int | None]:
    """The column with NaN for what is missing, and the first cell that is no number, if any."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    stray = None
    if not (is_number(column) or pa.types.is_boolean(column.type)):
        column, stray = _parsed(column.cast(pa.string()), spelling)
    values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return without_sentinels(values, spelling), stray


def without_sentinels(values: np.ndarray, spelling: Spelling) -> np.ndarray:
    sentinels = sentinels_of(spelling)
    return np.where(np.isin(values, sentinels), np.nan, values) if sentinels else values


def sentinels_of(spelling: Spelling) -> list[float]:
    """The numbers that stand for a missing value."""
    written = (marker.replace(spelling.decimal, ".") for marker in spelling.missing)
    return [float(text) for text in written if NUMBER.fullmatch(text) or "inf" in text[:4]]


def markers_of(spelling: Spelling) -> list[str]:
    """The words that do so among numbers, in lower case."""
    return [*BLANKS, *NOT_NUMBERS, *(marker.lower() for marker in spelling.missing)]


def _parsed(text: pa.Array, spelling: Spelling) -> tuple[pa.Array, int | None]:
    plain = _with_points(text, spelling)
    try:
        return plain.cast(pa.float64()), None
    except pa.ArrowInvalid:
        pass
    absent = pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(text)), pa.array(markers_of(spelling)))
    plain = pc.replace_substring(pc.utf8_trim_whitespace(plain), "−", "-")
    good = pc.match_substring_regex(plain, f"^(?:{_PLAIN}|[+-]?(?i:inf|infinity))$")
    stray = pc.index(pc.or_(good, absent), False).as_py()
    return pc.if_else(good, plain, None), None if stray < 0 else stray


def _with_points(text: pa.Array, spelling: Spelling) -> pa.Array:
    if mark := spelling.thousands:
        mark = r"[ \x{a0}\x{202f}]" if mark.isspace() else rf"\x{{{ord(mark):x}}}"
        grouped = (
            rf"^\s*[+-]?\d{{1,3}}({mark}\d{{2,3}})*{mark}\d{{3}}([{spelling.decimal}]\d*)?\s*$"
        )
        joined = pc.replace_substring_regex(text, mark, "")
        text = pc.if_else(pc.match_substring_regex(text, grouped), joined, text)
    if spelling.decimal == ",":  # a point is then no part of a number
        text = pc.replace_substring(pc.replace_substring(text, ".", "_"), ",", ".")
    return text


def distinct(column: pa.Array) -> tuple[list[Any], np.ndarray]:
    """The column's values, and each cell's index among them, which is -1 for a null."""
    if is_number(column) and not pa.types.is_integer(column.type):
        column = column.cast(pa.float64())
    coded = column.dictionary_encode()
    codes = coded.indices.cast(pa.int64()).fill_null(-1)
    return coded.dictionary.to_pylist(), codes.to_numpy()


def spelled(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def meaning(text: str) -> str:
    """The same for two spellings of one value, such as 1, +1 and 1.0, or true and TRUE."""
    if text.lower() in ("true", "false"):
        return text.capitalize()
    number = re.sub(r",(00?)$", r".\1", text)
    if NUMBER.fullmatch(number) and ("." in number or number[0] == "+"):
        return spelled(float(number)) if float(number).is_integer() else text
    return unicodedata.normalize("NFC", text)


def is_missing(value: Any, spelling: Spelling) -> bool:
    if value is None or value != value:
        return True
    return spelled(value) in BLANKS or spelled(value) in spelling.missing


def typed(texts: Iterable[str]) -> list[Any]:
    """Whole numbers or truth values if all the texts are, and otherwise the texts."""
    texts = list(texts)
    meanings = list(map(meaning, texts))
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", text) for text in meanings):
        return list(map(int, meanings))
    if set(meanings) <= {"True", "False"}:
        return [text == "True" for text in meanings]
    return texts


def natural(text: str) -> tuple[Any, ...]:
    """A sorting key: numbers by size, then words, with day2 before day10."""
    if NUMBER.fullmatch(text):
        return 0, float(text), text
    pieces = re.split("([0-9]+)", text.casefold())
    return 1, [float(piece) if i % 2 else piece for i, piece in enumerate(pieces)], text
