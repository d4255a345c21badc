"""Gram–Schmidt on sums of products, in fixed-point integers wide enough that rounding never shows.

Arrays have a leading axis of groups, so that many small fits cost no more calls than one.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Ints
from regcli.core.sums import Sums

# A column saved to 15 digits departs from its formula by about 10^-15 of its size. It repeats earlier
# columns if no more than that is left of it, and what is left is also a negligible part of its spread.
_REPEATS_OF_SIZE = 10**27
_REPEATS_OF_SPREAD = 10**14
_FLINT_FROM = 24


class Factors(NamedTuple):
    """Row k of `rows` combines columns 0…k into one that is orthogonal to those before it.

    `pivots` are the sums of squares of these combinations: zero for a column that repeats earlier ones.
    """

    rows: BigInts
    pivots: BigInts
    reciprocals: BigInts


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
        sizes = matrix.diagonal(0, 1, 2)
        spreads = sizes - matrix[:, 0] ** 2 // np.maximum(sizes[:, :1], 1)
        tolerances = np.minimum(sizes * removed // _REPEATS_OF_SIZE, spreads // _REPEATS_OF_SPREAD)
        tolerances[:, list(unrounded)] = 0
        scales = [
            Fraction(unit.numerator << half, unit.denominator) for unit, half in zip(sums.units, halves)
        ]
        return cls(matrix, np.maximum(tolerances, noise), scales, sums.weight, precision, noise)

    def columns(self, chosen: Sequence[int]) -> "Products":
        index = np.array(chosen, int)
        return self._with(self.matrix[:, index[:, None], index], index)

    def factor(self) -> Factors:
        if self.matrix.shape[1] <= 1:
            pivots = self.matrix.diagonal(0, 1, 2).copy()
            repeats = pivots <= self.tolerances
            pivots[repeats] = -1
            reciprocals = (1 << 2 * self.precision) // pivots
            pivots[repeats] = reciprocals[repeats] = 0
            unit = np.empty(self.matrix.shape, object)
            unit.fill(1 << self.precision)
            return Factors(unit, pivots, reciprocals)
        half = self.matrix.shape[1] // 2
        first, slopes, rest = self.eliminate(half)
        second = rest.factor()
        rows = np.zeros(self.matrix.shape, object)
        rows[:, :half, :half], rows[:, half:, half:] = first.rows, second.rows
        rows[:, half:, :half] = -self._combined(second.rows, self._combined(first.rows.mT, slopes.mT).mT)
        pivots, reciprocals = (np.concatenate(halves, axis=1) for halves in zip(first[1:], second[1:]))
        return Factors(rows, pivots, reciprocals)

    def eliminate(self, count: int) -> tuple[Factors, BigInts, "Products"]:
        """Factor the first columns. Also the others' slopes on those, and the products of their residuals."""
        first = self._with(self.matrix[:, :count, :count], slice(count)).factor()
        across = self._combined(first.rows, self.matrix[:, :count, count:])
        slopes = (across * first.reciprocals[:, :, None] >> self.precision).swapaxes(1, 2)
        rest = self.matrix[:, count:, count:] - self._times(slopes, across)
        return first, slopes, self._with(rest, slice(count, None))

    def could_be_real(self, n: Ints) -> bool:
        """Whether n rows could have these sums: no sum of squares is negative, and the rank is n or less."""
        factors = self.factor()
        inner = self._times(factors.rows, self.matrix)
        left = self._times(inner, factors.rows.swapaxes(1, 2))
        diagonal = np.arange(left.shape[1])
        left[:, diagonal, diagonal] -= factors.pivots
        settled = np.abs(left) <= 1 << self.precision - 40
        return bool(settled.all() and ((factors.pivots != 0).sum(axis=1) <= n).all())

    def clean(self, values: BigInts) -> BigInts:
        """The values, with zero for those that differ from it only by rounding."""
        return np.where(np.abs(values) > self.noise, values, 0)

    def _with(self, matrix: BigInts, index: "slice | Ints") -> "Products":
        scales = self.scales[index] if isinstance(index, slice) else [self.scales[column] for column in index]
        return Products(matrix, self.tolerances[:, index], scales, self.weight, self.precision, self.noise)

    def _combined(self, rows: BigInts, right: BigInts) -> BigInts:
        """The product with the rows of some factors. A single column is combined with nothing."""
        return right if rows.shape[1] == 1 else self._times(rows, right)

    def _times(self, left: BigInts, right: BigInts) -> BigInts:
        if min(*left.shape[1:], right.shape[2]) < _FLINT_FROM:
            return left @ right >> self.precision
        from flint import fmpz_mat

        entries = [
            int(entry) >> self.precision
            for a, b in zip(left, right)
            for entry in (fmpz_mat(a.tolist()) * fmpz_mat(b.tolist())).entries()
        ]
        return np.array(entries, object).reshape(len(left), left.shape[1], -1)
