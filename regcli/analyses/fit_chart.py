"""The scatter diagram of a fit: y against x for one variable, and observed against fitted for several."""

import numpy as np

from regcli.analyses.scatter import Points, Scatter
from regcli.arrays import Floats
from regcli.errors import DataError
from regcli.model.design import Design, Rows
from regcli.model.expressions import variables
from regcli.model.fitted import Fitted, Projector
from regcli.model.prediction import Predictor
from regcli.model.terms import Model
from regcli.reading.chunk import Chunk
from regcli.reading.source import Source
from regcli.report.blocks import Chart, Curve, Series
from regcli.words.phrase import Phrase

_MOST_GROUPS = 10
_CURVE_POINTS = 161


class FitChart:
    """Collects points during the fit's own pass if it can, and otherwise takes a second pass."""

    def __init__(self, model: Model) -> None:
        self._model, self._variable = model, model.only_variable
        self.needs_pass = self._variable is None
        self._scatter = Scatter()

    def pick(self, rows: Rows) -> Points | None:
        return self._points(rows.numbers[self._variable].values, rows) if self._variable else None

    def keep(self, points: Points) -> None:
        self._scatter.keep(points)

    def _points(self, x: Floats, rows: Rows) -> Points:
        if len(rows.design.groups) > _MOST_GROUPS:
            raise DataError("plot_groups", limit=_MOST_GROUPS)
        return Points([x, rows.values(self._model.response)], rows.counts, rows.groups and rows.groups.rows)

    def chart(self, source: Source, design: Design, fitted: Fitted, level: float) -> Chart:
        model, summary = self._model, fitted.summary
        if self.needs_pass:
            self._collect_fitted(source, design, Projector(fitted, design, coordinates=False))
        groups = list(map(summary.group_name, design.groups))
        names = [list(group) or None for group in groups]
        by_group: dict[tuple[str, ...], Series] = {}
        for group, part in zip(groups, self._scatter.series(names)):
            # A group has several parts if its number was spelled in several ways.
            before = by_group.get(group)
            by_group[group] = Series(part.name, *map(np.append, before[1:], part[1:])) if before else part
        shown = [index for index, n in enumerate(summary.n) if n]
        series = [by_group[summary.groups[index]] for index in shown]
        x, y, binned = self._variable, model.response_name, self._scatter.binned
        if x is None:
            ends = self._scatter.extents[0]
            return Chart(
                Phrase("chart.observed"), Phrase("fitted_value"), y, series, [Curve(ends, ends)], binned
            )
        curves = [self._curve(source, fitted, index, part.x, level) for index, part in zip(shown, series)]
        return Chart(Phrase("chart.scatter"), x, y, series, curves, binned, level, x in model.dates)

    def _collect_fitted(self, source: Source, design: Design, projector: Projector) -> None:
        def work(chunk: Chunk) -> Points:
            rows = design.rows(chunk)
            return self._points(projector.apply(rows).fitted, rows)

        for points in source.scan(design.request(), work):
            self.keep(points)

    def _curve(self, source: Source, fitted: Fitted, group: int, x: Floats, level: float) -> Curve:
        assert self._variable is not None
        if fitted.summary.by:
            fitted = Fitted(fitted.summary.group(group))
        # Without a weight for a new point, there is no telling how far it may scatter.
        weighted = set(variables(self._model.weights)) <= {self._variable}
        along = np.linspace(x.min(), x.max(), _CURVE_POINTS)
        predictor = Predictor(fitted, level, source.options, weighted)
        try:
            found = predictor.predict(predictor.along(self._variable, along))
        except DataError:
            # The model has no value somewhere between the points, as 1/x has none at zero.
            along = np.unique(x[x != 0])
            found = predictor.predict(predictor.along(self._variable, along))
        curve = Curve(along, found.fitted)
        if not np.isfinite(found.conf_low).all():
            return curve
        return curve._replace(confidence=found[1:3], prediction=found[3:5] if weighted else None)
