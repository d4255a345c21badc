"""From --bins, --width, --start and --rule to the classes of one axis."""

from fractions import Fraction
from typing import NamedTuple, TypeVar

from regcli import limits
from regcli.core import classes
from regcli.core.classes import Classes
from regcli.errors import DataError, UsageError

Value = TypeVar("Value")
Pair = tuple[Value | None, Value | None]


class AxisRule(NamedTuple):
    bins: int | None = None
    width: Fraction | None = None
    start: Fraction | None = None
    qc: bool = False
    right: bool = False


def make_classes(rule: AxisRule, name: str, extent: tuple[float, float], n: int, unit: Fraction) -> Classes:
    """`unit` is the last decimal place that the values use."""
    low, high = map(classes.decimal, extent)
    start, width = rule.start, rule.width
    if start is not None and start > low:
        raise DataError("start", name=name, start=start, low=extent[0])
    if rule.qc:
        width = width or classes.qc_width(low, high, n, unit, rule.bins)
        found = classes.by_width(low, high, width, low - unit / 2 if start is None else start, rule.right)
    elif width:
        found = classes.by_width(low, high, width, start, rule.right)
        found = Classes(found.start, width, rule.bins or found.count, rule.right)
    elif rule.bins and high > (first := low if start is None else start):
        found = Classes(first, (high - first) / rule.bins, rule.bins, rule.right)
    else:
        found = classes.by_sturges(low, high, n, start, rule.right)
    if found.count > limits.CLASSES:
        raise UsageError("classes", name=name, width=found.width, limit=limits.CLASSES)
    if found.end < high:
        raise DataError("uncovered", name=name, end=found.end, high=extent[1])
    if found.width * 2**48 < max(abs(found.start), abs(found.end)):
        raise DataError("narrow_classes", name=name)
    return found


def axis_rules(
    bins: Pair[int] | None,
    width: Pair[Fraction] | None,
    start: Pair[Fraction] | None,
    rule: str | None,
    closed: str | None,
) -> tuple[AxisRule, AxisRule]:
    """The rules for x and for y."""
    given = zip(bins or (None, None), width or (None, None), start or (None, None))
    x, y = (AxisRule(*values, qc=rule == "qc", right=closed == "right") for values in given)
    return x, y
