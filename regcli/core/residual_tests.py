"""Tests on residuals, from sums that are added up chunk by chunk. Residuals are in units of their SD."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.distributions import chi2_tail
from regcli.core.f_test import f_test, p_values

# As a fraction of 2^64. Its multiples fall evenly, and in no short cycle.
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
MOST_DISTINCT_ROWS = 100_000


class Test(NamedTuple):
    statistic: float = math.nan
    p_value: float = math.nan
    df: int = 0


class Apart(NamedTuple):
    """Rows' levels in a category that the basis leaves out, and each row's coordinate along its level."""

    codes: Ints
    coordinates: Floats


class ResidualSums:
    """The moments of the residuals, and their products with what they should not depend on."""

    def __init__(self, size: int, levels: int) -> None:
        self._moments = np.zeros(5)
        # Of the columns [1, the unweighted coordinates…, the squared residual]; and their totals by level.
        self._variance = np.zeros((size + 2, size + 2))
        self._totals = np.zeros((size + 2, levels))
        # Of [fitted², fitted³], with the coordinates, with each other and with the residual; and by level.
        self._bends, self._level_bends = np.zeros((2, size + 3)), np.zeros((2, levels))
        self._jumps = 0.0
        self._first = self._last = math.nan

    def add(
        self,
        residuals: Floats,
        fitted: Floats,
        basis: Floats,
        roots: "Floats | None",
        counts: "Floats | None",
        apart: Apart | None,
    ) -> None:
        """`residuals` are weighted and `basis` is not; `roots` are the square roots of the weights."""
        squares = residuals * residuals
        columns = np.vstack([np.ones(len(residuals)), basis, squares])
        counted = columns if counts is None else columns * counts
        products = counted @ columns.T
        self._variance += products
        self._totals += self._by_level(counted, apart) if apart else products[:, :1]
        self._moments += [
            products[0, 0],
            counted[0] @ residuals,
            products[0, -1],
            counted[-1] @ residuals,
            products[-1, -1],
        ]

        bends = np.array([fitted * fitted, fitted * fitted * fitted]) * (1 if roots is None else roots)
        counted = bends if counts is None else bends * counts
        weighted = counted if roots is None else counted * roots
        self._bends += np.column_stack([weighted @ basis.T, counted @ bends.T, counted @ residuals])
        if apart:
            self._level_bends += self._by_level(weighted * apart.coordinates, apart)
        self._follow(float(np.square(np.diff(residuals)).sum()), float(residuals[0]), float(residuals[-1]))

    def _by_level(self, columns: Floats, apart: Apart) -> Floats:
        return np.array([np.bincount(apart.codes, column, self._totals.shape[1]) for column in columns])

    def extend(self, later: "ResidualSums") -> None:
        self._moments += later._moments
        self._variance += later._variance
        self._totals += later._totals
        self._bends += later._bends
        self._level_bends += later._level_bends
        if not math.isnan(later._first):
            self._follow(later._jumps, later._first, later._last)

    def _follow(self, jumps: float, first: float, last: float) -> None:
        if math.isnan(self._first):
            self._first = self._last = first
        self._jumps += jumps + (first - self._last) ** 2
        self._last = last

    @property
    def durbin_watson(self) -> float:
        return self._jumps / float(self._moments[2])

    @property
    def shape(self) -> tuple[float, float]:
        """Skewness and excess kurtosis."""
        _, mean, second, third, fourth = (self._moments / self._moments[0]).tolist()
        variance = second - mean**2
        if variance < 1e-12 * second:
            return math.nan, math.nan
        skew = (third - 3 * mean * second + 2 * mean**3) / variance**1.5
        return skew, (fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4) / variance**2 - 3

    @property
    def jarque_bera(self) -> Test:
        return jarque_bera(float(self._moments[0]), *self.shape)

    @property
    def breusch_pagan(self) -> Test:
        """Koenker's studentised form: n · R² of the squared residuals on the terms."""
        sums, n = self._variance, self._variance[0, 0]
        totals = self._totals[:, self._totals[0] > 0]
        within = sums[1:, 1:] - totals[1:] / totals[0] @ totals[1:].T
        spread = sums[-1, -1] - sums[0, -1] ** 2 / n
        explained, df = _explained(within[:-1, :-1], within[:-1, -1], np.diag(sums)[1:-1])
        df += totals.shape[1] - 1
        if not df or spread < 1e-12 * sums[-1, -1]:
            return Test()
        between = spread - within[-1, -1] if totals.shape[1] > 1 else 0
        share = float((between + explained) / spread)
        return Test(float(n) * share, chi2_tail(n * share, df), df)

    def curvature(self, df_residual: int) -> Test:
        """Ramsey's RESET: the F for adding the square and the cube of the fitted values."""
        along, own, with_residuals = self._bends[:, :-3], self._bends[:, -3:-1], self._bends[:, -1]
        along = np.hstack([along, self._level_bends])
        explained, df = _explained(own - along @ along.T, with_residuals, np.diag(own))
        return share_test(explained, df, float(self._moments[2]), df_residual)


def jarque_bera(n: float, skew: float, excess: float) -> Test:
    statistic = n * (skew**2 / 6 + excess**2 / 24)
    return Test(statistic, chi2_tail(statistic, 2), 2)


def _explained(products: Floats, with_response: Floats, sizes: Floats) -> tuple[float, int]:
    """The regression sum of squares and the rank, ignoring directions that are negligible beside `sizes`."""
    scale = 1 / np.sqrt(np.where(sizes > 0, sizes, 1))
    values, vectors = np.linalg.eigh(products * np.outer(scale, scale))
    kept = values > 1e-10
    return float((np.square((with_response * scale) @ vectors[:, kept]) / values[kept]).sum()), int(
        kept.sum()
    )


def share_test(explained: float, df: int, total: float, df_total: int) -> Test:
    """The F test of a part of a sum of squares against the rest."""
    if df <= 0 or df_total <= df:
        return Test()
    left = total - explained
    test = f_test(explained, df, left if left > 1e-13 * total else 0, df_total - df)
    return Test(test.statistic, p_values([test])[0], df)


class Replicates:
    """Sums of residuals over rows with the same x, for lack of fit. It gives up if few rows share their x."""

    def __init__(self) -> None:
        self._keys = np.empty(0, np.int64)
        self._sums = np.empty((4, 0))
        self.overflowed = False

    def add(self, keys: Ints, counts: Floats, roots: Floats, residuals: Floats) -> None:
        """`residuals` are weighted, by the `roots` of the weights, and in units of their SD."""
        if self.overflowed:
            return
        self._keys, index = np.unique(np.concatenate([self._keys, keys]), return_inverse=True)
        parts = zip(
            self._sums, (counts, counts * roots**2, counts * roots * residuals, counts * residuals**2)
        )
        self._sums = np.array([np.bincount(index, np.concatenate(pair)) for pair in parts])
        self.overflowed = len(self._keys) > MOST_DISTINCT_ROWS

    def lack_of_fit(self, rank: int, df_residual: int) -> Test:
        if self.overflowed:
            return Test()
        counts, weights, sums, squares = self._sums
        between = sums**2 / weights
        if are_mere_repeats(counts, between < squares * (1 - 1e-10)):
            return Test()
        return share_test(float(between.sum()), len(self._keys) - rank, df_residual, df_residual)


def are_mere_repeats(counts: "Floats | Ints", varies: Mask) -> bool:
    """Whether y is the same within most settings of x that repeat, as with means and their frequencies.

    Such rows say nothing of how data scatters.
    """
    return bool(2 * np.count_nonzero(varies) < np.count_nonzero(counts > 1))


def row_keys(columns: Sequence[Any], rows: int) -> Ints:
    """A 64-bit hash of each row."""
    keys = np.zeros(rows, np.uint64)
    for column in columns:
        keys ^= (column + 0.0).view(np.uint64)
        for _ in range(2):
            keys ^= keys >> np.uint64(31)
            keys *= GOLDEN_RATIO
    return keys.view(np.int64)
