"""A logistic or Poisson fit: the ratios first, then the coefficients and the split of the deviance."""

from collections.abc import Iterator, Sequence

from regcli.estimate.fitted import FittedModel
from regcli.report.blocks import Block, Facts, Paragraph, Table
from regcli.results.families import DevianceTest, FamilyFit, RatioCoefficient
from regcli.results.model import SingleFit
from regcli.views import answers
from regcli.views.findings import briefly
from regcli.views.shared import (
    coefficient_table,
    equation,
    interval_headers,
    probability,
    rough,
    rows_and_columns,
    significance,
)
from regcli.words.phrase import Phrase, cancelling, percent

# With fewer, a missing term cannot be told from scatter.
_DF_FOR_DISPERSION = 8


def family_blocks(fit: SingleFit, charts: Sequence[Block]) -> Iterator[Block]:
    assert isinstance(fit, FamilyFit)
    fitted = fit.detail.fitted
    model = fitted.model
    coefficients = fit.quasi or fit.coefficients
    slopes = coefficients[model.intercept :]
    if model.is_line and model.intercept and slopes[0].ratio is not None:
        yield Paragraph(_ratio_sentence(fit, slopes[0]), strong=True)
    elif plain := [coefficients[place] for place in _plain_places(fitted)]:
        yield _ratio_table(fit, plain, whole=len(plain) == len(slopes))
    yield from answers.sentences(fit)
    yield from map(Paragraph, _verdict(fit))
    yield from map(
        Paragraph, briefly(each for each in fit.findings or () if each.code != "overdispersed")[:1]
    )
    yield equation(fitted)
    yield rows_and_columns(fitted)
    yield from charts
    if fit.tests:
        yield answers.test_table([((), test) for test in fit.tests])
    yield coefficient_table(Phrase("coefficients"), fitted.cautious, coefficients, fit.level)
    if any(len(own) > 1 or len(term.factors) > 1 for term, own in zip(model.terms, fitted.term_columns)):
        yield term_table(fit.terms)
    yield _deviance_table(fit)
    measures: list[tuple[object, object]] = [("AIC", fit.aic)]
    if fit.dispersion is not None:
        measures.append((Phrase("family.dispersion"), fit.dispersion))
    yield Facts(measures)


def _plain_places(fitted: FittedModel) -> Iterator[int]:
    """Of the coefficients whose ratio holds whatever the other terms are."""
    for alone, places in zip(fitted.model.lone_terms(), fitted.term_columns):
        if alone:
            yield from places


def _ratios(each: RatioCoefficient) -> list[object]:
    """Ratios near 1 need more digits."""
    return [
        cancelling(value, 1, max(abs(each.estimate or 0), each.std_error or 0))
        for value in (each.ratio, each.ratio_low, each.ratio_high)
    ]


def _subject(fit: FamilyFit) -> Phrase:
    return Phrase(f"family.subject.{fit.family}", y=fit.detail.fitted.model.outcome)


def _ratio_sentence(fit: FamilyFit, slope: RatioCoefficient) -> Phrase:
    ratio, low, high = _ratios(slope)
    key = "family.ratio.days" if slope.term in fit.detail.fitted.model.dates else "family.ratio"
    return Phrase(
        key, x=slope.term, subject=_subject(fit), ratio=ratio, low=low, high=high, level=percent(fit.level)
    )


def _ratio_table(fit: FamilyFit, slopes: Sequence[RatioCoefficient], whole: bool) -> Table:
    rows = [[each.term, *_ratios(each), probability(each.p_value)] for each in slopes]
    headers = [Phrase("term"), Phrase(f"family.ratio.{fit.family}"), *interval_headers(fit.level), "p"]
    return Table.from_rows(
        Phrase("family.ratios", subject=_subject(fit)),
        headers,
        rows,
        None if whole else Phrase("family.ratios.left_out"),
    )


def _verdict(fit: FamilyFit) -> Iterator[Phrase]:
    level, slope = significance(p := fit.p_value), fit.coefficients[-1]
    if fit.quasi and not level and fit.df_residual < _DF_FOR_DISPERSION:
        yield Phrase("family.misfit", dispersion=rough(fit.dispersion), df=fit.df_residual)
        return
    if p is not None:
        key = "conclusion.regression" if level else "conclusion.no_regression"
        yield Phrase(key, verdict=Phrase("significant", level=percent(level or 0.05)), p=probability(p))
        if fit.overall.df == 1 and not fit.quasi and bool(level) != bool(significance(slope.p_value)):
            yield Phrase("family.wald_differs")
    if fit.quasi:
        yield Phrase("family.allowed", dispersion=rough(fit.dispersion))


def term_table(terms: Sequence[DevianceTest]) -> Table:
    rows = [[each.term, each.df, each.statistic, probability(each.p_value)] for each in terms]
    return Table.from_rows(Phrase("term_tests"), [Phrase("term"), Phrase("df"), "χ²", "p"], rows)


def _deviance_table(fit: FamilyFit) -> Table:
    test, explained = fit.overall, float(fit.detail.fitted.estimates.ss_regression[0])
    rows: list[list[object]] = [
        [Phrase("family.regression"), explained, test.df, probability(test.p_value)],
        [Phrase("family.residual"), fit.deviance, fit.df_residual, ""],
        [Phrase("family.total"), fit.null_deviance, fit.df_residual + test.df, ""],
    ]
    headers = [Phrase("source"), Phrase("family.deviance"), Phrase("df"), "p"]
    return Table.from_rows(
        Phrase("family.split"), headers, rows, Phrase(f"family.by.{test.method}"), total=True
    )
