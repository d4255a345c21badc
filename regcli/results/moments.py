"""An x that is a date is answered as a date."""

import math
from datetime import datetime, timedelta, timezone

from regcli.days import SECONDS_PER_DAY

_EPOCH = datetime(1970, 1, 1)


def answered(value: float, clock: float | None) -> float | datetime | None:
    """A date has a `clock`: the days by which its zone is ahead of UTC.

    It is given to the millisecond. There is none for infinity, or outside the years 1 to 9999.
    """
    if clock is None or not math.isfinite(value):
        return value if math.isfinite(value) else None
    try:
        moment = _EPOCH + timedelta(milliseconds=round((value + clock) * (SECONDS_PER_DAY * 1000)))
    except OverflowError:
        return None
    return (
        moment.replace(tzinfo=timezone(timedelta(seconds=round(clock * SECONDS_PER_DAY))))
        if 0 < abs(clock) < 1
        else moment
    )


def in_days(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - _EPOCH) / timedelta(days=1)
