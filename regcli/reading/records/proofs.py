"""Whether a row's numbers summarise some other rows, and how likely that is to be chance."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

# Rounding is never allowed to explain more than this share of a sum, or of a statistic of whole numbers.
_MOST_ROUNDING = 0.02
_DOUBLE_ERROR = 1e-11
# A sum of three or more that is this many times the largest of them is hardly ever chance.
_TOWERS, _TOWERING_CHANCE = 1.5, 1e-4
# A copy of a single row may well be.
_REPEAT_CHANCE = 1.0


class Moments(NamedTuple):
    """Of one column in some rows. `squares` are about the mean, and `unit` is the finest last digit's."""

    n: int = 0
    total: float = 0
    squares: float = 0
    low: float = math.inf
    high: float = -math.inf
    unit: float = math.inf

    @classmethod
    def of(cls, value: float, unit: float) -> "Moments":
        return cls() if math.isnan(value) else cls(1, value, 0, value, value, unit)

    def plus(self, other: "Moments") -> "Moments":
        if not self.n or not other.n:
            return self if self.n else other
        n, apart = self.n + other.n, self.mean - other.mean
        squares = self.squares + other.squares + apart * apart * self.n * other.n / n
        ends = min(self.low, other.low), max(self.high, other.high)
        return Moments(n, self.total + other.total, squares, *ends, min(self.unit, other.unit))

    @property
    def mean(self) -> float:
        return self.total / self.n

    @property
    def variance(self) -> float:
        return self.squares / (self.n - 1) if self.n > 1 else math.nan


class Span(NamedTuple):
    """Some rows, as far as a summary of them could tell."""

    rows: int
    columns: Sequence[Moments]

    def plus(self, other: "Span") -> "Span":
        if not self.rows or not other.rows:
            return self if self.rows else other
        return Span(self.rows + other.rows, [a.plus(b) for a, b in zip(self.columns, other.columns)])

    def contains(self, other: "Span") -> bool:
        """Whether the other's numbers all lie within the range of these."""
        return all(
            own.low <= its.low and its.high <= own.high for own, its in zip(self.columns, other.columns)
        )

    def outgrows(self, row: "Span") -> bool:
        """Whether neither these rows, nor these and more, can add up to any number in the row."""
        pairs = [(own, parts) for own, parts in zip(row.columns, self.columns) if own.n]
        most = 1 + _MOST_ROUNDING
        return all(parts.low >= 0 and parts.total > abs(own.total) * most + own.unit for own, parts in pairs)

    def is_half_of(self, whole: "Span") -> bool:
        """Whether this row, which is among the whole, towers over the others and is their sum."""
        halves = [
            own.total > 0 and math.isclose(2 * own.total, every.total, rel_tol=1e-4)
            for own, every in zip(self.columns, whole.columns)
        ]
        return whole.rows > 5 and bool(halves) and all(halves)


NO_ROWS = Span(0, ())

_STATISTICS: dict[str, Callable[[Moments], float]] = {
    "sum": lambda m: m.total,
    "mean": lambda m: m.mean,
    "max": lambda m: m.high,
    "min": lambda m: m.low,
    "range": lambda m: m.high - m.low,
    "count": lambda m: m.n,
    "variance": lambda m: m.variance,
    "population variance": lambda m: m.squares / m.n,
    "sd": lambda m: math.sqrt(m.variance),
    "population sd": lambda m: math.sqrt(m.squares / m.n),
    "error": lambda m: math.sqrt(m.variance / m.n),
    "cv": lambda m: math.sqrt(m.variance) / m.mean if m.total else math.nan,
    "cv%": lambda m: 100 * math.sqrt(m.variance) / m.mean if m.total else math.nan,
}
# For each role, the ways to prove it. Some column holds a way's first statistic, and each holds one of them.
# Beside the counts in a total stand rates, which are means with unknown weights, and so "within" the range.
_TOTALS = [("sum", "mean", "within"), ("mean", "within")]
_WAYS: dict[str, Sequence[tuple[str, ...]]] = {
    "": [("sum",), ("mean",), ("sd",)],
    "total": _TOTALS,
    "whole": _TOTALS,
    "sum": [("sum", "mean")],
    "overall": [("sum", "mean"), ("mean",)],
    "sigma": [("sum",), ("sd",), ("population sd",)],
    "sd": [("sd",), ("population sd",)],
    "variance": [("variance",), ("population variance",)],
    "cv": [("cv",), ("cv%",)],
    **{role: [(role,)] for role in ("mean", "max", "min", "range", "count", "error")},
}


class Proof(NamedTuple):
    """With `repeats`, the row only copies the rows that it would summarise."""

    chance: float
    by_sums: bool
    repeats: bool = False


def prove(role: str, row: Span, span: Span) -> Proof | None:
    """A column that is constant in the rows and in their summary, as a year is, says nothing."""
    pairs = [(own, parts) for own, parts in zip(row.columns, span.columns) if own.n and parts.n]
    telling = [(own, parts) for own, parts in pairs if not parts.low == parts.high == own.total]
    ways = _WAYS.get(role, ())
    if not telling:
        additive = any(way[0] in ("sum", "mean") for way in ways)
        return Proof(_REPEAT_CHANCE, by_sums=False, repeats=True) if pairs and additive else None
    if span.rows < 2:
        return None
    for way in ways:
        chance, led = 1.0, False
        for own, parts in telling:
            agreeing = [(name, odds) for name in way if (odds := _agreement(name, own, parts))]
            if not agreeing:
                break
            chance, led = chance * agreeing[0][1], led or agreeing[0][0] == way[0]
        else:
            if led:
                return Proof(chance, by_sums=way[0] == "sum")
    return None


def _agreement(name: str, own: Moments, parts: Moments) -> float:
    """The chance that a row of data would agree so well with a statistic; 0 if this one does not agree."""
    value, largest = own.total, max(-parts.low, parts.high)
    if name == "within":
        return float(parts.low <= value <= parts.high)
    tolerance = own.unit / 2 + _rounding(name, value, parts) + _DOUBLE_ERROR * max(abs(value), largest)
    if not abs(value - _STATISTICS[name](parts)) <= tolerance < math.inf:
        return 0
    if name == "sum" and parts.n > 2 and abs(value) > _TOWERS * largest:
        return _TOWERING_CHANCE
    return min(2 * tolerance / (parts.high - parts.low + own.unit), 1)


def _rounding(name: str, value: float, parts: Moments) -> float:
    """How far a statistic may be off, if the parts were rounded after it was worked out.

    Each is off by up to half a unit, with an SD of 0.3 units. These bounds are over three SDs of the result.
    """
    root = math.sqrt(parts.n)
    units = {"sum": min(parts.n / 2, 1.5 * root), "count": 0, "max": 0.5, "min": 0.5}.get(
        name, min(0.5, 1 / root)
    )
    capped = name == "sum" or parts.unit >= 1
    return min(units * parts.unit, _MOST_ROUNDING * abs(value) if capped else math.inf)
