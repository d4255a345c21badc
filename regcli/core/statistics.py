"""A fit's numbers, rounded once to doubles. Every array has a leading axis of groups."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.distributions import f_tail, t_critical, t_tails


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

    @classmethod
    def of(cls, ss: Floats, df: Ints) -> "Variation":
        return cls(ss, df, ss / np.where(df > 0, df, np.nan))


class Statistics(NamedTuple):
    """What does not exist, such as the estimate of a column that is not `kept`, is NaN."""

    n: Ints
    kept: Mask
    df_regression: Ints
    df_residual: Ints
    estimates: Floats
    std_errors: Floats
    ss_regression: Floats
    ss_residual: Floats
    ss_total: Floats
    f: Floats
    r_squared: Floats
    adj_r_squared: Floats
    residual_sd: Floats

    @classmethod
    def joined(cls, parts: "Iterable[Statistics]") -> "Statistics":
        return cls(*map(np.concatenate, zip(*parts)))

    @property
    def rank(self) -> Ints:
        return self.n - self.df_residual

    @property
    def regression(self) -> Variation:
        return Variation.of(self.ss_regression, self.df_regression)

    @property
    def residual(self) -> Variation:
        return Variation.of(self.ss_residual, self.df_residual)

    @property
    def total(self) -> Variation:
        return Variation.of(self.ss_total, self.df_regression + self.df_residual)

    def p_value(self) -> Floats:
        return f_tail(self.f, self.df_regression, self.df_residual)

    def r(self, intercept: bool) -> Floats:
        """Pearson's r for a single x, and otherwise the multiple correlation coefficient."""
        falling = (self.df_regression == 1) & (self.estimates[:, intercept:] < 0).any(axis=1)
        return np.sqrt(self.r_squared) * np.where(falling, -1, 1)

    def coefficients(self, level: float, std_errors: "Floats | None" = None) -> Coefficients:
        errors = self.std_errors if std_errors is None else std_errors
        t = self.estimates / np.where(errors > 0, errors, np.nan)
        reach = t_critical(level, self.df_residual)[:, None] * errors
        p = t_tails(t, self.df_residual[:, None])
        return Coefficients(self.estimates, errors, t, p, self.estimates - reach, self.estimates + reach)


def information(ss_residual: Floats, n: Ints, rank: Ints, log_weights: Floats) -> tuple[Floats, Floats]:
    """AIC and BIC from the normal likelihood, with the variance counted as a parameter; -inf if S_E is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        deviance = n * (np.log(2 * np.pi) + 1 + np.log(ss_residual) - np.log(n)) - log_weights
        return deviance + 2 * (rank + 1), deviance + np.log(n) * (rank + 1)
