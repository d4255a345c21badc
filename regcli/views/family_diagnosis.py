"""The diagnosis of a logistic or Poisson fit: the findings, and the residuals behind them."""

from collections.abc import Iterator

from regcli.estimate.checks.diagnostics import against_fitted
from regcli.estimate.scatter import Points, Scatter
from regcli.report.blocks import Block, Chart, Command, Facts, Paragraph, Table
from regcli.results.family_diagnosis import FamilyDiagnosis
from regcli.views.families import term_table
from regcli.views.shared import equation, rough, rows_and_columns
from regcli.words.phrase import Phrase

_VARIABLES_DRAWN = 9


def blocks(result: FamilyDiagnosis) -> Iterator[Block]:
    fitted, sample = result.detail
    for finding in result.findings:
        yield Paragraph(finding.message, strong=True)
        if finding.command:
            yield Command(finding.command)
    yield equation(fitted)
    yield rows_and_columns(fitted)
    if sample:
        for name, x in [
            (Phrase("fitted_value"), sample.fitted),
            *list(sample.variables.items())[:_VARIABLES_DRAWN],
        ]:
            scatter = Scatter()
            scatter.merge(Points([x, sample.response]))
            title = Phrase("chart.against", name=name)
            dates = name in fitted.model.dates
            yield Chart(
                title,
                name,
                Phrase("family.deviance_residual"),
                *against_fitted(scatter),
                x_dates=dates,
                small=True,
            )
    yield Facts(
        [(Phrase("family.deviance"), result.deviance), (Phrase("family.dispersion"), result.dispersion)]
    )
    if result.terms:
        yield term_table(result.terms)
    several = len(result.inputs) > 1
    rows = [
        [
            f"{row.file}:{row.line}" if several else row.line,
            *map(rough, (row.leverage, row.deviance_residual, row.cooks_d)),
        ]
        for row in result.influential
    ]
    headers = [Phrase("line"), Phrase("leverage"), Phrase("family.deviance_residual"), Phrase("cooks_d")]
    yield Table.from_rows(Phrase("influential"), headers, rows)
