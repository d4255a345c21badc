"""The scatter diagram: y against x for one variable, and observed against fitted for several."""

from collections.abc import Iterator

from regcli.estimate.drawing import Drawing
from regcli.estimate.fitted import FittedModel
from regcli.report.blocks import Block, Chart
from regcli.results.fit import ModelResult
from regcli.views.shared import equation, rows_and_columns
from regcli.words.phrase import Phrase


def blocks(result: ModelResult) -> Iterator[Block]:
    fitted, drawing = result.detail.fitted, result.detail.drawing
    assert drawing is not None
    if not fitted.sums.by:
        yield equation(fitted)
    yield rows_and_columns(fitted)
    yield chart(fitted, drawing, result.level)


def chart(fitted: FittedModel, drawing: Drawing, level: float) -> Chart:
    x, y = fitted.model.only_variable, fitted.model.response_name
    if x is None:
        return Chart(Phrase("chart.observed"), Phrase("fitted_value"), y, *drawing)
    return Chart(Phrase("chart.scatter"), x, y, *drawing, level, x in fitted.model.dates)
