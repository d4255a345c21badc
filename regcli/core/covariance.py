"""The covariance of a fit's coefficients, from which every standard error, test and interval follows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.distributions import t_critical, t_tails
from regcli.core.estimates import Estimates
from regcli.core.solution import Loadings

_NEGLIGIBLE = 1e-11

# With fewer, clustered errors are themselves very uncertain, and often far too small.
FEWEST_CLUSTERS = 10


class Sandwich(NamedTuple):
    """A robust covariance, of the fit's orthonormal coordinates, where doubles are enough.

    `middle` has a matrix for each group, in units of the residual variance. Equal variances would make it I.
    Each group also has its number of `lags`, or of `clusters` in the column `cluster`.
    """

    kind: str
    middle: Floats
    lags: "Ints | None" = None
    cluster: str | None = None
    clusters: "Ints | None" = None

    def of_group(self, index: int) -> "Sandwich":
        part = slice(index, index + 1)
        lags, clusters = (None if each is None else each[part] for each in (self.lags, self.clusters))
        return Sandwich(self.kind, self.middle[part], lags, self.cluster, clusters)


class Inference(NamedTuple):
    estimate: Floats
    std_error: Floats
    statistic: Floats
    p_value: Floats
    conf_low: Floats
    conf_high: Floats


def robust_errors(estimates: Estimates, loadings: Loadings, sandwich: Sandwich) -> Floats:
    matrices, units, _ = loadings
    variances = np.maximum((sandwich.middle @ matrices * matrices).sum(axis=1), 0)
    errors = np.sqrt(variances) * units * estimates.residual_sd[:, None]
    # Residuals that are zero by the design, as in a level with one row, say nothing of its error.
    informed = errors >= _NEGLIGIBLE * estimates.std_errors
    return np.where(informed, errors, np.nan)


def wald_squares(effects: Floats, middle: Floats) -> Floats:
    """z' M⁻¹ z for each group; NaN where M is singular, as it is with more coefficients than clusters."""
    if not effects.shape[1]:
        return np.zeros(len(effects))
    variances, directions = np.linalg.eigh(np.nan_to_num(middle))
    variances[variances <= _NEGLIGIBLE * np.maximum(variances[:, -1:], _NEGLIGIBLE)] = np.nan
    return (np.einsum("gk,gkj->gj", effects, directions) ** 2 / variances).sum(axis=1)


@dataclass(eq=False, repr=False)
class Covariance:
    """Arrays have a leading axis of groups. `loadings` gives those of one group."""

    df: Ints
    std_errors: Floats
    loadings: Callable[[int], Loadings]
    sandwich: Sandwich | None = None

    @property
    def kind(self) -> str | None:
        """None if every row is taken to have the same variance."""
        return self.sandwich.kind if self.sandwich else None

    def matrix(self, group: int = 0) -> Floats:
        """NaN in the row and column of a coefficient that has no standard error."""
        loadings = self.loadings(group).matrices[0]
        shape = loadings.T @ (self.sandwich.middle[group] @ loadings if self.sandwich else loadings)
        lengths = np.sqrt(np.maximum(shape.diagonal(), 0))
        lengths[lengths == 0] = 1
        correlations = (shape + shape.T) / 2 / np.outer(lengths, lengths)
        np.fill_diagonal(correlations, 1)
        with np.errstate(over="ignore", invalid="ignore"):
            return correlations * np.outer(self.std_errors[group], self.std_errors[group])

    def wald_square(self, places: Sequence[int]) -> float:
        """Wald's χ² for some coefficients of an ungrouped, robust fit all being zero."""
        assert self.sandwich
        if np.isnan(self.std_errors[0, list(places)]).any():
            return math.nan
        matrices, _, effects = self.loadings(0)
        directions = np.linalg.qr(matrices[0][:, list(places)])[0]
        return float(wald_squares(effects @ directions, directions.T @ self.sandwich.middle @ directions)[0])

    def variance_of_fitted(self, coordinates: Floats, groups: "Ints | int" = 0) -> Floats:
        """For rows, a column each, in units of the residual variance."""
        spread = coordinates
        if self.sandwich:
            middle = self.sandwich.middle[groups]
            spread = (
                middle @ coordinates if middle.ndim == 2 else np.einsum("rab,br->ar", middle, coordinates)
            )
        return np.maximum(np.einsum("kr,kr->r", coordinates, spread), 0)

    def inference(self, coefficients: Floats, level: float, errors: "Floats | None" = None) -> Inference:
        """With `errors`, of quantities that follow from the coefficients."""
        errors = self.std_errors if errors is None else errors
        t = coefficients / np.where(errors > 0, errors, np.nan)
        reach = t_critical(level, self.df)[:, None] * errors
        p = t_tails(t, self.df[:, None])
        return Inference(coefficients, errors, t, p, coefficients - reach, coefficients + reach)
