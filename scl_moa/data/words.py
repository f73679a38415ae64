"""Free text as hashed words, which needs no vocabulary."""

import re
import unicodedata
import zlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

WORD_CODES = 1 << 18
WORD_FEATURES = 1 << 12
"""A learner that needs dense rows gets the codes folded into so many features."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese, where each sign is taken alone
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\u0e00-\u0eff"  # not all in \w
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_WORD = re.compile(rf"[{_UNSPACED}{_EMOJI}!?]|(?:[^\W{_UNSPACED}]|[{_MARKS}]){{2,}}")


def as_text(column: pa.Array) -> pa.Array:
    return column.cast(pa.string())


def words_of(columns: Sequence[pa.Array]) -> np.ndarray:
    """For each row, the sorted codes of its words. A word has another code in each column."""
    words = np.empty(len(columns[0]), object)
    for row, texts in enumerate(zip(*(as_text(c).to_pylist() for c in columns), strict=True)):
        words[row] = np.array(codes_of(texts), np.int32)
    return words


def codes_of(texts: Sequence[str | None]) -> list[int]:
    """Those of one row."""
    codes = {
        zlib.crc32(word.encode(), column) % WORD_CODES
        for column, text in enumerate(texts)
        for word in _WORD.findall(unicodedata.normalize("NFKC", text or "").casefold())
    }
    return sorted(codes)
