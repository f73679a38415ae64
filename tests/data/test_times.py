import dataclasses
import json
import re
from datetime import date, datetime, time, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from support.tables import whole

import scl_moa as scl
from scl_moa.data.readers.opening import open_tables
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.times import Clock, settle_clock

# The first chunks have no day above 12.
HOURS = pd.date_range("1999-12-01 00:07:09", periods=200, freq="317min")
MINUTES, DAYS = HOURS.floor("min"), HOURS.floor("D")
MONTHS = pd.date_range("1999-01-01", periods=30, freq="MS")
BERLIN = pd.date_range("2024-03-30 20:00", periods=40, freq="30min", tz="Europe/Berlin")


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr("scl_moa.data.readers.frames.chunk_rows", lambda _: 32)


def chunks(data):
    [table] = open_tables(data, FileOptions())
    return [(table, chunk) for chunk in table.chunks()]


def settled(*columns, written=None, dated=False, argument="time"):
    """The clock as a saved model has it, the notes, and the chunks."""
    parts = chunks(pd.DataFrame({f"c{i}": column for i, column in enumerate(columns)}))
    names = parts[0][0].names
    clock, notes = settle_clock(iter(parts), names, written, dated=dated, argument=argument)
    stored = Clock(**json.loads(json.dumps(dataclasses.asdict(clock))))
    assert stored == clock
    return stored, " ".join(notes), parts


def times(*columns, local=False, optional=False, **options):
    clock, _, parts = settled(*columns, **options)
    if local:
        return np.concatenate([clock.local_times(*part) for part in parts])
    return np.concatenate([clock.times(*part, optional=optional) for part in parts])


def equal(found, expected):
    assert found.dtype == "M8[us]"
    np.testing.assert_array_equal(found, np.asarray(expected, "M8[us]"))


def spell(stamps, format):
    """%-d and its like, which only some systems have, are without a leading zero."""
    marked = re.sub("%-", "~%", format)
    return [re.sub("~0?", "", stamp.strftime(marked)) for stamp in stamps]


SPELLINGS = [
    *((DAYS, f) for f in ("%-d %b %Y", "%d.%m.%Y", "%-d-%b-%y", "%-m/%-d/%y", "%d/%m/%y")),
    *((DAYS, f) for f in ("%A, %B %-d, %Y", "%Y/%-m/%-d", "%d%b%Y", "%Y-%b-%d", "%-d. %-m. %Y")),
    *((DAYS, f) for f in ("%Y年%-m月%-d日", " %m-%d-%Y ", "%y-%m-%d", "%-dth %B %Y")),
    *((MINUTES, f) for f in ("%-m/%-d/%Y %-I:%M %p", "%d.%m.%Y, %H:%M", "%b %d, %Y at %I:%M%p")),
    *((HOURS, f) for f in ("%Y-%m-%dT%H:%M:%SZ", "%Y%m%dT%H%M%S", "%d/%m/%Y %H.%M.%S")),
    *((HOURS, f) for f in ("%a, %d %b %Y %H:%M:%S GMT", "%a %b %d %H:%M:%S +0000 %Y")),
    *((HOURS, f) for f in ("%d/%b/%Y:%H:%M:%S +0000", "%Y-%m-%d %H:%M:%S,000 UTC")),
    *((MONTHS, f) for f in ("%Y-%m", "%b %Y", "%m/%Y")),
]


@pytest.mark.parametrize(("stamps", "format"), SPELLINGS, ids=[f for _, f in SPELLINGS])
def test_dates_are_read_as_they_were_written_and_are_no_categories(stamps, format):
    texts = spell(stamps, format)
    equal(times(texts), stamps)
    frame = pd.DataFrame({"when": texts, "x": 0.5, "y": np.arange(len(texts)) % 2})
    assert "Left out as dates or times: 'when'." in whole(frame).notes


def test_precision_may_change_from_row_to_row():
    texts = ["2024-01-01", "2024-01-01T05", "2024-01-01 05:30", "2024-01-01 05:30:01.25"]
    texts += ["2024-01-01T05:30:02.123456789", "2024-1-2 3:4", "2024-01-02T01:00:00-03:30"]
    expected = [pd.Timestamp(text).to_datetime64() for text in texts]
    equal(times(texts), expected)
    equal(times(["31.12.2023 24:00"]), ["2024-01-01"])


@pytest.mark.parametrize(
    ("column", "written"),
    [
        (BERLIN, None),
        ([stamp.isoformat() for stamp in BERLIN], None),
        ([stamp.isoformat() for stamp in BERLIN], "ISO8601"),
        ([datetime.fromisoformat(stamp.isoformat()) for stamp in BERLIN], None),
        (spell(BERLIN, "%d.%m.%Y %H:%M %z"), None),
        (spell(BERLIN, "%d.%m.%Y %H:%M %z"), "%d.%m.%Y %H:%M %z"),
        (spell(BERLIN, "%H:%M %z %d.%m.%Y"), "%H:%M %z %d.%m.%Y"),
    ],
    ids=range(7),
)
def test_a_zone_gives_utc_and_the_time_on_the_wall(column, written):
    equal(times(column, written=written), BERLIN.tz_convert(None))
    equal(times(column, written=written, local=True), BERLIN.tz_localize(None))


@pytest.mark.parametrize(
    "days", [spell(DAYS, "%d/%m/%Y"), DAYS.date, DAYS, list(map(int, spell(DAYS, "%Y%m%d")))]
)
@pytest.mark.parametrize(
    "hours",
    [
        *(spell(MINUTES, f) for f in ("%H.%M.%S", "%-I:%M %p", "%H%M", "%H%M%S", "%H.%M")),
        MINUTES.time,
        MINUTES - DAYS,
        np.round((MINUTES - DAYS) / pd.Timedelta("1D"), 6),
    ],
)
def test_a_date_and_a_time_of_day_in_two_columns(days, hours):
    equal(times(days, hours), MINUTES)


def test_a_format_covers_the_date_or_all_columns():
    days, hours = spell(DAYS, "%d|%m|%Y"), spell(MINUTES, "%H:%M")
    for written in ("%d|%m|%Y", "%d|%m|%Y %H:%M"):
        equal(times(days, hours, written=written), MINUTES)
        equal(times(DAYS, hours, written=written), MINUTES)
        equal(times(spell(DAYS, "%Y-%m-%d"), hours, written=written), MINUTES)
    parts = HOURS.year, HOURS.month, HOURS.day, HOURS.hour
    equal(times(*parts, written="%Y %m %d %H"), HOURS.floor("h"))
    equal(times(DAYS, HOURS.hour), HOURS.floor("h"))


@pytest.mark.parametrize(
    ("numbers", "note"),
    [
        (((HOURS - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D")).round(6), "Excel"),
        ([stamp.timestamp() for stamp in HOURS], "Unix seconds"),
        ([str(int(stamp.timestamp()) * 1000) for stamp in HOURS], "Unix milliseconds"),
        (list(map(float, spell(HOURS, "%Y%m%d%H%M%S"))), "digits"),
    ],
)
def test_numbers_stand_for_dates_only_where_dates_are_needed(numbers, note):
    equal(times(numbers, dated=True), HOURS)
    assert re.search(f"{note}.* is 1999-12-01 00:07:09", settled(numbers, dated=True)[1])
    np.testing.assert_array_equal(times(numbers), np.array(numbers, float))


def test_numbers_may_be_named_or_stand_among_dates():
    equal(times([0, 90], written="unix"), ["1970-01-01", "1970-01-01T00:01:30"])
    equal(times([1949.0, 1950.0], written="%Y", dated=True), ["1949", "1950"])
    equal(times(["45303", "13/01/2024"]), ["2024-01-12", "2024-01-13"])


@pytest.mark.parametrize(
    ("stamps", "format"),
    [
        (MONTHS, "%d/%m/%Y"),
        (MINUTES[:40], "%m/%d/%Y %I:%M %p"),
        (pd.date_range("2024-01-01", periods=60), "%y-%m-%d"),
        (pd.date_range("2024-01-01", periods=60), "%y-%b-%d"),
    ],
)
def test_a_column_that_fits_two_orders_is_refused_with_the_right_format(stamps, format):
    with pytest.raises(scl.InputError, match=f"time_format='{format}'"):
        settled(spell(stamps, format))
    equal(times(spell(stamps, format), written=format), stamps)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([["13/01/2024", "01/14/2024"]], "row 2 .*'01/14/2024'.* day first"),
        ([["13/01/2024"] * 40 + ["01/14/2024"]], "row 41 .*'01/14/2024'.* day first"),
        ([["2023-02-28", "2023-02-29"]], "row 2 .*'2023-02-29'"),
        ([["2024-01-01 13:00 pm"]], "row 1"),
        ([["2024-01-01 10:00 EST"]], "row 1"),
        ([["Jan 1 10:00"]], "row 1"),
        ([["٢٠٢٤-٠١-٠١"]], "row 1"),
        ([["2024-01-01", "soon"]], "row 2 .*'soon'"),
        ([[0, 1, 2]], "row 1 .* number 0"),
        ([[2019, 2020]], "number 2019"),
        ([[45000, 1.7e9]], "row 2"),
        ([["18:00"], ["2024-01-01"]], "date's column first"),
        ([["2024-01-01"], [1875]], "1875, which is no time of day"),
        ([["2024-01-01"], ["25:00"]], "'2024-01-01 25:00'"),
        ([[2024], [1], [1]], "takes one column"),
    ],
)
def test_what_is_no_time_is_refused_under_the_name_of_its_option(columns, message):
    with pytest.raises(scl.InputError, match=message) as raised:
        times(*columns, dated=True, optional=True, argument="label_time")
    assert "label_time" in str(raised.value)


def test_empty_cells_are_allowed_only_on_request():
    gaps = [None] * 40 + ["", "NA", "?"]
    equal(times([*gaps, "13.01.2024"], optional=True), ["NaT"] * 43 + ["2024-01-13"])
    np.testing.assert_array_equal(times([*gaps, "7"], optional=True), [np.nan] * 43 + [7])
    with pytest.raises(scl.InputError, match="row 1 of the data has no time"):
        times([*gaps, "13.01.2024"])


def test_a_stored_clock_reads_single_new_rows():
    def one(clock, *row):
        return clock.times(*chunks([{f"c{i}": cell for i, cell in enumerate(row)}])[0])

    month_first, notes, _ = settled(spell(DAYS, "%m/%d/%Y"))
    assert "month first: 12/01/1999 is 1999-12-01" in notes
    paris = datetime(2024, 2, 3, 1, tzinfo=timezone(timedelta(hours=1)))
    for cell in ("02/03/2024", "2024-02-03", date(2024, 2, 3), pd.Timestamp("2024-02-03"), paris):
        equal(one(month_first, cell), ["2024-02-03"])
    excel = settled([45000], [0.5])[0]
    equal(one(excel, 45325, 0.25), ["2024-02-03T06"])
    equal(one(excel, date(2024, 2, 3), time(6)), ["2024-02-03T06"])
    iso = settled(["2024-01-01"])[0]
    equal(one(iso, "13/02/2024"), ["2024-02-13"])
    with pytest.raises(scl.InputError, match="'02/03/2024'"):
        one(iso, "02/03/2024")


def test_no_more_is_read_than_it_takes():
    parts = iter(chunks(pd.DataFrame({"t": spell(DAYS, "%d/%m/%Y")})))
    settle_clock(parts, ["t"], None, dated=False)
    assert next(parts)[1].start == 32 * (np.argmax(DAYS.day > 12) // 32 + 1)
