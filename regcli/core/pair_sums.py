"""The exact sums of many columns at once, each pair on the rows where both are present."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Ints
from regcli.core.accumulator import Accumulator
from regcli.core.correlation import Correlation
from regcli.core.elimination import Products
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Numbers
from regcli.core.rounding import nearest
from regcli.core.sums import Codes, ColumnSet, Sums, whole_numbers
from regcli.core.wide_products import shifted_product

# The square of a partial correlation is right to so many binary places.
_PARTIAL_BITS = 180


class Places(NamedTuple):
    """The first column of each pair, and the second."""

    a: Ints
    b: Ints


class PairTotals(NamedTuple):
    """Σ1, Σx, Σy, Σx², Σy² and Σxy, in multiples of a weight and of the columns' units."""

    count: BigInts  # type: ignore[assignment]
    x: BigInts
    y: BigInts
    xx: BigInts
    yy: BigInts
    xy: BigInts

    @classmethod
    def of(cls, matrix: BigInts, x: "Ints | int", y: "Ints | int") -> "PairTotals":
        """For each group, and within it each pair of columns. Column 0 is the constant."""
        zero = np.zeros_like(x)
        cells = (zero, zero), (zero, x), (zero, y), (x, x), (y, y), (x, y)
        return cls(*(matrix[:, a, b].ravel() for a, b in cells))

    def correlation(self, weight: Fraction, units: "tuple[BigInts, BigInts] | None") -> Correlation:
        """With the `units` of each x and y, it has its sums too."""
        count = self.count
        centred = count * self.xx - self.x**2, count * self.yy - self.y**2, count * self.xy - self.x * self.y
        correlation = Correlation.of(whole_numbers(count, weight), *centred)
        if units is not None:
            x, y = units
            sums = np.array(centred) * [x * x, y * y, x * y] * weight / np.maximum(count, 1)
            correlation.sums = np.frompyfunc(nearest, 1, 1)(sums).astype(float)
        return correlation


class PairSums:
    """A gap counts as zero. What each column adds up to in the rows that another lacks is then taken off."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._every = Accumulator(size + 1)
        # Each column's gaps, with the gaps, values and squares of all.
        self._at_gaps: Accumulator = Accumulator(3 * size, leading=size)
        self._any_gaps = False

    def add(self, columns: Sequence[Numbers], counts: Numbers | None, groups: Codes | None = None) -> None:
        if not (rows := len(columns[0])):
            return
        values = list(map(_with_zeros, columns))
        weights = None if counts is None else counts.exact
        self._every.add(list(map(ColumnSet, [Exact.constant(ONE, rows), *values])), weights, groups)
        if all(column.complete for column in columns):
            return
        self._any_gaps = True
        gaps = np.array([column.gaps for column in columns])
        gappy = np.flatnonzero(gaps.any(axis=0))
        masks = [Exact(mask[None]) for mask in gaps[:, gappy].astype(float)]
        values = [each.take(gappy) for each in values]
        column_sets = list(map(ColumnSet, [*masks, *values, *(each * each for each in values)]))
        self._at_gaps.add(column_sets, weights and weights.take(gappy), groups and groups.take(gappy))

    def correlation(self, places: Places, groups: Ints, with_sums: bool) -> Correlation:
        """`groups` gives the group that each code is of."""
        every = _by_group(self._every, groups)
        totals = PairTotals.of(every.matrix, places.a + 1, places.b + 1)
        if self._any_gaps:
            totals = self._without_gaps(totals, every, _by_group(self._at_gaps, groups), places)
        units, count = np.array(every.units[1:], object), len(every.matrix)
        pair_units = np.tile(units[places.a], count), np.tile(units[places.b], count)
        return totals.correlation(every.weight, pair_units if with_sums else None)

    def _without_gaps(self, totals: PairTotals, every: Sums, at_gaps: Sums, places: Places) -> PairTotals:
        size, (a, b) = self._size, places
        wanted = [*[ONE] * size, *every.units[1:], *(unit * unit for unit in every.units[1:])]
        matrix = at_gaps.matrix
        for column, (own, unit) in enumerate(zip(at_gaps.units, wanted)):
            if (multiple := int(own * at_gaps.weight / (unit * every.weight))) != 1:
                matrix[:, :, column] *= multiple
        lacking = [
            matrix[:, a, a] + matrix[:, b, b] - matrix[:, a, b],
            matrix[:, b, size + a],
            matrix[:, a, size + b],
            matrix[:, b, 2 * size + a],
            matrix[:, a, 2 * size + b],
        ]
        return PairTotals(*(total - part.ravel() for total, part in zip(totals, lacking)), xy=totals.xy)  # type: ignore[misc]

    def partial_correlation(self, places: Places, groups: Ints) -> Correlation:
        """Of rows with no gaps, from the inverse of the sums of products.

        None exists if any column follows from the others.
        """
        sums = _by_group(self._every, groups)
        products = Products.of(sums, [True] + [False] * self._size)
        factors, precision = products.factor(), products.precision
        scaled = factors.rows.mT * factors.reciprocals[:, None] >> precision
        inverse = shifted_product(scaled, factors.rows, precision)
        inverse[(factors.pivots == 0).any(axis=1)] = 0
        n = whole_numbers(sums.matrix[:, 0, 0], sums.weight)
        parts = PairTotals.of(inverse, places.a + 1, places.b + 1)
        # What differs from zero only by rounding is zero.
        across = np.where(parts.xy**2 > parts.xx * parts.yy >> _PARTIAL_BITS, -parts.xy, 0)
        return Correlation.of(n.repeat(len(places.a)), parts.xx, parts.yy, across, given=self._size - 2)


def _by_group(accumulator: Accumulator, groups: Ints) -> Sums:
    sums = accumulator.finish(groups=len(groups))
    if len(groups) == groups.max() + 1:
        return sums.groups(np.argsort(groups))
    matrix = np.zeros((groups.max() + 1, *sums.matrix.shape[1:]), object)
    np.add.at(matrix, groups, sums.matrix)
    return Sums(matrix, sums.units, sums.weight)


def _with_zeros(column: Numbers) -> Exact:
    if column.complete:
        return column.exact
    rows = np.flatnonzero(~column.gaps)
    known = column.take(rows).exact if len(rows) else Exact(np.zeros((1, 0)))
    limbs = np.zeros((len(known.limbs), len(column)))
    limbs[:, rows] = known.limbs
    return Exact(limbs, known.unit)
