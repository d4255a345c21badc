"""The parts of dates, and dates compared with one that a user has written. Both go by the local clock."""

from functools import cache
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.numbers import Numbers
from regcli.days import MICROSECONDS_PER_DAY
from regcli.reading.cells import dates
from regcli.reading.cells.grammar import tidy

_SECOND = 10**6
_HOUR, _DAY = 3600 * _SECOND, MICROSECONDS_PER_DAY
# 1970-01-01 was a Thursday.
_DAYS_SINCE_MONDAY = 3
# A column of times alone may pass 24:00, but not a year.
_LONGEST_TIME = 366 * _DAY


class Period(NamedTuple):
    """What a written date stands for, in microseconds: 2024-03 is that whole month, and 09:30 an instant."""

    start: float
    end: float
    zoned: bool
    time_of_day: bool


@cache
def period(text: str) -> Period | None:
    """None unless it is a date whose order is beyond doubt, or a time."""
    text = tidy(text)
    match = dates.date_parts(text)
    if match is None or "first" in match.groupdict():
        return None
    start = float(dates.microseconds(match, lambda at, to: np.array([int(text[at:to] or 0)]), "ymd")[0])
    if np.isnan(start):
        return None
    if match["hour"]:
        end = start + 1
    elif match.groupdict().get("day"):
        end = start + _DAY
    else:
        following = np.datetime64(int(start), "us").astype("datetime64[M]") + 1
        end = float(following.astype("datetime64[us]").astype(np.int64))
    zoned = bool(match["zone"]) or text.lower().endswith(("z", "utc"))
    return Period(start, end, zoned, dates.is_time(text))


def sides(column: Numbers, text: str) -> Floats:
    """-1 for each date before the period, 0 within it, and 1 after it."""
    span = period(text)
    assert span is not None
    moments = np.rint((column.values if span.zoned else column.local) * _DAY)
    if span.time_of_day:
        moments = np.where(np.abs(moments) > _LONGEST_TIME, moments % _DAY, moments)
    return np.where(np.isnan(moments), np.nan, (moments >= span.end) - (moments < span.start).astype(float))


def part_of(column: Numbers, part: str) -> Floats:
    """Months count from 1, and weekdays from 1 for Monday."""
    days, of_day = np.divmod(np.rint(column.local * _DAY), _DAY)
    if part == "hour":
        return of_day // _HOUR
    if part == "weekday":
        return (days + _DAYS_SINCE_MONDAY) % 7 + 1
    whole_days = np.nan_to_num(days).astype(np.int64).astype("datetime64[D]")
    years, months = np.divmod(whole_days.astype("datetime64[M]").astype(np.int64), 12)
    return np.where(np.isnan(days), np.nan, years + 1970 if part == "year" else months + 1)
