"""Tail areas and quantiles of t, F and χ², on whole arrays.

All are the incomplete beta function. It is written out because a report on 100,000 groups needs it
vectorised, and importing SciPy for it takes longer than a small fit.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from regcli.arrays import Floats

_INFINITE_DF = 1e18


def f_tail(f: Any, df1: Any, df2: Any) -> Floats:
    """P(F > f); NaN where f is NaN or a count of degrees of freedom is not positive."""
    f, df1, df2 = np.broadcast_arrays(*(np.asarray(value, float) for value in (f, df1, df2)))
    defined = (df1 > 0) & (df2 > 0) & (f >= 0)
    tails = np.where(defined, f < 1, np.nan)
    inside = defined & (f > 1e-200) & (f < 1e290)
    tails[inside] = _tail_and_density(f[inside], df1[inside], df2[inside])[0]
    return tails


def t_tails(t: Any, df: Any) -> Floats:
    """P(|T| > |t|)."""
    return f_tail(np.square(np.minimum(np.abs(t), 1e150)), 1, df)


def chi2_tail(statistic: float, df: int) -> float:
    return float(f_tail(statistic / max(df, 1), df, _INFINITE_DF))


def f_critical(tail: Any, df1: Any, df2: Any) -> Floats:
    """The f at which P(F > f) is `tail`."""
    tail, df1, df2 = np.broadcast_arrays(*(np.asarray(value, float) for value in (tail, df1, df2)))
    result = np.full(tail.shape, np.nan)
    defined = (df1 > 0) & (df2 > 0)
    result[defined] = _critical(*(tuple(values[defined].tolist()) for values in (tail, df1, df2)))
    return result


@lru_cache(maxsize=64)
def _critical(*arguments: tuple[float, ...]) -> Floats:
    """Remembered, because this is a third of a small fit, and a program's fits tend to be of one size."""
    tail, df1, df2 = map(np.array, arguments)
    # The log of the tail is concave in log f, so Newton's method converges from anywhere.
    f = 1 + 3 * np.sqrt(2 / df1 + 2 / df2)
    for _ in range(200):
        area, density = _tail_and_density(f, df1, df2)
        step = np.clip(np.log(area / tail) * area / density, -3, 3)
        f = f * np.exp(step)
        if not (np.abs(step) > 1e-8).any():
            break
    return f


def t_critical(level: float, df: Any) -> Floats:
    """The t for which ±t holds `level` of the distribution."""
    distinct, index = np.unique(df, return_inverse=True)
    return np.sqrt(f_critical(1 - level, 1, distinct))[index].reshape(np.shape(df))


def normal_quantile(probability: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(probability)


def normal_tails(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def _tail_and_density(f: Floats, df1: Floats, df2: Floats) -> tuple[Floats, Floats]:
    """The upper tail I_x(a, b), and the density of log F."""
    a, b, odds = df2 / 2, df1 / 2, f * (df1 / df2)
    x, y = 1 / (1 + odds), odds / (1 + odds)
    pairs, index = np.unique(a + 1j * b, return_inverse=True)
    log_beta = np.array([_log_beta(pair.real, pair.imag) for pair in pairs.tolist()])[index]
    density = np.exp(-a * np.log1p(odds) - b * np.log1p(1 / odds) - log_beta)
    swap = y * (a + b + 2) < b + 1
    part = density / _fraction(*(np.where(swap, q, p) for p, q in ((a, b), (b, a), (x, y), (y, x))))
    return np.where(swap, 1 - part, part), density


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 30:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    def stirling(z: float) -> float:
        return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / z**2) / z**2) / z**2) / z

    # lgamma(a + b) − lgamma(large), without the cancellation.
    rise = (large - 0.5) * math.log1p(small / large) + small * math.log(a + b) - small
    return math.lgamma(small) - rise - stirling(a + b) + stirling(large)


def _fraction(a: Floats, b: Floats, x: Floats, y: Floats) -> Floats:
    """x^a y^b / (B(a, b) · I_x(a, b)): DiDonato and Morris's continued fraction, by Lentz's method."""
    lead = a * y - b * x + 1
    result = a * lead / (a + 1)
    active, c, d = np.arange(len(a)), result.copy(), np.zeros(len(a))
    first = 1
    while len(active):
        # The terms of eight steps are computed together, which halves the calls on short arrays.
        m = np.arange(first, first + 8)[:, None]
        odd = a + (2 * m - 1)
        shared = m * (b - m) * x / odd
        tops = (a + (m - 1)) * (a + b + (m - 1)) * x / odd * shared
        bottoms = m + shared + (a + m) * (lead + m * (1 + y)) / (odd + 2)
        change = 1.0
        for top, bottom in zip(tops, bottoms):
            d = 1 / (bottom + top * d)
            c = bottom + top / c
            change = change * (c * d)
        result[active] *= change
        going = np.abs(c * d - 1) > 1e-15
        active = active[going]
        a, b, x, y, lead, c, d = (values[going] for values in (a, b, x, y, lead, c, d))
        first += 8
    return result
