"""Linear combinations of a fit's coefficients. Every array has a leading axis of groups."""

from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.covariance import Covariance, wald_squares
from regcli.core.estimates import Estimates
from regcli.core.solution import Loadings


class Contrasts(NamedTuple):
    """`square` is Wald's χ² for all of them being at their targets."""

    estimates: Floats
    std_errors: Floats
    square: Floats


def contrasts(
    weights: Floats, targets: Floats, estimates: Estimates, loadings: Loadings, covariance: Covariance
) -> Contrasts:
    """`weights` has a row for each. One that needs a coefficient with no standard error has none itself."""
    used, count = weights != 0, len(weights)
    values = np.where(
        np.isnan(estimates.coefficients) @ used.T, np.nan, np.nan_to_num(estimates.coefficients) @ weights.T
    )
    known = ~(np.isnan(covariance.std_errors) @ used.T)
    directions = loadings.matrices @ (weights * loadings.units).T
    sizes = np.abs(directions).max(axis=1)
    sizes[sizes == 0] = 1
    directions /= sizes[:, None]
    middle = covariance.sandwich.middle if covariance.sandwich else np.eye(directions.shape[1])
    scales = sizes * np.where(estimates.residual_sd > 0, estimates.residual_sd, np.nan)[:, None]
    errors = np.sqrt(np.maximum((middle @ directions * directions).sum(axis=1), 0)) * scales
    errors[~known] = np.nan
    square = np.full(len(values), np.nan)
    if (testable := (errors > 0).all(axis=1)).any() and count <= directions.shape[1]:
        basis, triangle = np.linalg.qr(directions[testable])
        misses = ((values - targets) / scales)[testable]
        effects = (np.linalg.pinv(triangle.mT, rcond=0) @ misses[:, :, None])[:, :, 0]
        square[testable] = wald_squares(
            effects, basis.mT @ (middle[testable] if middle.ndim > 2 else middle) @ basis
        )
    return Contrasts(values, errors, square)
