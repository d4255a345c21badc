"""Where the surface of a second-order model is level."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.distributions import t_tails
from regcli.core.numbers import Doubles
from regcli.design.polynomials import NotPolynomial, Polynomial, product
from regcli.estimate.fitted import FittedModel
from regcli.estimate.prediction import Predictor
from regcli.reading.chunk import Chunk

# Beside the strongest curvature, one this slight is a ridge.
_FLAT = 1e-10


class StationaryPoint(NamedTuple):
    """`p_value` is of the least certain of the surface's curvatures.

    `fitted` is NaN if it needs more columns.
    """

    kind: str
    at: dict[str, float]
    std_errors: dict[str, float]
    fitted: float
    extrapolated: bool
    p_value: float


def stationary_point(fitted: FittedModel) -> StationaryPoint | None:
    """Of the variables that have a square or a product. Other terms may only be added to those."""
    if (surface := _surface(fitted)) is None:
        return None
    names, polynomials = surface
    slopes, bends = _derivatives(names, polynomials)
    coefficients = np.nan_to_num(fitted.estimates.coefficients[0])
    lows, highs = np.array([fitted.sums.ranges[name] for name in names]).T
    # In units of each variable's range, curvatures can be compared.
    spans = np.where(highs > lows, highs - lows, 1)
    hessian = bends @ coefficients * np.outer(spans, spans)
    curvatures, axes = np.linalg.eigh(hessian)
    if not np.abs(curvatures).min() > _FLAT * np.abs(curvatures).max():
        return None
    at = -np.linalg.solve(hessian, slopes @ coefficients * spans) * spans
    # By the delta method, from how the point moves with each coefficient.
    moves = -np.linalg.solve(hessian, (slopes + np.einsum("abk,b->ak", bends, at)) * spans[:, None])
    along = np.einsum("ai,abk,bi->ik", axes * spans[:, None], bends, axes * spans[:, None])
    contrasts = fitted.contrasts(np.vstack([moves * spans[:, None], along]), np.zeros(2 * len(names)))
    errors, bend_errors = contrasts.std_errors[0].reshape(2, -1)
    point = dict(zip(names, at.tolist()))
    p_values = t_tails(curvatures / np.where(bend_errors > 0, bend_errors, np.nan), fitted.covariance.df[0])
    return StationaryPoint(
        "maximum" if curvatures.max() < 0 else "minimum" if curvatures.min() > 0 else "saddle",
        point,
        dict(zip(names, errors.tolist())),
        _value_at(fitted, point),
        bool(((at < lows) | (at > highs)).any()),
        float(p_values.max()),
    )


def _surface(fitted: FittedModel) -> tuple[list[str], list[Polynomial]] | None:
    """The variables, and what each coefficient multiplies, as far as it is made of them."""
    polynomials: list[Polynomial] = [{}] if fitted.model.intercept else []
    others: set[str] = {name for each in fitted.model.categories for name in each.number_columns}
    for column in fitted.columns:
        try:
            polynomials.append({} if column.term.categories else product(column.term.expressions, 2))
        except NotPolynomial:
            polynomials.append({})
        others.update(() if polynomials[-1] else column.term.variables)
    products = [names for each in polynomials for names in each if len(names) == 2]
    names = [name for name in fitted.model.variables if any(name in pair for pair in products)]
    kept = all(known or not each for known, each in zip(fitted.estimates.kept[0], polynomials))
    has_square = any(first == second for first, second in products)
    # Without a slope of its own, a variable is level wherever the formula puts it.
    slopes = {names for each in polynomials if max(map(len, each), default=0) == 1 for names in each}
    free = all((name,) in slopes for name in names)
    return (names, polynomials) if has_square and free and kept and others.isdisjoint(names) else None


def _derivatives(names: Sequence[str], polynomials: Sequence[Polynomial]) -> tuple[Floats, Floats]:
    """The gradient at zero and the Hessian, each with a last axis for the coefficients."""
    slopes = np.array([[float(each.get((name,), 0)) for each in polynomials] for name in names])
    bends = [
        [[float(each.get(tuple(sorted((a, b))), 0)) * (1 + (a == b)) for each in polynomials] for b in names]
        for a in names
    ]
    return slopes, np.array(bends)


def _value_at(fitted: FittedModel, point: dict[str, float]) -> float:
    if set(point) != set(fitted.model.columns):
        return np.nan
    predictor = Predictor(fitted, 0.95, weighted=False)
    numbers = {name: Doubles(np.array([value])) for name, value in point.items()}
    return float(predictor.mean(predictor.design.rows(Chunk("", range(1, 2), numbers)))[0][0])
