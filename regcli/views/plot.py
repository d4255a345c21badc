"""A fit's scatter diagram."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from regcli.arrays import Floats
from regcli.design.expressions import written
from regcli.design.terms import factor_name
from regcli.estimate.drawing import Diagram, Trace
from regcli.estimate.fitted import FittedModel
from regcli.estimate.framing import Frame
from regcli.estimate.prediction import weight_columns
from regcli.report.blocks import Block, Chart, Curve, Equation, Series
from regcli.results.model import ModelResult
from regcli.results.result import Look
from regcli.views.shared import curve_equation, equation, rows_and_columns
from regcli.words.phrase import Joined, Phrase, Rough

# The mean of a level is a line of this half-width.
_MEAN_REACH = 0.25
_MOST_BINS, _ENOUGH_RESULTS = 30, 5


def blocks(result: ModelResult) -> Iterator[Block]:
    fitted, diagram = result.detail.fitted, result.detail.diagram
    assert diagram is not None
    if not fitted.sums.by:
        yield equation(fitted)
    yield rows_and_columns(fitted)
    yield chart(fitted, diagram, result.level, result.presentation.look)


def chart(fitted: FittedModel, diagram: Diagram, level: float, look: Look) -> Chart:
    frame, traces = diagram.frame, diagram.traces
    x_name = frame.variable or (frame.across and frame.across.name)
    curves = [diagram.on_axes(trace.curve) for trace in traces]
    proportions = fitted.model.family == "logistic"
    several = len(traces) > 1 and frame.variable is not None
    return Chart(
        Phrase("chart.scatter" if x_name else "chart.observed"),
        look.xlabel or x_name or Phrase("fitted_value"),
        look.ylabel or _y_label(fitted, frame),
        [_proportions(trace.points) if proportions else trace.points for trace in traces],
        list(map(_as_steps, curves)) if frame.across else curves,
        diagram.binned and not proportions,
        level,
        x_dates=x_name in fitted.model.dates,
        x_zone=fitted.sums.zones.get(x_name or "", 0),
        x_log=frame.x_log,
        x_blank=frame.blank,
        y_log=frame.y_log,
        x_levels=fitted.levels[frame.across] if frame.across else (),
        caption=None if fitted.sums.by else _measures(fitted),
        equations=list(map(_equation, traces)) if several else (),
        notes=[_note(trace, bool(frame.split)) for trace in traces] if len(traces) > 1 else (),
    )


def _y_label(fitted: FittedModel, frame: Frame) -> object:
    model = fitted.model
    if model.family == "logistic":
        return Phrase("chart.proportion", y=model.outcome)
    per_unit = model.family and (frame.variable or frame.across) and weight_columns(model)
    return Phrase("chart.rate", y=model.outcome, names=per_unit) if per_unit else written(frame.y)


def _proportions(points: Series) -> Series:
    """The mean of the results at each x or, if there are many x, in bins of about as many results each."""
    _, settings = np.unique(points.x, return_inverse=True)
    sizes = np.bincount(settings, points.counts)
    count = int(np.clip(np.sqrt(sizes.sum()), 4, _MOST_BINS))
    if len(sizes) > count and np.median(sizes) < _ENOUGH_RESULTS:
        places = ((np.cumsum(sizes) - sizes / 2) / sizes.sum() * count).astype(int)
        settings = np.unique(places, return_inverse=True)[1][settings]
    totals = np.bincount(settings, points.counts)
    x, y = (np.bincount(settings, each * points.counts) / totals for each in (points.x, points.y))
    return Series(points.name, x, y, np.ones(len(x)))


def _measures(fitted: FittedModel) -> Joined:
    line = fitted.model.is_line and fitted.model.intercept
    parts: list[object] = [Phrase("chart.n", n=int(fitted.sums.n[0]))]
    if fitted.model.curve:
        parts.append(Joined([Phrase("residual_sd"), "=", Rough(fitted.estimates.residual_sd[0])]))
    if math.isfinite(r_squared := float(fitted.estimates.r_squared[0] * fitted.usable[0])):
        parts += [Phrase("chart.r", r=Rough(fitted.r[0]))] if line else []
        parts.append(
            Phrase(
                "chart.r_squared" if fitted.model.intercept else "chart.uncentred", r_squared=Rough(r_squared)
            )
        )
    return Joined(parts, ", ")


def _note(trace: Trace, of_levels: bool) -> object:
    """Levels share one fit, and so have no R² of their own."""
    return Phrase("chart.n", n=int(trace.points.counts.sum())) if of_levels else _measures(trace.fitted)


def _equation(trace: Trace) -> Equation:
    """With the coefficients of the trace's own levels added in."""
    fitted, sums = trace.fitted, defaultdict[str, float](float)
    if fitted.model.curve:
        return curve_equation(fitted)
    coefficients = np.nan_to_num(fitted.estimates.coefficients[0]).tolist()
    if fitted.model.intercept:
        sums[""] = coefficients.pop(0)
    for column, coefficient in zip(fitted.columns, coefficients):
        if column.levels == tuple(trace.levels[category] for category in column.term.categories):
            sums[":".join(map(factor_name, column.term.expressions))] += coefficient
    terms = [(value, name) for name, value in sorted(sums.items(), key=lambda item: bool(item[0]))]
    return Equation(fitted.model.left_side, terms if fitted.usable[0] == 1 else [])


def _as_steps(means: Curve) -> Curve:
    """A short level line for each mean, with gaps between them."""

    def stepped(values: Floats) -> Floats:
        return (values[:, None] * [1, 1, np.nan]).ravel()

    x = (means.x[:, None] + [-_MEAN_REACH, _MEAN_REACH, 0.5]).ravel()
    band = means.confidence and (stepped(means.confidence[0]), stepped(means.confidence[1]))
    return Curve(x, stepped(means.y), band)
