"""A diagnosis: the findings and what to try, then the plots and tests behind them."""

from collections.abc import Iterator

from regcli.report.blocks import Block, Chart, Command, Facts, Paragraph, Table
from regcli.results.diagnose import Diagnosis
from regcli.views.shared import equation, probability, rough, rows_and_columns
from regcli.words.phrase import Phrase


def blocks(result: Diagnosis) -> Iterator[Block]:
    fitted = result.detail.fitted
    for finding in result.findings:
        yield Paragraph(finding.message, strong=True)
        if finding.command:
            yield Command(finding.command)
    yield equation(fitted)
    yield rows_and_columns(fitted)
    if plots := result.detail.plots:
        residual = Phrase("residual.weighted" if fitted.model.weights else "residual.word")
        # Of a straight line, this would be the chart against x again.
        if not (fitted.model.is_line and plots.by_variable):
            yield Chart(
                Phrase("chart.residuals"), Phrase("fitted_value"), residual, *plots.by_fitted, small=True
            )
        for name, drawing in plots.by_variable.items():
            dates = name in fitted.model.dates
            yield Chart(
                Phrase("chart.against", name=name), name, residual, *drawing, x_dates=dates, small=True
            )
        axis = Phrase("chart.line" if plots.by_lines else "chart.row")
        yield Chart(Phrase("chart.in_order"), axis, residual, *plots.in_order, small=True)
        yield Chart(
            Phrase("chart.qq"), Phrase("chart.normal"), Phrase("std_residual"), *plots.by_quantile, small=True
        )
    yield _test_table(result)
    facts = [("PRESS", result.press), (Phrase("predicted_r_squared"), result.predicted_r_squared)]
    yield Facts(facts[:1] if fitted.model.curve else facts)
    if result.terms:
        yield _term_table(result)
    yield _row_table(result)


def _test_table(result: Diagnosis) -> Table:
    rows = [[Phrase("test.durbin_watson"), Phrase("checks.durbin_watson"), result.durbin_watson, ""]]
    rows += [
        [Phrase(f"test.{name}"), Phrase(f"checks.{name}"), test.statistic, probability(test.p_value)]
        for name, test in result.residual_tests.items()
    ]
    return Table.from_rows(
        Phrase("tests"), [Phrase("test"), Phrase("checks"), Phrase("statistic"), "p"], rows
    )


def _term_table(result: Diagnosis) -> Table:
    rows = [
        [each.term, each.df, each.statistic, probability(each.p_value), rough(each.vif)]
        for each in result.terms
    ]
    return Table.from_rows(Phrase("term_tests"), [Phrase("term"), Phrase("df"), "F", "p", "VIF"], rows)


def _row_table(result: Diagnosis) -> Table:
    rows = [
        [
            f"{row.file}:{row.line}" if result.detail.several_files else row.line,
            *map(rough, (row.leverage, row.student_residual, row.cooks_d)),
        ]
        for row in result.influential
    ]
    headers = [Phrase("line"), Phrase("leverage"), Phrase("student_residual"), Phrase("cooks_d")]
    return Table.from_rows(Phrase("influential"), headers, rows)
