"""The line from a correlation table, by the textbook's coding: u and v count classes from a central one."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from regcli.arrays import BigInts
from regcli.core.classes import Classes
from regcli.lazy import lazy


@dataclass(frozen=True)
class Margin:
    """One axis. `totals` are the frequencies f of its classes."""

    classes: Classes
    totals: BigInts

    @lazy
    def origin(self) -> int:
        """The class that holds the mean. Its midpoint is the provisional mean."""
        n = self.totals.sum()
        return (2 * (self.totals * np.arange(len(self.totals))).sum() + n) // (2 * n)

    @lazy
    def codes(self) -> BigInts:
        return (np.arange(len(self.totals)) - self.origin).astype(object)

    def moment(self, power: int) -> int:
        return (self.codes**power * self.totals).sum()

    @property
    def squares(self) -> Fraction:
        return self.moment(2) - Fraction(self.moment(1) ** 2, self.moment(0))

    @property
    def mean(self) -> Fraction:
        return self.classes.midpoint(self.origin) + self.classes.width * Fraction(
            self.moment(1), self.moment(0)
        )


class CodedTable:
    """`counts` has a row for each class of y. Each row of data stands at the midpoints of its classes."""

    def __init__(self, x: Classes, y: Classes, counts: BigInts) -> None:
        self.counts = counts
        self.x, self.y = Margin(x, counts.sum(axis=0)), Margin(y, counts.sum(axis=1))
        self.n: int = self.x.moment(0)
        # Σvf within each class of x, and Σuf within each class of y.
        self.x_cross, self.y_cross = self.y.codes @ counts, counts @ self.x.codes
        self.cross: int = self.x.codes @ self.x_cross
        self.products = self.cross - Fraction(self.x.moment(1) * self.y.moment(1), self.n)

    @property
    def line(self) -> tuple[float, float, float]:
        """The intercept, the slope and r. They are NaN if one class holds every x."""
        s_uu, s_vv, s_uv = self.x.squares, self.y.squares, self.products
        if not s_uu:
            return math.nan, math.nan, math.nan
        slope = s_uv / s_uu * self.y.classes.width / self.x.classes.width
        r = math.copysign(math.sqrt(s_uv**2 / (s_uu * s_vv)), s_uv) if s_vv else math.nan
        return float(self.y.mean - slope * self.x.mean), float(slope), r
