"""Times from a column of date objects, or of text in a format that the user gives."""

import re
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scl_moa.arguments import option
from scl_moa.data import cells
from scl_moa.data.date_text import NO_TIME, Dates, Stamps
from scl_moa.errors import InputError


def is_date(column: pa.Array) -> bool:
    return bool(pa.types.is_timestamp(column.type) or pa.types.is_date(column.type))


def as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):  # Arrow would give 2.0240131e+13
        values, codes = cells.distinct(column)
        texts = pa.array(map(cells.spelled, values), pa.string())
        column = texts.take(pa.array(codes, mask=codes < 0))
    return pc.utf8_trim_whitespace(column.cast(pa.string()))


def is_empty(column: pa.Array, spelling: cells.Spelling) -> np.ndarray:
    markers = [*cells.BLANKS, *cells.NOT_NUMBERS, "nat", *map(str.lower, spelling.missing)]
    text = pc.utf8_lower(as_text(column)).fill_null("")
    return pc.is_in(text, pa.array(markers)).to_numpy(zero_copy_only=False)


def from_objects(column: pa.Array) -> Stamps:
    zone = getattr(column.type, "tz", None)
    column = column.cast(pa.timestamp("us", zone), safe=False)
    utc = column.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
    if zone is None:
        return Stamps(utc)
    local = np.asarray(column.to_pandas().dt.tz_localize(None), "M8[us]")
    return Stamps(local, local - utc)


def only_iso(column: pa.Array, written: str) -> pa.Array:
    """A format is for the text that people typed. A workbook's true dates come in ISO 8601."""
    text = as_text(column)
    is_iso = pc.match_substring_regex(text, r"^\d{4}-\d\d-\d\d")
    return pc.if_else(pc.and_(is_iso, "%Y-%d" not in written), text, None)


def by_format(text: pa.Array, written: str) -> Stamps:
    def read(format: str, **how: bool) -> np.ndarray:
        try:
            dates = pd.to_datetime(values, format=format, errors="coerce", utc=True, **how)
        except (ValueError, re.error) as error:
            raise InputError(f"Cannot use {option('time_format', written)}: {error}.") from None
        return np.asarray(dates.dt.tz_localize(None), "M8[us]")

    values = text.to_pandas()
    utc = local = read(written)
    if written.endswith(("%z", "%Z")):
        local = np.where(np.isnat(utc), NO_TIME, read(written[:-2].rstrip(), exact=False))
    elif "%z" in written:
        local = utc.copy()
        for row in np.flatnonzero(~np.isnat(utc)):
            local[row] = datetime.strptime(values[row], written).replace(tzinfo=None)
    elif "%" not in written:  # pandas' own names, such as ISO8601
        stamps = Dates(text).read_certain()
        local = np.where(stamps.local - stamps.ahead == utc, stamps.local, utc)
    return Stamps(local, local - utc)
