"""The ways in which people write dates and times, and their value in microseconds since 1970."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from regcli.arrays import Floats, Ints

Parts = re.Match[str]
ORDERS = {"dmy": ("day", "month", "year"), "mdy": ("month", "day", "year"), "ymd": ("year", "month", "day")}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "R": 2018, "H": 1988, "S": 1925}
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})(?:[a-z]{{0,6}}|\.)"
_DATES = (
    r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
    r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<third>\d{4}|\d\d)",
    r"(?P<year>\d{4})[-/年] ?(?P<month>\d\d?)月?",
    rf"(?P<era>{'|'.join(_ERAS)})(?P<reign>\d\d?|元)[/.年](?P<month>\d\d?)[/.月](?P<day>\d\d?)日?",
    rf"(?P<day>\d\d?)[- ]{_NAME}[- ,]+(?P<year>\d{{4}}|\d\d)",
    rf"{_NAME}[- ](?:(?P<day>\d\d?),? )?(?P<year>\d{{4}})",
)
_TIME = (
    r"(?:(?P<noon>午[前後]) ?)?(?P<hour>\d\d?)[:時]"
    r"(?:(?P<minute>\d\d?)(?:分|[:分](?P<seconds>\d\d?)(?:[.,](?P<fraction>\d+))?秒?)?)?"
    r"(?: ?(?P<half>[ap]m))?(?: ?(?:z|utc|(?P<side>[-+])(?P<zone>\d\d):?(?P<zone_minutes>\d\d)?))?"
)


@cache
def _patterns() -> list[re.Pattern[str]]:
    forms = [rf"{date}(?: ?\([日月火水木金土]\))?(?:(?:t| *){_TIME})?" for date in _DATES]
    return [re.compile(form, re.IGNORECASE | re.ASCII) for form in (*forms, _TIME)]


def date_parts(cell: str) -> Parts | None:
    # The patterns take a while to compile, and most names with a digit in them can be told from dates sooner.
    if sum(map(str.isdigit, cell)) < 3 and "時" not in cell and "年" not in cell:
        return None
    return next(filter(None, (pattern.fullmatch(cell) for pattern in _patterns())), None)


def is_day(cell: str) -> bool:
    """A date with no time."""
    match = date_parts(cell)
    return bool(match and not match["hour"])


def is_time(cell: str) -> bool:
    """A time with no date."""
    match = date_parts(cell)
    return bool(match and 0 in (match.start("hour"), match.start("noon")))


def as_clock(cell: str) -> str:
    """A cell that is known to be a time, from one field or two, with colons where some write 18.30.00."""
    cell = re.sub(r'[,;|\t" ]+(?=[a-zA-Z+-]|$)', " ", cell).strip()
    return re.sub(r"^(\d\d?)\.(\d\d)\.(\d\d)$", r"\1:\2:\3", cell)


def possible_orders(cells: Sequence[str]) -> tuple[str, ...]:
    """The orders that cells like 01/02/2024 may be in, before their values are checked."""
    matches = [match for cell in cells if (match := date_parts(cell)) and "first" in match.groupdict()]
    if not matches:
        return ("ymd",)
    orders: tuple[str, ...] = ("dmy",) if matches[0]["mark"] == "." else ("dmy", "mdy")
    if len(matches[0]["third"]) == 4:
        return orders
    # With two-digit years, the year is the field that changes least.
    first, second, third = (len({match[part] for match in matches}) for part in ("first", "second", "third"))
    if third == 1 < max(first, second):
        return orders
    return ("ymd",) if first == 1 < third and matches[0]["first"] > "12" else (*orders, "ymd")


def zone_minutes(match: Parts, field: Callable[[int, int], Ints]) -> "Ints | int":
    """By how much the clock of cells that share a shape is ahead of UTC."""
    hours, minutes = (field(*match.span(name)) if match[name] else 0 for name in ("zone", "zone_minutes"))
    return (hours * 60 + minutes) * (-1 if match["side"] == "-" else 1)


def microseconds(match: Parts, field: Callable[[int, int], Ints], order: str) -> Floats:
    """The value of cells that share a shape; NaN for a date that does not exist.

    `field(start, end)` gives each cell's number at that span of the shape.
    """
    written = {name: text for name, text in match.groupdict().items() if text}
    spans = {name: match.span(name) for name, text in written.items() if text.isdigit()}
    for place, name in zip(("first", "second", "third"), ORDERS[order]):
        if place in spans:
            spans[name] = spans[place]

    def part(name: str, default: int = 0) -> Ints:
        return field(*spans[name]) if name in spans else field(0, 0) + default

    year, day = part("year", 1970), part("day", 1)
    if "era" in written:
        year = part("reign", 1) + _ERAS[written["era"].upper()]
    elif "year" in spans and spans["year"][1] - spans["year"][0] <= 2:
        year = year + np.where(year < 69, 2000, 1900)
    month = part("month", _MONTHS.index(written.get("name", "jan").lower()) + 1)
    months = (year - 1970) * 12 + month - 1
    first, following = (
        np.array([months, months + 1], "datetime64[M]").astype("datetime64[D]").astype(np.int64)
    )
    hour, minute, second = part("hour"), part("minute"), part("seconds")
    valid = (
        (month >= 1)
        & (month <= 12)
        & (day >= 1)
        & (first + day <= following)
        & (minute < 60)
        & (second <= 60)
    )
    if "year" in spans:
        valid &= hour <= 24
    if half := written.get("half", written.get("noon")):
        hour = hour % 12 + 12 * (half.lower() in ("pm", "午後"))
    zone = zone_minutes(match, field)
    micro = (((first + day - 1) * 24 + hour) * 3600 + (minute - zone) * 60 + second) * 10**6
    if "fraction" in spans:
        start, end = spans["fraction"]
        micro = micro + field(start, min(end, start + 6)) * 10 ** max(start + 6 - end, 0)
    return np.where(valid, micro, np.nan)
