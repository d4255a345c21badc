"""The fit of a curve: its equation, what is doubtful in it, and its parameters."""

from collections.abc import Iterator, Sequence

from regcli.report.blocks import Block, Facts, Paragraph, Table
from regcli.results.curves import CurveFit
from regcli.results.model import SingleFit
from regcli.results.notices import curve_doubts
from regcli.views import answers
from regcli.views.findings import briefly
from regcli.views.shared import equation, interval_headers, rows_and_columns, with_covariance
from regcli.words.phrase import Phrase


def curve_blocks(fit: SingleFit, charts: Sequence[Block]) -> Iterator[Block]:
    assert isinstance(fit, CurveFit)
    fitted = fit.detail.fitted
    yield equation(fitted)
    yield from answers.sentences(fit)
    doubts = [Phrase(each.key.replace("notice", "brief"), **each.values) for each in curve_doubts(fitted)]
    yield from map(Paragraph, [*doubts, *briefly(fit.findings or ())[:1]])
    yield rows_and_columns(fitted)
    yield from charts
    if fit.tests:
        yield answers.test_table([((), test) for test in fit.tests])
    if fit.replicates:
        yield answers.curve_replicate_table(fit.replicates)
    yield _parameter_table(fit)
    yield Facts(
        [
            (Phrase("residual_sd"), fit.residual_sd),
            (Phrase("curve.rss"), fit.rss),
            (Phrase("df"), fit.df_residual),
            ("AIC", fit.aic),
        ]
    )


def _parameter_table(fit: CurveFit) -> Table:
    """Without tests against zero, which seldom mean anything for a curve."""
    rows = [
        [each.term, each.estimate, each.std_error, each.conf_low, each.conf_high]
        for each in [*fit.coefficients, *fit.derived]
    ]
    headers = [
        Phrase("curve.parameter"),
        Phrase("estimate"),
        Phrase("std_error"),
        *interval_headers(fit.level),
    ]
    title = with_covariance(Phrase("curve.parameters"), fit.detail.fitted)
    return Table.from_rows(title, headers, rows, fit.formula)
