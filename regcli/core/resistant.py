"""Outliers, found from a fit that they cannot pull, so that they cannot hide each other."""

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.core.distributions import f_critical
from regcli.core.residual_tests import row_keys

_STARTS = 40
_STEPS = 3
_ROWS_SEARCHED = 400
# With more columns, a random start is unlikely to be clean, and the ordinary fit is the only one.
_MOST_COLUMNS_SEARCHED = 20
# So many stay with the rest, or one fewer if a single row is set aside.
_FEWEST_DF = 3
# So many times what any other row misses by.
_CLEAR_GAP = 2.5
# Holds a column that the chosen rows lack, such as a rare level, at its ordinary estimate.
_RIDGE = 1e-9


def outlying(basis: Floats, residuals: Floats, level: float, least_sd: float, total: int) -> Mask:
    """Up to a quarter of the rows, each far from the fit of the rest. `basis` has orthonormal columns.

    Sound data has any with a chance of about `level`. The rows stand for `total` rows in all, and are taken
    to scatter by at least `least_sd`, as rounded values do.
    """
    n, size = basis.shape
    most = min(n // 4, max(n - size - _FEWEST_DF, int(n - size >= _FEWEST_DF)))
    clean = _trimmed(basis, residuals, n - most) if most > 0 else np.ones(n, bool)
    while len(suspects := np.flatnonzero(~clean)):
        squares, df = _squared_misses(basis, residuals, clean, least_sd)
        # The more rows are set aside, the more the rest understate the scatter.
        tails = level / total / np.array([1, min(len(suspects), 4) ** 3])
        alone, together = f_critical(tails, 1, df)
        if squares.min() >= together:
            break
        clean[suspects[squares < alone] if squares.min() < alone else suspects[squares.argmin()]] = True
    return ~clean


def clearly_apart(basis: Floats, residuals: Floats, outliers: Mask) -> Mask:
    """Those of the outliers that are not merely the end of a long tail."""
    misses = np.abs(_misses(basis, residuals, ~outliers))
    sizes = np.append(misses[~outliers].max(), np.sort(misses[outliers]))
    gaps = np.flatnonzero(sizes[1:] > _CLEAR_GAP * sizes[:-1])
    return outliers & (misses >= sizes[gaps[0] + 1]) if len(gaps) else np.zeros(len(outliers), bool)


def _trimmed(basis: Floats, residuals: Floats, kept: int) -> Mask:
    """Least trimmed squares: the rows that fit best, by concentration steps from many starts."""
    n, size = basis.shape
    coefficients = np.zeros((1, size))
    if size <= _MOST_COLUMNS_SEARCHED:
        step = -(-n // _ROWS_SEARCHED)
        few, their_residuals = basis[::step], residuals[::step]
        # A hash stands in for random numbers, so that the same rows always give the same answer.
        draws = row_keys([np.arange(1.0, _STARTS * len(few) + 1)], _STARTS * len(few)).reshape(_STARTS, -1)
        starts = np.vstack([coefficients, _solved(few, their_residuals, _least(draws, size + 1))])
        ends, losses = _concentrated(few, their_residuals, starts, -(-kept // step))
        coefficients = ends[[losses.argmin()]]
    coefficients, _ = _concentrated(basis, residuals, coefficients, kept)
    return _least(np.abs(residuals - coefficients @ basis.T), kept)[0]


def _concentrated(basis: Floats, residuals: Floats, coefficients: Floats, kept: int) -> tuple[Floats, Floats]:
    """Each start's coefficients after a few steps, and its trimmed sum of squares."""
    for _ in range(_STEPS):
        chosen = _least(np.abs(residuals - coefficients @ basis.T), kept)
        coefficients = _solved(basis, residuals, chosen)
    return coefficients, ((residuals - coefficients @ basis.T) ** 2 * chosen).sum(axis=1)


def _least(values: "np.ndarray[tuple[int, ...], np.dtype[np.generic]]", count: int) -> Mask:
    chosen = np.zeros(values.shape, bool)
    np.put_along_axis(chosen, np.argsort(values, axis=1, kind="stable")[:, :count], True, axis=1)
    return chosen


def _solved(basis: Floats, residuals: Floats, chosen: Mask) -> Floats:
    """The least-squares coefficients on each choice of rows."""
    weighted = basis.T * chosen[:, None, :]
    products = weighted @ basis + _RIDGE * np.eye(basis.shape[1])
    return np.asarray(np.linalg.solve(products, (weighted @ residuals)[..., None])[..., 0], float)


def _misses(basis: Floats, residuals: Floats, clean: Mask) -> Floats:
    """Residuals from the clean rows' fit. Each other row's is scaled as that of a new observation."""
    inside, outside = basis[clean], basis[~clean]
    inverse = np.linalg.inv(inside.T @ inside + _RIDGE * np.eye(basis.shape[1]))
    misses = residuals - basis @ (inverse @ (inside.T @ residuals[clean]))
    misses[~clean] /= np.sqrt(1 + (outside @ inverse * outside).sum(axis=1))
    return misses


def _squared_misses(basis: Floats, residuals: Floats, clean: Mask, least_sd: float) -> tuple[Floats, int]:
    """t² for each row that is not clean, and its degrees of freedom."""
    misses, df = _misses(basis, residuals, clean), int(clean.sum()) - basis.shape[1]
    return misses[~clean] ** 2 / max(float(misses[clean] @ misses[clean]) / df, least_sd**2, 1e-16), df
