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
from regcli.core.rounding import quotient, ratio, root
from regcli.core.sums import Sums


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

    Column 0 is the constant.
    """

    def __init__(
        self, sums: Sums, n: Ints, intercept: bool, unrounded: Sequence[bool], removed: int = 1
    ) -> None:
        products = Products.of(sums, [True, *unrounded, True], removed)
        self.n, self.intercept = n, intercept
        # The sum of the weights, in multiples of `products.weight`.
        self.total_weight: BigInts = sums.matrix[:, 0, 0]
        self.products = products if intercept else products.columns(range(1, len(sums.units)))
        self.factors = self.products.factor()
        self.kept: Mask = self.factors.pivots[:, :-1] != 0

    def estimates(self) -> Estimates:
        rank = self.kept.sum(axis=1)
        df_regression, df_residual = np.maximum(rank - self.intercept, 0), self.n - rank
        rounding = _Rounding(self.products, self.intercept)
        arrays = self.products.matrix[:, :, -1], self.products.matrix[:, 0, 0], *self.factors
        per_group = zip(*(array.tolist() for array in (*arrays, df_regression, df_residual)))
        size = self.kept.shape[1]
        rounded = np.array([rounding.of_group(*group) for group in per_group])
        by_term, of_fit = rounded[:, : 2 * size], rounded[:, 2 * size :].T
        return Estimates(
            self.n, self.kept, df_regression, df_residual, by_term[:, 0::2], by_term[:, 1::2], *of_fit
        )

    @property
    def residual_squares(self) -> Fraction:
        """S_E of the first group, before it is rounded."""
        products = self.products
        return (
            Fraction(self.factors.pivots[0, -1], 1 << products.precision)
            * products.scales[-1] ** 2
            * products.weight
        )

    def loadings(self) -> Loadings:
        products, factors = self.products, self.factors
        lengths = np.sqrt(ratio(factors.reciprocals[:, :-1], 1 << products.precision))
        rows = ratio(factors.rows[:, :-1, :-1] >> products.precision - 192, 1 << 192)
        units = [float(1 / scale) / math.sqrt(products.weight) for scale in products.scales[:-1]]
        sums = products.clean(
            (factors.rows[:, :-1] * products.matrix[:, None, -1]).sum(axis=2) >> products.precision
        )
        df = (self.n - self.kept.sum(axis=1)).astype(object)[:, None]
        sizes = np.sqrt(ratio(sums**2 * df, factors.pivots[:, :-1] * factors.pivots[:, -1:]))
        effects = np.where(self.kept, np.where(sums < 0, -sizes, sizes), 0)
        return Loadings(rows * lengths[:, :, None], np.array(units), effects)


class _Rounding:
    """From the fixed-point integers of one group to its doubles.

    Each scale is a numerator and a denominator.
    """

    def __init__(self, products: Products, intercept: bool) -> None:
        self._intercept, self._precision, self._noise = intercept, products.precision, products.noise
        *scales, (top, bottom) = (scale.as_integer_ratio() for scale in products.scales)
        self._term_scales = [(top * below, bottom * above) for above, below in scales]
        weight = products.weight
        self._square_scale = (
            top * top * weight.numerator,
            bottom * bottom * weight.denominator << products.precision,
        )

    def of_group(
        self,
        with_response: list[int],
        first_square: int,
        rows: list[list[int]],
        pivots: list[int],
        reciprocals: list[int],
        df_r: int,
        df_e: int,
    ) -> list[float]:
        """Each term's coefficient and standard error, and then the rest of the fields of Estimates."""
        precision, residual, total = self._precision, pivots[-1], with_response[-1]
        if self._intercept:
            total -= with_response[0] ** 2 // max(first_square, 1)
        # What differs from zero by no more than this does so only by rounding.
        noise = self._noise
        total = total if total > noise else 0
        regression = total - residual if total - residual > noise else 0
        gain = regression * df_e - residual * df_r
        rounded = []
        for j, (top, bottom) in enumerate(self._term_scales):
            if not pivots[j]:
                rounded += [math.nan, math.nan]
                continue
            variance = reciprocals[j] << precision
            for k in range(j + 1, len(pivots) - 1):
                variance += (rows[k][j] ** 2 >> precision) * reciprocals[k]
            variance = (variance >> precision) * residual >> precision
            rounded.append(
                quotient(-rows[-1][j] * top, bottom << precision) if abs(rows[-1][j]) > noise else 0.0
            )
            rounded.append(root(variance * top * top, df_e * bottom * bottom << precision))
        top, bottom = self._square_scale
        return [
            *rounded,
            quotient(regression * top, bottom),
            quotient(residual * top, bottom),
            quotient(total * top, bottom),
            f_statistic(regression, df_r, residual, df_e) if residual else math.nan,
            quotient(regression, total),
            quotient(gain if abs(gain) > noise else 0, total * df_e),
            root(residual * top, df_e * bottom),
        ]
