"""The least-squares fit from exact sums. Every array has a leading axis of groups."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats, Ints, Mask
from regcli.core.elimination import Factors, Products
from regcli.core.estimates import Estimates
from regcli.core.f_test import f_statistics
from regcli.core.rounding import ratio, root
from regcli.core.sums import Sums, centred_squares

# Far more than a double holds, and no more than the least precision of the sums.
_LOADING_BITS = 192


class Loadings(NamedTuple):
    """Coefficient j of group g is units[j] · Σ_k matrices[g, k, j] · (Σ w · y · orthonormal coordinate k).

    `effects` are those sums, in units of the residual SD.
    """

    matrices: Floats
    units: Floats
    effects: Floats

    def of_group(self, index: int) -> "Loadings":
        return Loadings(self.matrices[index : index + 1], self.units, self.effects[index : index + 1])


class Solution:
    """The fit of the last column of `sums` on those before it, before any rounding.

    Column 0 is the constant. `levels` are the places among the coefficients of a large category's levels.
    Those are orthogonal, so taking them first leaves only a small matrix to eliminate. That changes the
    orthonormal coordinates, and nothing else.
    """

    def __init__(
        self,
        sums: Sums,
        n: Ints,
        intercept: bool,
        unrounded: Sequence[bool],
        removed: int = 1,
        levels: Sequence[int] = (),
    ) -> None:
        products = Products.of(sums, [True, *unrounded, True], removed)
        self.n, self.intercept = n, intercept
        # The sum of the weights, in multiples of `products.weight`.
        self.total_weight: BigInts = sums.matrix[:, 0, 0]
        self.products = products if intercept else products.columns(range(1, len(sums.units)))
        factors = _with_levels_first(self.products, levels) if levels else None
        self.levels = levels if factors else ()
        self.factors = factors or self.products.factor()
        self.kept: Mask = self.factors.pivots[:, :-1] != 0

    def estimates(self) -> Estimates:
        rank = self.kept.sum(axis=1)
        df_regression, df_residual = np.maximum(rank - self.intercept, 0), self.n - rank
        products, residual = self.products, self.factors.pivots[:, -1]
        df_r, df_e = df_regression.astype(object), df_residual.astype(object)
        total = self._total_squares()
        regression = products.clean(total - residual)
        gain = products.clean(regression * df_e - residual * df_r)
        unit = self._unit_of_squares
        coefficients, std_errors = self._coefficients(df_e)
        ss_regression, ss_residual, ss_total = ratio(np.array([regression, residual, total]), 1, unit)
        return Estimates(
            n=self.n,
            kept=self.kept,
            df_regression=df_regression,
            df_residual=df_residual,
            coefficients=coefficients,
            std_errors=std_errors,
            ss_regression=ss_regression,
            ss_residual=ss_residual,
            ss_total=ss_total,
            f=f_statistics(regression * df_e, residual * df_r * (df_residual > 0)),
            r_squared=ratio(regression, total),
            adj_r_squared=ratio(gain, total * df_e),
            residual_sd=root(residual, df_e, unit),
        )

    def _total_squares(self) -> BigInts:
        matrix = self.products.matrix
        total = centred_squares(matrix, [-1])[:, 0] if self.intercept else matrix[:, -1, -1]
        return self.products.clean(total)

    def _coefficients(self, df_residual: BigInts) -> tuple[Floats, Floats]:
        """And their standard errors."""
        products, factors, precision = self.products, self.factors, self.products.precision
        # A coefficient's variance has a part from each orthogonal combination that its column is in.
        rows = factors.rows[:, :-1, :-1]
        within, columns = np.nonzero(rows.astype(bool).any(axis=0) & ~np.eye(rows.shape[1], dtype=bool))
        parts = (rows[:, within, columns] ** 2 >> precision) * factors.reciprocals[:, within] >> precision
        variances = factors.reciprocals[:, :-1].copy()
        np.add.at(variances.T, columns, parts.T)
        variances *= factors.pivots[:, -1:]
        # Each column's scale is in the response's.
        top, bottom = products.scales[-1].as_integer_ratio()
        tops = np.array([top * scale.denominator for scale in products.scales[:-1]], object)
        bottoms = np.array([bottom * scale.numerator << precision for scale in products.scales[:-1]], object)
        coefficients = ratio(products.clean(factors.rows[:, -1, :-1]) * -tops, bottoms)
        errors = root(variances * tops**2, df_residual[:, None] * bottoms**2)
        return np.where(self.kept, coefficients, np.nan), np.where(self.kept, errors, np.nan)

    @property
    def _unit_of_squares(self) -> Fraction:
        products = self.products
        top, bottom = products.scales[-1].as_integer_ratio()
        weight = products.weight
        return Fraction(top**2 * weight.numerator, bottom**2 * weight.denominator << products.precision)

    @property
    def residual_squares(self) -> Fraction:
        """S_E of the first group, before it is rounded."""
        return self.factors.pivots[0, -1] * self._unit_of_squares

    def loadings(self) -> Loadings:
        products, factors = self.products, self.factors
        lengths = np.sqrt(ratio(factors.reciprocals[:, :-1], 1 << products.precision))
        rows = ratio(factors.rows[:, :-1, :-1] >> products.precision - _LOADING_BITS, 1 << _LOADING_BITS)
        units = [float(1 / scale) / math.sqrt(products.weight) for scale in products.scales[:-1]]
        sums = products.clean(
            (factors.rows[:, :-1] * products.matrix[:, None, -1]).sum(axis=2) >> products.precision
        )
        df = (self.n - self.kept.sum(axis=1)).astype(object)[:, None]
        sizes = np.sqrt(ratio(sums**2 * df, factors.pivots[:, :-1] * factors.pivots[:, -1:]))
        effects = np.where(self.kept, np.where(sums < 0, -sizes, sizes), 0)
        return Loadings(rows * lengths[:, :, None], np.array(units), effects)


def _with_levels_first(products: Products, levels: Sequence[int]) -> Factors | None:
    """None if an earlier column repeats the levels, for it is then the last level that must go."""
    earlier, later = range(levels[0]), range(levels[-1] + 1, len(products.scales))
    order = [*levels, *earlier, *later]
    factors = products.columns(order).factor().reordered(np.argsort(order))
    alone = products.columns(earlier).factor()
    return factors if np.array_equal(alone.pivots != 0, factors.pivots[:, earlier] != 0) else None
