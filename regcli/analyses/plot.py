"""regcli plot: the scatter diagram, with the fitted line and its bands."""

from collections.abc import Iterator
from typing import Any

from regcli.analyses.fit_blocks import equation
from regcli.analyses.fit_chart import FitChart
from regcli.analyses.fit_data import FitResult, fit_document
from regcli.analyses.job import Job
from regcli.analyses.notices import fit_notices, usage
from regcli.model.choice import choose
from regcli.model.fitted import Fitted
from regcli.model.prediction import Prediction
from regcli.model.summarise import summarise
from regcli.report.blocks import Block, Chart
from regcli.report.report import Report, records_of
from regcli.words.phrase import Phrase


def analyse(job: Job) -> Report:
    source = job.open()
    choice = choose(source, job.model)
    drawing = FitChart(choice.model)
    summary, design = summarise(source, choice, drawing.needs_pass, drawing)
    fitted = Fitted(summary).require_answer()
    chart = drawing.chart(source, design, fitted, job.model.level)

    def blocks() -> Iterator[Block]:
        if not summary.by:
            yield equation(fitted)
        yield usage(summary, choice.left_out)
        yield chart

    def data() -> dict[str, Any]:
        return {
            **fit_document(FitResult(fitted, job.model.level, choice.left_out)),
            "curve": _curve_points(chart),
        }

    notices = [*source.notices(), *fit_notices(fitted)]
    return Report(
        Phrase("chart.scatter"), lambda: notices, data, lambda: records_of(_curve_points(chart)), blocks
    )


def _curve_points(chart: Chart) -> list[dict[str, object]]:
    points = []
    for series, curve in zip(chart.series, chart.curves):
        group = {"group": " ".join(series.name)} if isinstance(series.name, list) and chart.series[1:] else {}
        edges = [
            edge
            for band in (curve.confidence, curve.prediction)
            for edge in band or (curve.x * float("nan"),) * 2
        ]
        for values in zip(*(column.tolist() for column in (curve.x, curve.y, *edges))):
            points.append(group | dict(zip(("x", *Prediction._fields), values)))
    return points
