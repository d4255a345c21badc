"""A fit as people read it: the answer first, then the evidence."""

from collections.abc import Iterator, Sequence

from regcli.report.blocks import Block, Facts, Paragraph, Table
from regcli.results.fit import Fit
from regcli.results.model import ModelResult, SingleFit
from regcli.results.moments import answered
from regcli.views import answers
from regcli.views.shared import (
    coefficient_table,
    equation,
    probability,
    rough,
    rows_and_columns,
    shown_x,
    significance,
    starred,
)
from regcli.words.phrase import Phrase, Probability, percent


def blocks(
    result: ModelResult, charts: Sequence[Block] = (), checks: Sequence[Block] = ()
) -> Iterator[Block]:
    """A page has `charts` after the answer, and `checks` after the tables."""
    fitted, diagram = result.detail.fitted, result.detail.diagram
    if isinstance(result, Fit):
        yield from fit_blocks(result, charts)
    elif isinstance(result, SingleFit) and fitted.model.family:
        from regcli.views.families import family_blocks

        yield from family_blocks(result, charts)
    elif isinstance(result, SingleFit):
        from regcli.views.curves import curve_blocks

        yield from curve_blocks(result, charts)
    else:
        from regcli.views.groups import group_blocks

        yield from group_blocks(result, charts)
    if diagram and not charts:
        from regcli.views.plot import chart

        yield chart(fitted, diagram, result.level, result.presentation.look)
    yield from checks
    if isinstance(result, Fit) and result.detail.steps:
        from regcli.views.fit_steps import step_blocks

        yield from step_blocks(result, conclusion(result))


def page_blocks(result: ModelResult) -> Iterator[Block]:
    from regcli.views import pages

    yield from pages.source(result)
    charts = list(pages.chart_if_possible(result.detail.fitted, result.level, result))
    yield from blocks(result, charts, list(pages.checks(result)) if isinstance(result, SingleFit) else ())


def picture_blocks(result: ModelResult) -> Iterator[Block]:
    from regcli.views.pages import fit_chart

    if isinstance(result, SingleFit):
        yield equation(result.detail.fitted)
    yield fit_chart(result.detail.fitted, result.level, result)


def fit_blocks(fit: Fit, charts: Sequence[Block] = ()) -> Iterator[Block]:
    fitted = fit.detail.fitted
    yield equation(fitted)
    yield from answers.sentences(fit)
    yield from map(Paragraph, conclusion(fit))
    if fit.stationary:
        yield Paragraph(answers.stationary_sentence(fit, fit.stationary))
    if fit.findings:
        from regcli.views.findings import briefly

        yield from map(Paragraph, briefly(fit.findings)[:1])
    yield rows_and_columns(fitted)
    yield from charts
    if fit.tests:
        yield answers.test_table([((), test) for test in fit.tests])
    if fit.replicates:
        yield answers.replicate_table(fit)
    yield _coefficient_table(fit)
    if slopes := [
        (each.term, each.standardized) for each in fit.coefficients if each.standardized is not None
    ]:
        yield Facts(slopes, Phrase("standardised"))
    if any(test.df > 1 or len(term.factors) > 1 for test, term in zip(fit.terms, fitted.model.terms)):
        yield _term_table(fit)
    yield _variance_table(fit)
    yield from _measures(fit)


def _measures(fit: Fit) -> Iterator[Facts]:
    fitted = fit.detail.fitted
    if fitted.model.absorb:
        within = (Phrase("r_squared.within"), float(fitted.estimates.r_squared[0]))
        yield Facts(
            [within, (Phrase("r_squared.levels"), fit.r_squared), (Phrase("residual_sd"), fit.residual_sd)]
        )
        return
    yield Facts(
        [
            (Phrase("r" if fitted.model.is_line else "multiple_r"), fit.r),
            (Phrase("r_squared" if fitted.model.intercept else "r_squared.uncentred"), fit.r_squared),
            (Phrase("adj_r_squared"), fit.adj_r_squared),
            (Phrase("residual_sd"), fit.residual_sd),
        ]
    )
    if fitted.model.is_line and fitted.model.intercept:
        means = (
            (Phrase("mean_of", name=fitted.names[1]), _mean_x(fit)),
            (Phrase("mean_of", name=fit.response), fit.mean_y),
        )
        sums = [(Phrase(f"symbol.{key}"), getattr(fit, key)) for key in ("s_xx", "s_yy", "s_xy")]
        yield Facts([*means, *sums] if fitted.sums.has_means else sums)


def _mean_x(fit: Fit) -> object:
    fitted = fit.detail.fitted
    if fit.mean_x is None or fitted.names[1] not in fitted.model.dates:
        return fit.mean_x
    return shown_x(
        answered(fit.mean_x, fitted.sums.clock(fitted.names[1])), fitted.sums.ranges[fitted.names[1]]
    )


def conclusion(fit: Fit) -> list[Phrase]:
    """A sentence, if there is a test. The p-value of terms that were chosen for their p-values is none."""
    p, model = fit.p_value, fit.detail.fitted.model
    if p is None or fit.r is None or fit.detail.selected:
        return []
    correlation = model.is_line and model.intercept
    if (level := significance(p)) is None:
        return [
            Phrase(
                "conclusion.no_correlation" if correlation else "conclusion.no_regression", p=Probability(p)
            )
        ]
    direction = "positive" if fit.r > 0 else "negative"
    subject = direction if correlation else "regression"
    return [
        Phrase(f"conclusion.{subject}", verdict=Phrase("significant", level=percent(level)), p=Probability(p))
    ]


def _coefficient_table(fit: Fit) -> Table:
    title = Phrase("coefficients.partial" if len(fit.detail.fitted.columns) > 1 else "coefficients")
    return coefficient_table(title, fit.detail.fitted, fit.coefficients, fit.level)


def _term_table(fit: Fit) -> Table:
    rows = [[each.term, each.ss, each.df, each.statistic, probability(each.p_value)] for each in fit.terms]
    return Table.from_rows(Phrase("term_tests"), [Phrase("term"), Phrase("ss"), Phrase("df"), "F", "p"], rows)


def _variance_table(fit: Fit) -> Table:
    (regression, residual, total), model = fit.anova, fit.detail.fitted.model
    test: list[object] = [starred(regression.statistic, regression.p_value), probability(regression.p_value)]
    test += [rough(regression.critical_05), rough(regression.critical_01)]
    total_key = "total" if model.intercept else "total.uncentred"
    if model.absorb:
        total_key = "total.within"
    rows: list[list[object]] = [
        [Phrase("regression"), regression.ss, regression.df, regression.ms, *test],
        [Phrase("residual"), residual.ss, residual.df, residual.ms, *[""] * 4],
        [Phrase(total_key), total.ss, total.df, *[""] * 5],
    ]
    headers = [Phrase("source"), Phrase("ss"), Phrase("df"), Phrase("ms"), "F₀", "p", "F(5%)", "F(1%)"]
    legend = Phrase("anova.legend")
    # V_R/V_E is no test where the variances are unequal, or the terms were chosen to make it large.
    if fit.wald or fit.detail.selected:
        headers = headers[:4]
        rows = [row[:4] for row in rows]
        legend = Phrase("anova.legend.split")
    if fit.wald and fit.wald.statistic is not None:
        legend = Phrase(
            "anova.legend.wald", f=fit.wald.statistic, df=fit.wald.df, df_residual=fit.wald.df_residual
        )
    return Table.from_rows(Phrase("anova"), headers, rows, legend, total=True)
