"""Correlations of many columns at once, each pair on the rows where both are present."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.core.distributions import normal_quantile, t_tails
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Numbers
from regcli.core.ranks import MOST_EXACT_ROWS, exact_p_value, least_p_value
from regcli.core.sums import Accumulator, ColumnSet


class Correlation(NamedTuple):
    """`squared` is r², exactly, and `sign` that of r.

    There is no r if either column is constant. `ranks` are twice the ranks of both columns, if r is of few
    enough.
    """

    n: int
    squared: Fraction | None
    sign: int
    ranks: tuple[list[int], list[int]] | None = None

    @property
    def r(self) -> float:
        return math.nan if self.squared is None else self.sign * math.sqrt(self.squared)

    @property
    def t(self) -> float:
        if self.squared is None or self.n < 3:
            return math.nan
        return (
            math.sqrt(min(self.squared * (self.n - 2) / (1 - self.squared), Fraction(10**300)))
            if self.squared < 1
            else math.inf
        )

    def interval(self, level: float) -> tuple[float, float]:
        """Fisher's: atanh r is nearly normal, with variance 1/(n − 3)."""
        # Fisher's says little of a few ranks, and would give a perfect match of ranks no width at all.
        rough = self.ranks is not None and (self.n <= MOST_EXACT_ROWS or self.squared == 1)
        if self.squared is None or self.n < 4 or rough:
            return math.nan, math.nan
        reach, r = math.tanh(normal_quantile((1 + level) / 2) / math.sqrt(self.n - 3)), self.r
        return (r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach)


def p_values(pairs: Sequence[Correlation]) -> list[float]:
    tails = t_tails([pair.t for pair in pairs], [pair.n - 2 for pair in pairs]).tolist()
    return [
        tail if pair.ranks is None or math.isnan(tail) else _of_ranks(*pair.ranks, tail)
        for pair, tail in zip(pairs, tails)
    ]


def _of_ranks(a: list[int], b: list[int], by_t: float) -> float:
    return exact_p_value(a, b) if len(a) <= MOST_EXACT_ROWS else max(by_t, least_p_value(a, b))


class PairSums:
    """Complete rows need only the plain sums.

    For rows with gaps, each column brings its square and a mask.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._complete, self._gappy = Accumulator(size + 1), Accumulator(3 * size)
        self._any_gaps = False

    def add(self, columns: Sequence[Numbers], counts: Numbers | None) -> None:
        if gaps := [column.gaps for column in columns if not column.complete]:
            gappy = np.logical_or.reduce(gaps)
            rows, rest = np.flatnonzero(gappy), np.flatnonzero(~gappy)
            column_sets = [column_set for column in columns for column_set in _with_mask(column.take(rows))]
            self._gappy.add(column_sets, counts.take(rows).exact if counts else None)
            self._any_gaps = True
            columns, counts = [column.take(rest) for column in columns], counts and counts.take(rest)
        if rows_left := len(columns[0]):
            column_sets = [
                ColumnSet(Exact.constant(ONE, rows_left)),
                *(ColumnSet(column.exact) for column in columns),
            ]
            self._complete.add(column_sets, counts.exact if counts else None)

    def pairs(self) -> dict[tuple[int, int], Correlation]:
        complete = self._complete.finish()
        gappy = self._gappy.finish() if self._any_gaps else None
        correlations = {}
        for a in range(self._size):
            for b in range(a + 1, self._size):
                i, j, p, q = a + 1, b + 1, 3 * a, 3 * b
                sums = [complete.value(*at) for at in ((0, 0), (0, i), (0, j), (i, i), (j, j), (i, j))]
                if gappy:
                    places = (p, q), (p + 1, q), (p, q + 1), (p + 2, q), (p, q + 2), (p + 1, q + 1)
                    sums = [total + gappy.value(*at) for total, at in zip(sums, places)]
                n, x, y, xx, yy, xy = sums
                spread, product = (n * xx - x * x) * (n * yy - y * y), n * xy - x * y
                correlations[a, b] = Correlation(
                    int(n), product**2 / spread if spread else None, -1 if product < 0 else 1
                )
        return correlations


def _with_mask(column: Numbers) -> list[ColumnSet]:
    present = ~column.gaps
    rows = np.flatnonzero(present)
    known = column.take(rows).exact if len(rows) else Exact(np.zeros((1, 0)))
    limbs = np.zeros((len(known.limbs), len(present)))
    limbs[:, rows] = known.limbs
    values = Exact(limbs, known.unit)
    return [ColumnSet(Exact(present[None].astype(float))), ColumnSet(values), ColumnSet(values * values)]
