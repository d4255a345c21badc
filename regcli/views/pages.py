"""What a page has that a terminal does not: its source, a chart, and every check."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from regcli.errors import DataError
from regcli.estimate.drawing import draw
from regcli.estimate.fitted import FittedModel
from regcli.estimate.framing import MOST_SERIES
from regcli.report.blocks import Block, Chart, Paragraph, Working
from regcli.results.findings import findings_in_rows
from regcli.results.model import SingleFit
from regcli.results.result import Result
from regcli.views.plot import chart
from regcli.words.phrase import Phrase, some

# These say that the rows cannot be read again.
_GONE = "error.pipe_is_spent", "error.changed", "error.unreadable"


def source(result: Result[Any]) -> Iterator[Block]:
    """Without their folders, which are no business of the page's reader."""
    names = ["stdin" if path == "-" else os.path.basename(path) for path in result.inputs]
    if names:
        yield Paragraph(Phrase("page.source", files=some(names)), faint=True)


def fit_chart(fitted: FittedModel, level: float, result: Result[Any]) -> Chart:
    look = result.presentation.look
    return chart(fitted, draw(fitted, level, look.log), level, look)


def chart_if_possible(fitted: FittedModel, level: float, result: Result[Any]) -> Iterator[Block]:
    if fitted.origin and not fitted.model.absorb and len(fitted.origin.design.groups) <= MOST_SERIES:
        try:
            yield fit_chart(fitted, level, result)
        except DataError as error:
            if error.phrase.key not in _GONE:
                raise


def checks(fit: SingleFit) -> Iterator[Block]:
    """A large table is checked too, as a terminal's report does not wait for."""
    fitted, findings = fit.detail.fitted, fit.findings
    if fitted.origin and not (fitted.is_small or fitted.model.absorb):
        with suppress(DataError):
            findings = findings_in_rows(fitted)
    if findings:
        yield Working(Phrase("page.checks"), [each.message for each in findings])
