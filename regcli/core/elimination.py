"""Gram–Schmidt on sums of products, in fixed-point integers wide enough that rounding never shows.

Arrays have a leading axis of groups, so that many small fits cost no more calls than one.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Ints
from regcli.core.sums import Sums, centred_squares
from regcli.core.wide_products import shifted_product

# A column saved to 15 digits departs from its formula by about 10^-15 of its size. It repeats earlier
# columns if no more than that is left of it, and what is left is also a negligible part of its spread.
_REPEATS_OF_SIZE = 10**27
_REPEATS_OF_SPREAD = 10**14


class Factors(NamedTuple):
    """Row k of `rows` combines columns 0…k into one that is orthogonal to those before it.

    `pivots` are the sums of squares of these combinations: zero for a column that repeats earlier ones.
    If the columns are `orthogonal` as they stand, each row is only its own column.
    """

    rows: BigInts
    pivots: BigInts
    reciprocals: BigInts
    orthogonal: bool = False

    def reordered(self, places: Ints) -> "Factors":
        """With each column, and its row, taken from the given place."""
        return Factors(
            self.rows[:, places[:, None], places], self.pivots[:, places], self.reciprocals[:, places]
        )


class Products(NamedTuple):
    """Sums of products of columns that are scaled by `scales` to a size near 1, times 2^precision."""

    matrix: BigInts
    tolerances: BigInts
    scales: Sequence[Fraction]
    weight: Fraction
    precision: int
    noise: int

    @classmethod
    def of(cls, sums: Sums, unrounded: Sequence[bool], removed: int = 1) -> "Products":
        """Column 0 must be the constant. An `unrounded` column repeats others only by doing so exactly.

        If means have been taken out, the sums of squares were up to `removed` times these when they were
        rounded.
        """
        halves = [(size.bit_length() + 1) // 2 for size in sums.matrix.diagonal(0, 1, 2).max(axis=0)]
        bits = 2 * max(halves)
        # Sums of whole numbers leave a pivot of about 1 or more, which bounds the condition by 2^bits.
        precision = 2 * bits + 192
        shifts = np.array(halves, object)
        matrix = sums.matrix << precision - shifts[:, None] - shifts
        noise = 1 << precision - bits - 96
        rounded = [column for column, exact in enumerate(unrounded) if not exact]
        sizes = matrix[:, rounded, rounded]
        spreads = centred_squares(matrix, rounded)
        slack = np.minimum(sizes * removed // _REPEATS_OF_SIZE, spreads // _REPEATS_OF_SPREAD)
        tolerances = np.full(matrix.shape[:2], noise, object)
        tolerances[:, rounded] = np.maximum(slack, noise)
        scales = [
            Fraction(unit.numerator << half, unit.denominator) for unit, half in zip(sums.units, halves)
        ]
        return cls(matrix, tolerances, scales, sums.weight, precision, noise)

    def columns(self, chosen: Sequence[int]) -> "Products":
        index = np.array(chosen, int)
        return self._with(self.matrix[:, index[:, None], index], index)

    def factor(self) -> Factors:
        size, orthogonal = self.matrix.shape[1], self._orthogonal_count()
        if orthogonal == size:
            return self._factor_orthogonal()
        count = max(orthogonal, size // 2)
        first, slopes, rest = self.eliminate(count)
        second = rest.factor()
        if not first.orthogonal:
            slopes = self._times(first.rows.mT, slopes.mT).mT
        rows = np.zeros(self.matrix.shape, object)
        rows[:, :count, :count], rows[:, count:, count:] = first.rows, second.rows
        rows[:, count:, :count] = -self._combined(second, slopes)
        pivots = np.concatenate([first.pivots, second.pivots], axis=1)
        return Factors(rows, pivots, np.concatenate([first.reciprocals, second.reciprocals], axis=1))

    def _orthogonal_count(self) -> int:
        """How many of the first columns have no products with each other, like a category's levels."""
        size = self.matrix.shape[1]
        return next((k for k in range(1, size) if np.count_nonzero(self.matrix[:, k, :k])), size)

    def _factor_orthogonal(self) -> Factors:
        pivots = self.matrix.diagonal(0, 1, 2).copy()
        repeats = pivots <= self.tolerances
        pivots[repeats] = -1
        reciprocals = (1 << 2 * self.precision) // pivots
        pivots[repeats] = reciprocals[repeats] = 0
        rows, diagonal = np.zeros(self.matrix.shape, object), np.arange(pivots.shape[1])
        rows[:, diagonal, diagonal] = np.array(1 << self.precision, object)
        return Factors(rows, pivots, reciprocals, orthogonal=True)

    def eliminate(self, count: int) -> tuple[Factors, BigInts, "Products"]:
        """Factor the first columns. Also the others' slopes on those, and the products of their residuals."""
        first = self._with(self.matrix[:, :count, :count], slice(count)).factor()
        across = self._combined(first, self.matrix[:, :count, count:])
        slopes = (across * first.reciprocals[:, :, None] >> self.precision).mT
        rest = self.matrix[:, count:, count:] - self._times(slopes, across)
        return first, slopes, self._with(rest, slice(count, None))

    def could_be_real(self, n: Ints) -> bool:
        """Whether n rows could have these sums: no sum of squares is negative, and the rank is n or less."""
        # Any order will do, and a category's levels are quickest to factor first.
        ordered = self.columns(np.argsort(self.matrix[0].astype(bool).sum(axis=1), kind="stable").tolist())
        factors = ordered.factor()
        # A pivot that is kept is positive. Of any other column, nothing at all must be left.
        repeats = np.flatnonzero((factors.pivots == 0).any(axis=0))
        inner = self._times(factors.rows[:, repeats], ordered.matrix)
        left = self._times(inner, factors.rows.mT)
        left[:, np.arange(len(repeats)), repeats] -= factors.pivots[:, repeats]
        settled = np.abs(left) <= 1 << self.precision - 40
        return bool(settled.all() and ((factors.pivots != 0).sum(axis=1) <= n).all())

    def clean(self, values: BigInts) -> BigInts:
        """The values, with zero for those that differ from it only by rounding."""
        return np.where(np.abs(values) > self.noise, values, 0)

    def _with(self, matrix: BigInts, index: "slice | Ints") -> "Products":
        scales = self.scales[index] if isinstance(index, slice) else [self.scales[column] for column in index]
        return Products(matrix, self.tolerances[:, index], scales, self.weight, self.precision, self.noise)

    def _combined(self, factors: Factors, right: BigInts) -> BigInts:
        return right if factors.orthogonal else self._times(factors.rows, right)

    def _times(self, left: BigInts, right: BigInts) -> BigInts:
        return shifted_product(left, right, self.precision)
