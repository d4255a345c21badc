"""Whether a row's numbers summarise some other rows, and how likely that is to be chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# For each role, the ways to prove it: a statistic that some column must hold, and what the others may.
_SUMS = ("sum", ("sum", "mean"))
_MEANS = ("mean", ("mean",))
# Beside the counts in a total stand rates, which are means with weights that are not known.
_TOTALS = (("sum", ("sum", "mean", "within")), ("mean", ("mean", "within")))
_WAYS = {
    "": (("sum", ("sum",)), _MEANS),
    "total": _TOTALS,
    "whole": _TOTALS,
    "sum": (_SUMS,),
    "overall": (_SUMS, _MEANS),
    "mean": (_MEANS,),
    "sd": (("sd", ("sd",)), ("population sd", ("population sd",))),
    "variance": (("variance", ("variance",)), ("population variance", ("population variance",))),
    "cv": (("cv", ("cv",)), ("cv%", ("cv%",))),
    "median": (),
}
# Rounding is never allowed to explain more than this share of a number.
_MOST_ROUNDING = 0.02
_DOUBLE_ERROR = 1e-11
# A sum that towers over its parts is hardly ever chance, and a copy of a single row may well be.
_TOWERING, _REPEAT = 1e-4, 0.5


class Moments(NamedTuple):
    """Of one column in some rows. `unit` is the worth of the finest last digit."""

    n: float = 0
    total: float = 0
    squares: float = 0
    low: float = math.inf
    high: float = -math.inf
    unit: float = math.inf

    @classmethod
    def of(cls, value: float, unit: float) -> "Moments":
        return cls() if math.isnan(value) else cls(1, value, value * value, value, value, unit)

    def plus(self, other: "Moments") -> "Moments":
        sums = self.n + other.n, self.total + other.total, self.squares + other.squares
        return Moments(
            *sums, min(self.low, other.low), max(self.high, other.high), min(self.unit, other.unit)
        )

    def statistic(self, name: str) -> float:
        simple = {"sum": self.total, "max": self.high, "min": self.low, "count": self.n}
        mean = self.total / self.n
        if name in simple or name in ("mean", "range"):
            return simple.get(name, mean if name == "mean" else self.high - self.low)
        freedom = self.n if name.startswith("population") else self.n - 1
        variance = max(self.squares - self.total * mean, 0) / freedom if freedom else math.nan
        if name.startswith("cv"):
            return math.sqrt(variance) / mean * (100 if name == "cv%" else 1) if mean else math.nan
        return (
            variance
            if name.endswith("variance")
            else math.sqrt(variance / self.n if name == "error" else variance)
        )


class Span(NamedTuple):
    """Some rows, as far as a summary of them could tell."""

    rows: int
    columns: Sequence[Moments]

    def plus(self, other: "Span") -> "Span":
        if not self.rows or not other.rows:
            return self if self.rows else other
        return Span(self.rows + other.rows, [a.plus(b) for a, b in zip(self.columns, other.columns)])

    def outgrows(self, row: "Span") -> bool:
        """Whether neither these rows, nor these and more, can add up to any number in the row."""
        pairs = [(own, parts) for own, parts in zip(row.columns, self.columns) if own.n]
        return all(parts.low >= 0 and parts.total > abs(own.total) * 1.1 + own.unit for own, parts in pairs)


NO_ROWS = Span(0, ())


class Proof(NamedTuple):
    chance: float
    by_sums: bool


def prove(role: str, row: Span, span: Span) -> Proof | None:
    """A column that is constant in the rows and in their summary, as a year is, says nothing."""
    pairs = [(own, parts) for own, parts in zip(row.columns, span.columns) if own.n and parts.n]
    telling = [(own, parts) for own, parts in pairs if not parts.low == parts.high == own.total]
    ways = _WAYS.get(role, ((role, (role,)),))
    if not telling:
        return Proof(_REPEAT, False) if pairs and role and ways and ways[0][0] in ("sum", "mean") else None
    for lead, others in ways if span.rows > (1 if role else 2) else ():
        chance, led = 1.0, False
        for own, parts in telling:
            found = next(((name, odds) for name in others if (odds := _agreement(name, own, parts))), None)
            if found is None:
                break
            chance, led = chance * found[1], led or found[0] == lead
        else:
            if led:
                return Proof(chance, lead == "sum")
    return None


def _agreement(name: str, own: Moments, parts: Moments) -> float:
    """The chance that a row of data would agree so well with a statistic; 0 if this one does not agree."""
    value = own.total
    if name == "within":
        return float(parts.low <= value <= parts.high)
    # The parts may have been rounded after the statistic was worked out.
    root = math.sqrt(parts.n)
    slack = {"sum": min(parts.n / 2, 1.5 * root), "count": 0, "max": 0.5, "min": 0.5}.get(
        name, min(0.5, 1 / root)
    )
    rounding = min(
        slack * parts.unit, _MOST_ROUNDING * abs(value) if parts.unit >= 1 or name == "sum" else math.inf
    )
    tolerance = own.unit / 2 + rounding + _DOUBLE_ERROR * max(abs(value), -parts.low, parts.high)
    if not abs(value - parts.statistic(name)) <= tolerance:
        return 0
    if name == "sum" and parts.n > 2 and abs(value) > 1.5 * max(-parts.low, parts.high):
        return _TOWERING
    return min(2 * tolerance / (parts.high - parts.low + own.unit), 1) if tolerance < math.inf else 0
