"""A fit's numbers, rounded once to doubles. Every array has a leading axis of groups."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.distributions import f_tail


class Estimates(NamedTuple):
    """What does not exist, such as the estimate of a column that is not `kept`, is NaN."""

    n: Ints
    kept: Mask
    df_regression: Ints
    df_residual: Ints
    coefficients: Floats
    std_errors: Floats
    ss_regression: Floats
    ss_residual: Floats
    ss_total: Floats
    f: Floats
    r_squared: Floats
    adj_r_squared: Floats
    residual_sd: Floats

    @classmethod
    def joined(cls, parts: "Iterable[Estimates]") -> "Estimates":
        return cls(*map(np.concatenate, zip(*parts)))

    @property
    def rank(self) -> Ints:
        return self.n - self.df_residual

    def p_value(self) -> Floats:
        return f_tail(self.f, self.df_regression, self.df_residual)

    def r(self, signed: bool) -> Floats:
        """Pearson's r if `signed`, for a single x, and otherwise the multiple correlation coefficient."""
        size = np.sqrt(self.r_squared)
        return np.where(self.coefficients[:, -1] < 0, -size, size) if signed else size


def information(ss_residual: Floats, n: Ints, rank: Ints, log_weights: Floats) -> tuple[Floats, Floats]:
    """AIC and BIC from the normal likelihood, with the variance counted as a parameter; -inf if S_E is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        deviance = n * (np.log(2 * np.pi) + 1 + np.log(ss_residual) - np.log(n)) - log_weights
        return deviance + 2 * (rank + 1), deviance + np.log(n) * (rank + 1)
