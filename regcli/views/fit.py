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
    yield rows_and_columns(fitted)
    yield _coefficient_table(fit)
    if slopes := [
        (each.term, each.standardized) for each in fit.coefficients if each.standardized is not None
    ]:
        yield Facts(slopes, Phrase("standardised"))
    yield _variance_table(fit)
    yield Facts(
        [
            (Phrase("r" if len(fitted.columns) == 1 else "multiple_r"), fit.r),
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
    """A sentence, if there is a test."""
    p, model = fit.anova["regression"].p_value, fit.detail.fitted.model
    if p is None or fit.r is None:
        return []
    level = significance(p)
    verdict = Phrase("significant", level=percent(level)) if level else Phrase("not_significant")
    direction = "positive" if fit.r > 0 else "negative" if fit.r < 0 else "zero"
    subject = direction if model.is_line and model.intercept else "regression"
    return [Phrase(f"conclusion.{subject}", verdict=verdict, p=Probability(p))]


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
    title = Phrase("coefficients.robust", kind=fit.robust.upper()) if fit.robust else Phrase("coefficients")
    return Table.from_rows(title, headers, rows)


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
    return Table.from_rows(Phrase("anova"), headers, rows, Phrase("anova.legend"), total=True)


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
    return Table(Phrase("groups", count=len(reasons), by=by), headers, columns, labels=len(by))
