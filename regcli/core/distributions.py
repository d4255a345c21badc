"""Tail areas and quantiles of t, F and χ², on whole arrays.

All are the incomplete beta function. It is written out because a report on 100,000 groups needs it
vectorised, and importing SciPy for it takes longer than a small fit.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from regcli.arrays import Floats, Ints

SIGNIFICANCE_LEVELS = 0.05, 0.01
INFINITE_DF = 10**18
_FEW = 24
_STEPS_AT_ONCE = 8
_VALUES_AT_ONCE = 4096


def _broadcast(*values: Any) -> Floats:
    arrays = np.empty((len(values), *np.broadcast(*values).shape))
    for index, value in enumerate(values):
        arrays[index] = value
    return arrays


def f_tail(f: Any, df1: Any, df2: Any) -> Floats:
    """P(F > f); NaN where f is NaN or a count of degrees of freedom is not positive."""
    f, df1, df2 = arguments = _broadcast(f, df1, df2)
    defined = (np.minimum(df1, df2) > 0) & (f >= 0)
    tails = np.where(defined, f < 1, np.nan)
    inside = defined & (f > 1e-200) & (f < 1e290)
    tails[inside] = _tail_and_density(*arguments[:, inside])[0]
    return tails


def t_tails(t: Any, df: Any) -> Floats:
    """P(|T| > |t|)."""
    return f_tail(np.square(np.minimum(np.abs(t), 1e150)), 1, df)


def one_sided(statistic: Any, both_tails: Any, alternative: str) -> Floats:
    """From the two-sided p-value of a symmetric statistic. `alternative` is greater, less or two_sided."""
    if alternative == "two_sided":
        return np.asarray(both_tails)
    towards = np.greater(statistic, 0) == (alternative == "greater")
    return np.where(towards, np.divide(both_tails, 2), 1 - np.divide(both_tails, 2))


def normal_tails(z: Any) -> Floats:
    return t_tails(z, INFINITE_DF)


def sign_tails(first: Any, second: Any) -> Floats:
    """The exact two-sided p-value of so many of one sign and so many of the other."""
    fewer, more = np.minimum(first, second), np.maximum(first, second)
    return np.minimum(2 * f_tail(more / (fewer + 1), 2 * fewer + 2, 2 * more), 1.0)


def chi2_tail(statistic: float, df: int) -> float:
    return float(f_tail(statistic / max(df, 1), df, INFINITE_DF))


def f_critical(tail: Any, df1: Any, df2: Any) -> Floats:
    """The f at which P(F > f) is `tail`."""
    arguments = _broadcast(tail, df1, df2)
    return _critical(arguments.tobytes()).reshape(arguments.shape[1:])


@lru_cache(maxsize=64)
def _critical(arguments: bytes) -> Floats:
    """Remembered, because this is a third of a small fit, and a program's fits tend to be of one size."""
    every = np.frombuffer(arguments).reshape(3, -1)
    defined = (every[1:] > 0).all(axis=0)
    tail, df1, df2 = every[:, defined]
    # The log of the tail is concave in log f, so Newton's method converges from anywhere.
    f = 1 + 3 * np.sqrt(2 / df1 + 2 / df2)
    for _ in range(200):
        area, density = _tail_and_density(f, df1, df2)
        step = np.clip(np.log(area / tail) * area / density, -3, 3)
        f = f * np.exp(step)
        if not (np.abs(step) > 1e-8).any():
            break
    critical = np.full(every.shape[1], np.nan)
    critical[defined] = f
    critical.flags.writeable = False
    return critical


def t_critical(level: float, df: Ints) -> Floats:
    """The t for which ±t holds `level` of the distribution."""
    distinct = np.array(sorted(set(df.tolist())))
    return np.sqrt(f_critical(1 - level, 1, distinct))[distinct.searchsorted(df)]


def normal_quantile(probability: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(probability)


def _tail_and_density(f: Floats, df1: Floats, df2: Floats) -> tuple[Floats, Floats]:
    """The upper tail I_x(a, b), and the density of log F."""
    a, b, odds = df2 / 2, df1 / 2, f * (df1 / df2)
    x, y = 1 / (1 + odds), odds / (1 + odds)
    density = np.exp(-a * np.log1p(odds) - b * np.log1p(1 / odds) - _log_betas(a, b))
    swap = y * (a + b + 2) < b + 1
    part = density / _fractions(np.where(swap, [b, a, y, x], [a, b, x, y]))
    return np.where(swap, 1 - part, part), density


def _log_betas(a: Floats, b: Floats) -> Floats:
    """Of many, most are alike."""
    distinct, places = (
        np.unique(a + 1j * b, return_inverse=True) if len(a) > _FEW else (a + 1j * b, slice(None))
    )
    return np.array([_log_beta(each.real, each.imag) for each in distinct.tolist()])[places]


@lru_cache(maxsize=4096)
def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 30:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    def stirling(z: float) -> float:
        return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / z**2) / z**2) / z**2) / z

    # lgamma(a + b) − lgamma(large), without the cancellation.
    rise = (large - 0.5) * math.log1p(small / large) + small * math.log(a + b) - small
    return math.lgamma(small) - rise - stirling(a + b) + stirling(large)


def _fractions(arguments: Floats) -> Floats:
    """A call into NumPy costs as much as some dozens of floats do, so a few values go one at a time."""
    if arguments.shape[1] <= _FEW:
        return np.array([_fraction(*each) for each in arguments.T.tolist()], float)
    # In runs, so that one value that is slow to converge does not hold up all the others.
    starts = range(0, arguments.shape[1], _VALUES_AT_ONCE)
    return np.concatenate([_fraction(*arguments[:, start : start + _VALUES_AT_ONCE]) for start in starts])


def _fraction(a: Any, b: Any, x: Any, y: Any) -> Any:
    """x^a y^b / (B(a, b) · I_x(a, b)): DiDonato and Morris's continued fraction, by Lentz's method.

    For floats or for arrays. A value that has converged is left as it is, so both give the same.
    """
    lead = a * y - b * x + 1
    value = c = a * lead / (a + 1)
    d, going, first = 0.0, True, 1
    while going.any() if isinstance(going, np.ndarray) else going:
        change = 1.0
        for m in range(first, first + _STEPS_AT_ONCE):
            odd = a + (2 * m - 1)
            shared = m * (b - m) * x / odd
            top = (a + (m - 1)) * (a + b + (m - 1)) * x / odd * shared
            bottom = m + shared + (a + m) * (lead + m * (1 + y)) / (odd + 2)
            d = 1 / (bottom + top * d)
            c = bottom + top / c
            change = change * (c * d)
        value = value * change**going
        going = going & (abs(c * d - 1) > 1e-15)
        first += _STEPS_AT_ONCE
    return value
