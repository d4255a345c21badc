"""Correlations and their tests. Every array has an item for each pair of columns in each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regcli.arrays import BigInts, Floats, Ints, Mask
from regcli.core.distributions import normal_quantile, t_tails
from regcli.core.ranks import MOST_EXACT_ROWS
from regcli.core.rounding import root

# What is left of a nearly perfect correlation is taken to be no smaller, so that t stays within doubles.
_LEAST_SHARE_BITS = 990


@dataclass(eq=False, repr=False)
class Correlation:
    """r is NaN if either column is constant. A partial correlation is `given` so many other columns.

    `of_ranks` marks the pairs whose p-value heeds how few their ranks are. `sums` are S_xx, S_yy and S_xy.
    `waves` counts the signs that agree and disagree: about the medians and then, in order, from row to row.
    """

    n: Ints
    r: Floats
    t: Floats
    p_value: Floats
    of_ranks: Mask
    given: int = 0
    sums: "Floats | None" = None
    waves: "Sequence[Ints]" = ()

    @classmethod
    def of(cls, n: Ints, xx: BigInts, yy: BigInts, xy: BigInts, given: int = 0) -> "Correlation":
        """From whole numbers in proportion to S_xx, S_yy and S_xy."""
        explained, whole, df = xy * xy, xx * yy, n - 2 - given
        signs, left = np.where(xy < 0, -1, 1), whole - explained
        r = signs * root(explained, whole)
        near = np.flatnonzero(np.abs(r) == 1)
        perfect = near[left[near] == 0]
        left[near] = np.maximum(left[near], explained[near] >> _LEAST_SHARE_BITS)
        t = signs * root(explained * np.maximum(df, 0).astype(object), left)
        t[perfect] = signs[perfect] * np.inf
        t[np.isnan(r) | (df < 1)] = np.nan
        return cls(n, r, t, t_tails(t, df), np.zeros(len(n), bool), given)

    def put(self, places: Ints, other: "Correlation") -> None:
        self.n[places], self.r[places] = other.n, other.r
        self.t[places], self.p_value[places] = other.t, other.p_value
        if self.sums is not None:
            self.sums[:, places] = other.sums

    @property
    def df(self) -> Ints:
        return self.n - 2 - self.given

    @property
    def _fishers_weight(self) -> Floats:
        """atanh r is nearly normal, with variance 1/(n − 3). This is one over its SD, where that holds.

        It says little of a few ranks, and would give a perfect match of ranks no width at all.
        """
        rough = self.of_ranks & ((self.n <= MOST_EXACT_ROWS) | np.isinf(self.t))
        return np.sqrt(np.where((self.df > 1) & ~rough & ~np.isnan(self.t), self.df - 1, np.nan))

    def interval(self, level: float) -> tuple[Floats, Floats]:
        reach = np.tanh(normal_quantile((1 + level) / 2) / self._fishers_weight)
        r = self.r
        return (r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach)

    def fishers_z(self, rho: float) -> Floats:
        # This is atanh r, without the loss of digits as r nears 1.
        z = np.arcsinh(self.t / np.sqrt(np.maximum(self.df, 1)))
        return (z - math.atanh(rho)) * self._fishers_weight
