"""A fit as people read it: the answer first, then the evidence."""

from collections.abc import Iterator

from regcli.estimate.fitted import FittedModel
from regcli.report.blocks import Block, Facts, Paragraph, Table
from regcli.results.fit import Fit, FitDetail, ModelResult
from regcli.results.notices import group_reasons
from regcli.views.shared import (
    equation,
    interval_headers,
    probability,
    rough,
    rows_and_columns,
    significance,
    starred,
)
from regcli.words.phrase import Phrase, Probability, Rough, percent


def blocks(result: ModelResult) -> Iterator[Block]:
    fitted, drawing = result.detail.fitted, result.detail.drawing
    if isinstance(result, Fit):
        yield from fit_blocks(result)
    else:
        yield rows_and_columns(fitted)
        yield _group_table(result.detail)
    if drawing:
        from regcli.views.plot import chart

        yield chart(fitted, drawing, result.level)
    if isinstance(result, Fit) and result.detail.steps:
        from regcli.views.fit_steps import step_blocks

        yield from step_blocks(result, conclusion(result))


def fit_blocks(fit: Fit) -> Iterator[Block]:
    fitted = fit.detail.fitted
    yield equation(fitted)
    yield from map(Paragraph, conclusion(fit))
    if fit.findings:
        from regcli.views.findings import briefly

        yield from map(Paragraph, briefly(fit.findings)[:1])
    yield rows_and_columns(fitted)
    yield _coefficient_table(fit)
    if slopes := [
        (each.term, each.standardized) for each in fit.coefficients if each.standardized is not None
    ]:
        yield Facts(slopes, Phrase("standardised"))
    if any(test.df > 1 or len(term.factors) > 1 for test, term in zip(fit.terms, fitted.model.terms)):
        yield _term_table(fit)
    yield _variance_table(fit)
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
            (Phrase("mean_of", name=fitted.names[1]), fit.mean_x),
            (Phrase("mean_of", name=fit.response), fit.mean_y),
        )
        yield Facts([*means, ("S_xx", fit.s_xx), ("S_yy", fit.s_yy), ("S_xy", fit.s_xy)])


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
    subject = ("positive" if fit.r > 0 else "negative") if correlation else "regression"
    return [
        Phrase(f"conclusion.{subject}", verdict=Phrase("significant", level=percent(level)), p=Probability(p))
    ]


def _term_labels(fitted: FittedModel) -> list[object]:
    return [*[Phrase("intercept")] * fitted.model.intercept, *(column.name for column in fitted.columns)]


def _coefficient_table(fit: Fit) -> Table:
    headers = [
        Phrase("term"),
        Phrase("estimate"),
        Phrase("std_error"),
        "t",
        "p",
        *interval_headers(fit.level),
    ]
    rows = [
        [
            label,
            each.estimate,
            each.std_error,
            rough(each.statistic),
            probability(each.p_value),
            each.conf_low,
            each.conf_high,
        ]
        for label, each in zip(_term_labels(fit.detail.fitted), fit.coefficients)
    ]
    return Table.from_rows(_with_covariance(Phrase("coefficients"), fit.detail.fitted), headers, rows)


def _with_covariance(title: Phrase, fitted: FittedModel) -> Phrase:
    if (sandwich := fitted.sandwich) is None:
        return title
    if sandwich.clusters is not None:
        return Phrase(
            "errors.clustered", title=title, name=sandwich.cluster, count=int(sandwich.clusters.max())
        )
    if sandwich.lags is not None and not fitted.sums.by:
        return Phrase("errors.hac", title=title, lags=int(sandwich.lags[0]))
    return Phrase("errors.robust", title=title, kind=sandwich.kind.upper())


def _term_table(fit: Fit) -> Table:
    rows = [[each.term, each.ss, each.df, each.statistic, probability(each.p_value)] for each in fit.terms]
    return Table.from_rows(Phrase("term_tests"), [Phrase("term"), Phrase("ss"), Phrase("df"), "F", "p"], rows)


def _variance_table(fit: Fit) -> Table:
    regression, residual, total = fit.anova
    test: list[object] = [starred(regression.statistic, regression.p_value), probability(regression.p_value)]
    test += [rough(regression.critical_05), rough(regression.critical_01)]
    rows: list[list[object]] = [
        [Phrase("regression"), regression.ss, regression.df, regression.ms, *test],
        [Phrase("residual"), residual.ss, residual.df, residual.ms, *[""] * 4],
        [
            Phrase("total" if fit.detail.fitted.model.intercept else "total.uncentred"),
            total.ss,
            total.df,
            *[""] * 5,
        ],
    ]
    headers = [Phrase("source"), Phrase("ss"), Phrase("df"), Phrase("ms"), "F₀", "p", "F(5%)", "F(1%)"]
    legend = Phrase("anova.legend")
    # V_R/V_E is no test where the variances are unequal, or the terms were chosen to make it large.
    if fit.wald or fit.detail.selected:
        headers, rows, legend = headers[:4], [row[:4] for row in rows], Phrase("anova.legend.split")
    if fit.wald and fit.wald.statistic is not None:
        legend = Phrase(
            "anova.legend.wald", f=fit.wald.statistic, df=fit.wald.df, df_residual=fit.wald.df_residual
        )
    return Table.from_rows(Phrase("anova"), headers, rows, legend, total=True)


def _group_table(detail: FitDetail) -> Table:
    """From the model's arrays, since there may be a million rows."""
    fitted = detail.fitted
    by, estimates = fitted.sums.by, fitted.estimates
    headers = [*by, "n", *_term_labels(fitted), "R²", Phrase("residual_sd"), "p"]
    columns = [
        *zip(*fitted.sums.groups),
        estimates.n.tolist(),
        *detail.inference.estimate.T.tolist(),
        list(map(Rough, (estimates.r_squared * fitted.usable).tolist())),
        (estimates.residual_sd * fitted.usable).tolist(),
        list(map(Probability, fitted.p_value.tolist())),
    ]
    if any(reasons := group_reasons(fitted)):
        headers.append(Phrase("note"))
        columns.append([Phrase(f"reason.{reason}") if reason else "" for reason in reasons])
    return Table(
        _with_covariance(Phrase("groups", count=len(reasons), by=by), fitted),
        headers,
        columns,
        labels=len(by),
    )
