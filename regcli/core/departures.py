"""Tests for the ways in which residuals in memory depart from independent noise of even spread."""

import math
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask, distinct
from regcli.core.distributions import chi2_tail, f_tail
from regcli.core.ranks import tie_codes, twice_ranks
from regcli.core.residual_tests import jarque_bera, share_test
from regcli.core.strata import Strata
from regcli.lazy import lazy

_NEGLIGIBLE = 1e-10
FULL_LEVERAGE = 1 - 1e-8


class Departure(NamedTuple):
    """`effect` says how large it is, in a measure of its own."""

    p_value: float = 1.0
    effect: float = 0.0

    def among(self, count: int) -> "Departure":
        """As the strongest of so many that were tried."""
        return self._replace(p_value=min(self.p_value * max(count, 1), 1))


def _orthonormal(columns: Floats, sizes: Floats) -> Floats:
    """A basis of the columns' span, without directions that are negligible beside `sizes`."""
    scaled = columns / np.where(sizes > 0, sizes, 1)
    squares, directions = np.linalg.eigh(scaled.T @ scaled)
    kept = squares > _NEGLIGIBLE
    return scaled @ (directions[:, kept] / np.sqrt(squares[kept]))


class Refit:
    """Residuals, fitted again on some columns and the levels of `strata`. Both are weighted by its roots."""

    def __init__(self, columns: Floats, residuals: Floats, strata: Strata) -> None:
        self.strata, self.roots = strata, strata.roots
        self.basis = _orthonormal(strata.removed(columns), np.linalg.norm(columns, axis=0))
        self.residuals = self._left_of(residuals)
        self.squares = float(self.residuals @ self.residuals)
        self.n, self.rank = len(residuals), self.basis.shape[1] + strata.count
        self.df = self.n - self.rank

    @classmethod
    def flat(cls, values: Floats, roots: Floats) -> "Refit":
        """On a constant alone."""
        return cls(roots[:, None], values, Strata(roots))

    def of_rows(self, rows: Mask) -> "Refit":
        return (
            self if rows.all() else Refit(self.basis[rows], self.residuals[rows], self.strata.of_rows(rows))
        )

    def reweighted(self, variances: Floats) -> "Refit":
        factors = np.sqrt(variances.mean() / variances)
        return Refit(self.basis * factors[:, None], self.residuals * factors, self.strata.reweighted(factors))

    def plus(self, columns: Floats) -> "Refit":
        return Refit(np.hstack([self.basis, self._beyond(columns)]), self.residuals, self.strata)

    def _left_of(self, columns: Floats) -> Floats:
        return self.strata.removed(columns) - self.basis @ (self.basis.T @ columns)

    def _beyond(self, columns: Floats) -> Floats:
        weighted = columns * self.roots[:, None]
        return _orthonormal(self._left_of(weighted), np.linalg.norm(weighted, axis=0))

    def spans(self, column: Floats) -> bool:
        return not self._beyond(column[:, None]).size

    @lazy
    def leverage(self) -> Floats:
        return np.minimum((self.basis**2).sum(axis=1) + self.strata.leverage(), 1)

    @property
    def unchecked(self) -> Mask:
        """The rows that are fitted exactly whatever their values."""
        return self.leverage >= FULL_LEVERAGE

    @lazy
    def standardised(self) -> Floats:
        """Zero for a row that is unchecked."""
        free = np.where(self.unchecked, np.inf, 1 - self.leverage)
        return self.residuals / np.sqrt(free * (self.squares / max(self.df, 1) or 1))

    def gain(self, columns: Floats, inflation: float = 1) -> Departure:
        """The F test for adding columns, and the share of S_E that they explain.

        `inflation` is the factor by which dependence between the rows overstates the evidence.
        """
        added = self._beyond(columns)
        return self._share(float(((self.residuals @ added) ** 2).sum()), added.shape[1], inflation)

    def gain_of(self, larger: "Refit") -> Departure:
        """The same, for a larger fit of the same values."""
        return self._share(self.squares - larger.squares, larger.rank - self.rank)

    def _share(self, explained: float, df: int, inflation: float = 1) -> Departure:
        if not 0 < df < self.df or not self.squares:
            return Departure()
        counted = explained / inflation
        test = share_test(counted, df, counted + max(self.squares - explained, 0), self.df)
        return Departure(test.p_value, explained / self.squares)

    def lack_of_fit(self, settings: Ints) -> Departure:
        """Rows with the same `settings` are replicates."""
        sums = np.bincount(settings, self.residuals * self.roots)
        weights = np.bincount(settings, self.roots**2)
        between = float((sums[weights > 0] ** 2 / weights[weights > 0]).sum())
        if between > self.squares * (1 - _NEGLIGIBLE):
            return Departure()
        return self._share(between, int(np.count_nonzero(weights)) - self.rank)

    def autocorrelation(self) -> Departure:
        """Durbin and Watson's test, two-sided, by the beta distribution with its exact mean and variance.

        The effect is the autocorrelation beyond what the fit itself gives to independent errors.
        """
        if self.df < 3 or not self.squares:
            return Departure()
        steps = np.diff(self.basis, axis=0)
        inner, bends = steps.T @ steps, np.diff(steps, axis=0, prepend=0, append=0)
        of_levels, inner_squares, bend_squares = self.strata.serial_sums(bends)
        inner_squares = inner_squares + (inner**2).sum()
        bend_squares = bend_squares + (bends**2).sum()
        trace = 2 * (self.n - 1) - np.trace(inner) - of_levels
        trace_of_square = 2 * (3 * self.n - 4) - 2 * bend_squares + inner_squares
        mean = trace / self.df
        variance = 2 * (trace_of_square - trace * mean) / (self.df * (self.df + 2))
        if variance < _NEGLIGIBLE:
            return Departure()
        size = mean * (4 - mean) / variance - 1
        low, high = size * mean / 4, size * (1 - mean / 4)
        statistic = min(max(self.durbin_watson, 1e-9), 4 - 1e-9)
        above = float(f_tail(statistic / low / ((4 - statistic) / high), 2 * low, 2 * high))
        return Departure(2 * min(above, 1 - above), float(mean - statistic) / 2)

    @property
    def durbin_watson(self) -> float:
        return float((np.diff(self.residuals) ** 2).sum()) / self.squares

    def unequal_spread(self, columns: Floats, least_sd: float) -> Departure:
        """Whether the size of the residuals depends on the columns, by two tests that must agree.

        One needs no normal errors. The other, a score test, knows that the two residuals of a pair are one
        piece of evidence. The effect is the ratio of the SDs of the thirds of the rows with the most and the
        least spread, where none is under `least_sd`.
        """
        informed = ~self.unchecked
        sizes, columns = np.abs(self.standardised[informed]), columns[informed]
        if len(sizes) < 6 or not self.squares:
            return Departure()
        flat = Refit.flat(np.sqrt(sizes), np.ones(len(sizes)))
        roots = np.sqrt(1 - self.leverage[informed])
        squares = Refit.flat(sizes**2 * roots, roots)
        added = squares._beyond(columns)
        if not added.size:
            return Departure()
        by_score = chi2_tail(float(((squares.residuals @ added) ** 2).sum()) / 2, added.shape[1])
        order = np.argsort(flat.residuals - flat.plus(columns).residuals, kind="stable")
        third = len(sizes) // 3
        least = max(least_sd / math.sqrt(self.squares / self.df), 1e-3)
        ratio = sizes[order[-third:]].mean() / max(sizes[order[:third]].mean(), least)
        return Departure(max(flat.gain(columns).p_value, by_score), float(ratio))

    def likelihood_gain(self, variances: Floats) -> float:
        """Twice the rise in the restricted log-likelihood, if the rows' variances are in this ratio."""
        if not self.squares:
            return 0.0
        factors = np.sqrt(np.exp(np.log(variances).mean()) / variances)
        strata = self.strata.reweighted(factors)
        basis = strata.removed(self.basis * factors[:, None])
        residuals = strata.removed(self.residuals * factors)
        products, with_residuals = basis.T @ basis, residuals @ basis
        squares = float(residuals @ residuals - with_residuals @ np.linalg.lstsq(products, with_residuals)[0])
        volume = np.linalg.slogdet(products)[1] + strata.log_determinant - self.strata.log_determinant
        return float(self.df * math.log(self.squares / max(squares, 1e-300)) - volume)

    def shape(self) -> tuple[float, float, float]:
        """Skewness, excess kurtosis, and the p-value of Jarque and Bera's test."""
        scaled = (self.residuals - self.residuals.mean()) / (self.residuals.std() or 1)
        skew, excess = float((scaled**3).mean()), float((scaled**4).mean() - 3)
        return skew, excess, jarque_bera(self.n, skew, excess).p_value


def ranked(values: Floats) -> Floats:
    return twice_ranks(tie_codes(values)[None], np.ones((1, len(values))))[0]


def standard(values: Floats) -> Floats:
    """About zero, and within ±1."""
    centred = values - values.mean()
    return centred / (np.abs(centred).max() or 1)


def indicators(codes: Ints) -> Floats:
    return (codes[:, None] == distinct(codes)).astype(float)
