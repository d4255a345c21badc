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
from regcli.reading.source import Source
from regcli.report.blocks import Chart, Curve
from regcli.words.phrase import Phrase

MOST_GROUPS = 10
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
        self._scatter.add(points)

    def _points(self, x: Floats, rows: Rows) -> Points:
        if len(rows.design.groups) > MOST_GROUPS:
            raise DataError("plot_groups", limit=MOST_GROUPS)
        return Points([x, rows.values(self._model.response)], rows.counts, rows.groups and rows.groups.rows)

    def chart(self, source: Source, design: Design, fitted: Fitted, level: float) -> Chart:
        model, summary = self._model, fitted.summary
        if self.needs_pass:
            projector = Projector(fitted, design, coordinates=False)
            for points in source.scan(
                design.request(), lambda chunk: self._against_fitted(design.rows(chunk), projector)
            ):
                self.keep(points)
        by_group = dict(
            zip(design.groups, self._scatter.series([list(group) or None for group in design.groups]))
        )
        shown = [index for index, n in enumerate(summary.n) if n]
        series = [by_group[summary.groups[index]] for index in shown]
        if self._variable is None:
            ends = self._scatter.extents[0]
            labels = Phrase("chart.observed"), Phrase("fitted_value"), model.response_name
            return Chart(*labels, series, [Curve(ends, ends)], self._scatter.binned)
        curves = [self._curve(source, fitted, index, part.x, level) for index, part in zip(shown, series)]
        labels = Phrase("chart.scatter"), self._variable, model.response_name  # type: ignore[assignment]
        return Chart(*labels, series, curves, self._scatter.binned, level, self._variable in model.dates)

    def _against_fitted(self, rows: Rows, projector: Projector) -> Points:
        return self._points(projector.apply(rows).fitted, rows)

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
