"""The answers to further questions about a fit: each as a sentence, and its evidence as a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from regcli.report.blocks import Block, Paragraph, Table
from regcli.results.answers import against_pure_error
from regcli.results.fit import Fit
from regcli.results.model import SingleFit
from regcli.views.shared import (
    interval_headers,
    probability,
    rough,
    shown_x,
    significance,
    starred,
)
from regcli.words.phrase import Phrase, percent

if TYPE_CHECKING:
    from regcli.results.answers import (
        Comparison,
        Difference,
        HypothesisTest,
        ReplicateVariation,
        Stationary,
    )
    from regcli.results.groups import GroupedFit


_DISTRIBUTIONS = {"t": "t({})", "F": "F({}, {})", "z": "z", "chi2": "χ²({})"}


def sentences(fit: SingleFit) -> Iterator[Block]:
    """For what was asked."""
    for test in fit.tests or ():
        yield Paragraph(test_sentence(test.hypothesis, test.alternative, test.p_value))
    if fit.replicates:
        p = fit.replicates[0].p_value
        level = significance(p)
        key = "untested" if p is None else "misfit" if level else "fits"
        yield Paragraph(Phrase(f"replicates.{key}", p=probability(p), level=percent(level or 0.05)))


def test_sentence(hypothesis: str, alternative: str, p_value: float | None) -> Phrase:
    """An equation is what is put to the test. An inequality is what the user hopes to show."""
    level = significance(p_value)
    claims = alternative != "two_sided" or any(mark in hypothesis for mark in ("!=", "≠", "<>"))
    if_significant, otherwise = ("shown", "not_shown") if claims else ("rejected", "kept")
    outcome = if_significant if level else otherwise
    return Phrase(
        f"hypothesis.{'untested' if p_value is None else outcome}",
        hypothesis=hypothesis,
        level=percent(level or 0.05),
        p=probability(p_value),
        sides=Phrase("hypothesis.one_sided") if alternative != "two_sided" else "",
    )


def stationary_sentence(fit: Fit, point: Stationary) -> Phrase:
    ranges = fit.detail.fitted.sums.ranges
    at = [Phrase("step.equal", left=name, right=shown_x(x, ranges[name])) for name, x in point.at.items()]
    place = Phrase(
        "stationary.at" if point.fitted is None else "stationary.value",
        at=at,
        y=fit.response,
        value=point.fitted,
    )
    doubtful = point.p_value is not None and not significance(point.p_value)
    key = "doubtful" if doubtful else "outside" if point.extrapolated else "inside"
    return Phrase(
        f"stationary.{key}",
        kind=Phrase(f"stationary.{point.kind}"),
        place=place,
        p=probability(point.p_value),
    )


def test_table(tests: Sequence[tuple[Sequence[str], HypothesisTest]], by: Sequence[str] = ()) -> Table:
    """Each test comes with its group's labels."""
    rows = [
        [
            *labels,
            test.hypothesis,
            *(("", "") if test.distribution in ("F", "chi2") else (test.estimate, test.std_error)),
            _DISTRIBUTIONS[test.distribution].format(test.df, test.df_residual),
            rough(test.statistic),
            probability(test.p_value),
        ]
        for labels, test in tests
    ]
    headers = [
        *by,
        Phrase("hypothesis"),
        Phrase("estimate"),
        Phrase("std_error"),
        "",
        Phrase("statistic"),
        "p",
    ]
    return Table.from_rows(Phrase("hypotheses"), headers, rows, labels=len(by) + 1)


def group_test_table(fit: GroupedFit) -> Table:
    tests = [(list(each.group.values()), test) for each in fit.groups for test in each.tests or ()]
    return test_table(tests, fit.detail.fitted.sums.by)


def curve_replicate_table(replicates: Sequence[ReplicateVariation]) -> Table:
    return Table.from_rows(Phrase("curve.replicates"), _split_headers(), _split_rows(replicates))


def _split_headers() -> list[object]:
    return [Phrase("source"), Phrase("ss"), Phrase("df"), Phrase("ms"), "F₀", "p"]


def _split_rows(replicates: Sequence[ReplicateVariation]) -> list[list[object]]:
    misfit, pure = replicates
    test = starred(misfit.statistic, misfit.p_value), probability(misfit.p_value)
    return [
        [Phrase("replicates.lack_of_fit"), misfit.ss, misfit.df, misfit.ms, *test],
        [Phrase("replicates.within"), pure.ss, pure.df, pure.ms, "", ""],
    ]


def replicate_table(fit: Fit) -> Table:
    """The textbook's, in which the regression too is tested against pure error."""
    assert fit.replicates
    (regression, _, total), (misfit, pure) = fit.anova, fit.replicates
    f, p = against_pure_error(regression.ms, regression.df, pure)
    between, df_between = regression.ss + misfit.ss, regression.df + misfit.df
    lack_of_fit, within = _split_rows(fit.replicates)
    total_key = "total" if fit.detail.fitted.model.intercept else "total.uncentred"
    rows: list[list[object]] = [
        [Phrase("regression"), regression.ss, regression.df, regression.ms, starred(f, p), probability(p)],
        lack_of_fit,
        [Phrase("replicates.between"), between, df_between, between / df_between, "", ""],
        within,
        [Phrase(total_key), total.ss, total.df, "", "", ""],
    ]
    return Table.from_rows(
        Phrase("replicates.title"), _split_headers(), rows, Phrase("replicates.legend"), total=True
    )


def comparison_sentence(comparison: Comparison) -> Phrase | None:
    slopes, intercepts = comparison.slopes, comparison.intercepts
    values = {"p": probability(slopes.p_value), "p_intercepts": probability(intercepts.p_value)}
    if level := significance(slopes.p_value):
        return Phrase("comparison.slopes", level=percent(level), **values)
    if slopes.p_value is None:
        return None
    if level := significance(intercepts.p_value):
        return Phrase("comparison.intercepts", level=percent(level), **values)
    return Phrase("comparison.no_slopes" if intercepts.p_value is None else "comparison.none", **values)


def comparison_blocks(comparison: Comparison, level: float) -> Iterator[Block]:
    def row(key: str, test: Difference) -> list[object]:
        statistic = starred(test.statistic, test.p_value)
        return [
            Phrase(f"comparison.row.{key}"),
            test.df,
            test.df_residual,
            statistic,
            probability(test.p_value),
        ]

    tests = {"slopes": comparison.slopes, "intercepts": comparison.intercepts}
    if rows := [row(key, test) for key, test in tests.items() if test.p_value is not None]:
        headers = [Phrase("comparison.difference"), "φ₁", "φ₂", "F₀", "p"]
        yield Table.from_rows(Phrase("comparison.title"), headers, rows, Phrase("comparison.legend"))
    if rows and comparison.parallel and not significance(comparison.slopes.p_value):
        headers = [Phrase("term"), Phrase("estimate"), Phrase("std_error"), *interval_headers(level)]
        common = [list(each.entries().values()) for each in comparison.parallel]
        yield Table.from_rows(Phrase("comparison.parallel"), headers, common)
