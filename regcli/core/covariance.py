"""The covariance of a fit's coefficients, from which every standard error, test and interval follows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.distributions import t_critical, t_tails
from regcli.core.estimates import Estimates
from regcli.core.solution import Loadings


class Sandwich(NamedTuple):
    """A robust covariance, of the fit's orthonormal coordinates, where doubles are enough.

    `middle` has a matrix for each group, in units of the residual variance. Equal variances would make it I.
    """

    kind: str
    middle: Floats


class Inference(NamedTuple):
    estimate: Floats
    std_error: Floats
    statistic: Floats
    p_value: Floats
    conf_low: Floats
    conf_high: Floats


def robust_errors(estimates: Estimates, loadings: Loadings, sandwich: Sandwich) -> Floats:
    matrices, units = loadings
    variances = np.maximum((sandwich.middle @ matrices * matrices).sum(axis=1), 0)
    errors = np.sqrt(variances) * units * estimates.residual_sd[:, None]
    return np.where(np.isnan(estimates.std_errors), np.nan, errors)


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

    def variance_of_fitted(self, coordinates: Floats) -> Floats:
        """For rows of an ungrouped fit, a column each, in units of the residual variance."""
        spread = self.sandwich.middle[0] @ coordinates if self.sandwich else coordinates
        return np.maximum(np.einsum("kr,kr->r", coordinates, spread), 0)

    def inference(self, coefficients: Floats, level: float) -> Inference:
        errors = self.std_errors
        t = coefficients / np.where(errors > 0, errors, np.nan)
        reach = t_critical(level, self.df)[:, None] * errors
        p = t_tails(t, self.df[:, None])
        return Inference(coefficients, errors, t, p, coefficients - reach, coefficients + reach)
