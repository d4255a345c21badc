"""The least-squares fit from exact sums. Every array has a leading axis of groups."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats, Ints, Mask
from regcli.core.elimination import Products
from regcli.core.estimates import Estimates
from regcli.core.f_test import f_statistic
from regcli.core.rounding import exponent, ratio, root
from regcli.core.sums import Sums

_f_statistics = np.frompyfunc(f_statistic, 4, 1)


class Loadings(NamedTuple):
    """Coefficient j of group g is units[j] · Σ_k matrices[g, k, j] · (Σ w · y · orthonormal coordinate k)."""

    matrices: Floats
    units: Floats


class Solution:
    """The fit of the last column of `sums` on those before it, before any rounding.

    Column 0 is the constant.
    """

    def __init__(self, sums: Sums, n: Ints, intercept: bool, unrounded: Sequence[bool]) -> None:
        products = Products.of(sums, [True, *unrounded, True])
        self.n, self.intercept = n, intercept
        # The sum of the weights, in multiples of `products.weight`.
        self.total_weight: BigInts = sums.matrix[:, 0, 0]
        self.products = products if intercept else products.columns(range(1, len(sums.units)))
        self.factors = self.products.factor()
        self.kept: Mask = self.factors.pivots[:, :-1] != 0

    def estimates(self) -> Estimates:
        products, one = self.products, 1 << self.products.precision
        rank = self.kept.sum(axis=1)
        df_regression, df_residual = np.maximum(rank - self.intercept, 0), self.n - rank
        df_r, df_e = df_regression.astype(object), df_residual.astype(object)
        total, residual = products.matrix[:, -1, -1], self.factors.pivots[:, -1]
        if self.intercept:
            total = total - products.matrix[:, 0, -1] ** 2 // np.maximum(products.matrix[:, 0, 0], 1)
        total = products.clean(total)
        regression = products.clean(total - residual)
        scale, weight = products.scales[-1], products.weight
        half = Fraction(2) ** (exponent(weight) // 2)
        rest = weight / half**2
        return Estimates(
            n=self.n,
            kept=self.kept,
            df_regression=df_regression,
            df_residual=df_residual,
            coefficients=self._coefficients(),
            std_errors=self._std_errors(residual, df_e),
            ss_regression=ratio(regression, one, scale**2 * weight),
            ss_residual=ratio(residual, one, scale**2 * weight),
            ss_total=ratio(total, one, scale**2 * weight),
            f=np.where(residual == 0, np.nan, _f_statistics(regression, df_r, residual, df_e).astype(float)),
            r_squared=ratio(regression, total),
            adj_r_squared=ratio(products.clean(regression * df_e - residual * df_r), total * df_e),
            residual_sd=root(residual * rest.numerator, df_e * (one * rest.denominator), scale * half),
        )

    def _coefficients(self) -> Floats:
        *scales, response = self.products.scales
        slopes, one = -self.products.clean(self.factors.rows[:, -1, :-1]), 1 << self.products.precision
        return self._per_term([ratio(slopes[:, j], one, response / scale) for j, scale in enumerate(scales)])

    def _std_errors(self, residual: BigInts, df: BigInts) -> Floats:
        *scales, response = self.products.scales
        rows, reciprocals, precision = self.factors.rows, self.factors.reciprocals, self.products.precision
        errors = []
        for j, scale in enumerate(scales):
            variance = ((rows[:, j:-1, j] ** 2 >> precision) * reciprocals[:, j:-1]).sum(axis=1) >> precision
            errors.append(root(variance * residual >> precision, df << precision, response / scale))
        return self._per_term(errors)

    def loadings(self) -> Loadings:
        products, factors = self.products, self.factors
        lengths = np.sqrt(ratio(factors.reciprocals[:, :-1], 1 << products.precision))
        rows = ratio(factors.rows[:, :-1, :-1] >> products.precision - 192, 1 << 192)
        units = [float(1 / scale) / math.sqrt(products.weight) for scale in products.scales[:-1]]
        return Loadings(rows * lengths[:, :, None], np.array(units))

    def _per_term(self, columns: Sequence[Floats]) -> Floats:
        return np.where(self.kept, np.reshape(columns, self.kept.shape[::-1]).T, np.nan)
