"""The scatter diagram of a fit: y against x for one variable, and observed against fitted for several."""

from functools import partial
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.design.choice import Choice
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.estimator import Estimator
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.estimate.prediction import Predictor, weight_columns
from regcli.estimate.scatter import Points, Scatter
from regcli.reading.dataset import Dataset
from regcli.report.blocks import Curve, Series

_MOST_GROUPS = 10
_CURVE_POINTS = 161


class Drawing(NamedTuple):
    """A series for each group, and with one variable a curve for each. Otherwise the curve is y = x."""

    series: list[Series]
    curves: list[Curve]
    binned: bool


def fit_and_draw(
    estimator: Estimator, data: Dataset, choice: Choice, level: float
) -> tuple[FittedModel, Drawing]:
    """Points against one variable are gathered in the fit's own pass. Fitted values take another."""
    variable = choice.model.only_variable
    scatter = Scatter(partial(_against_variable, variable)) if variable else None
    if scatter is None:
        data.keep_columns()
    fitted = estimator.fit(data, choice, scatter)
    return fitted, draw(fitted, level, scatter)


def draw(fitted: FittedModel, level: float, scatter: Scatter | None = None) -> Drawing:
    """Without `scatter`, the points are gathered now."""
    variable, sums = fitted.model.only_variable, fitted.sums
    if scatter is None:
        evaluator = Evaluator(fitted, fitted.require_origin().design, coordinates=False)
        pick = partial(_against_variable, variable) if variable else partial(_against_fitted, evaluator)
        scatter = fitted.reduce(Scatter(pick))
    groups = list(map(sums.group_name, fitted.require_origin().design.groups))
    by_group: dict[tuple[str, ...], Series] = {}
    for group, part in zip(groups, scatter.series([list(group) or None for group in groups])):
        # A group has several parts if its number was spelled in several ways.
        before = by_group.get(group)
        by_group[group] = Series(part.name, *map(np.append, before[1:], part[1:])) if before else part
    shown = [index for index, n in enumerate(sums.n) if n]
    series = [by_group[sums.groups[index]] for index in shown]
    if variable is None:
        return Drawing(series, [Curve(scatter.extents[0], scatter.extents[0])], scatter.binned)
    fits = [fitted.of_group(index) for index in shown] if sums.by else [fitted]
    curves = [_curve(fit, variable, part.x, level) for fit, part in zip(fits, series)]
    return Drawing(series, curves, scatter.binned)


def _against_variable(name: str, rows: Rows) -> Points:
    return _points(rows.numbers[name].values, rows)


def _against_fitted(evaluator: Evaluator, rows: Rows) -> Points:
    return _points(evaluator.apply(rows).fitted, rows)


def _points(x: Floats, rows: Rows) -> Points:
    if len(rows.design.groups) > _MOST_GROUPS:
        raise DataError("plot_groups", limit=_MOST_GROUPS)
    return Points([x, rows.values(rows.design.model.response)], rows.counts, rows.groups and rows.groups.rows)


def _curve(fitted: FittedModel, variable: str, x: Floats, level: float) -> Curve:
    # Without a weight for a new point, there is no telling how far it may scatter.
    weighted = not weight_columns(fitted.model)
    along = np.linspace(x.min(), x.max(), _CURVE_POINTS)
    predictor = Predictor(fitted, level, weighted)
    try:
        bands = predictor.predict(predictor.along(variable, along))
    except DataError:
        # The model has no value somewhere between the points, as 1/x has none at zero.
        along = np.unique(x[x != 0])
        bands = predictor.predict(predictor.along(variable, along))
    if not np.isfinite(bands.conf_low).all():
        return Curve(along, bands.fitted)
    prediction = (bands.pred_low, bands.pred_high) if np.isfinite(bands.pred_low).any() else None
    return Curve(along, bands.fitted, (bands.conf_low, bands.conf_high), prediction)
