"""The least-squares fit from exact sums. Every array has a leading axis of groups."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats, Ints, Mask
from regcli.core.distributions import f_tail, t_critical, t_tails
from regcli.core.elimination import Products
from regcli.core.rounding import ratio, root
from regcli.core.sums import Sums


class Coefficients(NamedTuple):
    estimate: Floats
    std_error: Floats
    statistic: Floats
    p_value: Floats
    conf_low: Floats
    conf_high: Floats


class Variation(NamedTuple):
    """One line of the split S_T = S_R + S_E."""

    ss: Floats
    df: Ints
    ms: Floats


class LeastSquares:
    """The fit of the last column of `sums` on those before it. Column 0 is the constant.

    What does not exist, such as the estimate of a column that repeats earlier ones, is NaN.
    """

    def __init__(self, sums: Sums, n: Ints, intercept: bool = True, unrounded: Sequence[bool] = ()) -> None:
        size = len(sums.units)
        products = Products.of(sums, [True, *(unrounded or [False] * (size - 2)), True])
        self.n, self.intercept = n, intercept
        self.products = products if intercept else products.columns(range(1, size))
        self.factors = self.products.factor()
        self.kept: Mask = self.factors.pivots[:, :-1] != 0
        self.rank: Ints = self.kept.sum(axis=1)
        self.df_residual: Ints = n - self.rank
        self.df_regression: Ints = np.maximum(self.rank - intercept, 0)
        self._df = self.df_residual.astype(object)
        self._one = 1 << products.precision
        self._residual = self.factors.pivots[:, -1]
        total = products.matrix[:, -1, -1]
        if intercept:
            total = total - products.matrix[:, 0, -1] ** 2 // np.maximum(products.matrix[:, 0, 0], 1)
        self._total = products.clean(total)
        self._regression = products.clean(self._total - self._residual)
        self._squares = products.scales[-1] ** 2 * products.weight

    @cached_property
    def estimates(self) -> Floats:
        *scales, response = self.products.scales
        slopes = -self.products.clean(self.factors.rows[:, -1, :-1])
        return self._per_term([ratio(slopes[:, j], self._one, response / s) for j, s in enumerate(scales)])

    @cached_property
    def std_errors(self) -> Floats:
        *scales, response = self.products.scales
        rows, reciprocals, precision = self.factors.rows, self.factors.reciprocals, self.products.precision
        errors = []
        for j, scale in enumerate(scales):
            variance = ((rows[:, j:-1, j] ** 2 >> precision) * reciprocals[:, j:-1]).sum(axis=1) >> precision
            errors.append(root(variance * self._residual, self._df << 2 * precision, response / scale))
        return self._per_term(errors)

    def _per_term(self, columns: Sequence[Floats]) -> Floats:
        return np.where(self.kept, np.reshape(columns, self.kept.shape[::-1]).T, np.nan)

    def coefficients(self, level: float, std_errors: "Floats | None" = None) -> Coefficients:
        errors = self.std_errors if std_errors is None else std_errors
        t = self.estimates / np.where(errors > 0, errors, np.nan)
        reach = t_critical(level, self.df_residual)[:, None] * errors
        p = t_tails(t, self.df_residual[:, None])
        return Coefficients(self.estimates, errors, t, p, self.estimates - reach, self.estimates + reach)

    def _variation(self, squares: BigInts, df: Ints) -> Variation:
        ss = ratio(squares, self._one, self._squares)
        return Variation(ss, df, ss / np.where(df > 0, df, np.nan))

    @cached_property
    def regression(self) -> Variation:
        return self._variation(self._regression, self.df_regression)

    @cached_property
    def residual(self) -> Variation:
        return self._variation(self._residual, self.df_residual)

    @cached_property
    def total(self) -> Variation:
        return self._variation(self._total, self.df_regression + self.df_residual)

    @cached_property
    def f(self) -> Floats:
        return ratio(self._regression * self._df, self._residual * self.df_regression.astype(object))

    @cached_property
    def p_value(self) -> Floats:
        return f_tail(self.f, self.df_regression, self.df_residual)

    @cached_property
    def r_squared(self) -> Floats:
        return ratio(self._regression, self._total)

    @cached_property
    def adj_r_squared(self) -> Floats:
        spread = self._total * self._df
        df_total = self._df + self.df_regression.astype(object)
        return ratio(self.products.clean(spread - self._residual * df_total), spread)

    @cached_property
    def r(self) -> Floats:
        """Pearson's r for a single x, and otherwise the multiple correlation coefficient."""
        slopes = self.estimates[:, self.intercept :]
        falling = (self.df_regression == 1) & (slopes < 0).any(axis=1)
        return np.sqrt(self.r_squared) * np.where(falling, -1, 1)

    @cached_property
    def residual_sd(self) -> Floats:
        weight = self.products.weight
        scale = self.products.scales[-1] * Fraction(2) ** (half := _exponent(weight) // 2)
        weight /= Fraction(4) ** half
        return root(self._residual * weight.numerator, self._df * (self._one * weight.denominator), scale)

    def information(self, log_weights: Floats) -> tuple[Floats, Floats]:
        """AIC and BIC from the normal likelihood, with the variance counted as a parameter."""
        n = np.where((self.residual_sd > 0), self.n, np.nan)
        log_variance = 2 * np.log(self.residual_sd * np.sqrt(self.df_residual / n))
        deviance = n * (np.log(2 * np.pi) + 1 + log_variance) - log_weights
        return deviance + 2 * (self.rank + 1), deviance + np.log(n) * (self.rank + 1)


def _exponent(value: Fraction) -> int:
    return value.numerator.bit_length() - value.denominator.bit_length()
