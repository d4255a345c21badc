"""Correlations of many columns at once, each pair on the rows where both are present."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from regcli.arrays import Ints
from regcli.core.distributions import normal_quantile, t_tails
from regcli.core.elimination import Products
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Numbers
from regcli.core.ranks import MOST_EXACT_ROWS, exact_p_value, least_p_value
from regcli.core.sums import Accumulator, Codes, ColumnSet, Sums

# The square of a partial correlation is kept to so many binary places.
_SQUARE_BITS = 180


class Waves(NamedTuple):
    """How many signs agree and disagree: the sides of the medians, and the steps from row to row."""

    large: tuple[int, int]
    small: tuple[int, int] | None


class Correlation(NamedTuple):
    """`squared` is r², exactly, and `sign` that of r. There is no r if either column is constant.

    `sums` are S_xx, S_yy and S_xy. `ranks` are twice the ranks of both columns, if r is of few enough.
    A partial correlation is `given` so many other columns.
    """

    n: int
    squared: Fraction | None
    sign: int
    sums: tuple[Fraction, Fraction, Fraction] | None = None
    ranks: tuple[list[int], list[int]] | None = None
    given: int = 0
    waves: Waves | None = None

    @classmethod
    def of(cls, n: int, s_xx: Fraction, s_yy: Fraction, s_xy: Fraction) -> "Correlation":
        squared = s_xy**2 / (s_xx * s_yy) if s_xx and s_yy else None
        return cls(n, squared, -1 if s_xy < 0 else 1, (s_xx, s_yy, s_xy))

    @property
    def r(self) -> float:
        return math.nan if self.squared is None else self.sign * math.sqrt(self.squared)

    @property
    def df(self) -> int:
        return self.n - 2 - self.given

    @property
    def t(self) -> float:
        if self.squared is None or self.df < 1 or self.waves:
            return math.nan
        if self.squared == 1:
            return self.sign * math.inf
        return self.sign * math.sqrt(min(self.squared * self.df / (1 - self.squared), Fraction(10**300)))

    @property
    def _suits_fisher(self) -> bool:
        """It says little of a few ranks, and would give a perfect match of ranks no width at all."""
        rough = self.ranks is not None and (self.n <= MOST_EXACT_ROWS or self.squared == 1)
        return self.squared is not None and self.df > 1 and not rough and not self.waves

    def interval(self, level: float) -> tuple[float, float]:
        """Fisher's: atanh r is nearly normal, with variance 1/(n − 3)."""
        if not self._suits_fisher:
            return math.nan, math.nan
        reach, r = math.tanh(normal_quantile((1 + level) / 2) / math.sqrt(self.df - 1)), self.r
        return (r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach)

    def fishers_z(self, rho: float) -> float:
        if not self._suits_fisher:
            return math.nan
        # This is atanh r, without the loss of digits as r nears 1.
        return (math.asinh(self.t / math.sqrt(self.df)) - math.atanh(rho)) * math.sqrt(self.df - 1)


Pairs: TypeAlias = Mapping[tuple[int, int], Correlation]


def p_values(pairs: Sequence[Correlation]) -> list[float]:
    tails = t_tails([pair.t for pair in pairs], [pair.df for pair in pairs]).tolist()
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

    def add(self, columns: Sequence[Numbers], counts: Numbers | None, groups: Codes | None = None) -> None:
        if gaps := [column.gaps for column in columns if not column.complete]:
            gappy = np.logical_or.reduce(gaps)
            rows, rest = np.flatnonzero(gappy), np.flatnonzero(~gappy)
            column_sets = [column_set for column in columns for column_set in _with_mask(column.take(rows))]
            self._gappy.add(
                column_sets, counts.take(rows).exact if counts else None, groups and groups.take(rows)
            )
            self._any_gaps = True
            columns, counts = [column.take(rest) for column in columns], counts and counts.take(rest)
            groups = groups and groups.take(rest)
        if rows_left := len(columns[0]):
            column_sets = [
                ColumnSet(Exact.constant(ONE, rows_left)),
                *(ColumnSet(each.exact) for each in columns),
            ]
            self._complete.add(column_sets, counts.exact if counts else None, groups)

    def pairs(
        self, places: Sequence[tuple[int, int]], partial: bool, groups: "Ints | None" = None
    ) -> list[Pairs]:
        """For each group. `groups` gives the group that each code is of. Partial ones need complete rows."""
        groups = np.zeros(1, int) if groups is None else groups
        complete = _by_group(self._complete, groups)
        if partial:
            return [
                _partial(complete.groups(slice(at, at + 1)), places) for at in range(len(complete.matrix))
            ]
        gappy = _by_group(self._gappy, groups) if self._any_gaps else None
        return [
            {(a, b): _pair(complete, gappy, at, a, b) for a, b in places}
            for at in range(len(complete.matrix))
        ]


def _by_group(accumulator: Accumulator, groups: Ints) -> Sums:
    sums = accumulator.finish(groups=len(groups))
    matrix = np.zeros((groups.max() + 1, *sums.matrix.shape[1:]), object)
    np.add.at(matrix, groups, sums.matrix)
    return Sums(matrix, sums.units, sums.weight)


def _pair(complete: Sums, gappy: Sums | None, group: int, a: int, b: int) -> Correlation:
    i, j, p, q = a + 1, b + 1, 3 * a, 3 * b
    sums = [complete.value(*at, group) for at in ((0, 0), (0, i), (0, j), (i, i), (j, j), (i, j))]
    if gappy:
        places = (p, q), (p + 1, q), (p, q + 1), (p + 2, q), (p, q + 2), (p + 1, q + 1)
        sums = [total + gappy.value(*at, group) for total, at in zip(sums, places)]
    n, x, y, xx, yy, xy = sums
    mean_x, mean_y = (x / n, y / n) if n else (x, y)
    return Correlation.of(int(n), xx - x * mean_x, yy - y * mean_y, xy - x * mean_y)


def _partial(sums: Sums, places: Sequence[tuple[int, int]]) -> Pairs:
    """From the inverse of the sums of products. None exists if any column follows from the others."""
    n, size = int(sums.value(0, 0)), len(sums.units)
    factors = Products.of(sums, [True] + [False] * (size - 1)).factor()
    if not (factors.pivots != 0).all():
        return dict.fromkeys(places, Correlation(n, None, 1, given=size - 3))
    rows = factors.rows[0]
    inverse = ((rows.T * factors.reciprocals[0]) @ rows)[1:, 1:]
    squares = {
        (a, b): (inverse[a, b] ** 2 << _SQUARE_BITS) // (inverse[a, a] * inverse[b, b]) for a, b in places
    }
    return {
        (a, b): Correlation(
            n, Fraction(square, 1 << _SQUARE_BITS), -1 if inverse[a, b] > 0 else 1, given=size - 3
        )
        for (a, b), square in squares.items()
    }


def _with_mask(column: Numbers) -> list[ColumnSet]:
    present = ~column.gaps
    rows = np.flatnonzero(present)
    known = column.take(rows).exact if len(rows) else Exact(np.zeros((1, 0)))
    limbs = np.zeros((len(known.limbs), len(present)))
    limbs[:, rows] = known.limbs
    values = Exact(limbs, known.unit)
    return [ColumnSet(Exact(present[None].astype(float))), ColumnSet(values), ColumnSet(values * values)]
