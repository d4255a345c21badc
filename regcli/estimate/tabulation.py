"""From the rules for its axes to a correlation table."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from regcli import limits
from regcli.core import classes
from regcli.core.classes import Classes
from regcli.core.coded import CodedTable
from regcli.core.exact import common_unit
from regcli.design.rows import Rows
from regcli.errors import DataError, UsageError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.scatter import Points, Scatter


class AxisRule(NamedTuple):
    bins: int | None = None
    width: Fraction | None = None
    start: Fraction | None = None
    qc: bool = False
    right: bool = False


def _classes(rule: AxisRule, name: str, extent: tuple[float, float], n: int, unit: Fraction) -> Classes:
    """`unit` is the last decimal place that the values use."""
    low, high = map(classes.decimal, extent)
    start, width = rule.start, rule.width
    if start is not None and start > low:
        raise DataError("start", name=name, start=start, low=extent[0])
    if rule.qc:
        width = width or classes.qc_width(low, high, n, unit, rule.bins)
        made = classes.by_width(low, high, width, low - unit / 2 if start is None else start, rule.right)
    elif width:
        made = classes.by_width(low, high, width, start, rule.right)
        made = Classes(made.start, width, rule.bins or made.count, rule.right)
    elif rule.bins and high > (first := low if start is None else start):
        made = Classes(first, (high - first) / rule.bins, rule.bins, rule.right)
    else:
        made = classes.by_sturges(low, high, n, start, rule.right)
    if made.count > limits.CLASSES:
        raise UsageError("classes", name=name, width=made.width, limit=limits.CLASSES)
    if made.end < high:
        raise DataError("uncovered", name=name, end=made.end, high=extent[1])
    if made.width * 2**48 < max(abs(made.start), abs(made.end)):
        raise DataError("narrow_classes", name=name)
    return made


def _own_classes(rule: AxisRule, midpoints: Sequence[float]) -> AxisRule:
    """A table that was given as input keeps its classes, if they are equal and none other is asked for."""
    if not midpoints or rule != AxisRule(right=rule.right):
        return rule
    points = sorted(set(map(classes.decimal, midpoints)))
    width = common_unit(point - points[0] for point in points)
    if points[-1] - points[0] != width * (len(points) - 1):
        return rule
    return rule._replace(bins=len(points), width=width, start=points[0] - width / 2)


def x_and_y(rows: Rows) -> Points:
    model = rows.design.model
    return Points([rows.values(model.terms[0].expressions[0]), rows.values(model.response)], rows.counts)


def tabulate(
    fitted: FittedModel, pairs: Scatter, rules: Sequence[AxisRule], midpoints: Mapping[str, Sequence[float]]
) -> CodedTable:
    """`pairs` holds `x_and_y` of every row, and `rules` are for x and for y."""
    names, n = (fitted.names[1], fitted.model.response_name), int(fitted.sums.n[0])
    units = [min(unit, Fraction(1)) for unit in fitted.sums.products.units[1:]]
    x, y = (
        _classes(_own_classes(rule, midpoints.get(name, ())), name, (low, high), n, unit)
        for rule, name, (low, high), unit in zip(rules, names, pairs.extents.tolist(), units)
    )
    counts = pairs.tally(lambda chunk: y.index(chunk[1]) * x.count + x.index(chunk[0]), x.count * y.count)
    return CodedTable(x, y, counts.reshape(y.count, x.count).astype(object))
