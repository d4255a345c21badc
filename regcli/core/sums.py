"""Exact sums of products of columns: all that a regression needs to know of its rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Ints
from regcli.core.exact import ONE, Exact, common_unit


class Codes(NamedTuple):
    """A class for each row, numbered from zero, out of `count` classes known so far."""

    rows: Ints
    count: int  # type: ignore[assignment]

    def take(self, rows: "slice | Ints") -> "Codes":
        return Codes(self.rows[rows], self.count)


class ColumnSet(NamedTuple):
    """One column; or with `codes` a column per class, holding the values in its rows and zero in others."""

    values: Exact
    codes: Codes | None = None

    def take(self, rows: slice) -> "ColumnSet":
        return ColumnSet(self.values.take(rows), self.codes and self.codes.take(rows))


@dataclass(eq=False, repr=False)
class Sums:
    """For each group g, Σ w·a·b over columns a and b is matrix[g, a, b] · units[a] · units[b] · weight."""

    matrix: BigInts
    units: Sequence[Fraction]
    weight: Fraction = ONE

    @classmethod
    def from_fractions(cls, values: BigInts) -> "Sums":
        scale = math.lcm(*{value.denominator for value in values.flat})
        whole = np.frompyfunc(lambda value: value.numerator * (scale // value.denominator), 1, 1)
        return cls(whole(values), [ONE] * values.shape[1], Fraction(1, scale))

    def in_units_of(self, weight: Fraction) -> BigInts:
        """The sums as multiples of `weight`, of which `finest` must be a multiple."""
        common = common_unit(self.units)
        multiples = np.array([int(unit / common) for unit in self.units], object)
        return self.matrix * np.outer(multiples * int(self.finest / weight), multiples)

    @property
    def finest(self) -> Fraction:
        """Every sum is a whole multiple of this."""
        return common_unit(self.units) ** 2 * self.weight

    def value(self, a: int, b: int, group: int = 0) -> Fraction:
        return _scaled(self.matrix[group, a, b], 1, (self.units[a], self.units[b], self.weight))

    def centred(self, a: int, b: int) -> Fraction:
        """S_ab, the sum of products about the means. Column 0 must be the constant."""
        matrix, units = self.matrix[0], (self.units[a], self.units[b], self.weight)
        return _scaled(matrix[a, b] * matrix[0, 0] - matrix[0, a] * matrix[0, b], matrix[0, 0], units)

    def mean(self, a: int) -> Fraction:
        constant = self.units[0]
        top = self.matrix[0, 0, a] * constant.denominator
        bottom = self.matrix[0, 0, 0] * constant.numerator
        return _scaled(top, bottom, [self.units[a]])

    def columns(self, chosen: Sequence[int | None]) -> "Sums":
        """The sums of the chosen columns, in that order. None is a column of zeros."""
        index = np.array([column or 0 for column in chosen], int)
        matrix = self.matrix[:, index[:, None], index]
        if absent := [place for place, column in enumerate(chosen) if column is None]:
            matrix[:, absent, :] = matrix[:, :, absent] = 0
        return Sums(matrix, [self.units[column or 0] for column in chosen], self.weight)

    def groups(self, chosen: "Ints | slice") -> "Sums":
        return Sums(self.matrix[chosen], self.units, self.weight)


def centred_squares(matrix: BigInts, columns: Sequence[int]) -> BigInts:
    """For each group, the columns' sums of squares about their means. Column 0 is the constant."""
    squares: BigInts = matrix[:, columns, columns]
    return squares - matrix[:, 0, columns] ** 2 // np.maximum(matrix[:, 0, :1], 1)


def whole_numbers(multiples: BigInts, unit: Fraction) -> Ints:
    """Counts of rows, from their sums."""
    return (multiples if unit == 1 else multiples * unit.numerator // unit.denominator).astype(np.int64)


def _scaled(top: int, bottom: int, units: Sequence[Fraction]) -> Fraction:
    """Reduced only once, which is most of the cost of a product of fractions."""
    for unit in units:
        top, bottom = top * unit.numerator, bottom * unit.denominator
    return Fraction(top, bottom)
