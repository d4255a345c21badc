"""An x that is a date is answered as a date."""

import math
from datetime import datetime, timedelta

_EPOCH = datetime(1970, 1, 1)


def answered(value: float, is_date: bool) -> float | datetime | None:
    """A date is given to the millisecond. There is none for infinity, or outside the years 1 to 9999."""
    if not math.isfinite(value):
        return None
    try:
        return _EPOCH + timedelta(milliseconds=round(value * 86_400_000)) if is_date else value
    except OverflowError:
        return None


def in_days(moment: datetime) -> float:
    return (moment - _EPOCH) / timedelta(days=1)
