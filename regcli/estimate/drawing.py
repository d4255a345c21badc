"""The points and curves of a fit's scatter diagram."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from regcli import arrow
from regcli.arrays import Floats, Ints
from regcli.design.choice import Choice
from regcli.design.design import Design
from regcli.design.expressions import FUNCTIONS, Call, inverse, written
from regcli.design.rows import Rows
from regcli.design.terms import Category
from regcli.errors import DataError
from regcli.estimate.estimator import Estimator
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.estimate.framing import MOST_SERIES, Frame, frame_of
from regcli.estimate.prediction import Predictor, weight_columns
from regcli.estimate.scatter import Points, Scatter
from regcli.estimate.section import Section
from regcli.reading.chunk import Chunk
from regcli.reading.dataset import Dataset
from regcli.report.blocks import Curve, Series

_CURVE_POINTS = 161


class Drawing(NamedTuple):
    series: list[Series]
    curves: list[Curve]
    binned: bool


class Trace(NamedTuple):
    """The points of a group, or of some `levels` in it, and the `curve` of its fit.

    Points on a logarithmic axis are their logarithms. The curve is in the model's own units.
    """

    points: Series
    curve: Curve
    fitted: FittedModel
    levels: Mapping[Category, str]


class Diagram(NamedTuple):
    frame: Frame
    traces: list[Trace]
    binned: bool

    def on_axes(self, curve: Curve) -> Curve:
        """In the units of the points."""
        frame, response = self.frame, self.traces[0].fitted.model.response

        def placed(values: Floats, log: bool, as_response: bool = True) -> Floats:
            back = inverse(response) if as_response and frame.y != response else None
            with np.errstate(all="ignore"):
                values = back(values) if back else values
                return np.log10(np.where(values > 0, values, np.nan)) if log else values

        confidence, prediction = (
            band and (placed(band[0], frame.y_log), placed(band[1], frame.y_log))
            for band in (curve.confidence, curve.prediction)
        )
        x = placed(curve.x, frame.x_log, as_response=not (frame.variable or frame.across))
        return Curve(x, placed(curve.y, frame.y_log), confidence, prediction)


def fit_and_draw(
    estimator: Estimator, data: Dataset, choice: Choice, level: float, log: str
) -> tuple[FittedModel, Diagram]:
    """Points against a lone variable are gathered in the fit's own pass. Any others take another."""
    if choice.model.only_variable is None or choice.model.curve or choice.model.family:
        data.keep_columns()
        fitted = estimator.fit(data, choice)
        return fitted, draw(fitted, level, log)
    frame = frame_of(choice.model, log)
    scatter = Scatter(_Picker(frame).points)
    fitted = estimator.fit(data, choice, scatter)
    return fitted, _diagram(fitted, level, frame, scatter)


def draw(fitted: FittedModel, level: float, log: str = "") -> Diagram:
    fitted.require_origin("plot")
    frame = frame_of(fitted.model, log, fitted)
    return _diagram(fitted, level, frame, fitted.reduce(Scatter(_Picker(frame, fitted).points)))


class _Picker:
    """A row's series is numbered by its group's code, and then by the places of its levels."""

    def __init__(self, frame: Frame, fitted: FittedModel | None = None) -> None:
        self._frame, self._fitted = frame, fitted
        if fitted:
            design = fitted.require_origin().design
            self._places = fitted.level_places(design)
            self._evaluator = Evaluator(fitted, design, False)

    def points(self, rows: Rows) -> Points:
        frame = self._frame
        if len(rows.design.groups) > MOST_SERIES:
            raise DataError("plot_groups", limit=MOST_SERIES)
        series = rows.groups.rows if rows.groups else np.zeros(len(rows), int) if frame.split else None
        for category in frame.split:
            assert self._fitted and series is not None
            series = series * len(self._fitted.levels[category]) + self._level_places(rows, category)
        y, counts, model = rows.values(frame.y), rows.counts, rows.design.model
        if model.trials:
            trials = rows.numbers[model.trials].values
            y, counts = y / trials, rows.frequencies * trials
        elif (
            model.family == "poisson"
            and model.offset
            and weight_columns(model)
            and (frame.variable or frame.across)
        ):
            y = y / np.exp(rows.values(model.offset))
        return Points([self._x(rows), _logs(y, rows, written(frame.y)) if frame.y_log else y], counts, series)

    def _level_places(self, rows: Rows, category: Category) -> Ints:
        return self._places[category].take(rows.levels[category])

    def _x(self, rows: Rows) -> Floats:
        frame, response = self._frame, rows.design.model.response
        if frame.across:
            return self._level_places(rows, frame.across).astype(float)
        if frame.variable:
            x = rows.numbers[frame.variable].values
        else:
            x, back = self._evaluator.apply(rows).fitted, inverse(response)
            x = back(x) if back and frame.y != response else x
        if frame.blank is not None:
            x = np.where(x == 0, 10**frame.blank, x)
        return _logs(x, rows, frame.variable or "fitted") if frame.x_log else x


def _logs(values: Floats, rows: Rows, name: str) -> Floats:
    if not (positive := values > 0).all():
        row = int(positive.argmin())
        raise DataError("log_value", place=rows.place(row, name), value=float(values[row]))
    return np.log10(values)


def _diagram(fitted: FittedModel, level: float, frame: Frame, scatter: Scatter) -> Diagram:
    sums, traces = fitted.sums, []
    points = _series(fitted, fitted.require_origin().design, frame, scatter)
    for index in np.flatnonzero(sums.n).tolist():
        fit = fitted.of_group(index) if sums.by else fitted
        for labels in _combinations(fitted, frame):
            if (series := points.get((*sums.groups[index], *labels))) and len(series.x):
                levels = dict(zip(frame.split, labels))
                traces.append(Trace(series, _curve(fit, frame, series.x, levels, level), fit, levels))
    return Diagram(frame, traces, scatter.binned)


def _combinations(fitted: FittedModel, frame: Frame) -> Iterator[tuple[str, ...]]:
    return product(*(fitted.levels[category] for category in frame.split))


def _series(
    fitted: FittedModel, design: Design, frame: Frame, scatter: Scatter
) -> dict[tuple[str, ...], Series]:
    groups = map(fitted.sums.group_name, design.groups)
    names = [(*group, *labels) for group in groups for labels in _combinations(fitted, frame)]
    by_name: dict[tuple[str, ...], Series] = {}
    for name, part in zip(names, scatter.series([list(name) or None for name in names])):
        # A group has several parts if its number was spelled in several ways.
        before = by_name.get(name)
        by_name[name] = Series(part.name, *map(np.append, before[1:], part[1:])) if before else part
    return by_name


def _curve(
    fitted: FittedModel, frame: Frame, x: Floats, levels: Mapping[Category, str], level: float
) -> Curve:
    # Without a weight for a new point, there is no telling how far it may scatter.
    predictor = Predictor(fitted, level, weighted=not weight_columns(fitted.model))
    if frame.across:
        labels = {frame.across.name: arrow.text(fitted.levels[frame.across])}
        along = np.arange(float(len(fitted.levels[frame.across])))
        bands = predictor.predict(predictor.rows(Chunk("", range(1, len(along) + 1), {}, labels)))
    elif frame.variable:
        # The curve stops short of a blank, whose place on the axis is no dose.
        if frame.blank is not None:
            x = np.maximum(x, frame.blank + (x.max() - frame.blank) / 12)
        along = _spaced(x, frame.x_log, fitted.sums.ranges[frame.variable])
        labels = {category.name: arrow.text([label]) for category, label in levels.items()}
        bands = Section(predictor, frame.variable, labels=labels).bands(along)
    else:
        ends = np.array([x.min(), x.max()])
        ends = 10**ends if frame.x_log else ends
        if isinstance(response := fitted.model.response, Call) and frame.y != response:
            ends = FUNCTIONS[response.function](ends)
        return Curve(ends, ends)
    if not np.isfinite(bands.conf_low).any():
        return Curve(along, bands.fitted)
    prediction = (bands.pred_low, bands.pred_high) if np.isfinite(bands.pred_low).any() else None
    return Curve(along, bands.fitted, (bands.conf_low, bands.conf_high), prediction)


def _spaced(x: Floats, log: bool, extent: tuple[float, float]) -> Floats:
    """Evenly along the axis, from the first point to the last."""
    along = np.linspace(x.min(), x.max(), _CURVE_POINTS)
    return np.clip(10**along, *extent) if log else along
