"""Outliers, found from a fit that they cannot pull, so that they cannot hide each other."""

import numpy as np

from regcli.arrays import Floats, Mask, middle
from regcli.core.departures import Refit
from regcli.core.distributions import f_critical
from regcli.core.residual_tests import row_keys
from regcli.core.strata import RIDGE

_STARTS = 40
_STEPS = 3
_ROWS_SEARCHED = 400
# With more columns, a random start is unlikely to be clean, and a downweighted fit is the only one.
_MOST_COLUMNS_SEARCHED = 20
# So many stay with the rest, or one fewer if a single row is set aside.
_FEWEST_DF = 3
# So many times what any other row misses by.
_CLEAR_GAP = 2.5
_MOST_LONE_MISSES = 10
_LEAST_VARIANCE = 1e-16
# A row that misses by so many times the median has half weight.
_HALF_WEIGHT = 3.5


def outlying(fit: Refit, level: float, least_sd: float, total: int) -> Mask:
    """Up to a quarter of the rows, each far from the fit of the rest.

    Sound data has any with a chance of about `level`. The rows stand for `total` rows in all, and are taken
    to scatter by at least `least_sd`, as rounded values do.
    """
    most = min(fit.n // 4, max(fit.df - _FEWEST_DF, int(fit.df >= _FEWEST_DF)))
    clean = _trimmed(fit, fit.n - most) if most > 0 else np.ones(fit.n, bool)
    while len(suspects := np.flatnonzero(~clean)):
        squares, df = _squared_misses(fit, clean, least_sd)
        # The more rows are set aside, the more the rest understate the scatter.
        tails = level / total / np.array([1, min(len(suspects), 4) ** 3])
        alone, together = f_critical(tails, 1, df)
        if squares.min() >= together:
            break
        clean[suspects[squares < alone] if squares.min() < alone else suspects[squares.argmin()]] = True
    return _with_lone_misses(fit, ~clean, most, level / total, least_sd)


def _with_lone_misses(fit: Refit, outliers: Mask, most: int, tail: float, least_sd: float) -> Mask:
    """The other rows may still hold one, if all the rows that could check it were set aside with it."""
    for _ in range(min(most - int(outliers.sum()), _MOST_LONE_MISSES)):
        rest = fit.of_rows(~outliers)
        worst = int(np.abs(rest.standardised).argmax())
        removed = rest.standardised[worst] ** 2 * rest.squares / rest.df
        variance = max((rest.squares - removed) / (rest.df - 1), least_sd**2, _LEAST_VARIANCE)
        if removed / variance < f_critical(np.array([tail]), 1, rest.df - 1)[0]:
            break
        outliers[np.flatnonzero(~outliers)[worst]] = True
    return outliers


def clearly_apart(fit: Refit, outliers: Mask) -> Mask:
    """Those of the outliers that are not merely the end of a long tail."""
    misses = np.abs(_misses(fit, ~outliers))
    # In a level of two or three rows, a residual is much smaller than the row's error.
    rest = fit.of_rows(~outliers)
    others = np.abs(rest.standardised).max() * np.sqrt(rest.squares / max(rest.df, 1))
    sizes = np.append(others, np.sort(misses[outliers]))
    gaps = np.flatnonzero(sizes[1:] > _CLEAR_GAP * sizes[:-1])
    return outliers & (misses >= sizes[gaps[0] + 1]) if len(gaps) else np.zeros(len(outliers), bool)


def _trimmed(fit: Refit, kept: int) -> Mask:
    """Least trimmed squares: the rows that fit best, by concentration steps from the best of many starts."""
    misses = fit.residuals
    if fit.rank <= _MOST_COLUMNS_SEARCHED and not fit.strata.count:
        step = -(-fit.n // _ROWS_SEARCHED)
        misses = misses - fit.basis @ _best_start(fit.basis[::step], misses[::step], -(-kept // step))
    else:
        misses = _downweighted(fit)
    for _ in range(_STEPS):
        misses = _misses(fit, _least(np.abs(misses)[None], kept)[0], scaled=False)
    return _least(np.abs(misses)[None], kept)[0]


def _downweighted(fit: Refit) -> Floats:
    """Residuals from a fit with Cauchy's weights. In the ordinary fit, a slip drags its whole level along."""
    misses = fit.residuals
    for _ in range(_STEPS):
        scale = _HALF_WEIGHT * middle(np.abs(misses))
        if not scale:
            break
        weighted = fit.reweighted(1 + (misses / scale) ** 2)
        misses = weighted.residuals * fit.roots / weighted.roots
    return misses


def _best_start(basis: Floats, residuals: Floats, kept: int) -> Floats:
    """The coefficients with the least trimmed sum of squares, after a few steps from each start."""
    n, size = basis.shape
    # A hash stands in for random numbers, so that the same rows always give the same answer.
    draws = row_keys([np.arange(1.0, _STARTS * n + 1)], _STARTS * n).reshape(_STARTS, -1)
    coefficients = np.vstack([np.zeros(size), _solved(basis, residuals, _least(draws, size + 1))])
    for _ in range(_STEPS):
        chosen = _least(np.abs(residuals - coefficients @ basis.T), kept)
        coefficients = _solved(basis, residuals, chosen)
    losses = ((residuals - coefficients @ basis.T) ** 2 * chosen).sum(axis=1)
    return coefficients[losses.argmin()]


def _least(values: "np.ndarray[tuple[int, ...], np.dtype[np.generic]]", count: int) -> Mask:
    chosen = np.zeros(values.shape, bool)
    np.put_along_axis(chosen, np.argsort(values, axis=1, kind="stable")[:, :count], True, axis=1)
    return chosen


def _solved(basis: Floats, residuals: Floats, chosen: Mask) -> Floats:
    """The least-squares coefficients on each choice of rows."""
    weighted = basis.T * chosen[:, None, :]
    products = weighted @ basis + RIDGE * np.eye(basis.shape[1])
    return np.asarray(np.linalg.solve(products, (weighted @ residuals)[..., None])[..., 0], float)


def _misses(fit: Refit, clean: Mask, scaled: bool = True) -> Floats:
    """Residuals from the clean rows' fit. If `scaled`, each other row's is as that of a new observation."""
    basis = fit.strata.removed(fit.basis, clean)
    residuals = fit.strata.removed(fit.residuals, clean)
    inside, outside = basis[clean], basis[~clean]
    inverse = np.linalg.inv(inside.T @ inside + RIDGE * np.eye(basis.shape[1]))
    misses = residuals - basis @ (inverse @ (inside.T @ residuals[clean]))
    if scaled:
        leverage = (outside @ inverse * outside).sum(axis=1) + fit.strata.leverage(clean)[~clean]
        misses[~clean] /= np.sqrt(1 + leverage)
    return misses


def _squared_misses(fit: Refit, clean: Mask, least_sd: float) -> tuple[Floats, int]:
    """t² for each row that is not clean, and its degrees of freedom."""
    misses, df = _misses(fit, clean), int(clean.sum()) - fit.rank
    return misses[~clean] ** 2 / max(
        float(misses[clean] @ misses[clean]) / df, least_sd**2, _LEAST_VARIANCE
    ), df
