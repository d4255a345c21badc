"""A fit as people read it: the answer first, then the evidence."""

import math
from collections.abc import Iterator

from regcli.analyses.fit_data import SIGNIFICANCE, FitResult
from regcli.analyses.notices import group_reasons, usage
from regcli.model.fitted import Fitted
from regcli.report.blocks import Block, Equation, Facts, Marked, Paragraph, Table
from regcli.words.phrase import Phrase, Probability, Rough, percent

# A longer equation only repeats the table of coefficients.
_MOST_TERMS_WRITTEN = 25


def interval_headers(level: float) -> list[Phrase]:
    return [Phrase(key, level=percent(level)) for key in ("low", "high")]


def significance(p_value: float) -> float | None:
    """The strictest conventional level that the p-value meets."""
    return next((level for level in SIGNIFICANCE if p_value < level), None)


def starred(value: float, p_value: float) -> Marked:
    return Marked(value, SIGNIFICANCE.get(significance(p_value) or 0, ""))


def equation(fitted: Fitted) -> Block:
    if len(fitted.names) > _MOST_TERMS_WRITTEN:
        return Paragraph(fitted.model.formula(), strong=True)
    names = [""] * fitted.model.intercept + [column.name for column in fitted.columns]
    terms = [
        (value, name) for value, name in zip(fitted.fit.estimates[0].tolist(), names) if not math.isnan(value)
    ]
    return Equation(fitted.model.response_name, terms)


def conclusion(fitted: Fitted) -> Iterator[Paragraph]:
    p, r = float(fitted.p_value[0]), float(fitted.r[0])
    if math.isnan(p):
        return
    level = significance(p)
    verdict = Phrase("significant", level=percent(level)) if level else Phrase("not_significant")
    if fitted.model.is_line and fitted.model.intercept:
        direction = "positive" if r > 0 else "negative" if r < 0 else "zero"
        yield Paragraph(Phrase(f"conclusion.{direction}", verdict=verdict, p=Probability(p)))
    else:
        yield Paragraph(Phrase("conclusion.regression", verdict=verdict, p=Probability(p)))


def fit_blocks(result: FitResult) -> Iterator[Block]:
    fitted = result.fitted
    if fitted.summary.by:
        yield usage(fitted.summary, result.left_out)
        yield _group_table(result)
        return
    yield equation(fitted)
    yield from conclusion(fitted)
    yield usage(fitted.summary, result.left_out)
    yield _coefficient_table(result)
    if result.standardised:
        slopes = [
            (name, value)
            for name, value in zip(fitted.names[1:], result.standardised)
            if not math.isnan(value)
        ]
        yield Facts(slopes, Phrase("standardised"))
    yield _variance_table(result)
    centred = "" if fitted.model.intercept else ".uncentred"
    keys = {"r": "r" if len(fitted.columns) == 1 else "multiple_r", "r_squared": "r_squared" + centred}
    keys |= {"adj_r_squared": "adj_r_squared", "residual_sd": "residual_sd"}
    yield Facts([(Phrase(label), float(result.measures[key][0])) for key, label in keys.items()])
    if result.line_sums:
        labels = Phrase("mean_of", name=fitted.names[1]), Phrase("mean_of", name=fitted.model.response_name)
        yield Facts(list(zip((*labels, "S_xx", "S_yy", "S_xy"), result.line_sums.values())))


def _coefficient_table(result: FitResult) -> Table:
    estimate, error, t, p, low, high = (values[0].tolist() for values in result.coefficients)
    headers = [Phrase("term"), Phrase("estimate"), Phrase("std_error"), "t", "p"]
    headers += interval_headers(result.level)
    columns = [
        term_labels(result.fitted),
        estimate,
        error,
        list(map(Rough, t)),
        list(map(Probability, p)),
        low,
        high,
    ]
    title = (
        Phrase("coefficients.robust", kind=result.robust.upper()) if result.robust else Phrase("coefficients")
    )
    return Table(title, headers, columns)


def term_labels(fitted: Fitted) -> list[object]:
    return [*[Phrase("intercept")] * fitted.model.intercept, *(column.name for column in fitted.columns)]


def _variance_table(result: FitResult) -> Table:
    fit = result.fitted.fit
    p = float(result.fitted.p_value[0])
    regression, residual, total = (
        [float(part.ss[0]), int(part.df[0]), float(part.ms[0])]
        for part in (fit.regression, fit.residual, fit.total)
    )
    test = [
        starred(float(fit.f[0]), p),
        Probability(p),
        *map(Rough, result.critical_f),
    ]
    rows = [
        [Phrase("regression"), *regression, *test],
        [Phrase("residual"), *residual, *[""] * 4],
        [Phrase("total" if result.fitted.model.intercept else "total.uncentred"), *total[:2], *[""] * 5],
    ]
    headers = [Phrase("source"), Phrase("ss"), Phrase("df"), Phrase("ms"), "F₀", "p", "F(5%)", "F(1%)"]
    return Table.from_rows(Phrase("anova"), headers, rows, Phrase("anova.legend"), total=True)


def _group_table(result: FitResult) -> Table:
    fitted, measures = result.fitted, result.measures
    by = fitted.summary.by
    headers = [*by, "n", *term_labels(fitted), "R²", Phrase("residual_sd"), "p"]
    columns = [*zip(*fitted.summary.groups), fitted.fit.n.tolist(), *result.coefficients.estimate.T.tolist()]
    columns += [list(map(Rough, measures["r_squared"].tolist())), measures["residual_sd"].tolist()]
    columns.append(list(map(Probability, fitted.p_value.tolist())))
    if any(reasons := group_reasons(fitted)):
        headers.append(Phrase("note"))
        columns.append([Phrase(f"reason.{reason}") if reason else "" for reason in reasons])
    return Table(Phrase("groups", count=len(reasons), by=by), headers, columns, labels=len(by))
