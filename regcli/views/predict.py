"""Predictions at points, and then the fit that they come from."""

from collections.abc import Iterator

from regcli.design.expressions import inverse, variables
from regcli.estimate.prediction import Bands
from regcli.report.blocks import Attached, Block, Marked, Table
from regcli.results.predict import Predictions
from regcli.views.shared import equation, rows_and_columns
from regcli.words.phrase import Phrase, percent


def blocks(result: Predictions) -> Iterator[Block]:
    fitted, rows, question, searches = result.detail
    if question:
        from regcli.views.spec import spec_blocks

        yield from spec_blocks(fitted, question, searches, result.level)
    if result.predictions:
        yield _table(result, result.response, "")
        if inverse(fitted.model.response):
            yield _table(result, variables(fitted.model.response)[0], "original_")
    if not fitted.sums.by:
        yield equation(fitted)
    yield rows_and_columns(fitted)
    if rows is not None:
        from regcli.views.predict_steps import step_blocks

        yield from step_blocks(result, rows)


def _table(result: Predictions, response: str, prefix: str) -> Table:
    names, rows = result.coordinates, []
    for each in result.predictions:
        value, *ends = (getattr(each, prefix + key) for key in Bands._fields)
        rows.append(
            [*(each.at[name] for name in names), Marked(value, "!" if each.extrapolated else ""), *ends]
        )
    title = Phrase("predict.title", name=response, level=percent(result.level))
    phrases = {key: Phrase(f"predict.{key}") for key in Bands._fields}
    headers = [*names, *(Attached([each]) if key.endswith("high") else each for key, each in phrases.items())]
    model = result.detail.fitted.model
    if model.family:
        title = Phrase(f"predict.title.{model.family}", name=model.outcome, level=percent(result.level))
        headers, rows = headers[:-2], [row[:-2] for row in rows]
    outside = any(each.extrapolated for each in result.predictions)
    legend = Phrase("predict.legend.outside" if outside else "predict.legend")
    if model.family:
        return Table.from_rows(
            title, headers, rows, Phrase("predict.outside") if outside else None, len(names)
        )
    return Table.from_rows(title, headers, rows, legend, labels=len(names))
