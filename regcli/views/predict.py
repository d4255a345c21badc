"""Predictions at points, and then the fit that they come from."""

from collections.abc import Iterator

from regcli.design.expressions import inverse, variables
from regcli.estimate.prediction import Bands
from regcli.report.blocks import Block, Marked, Table
from regcli.results.predict import Predictions
from regcli.views.shared import equation, rows_and_columns
from regcli.words.phrase import Phrase, percent


def blocks(result: Predictions) -> Iterator[Block]:
    fitted = result.detail
    yield _table(result, result.response, "")
    if inverse(fitted.model.response):
        yield _table(result, variables(fitted.model.response)[0], "original_")
    yield equation(fitted)
    yield rows_and_columns(fitted)


def _table(result: Predictions, response: str, prefix: str) -> Table:
    names, rows = result.coordinates, []
    for each in result.predictions:
        value, *ends = (getattr(each, prefix + key) for key in Bands._fields)
        rows.append([*(each.at[name] for name in names), Marked(value, "!" * each.extrapolated), *ends])
    title = Phrase("predict.title", name=response, level=percent(result.level))
    headers = [*names, *(Phrase(f"predict.{key}") for key in Bands._fields)]
    outside = any(each.extrapolated for each in result.predictions)
    legend = Phrase("predict.legend.outside" if outside else "predict.legend")
    return Table.from_rows(title, headers, rows, legend, labels=len(names))
