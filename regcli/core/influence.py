"""How much each row bears on a fit."""

from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints

# A row this close to leverage 1 is fitted exactly whatever its value, so it has no scaled residual.
_FULL_LEVERAGE = 1e-12


class Influence(NamedTuple):
    leverage: Floats
    std_residual: Floats
    student_residual: Floats
    cooks_d: Floats


def freedom(leverage: Floats) -> Floats:
    """1 − leverage, or NaN where that is zero."""
    return np.where(leverage < 1 - _FULL_LEVERAGE, 1 - leverage, np.nan)


def influence(residuals: Floats, leverage: Floats, sd: Floats, df: Ints, rank: Ints) -> Influence:
    """Residuals must already be multiplied by the square roots of any weights."""
    with np.errstate(all="ignore"):
        free = freedom(leverage)
        standard = residuals / sd / np.sqrt(free)
        squares = standard**2
        # Rounding must not turn the infinite t of a lone miss from a perfect line into NaN.
        student = standard * np.sqrt(np.where(df > 1, df - 1, np.nan) / np.maximum(df - squares, df * 1e-16))
        return Influence(np.minimum(leverage, 1), standard, student, squares * leverage / (free * rank))


def robust_squares(kind: str, residuals: Floats, leverage: Floats, n: Ints, df: Ints) -> Floats:
    """Each row's estimate of its own variance, as the sandwich estimators HC0 to HC3 define it."""
    if kind in ("hc0", "hc1"):
        return residuals**2 * (1 if kind == "hc0" else n / np.where(df > 0, df, np.nan))
    return residuals**2 / freedom(leverage) ** (1 if kind == "hc2" else 2)
