"""The F test: what a larger model explains, against what it leaves."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats
from regcli.core.distributions import f_tail
from regcli.core.rounding import ratio


class FTest(NamedTuple):
    statistic: float
    df: int
    df_residual: int


def f_statistic(explained: float, df: int, residual: float, df_residual: int) -> float:
    """From sums of squares in any one unit. Whole numbers give the correctly rounded ratio."""
    if df <= 0 or df_residual <= 0:
        return math.nan
    if explained <= 0:
        return 0.0
    try:
        return explained * df_residual / (residual * df)
    except (ZeroDivisionError, OverflowError):
        return math.inf


def f_statistics(explained: BigInts, left: BigInts) -> Floats:
    """The ratios of whole numbers; NaN where nothing is `left`, and infinite beyond the range of doubles."""
    try:
        return ratio(explained, left)
    except OverflowError:
        return np.array(
            [f_statistic(top, 1, bottom, 1) if bottom else np.nan for top, bottom in zip(explained, left)]
        )


def f_test(explained: float, df: int, residual: float, df_residual: int) -> FTest:
    return FTest(f_statistic(explained, df, residual, df_residual), df, df_residual)


def p_values(tests: Sequence[FTest]) -> list[float]:
    return f_tail(*np.array(tests).reshape(-1, 3).T).tolist()
