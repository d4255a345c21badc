"""What fit and merge return."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, Unpack

import numpy as np

from regcli.arrays import Floats
from regcli.core.covariance import Inference
from regcli.core.distributions import SIGNIFICANCE_LEVELS, f_critical
from regcli.core.rounding import nearest
from regcli.design.expressions import degree
from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.term_tests import type_two
from regcli.reading.account import Account
from regcli.report.page import CsvRows, RecordColumns
from regcli.results.fit_numbers import (
    COEFFICIENT_KEYS,
    FIT_KEYS,
    GROUPS_AT_ONCE,
    FitNumbers,
    TermTest,
    Wald,
    fit_numbers,
    wald_tests,
)
from regcli.results.notices import fit_notices, group_reasons, robust_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.api.keywords import Data, OutputKeywords, PlotKeywords, Points, PredictKeywords
    from regcli.estimate.drawing import Diagram
    from regcli.estimate.hypotheses import Tested
    from regcli.results.answers import HypothesisTest, ReplicateVariation, Stationary
    from regcli.results.curves import CurveFit
    from regcli.results.diagnose import Diagnosis
    from regcli.results.findings import Finding
    from regcli.results.groups import GroupedFit
    from regcli.results.plot import AnyPlot
    from regcli.results.predict import Predictions, RowPredictions
    from regcli.results.residuals import Residuals


class FitDetail(NamedTuple):
    """A fit that is `checked` has findings.

    One whose terms were `selected` by the same data has no verdict.
    """

    fitted: FittedModel
    inference: Inference
    steps: bool = False
    diagram: "Diagram | None" = None
    checked: bool = False
    selected: bool = False
    tested: "Sequence[Tested]" = ()
    lack_of_fit: bool = False


class ModelResult(Result[FitDetail]):
    """A result that is a fitted model. Its methods are the commands, with the fit in place of data."""

    command = "fit"
    is_picture = True
    level: float

    def predict(
        self, new: "Data | None" = None, *, at: "Points | None" = None, **keywords: "Unpack[PredictKeywords]"
    ) -> "Predictions | RowPredictions":
        """Values and intervals for the rows of `new`, or `at` some points, such as {"speed": 52}."""
        from regcli.api.predict import predict

        return predict(model=self, new=new, at=at, **keywords)

    def residuals(self, *, influence: bool = False, **keywords: "Unpack[OutputKeywords]") -> "Residuals":
        """The rows that were fitted, with fitted values and residuals."""
        from regcli.api.residuals import residuals

        return residuals(self, influence=influence, **keywords)

    def diagnose(self, **keywords: "Unpack[OutputKeywords]") -> "Diagnosis":
        """Whether the fit can be trusted."""
        from regcli.api.diagnose import diagnose

        return diagnose(self, **keywords)

    def plot(self, **keywords: "Unpack[PlotKeywords]") -> "AnyPlot":
        """The scatter diagram, with the fitted line and its bands."""
        from regcli.api.plot import plot

        return plot(self, **keywords)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the fit, but not its rows, for `regcli.load`, `merge` and `predict`."""
        from regcli.estimate.leverage import measure_leverage
        from regcli.estimate.saved import SavedFit
        from regcli.output.saving import save_fit
        from regcli.results.findings import SPOIL_THE_SD, findings_in_rows

        fitted = self.detail.fitted
        if fitted.is_small and not fitted.sums.by:
            with suppress(DataError):
                measure_leverage(fitted)
                if fitted.model.only_variable:
                    found = getattr(self, "findings", None) or findings_in_rows(fitted)
                    fitted.faults = sorted({each.code for each in found} & SPOIL_THE_SD)
        save_fit(SavedFit.of(fitted), os.fspath(path), self.inputs)

    def records(self) -> CsvRows:
        """A row per term, after the group columns if there are any."""
        fitted, inference = self.detail.fitted, self.detail.inference
        by, groups, estimates = fitted.sums.by, fitted.sums.groups, fitted.estimates
        derived = fitted.derived(self.level)
        names = [*fitted.names, *derived]
        inference = Inference(*map(np.hstack, zip(inference, *derived.values())))
        measures: dict[str, Any] = {"n": estimates.n}
        measures |= (
            {"rss": estimates.ss_residual}
            if fitted.model.curve
            else {"r_squared": estimates.r_squared * fitted.usable}
        )
        measures |= {"residual_sd": estimates.residual_sd * fitted.usable}
        reasons = group_reasons(fitted)
        yield [*by, *COEFFICIENT_KEYS[: 1 + len(inference)], *([*measures, "reason"] if by else [])]
        for start in range(0, len(groups), GROUPS_AT_ONCE):
            part = slice(start, start + GROUPS_AT_ONCE)
            group, term = np.divmod(np.arange(len(groups[part]) * len(names)), len(names))
            columns: list[Any] = [*((labels, group) for labels in zip(*groups[part])), (names, term)]
            columns += [(values[part].ravel(), None) for values in inference]
            if by:
                columns += [*((values[part], group) for values in measures.values()), (reasons[part], group)]
            yield RecordColumns(columns)
        if self.detail.tested or self.detail.lack_of_fit:
            yield from self._test_records()

    def _test_records(self) -> CsvRows:
        """Tests that were asked for follow the terms, with empty cells for what they lack."""
        by, groups = self.detail.fitted.sums.by, self.detail.fitted.sums.groups
        empty = [None] * (6 if by else 2)
        for place, labels in enumerate(groups):
            for hypothesis, estimate, error, statistic, _, p_value in self.detail.tested:
                numbers = (float(each[place]) for each in (estimate, error, statistic, p_value))
                yield [*labels, hypothesis.text, *numbers, *empty]
        for each in (getattr(self, "replicates", None) or [])[:1]:
            yield [each.source, None, None, each.statistic, each.p_value, *empty]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FitSetting(Record):
    """How a fit was made, and from which rows."""

    formula: str
    level: float
    robust: str | None
    lags: int | None = None
    cluster: str | None = None
    left_out: list[str]
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _LineSums(FitNumbers):
    """For one x with an intercept: the means, and the sums of squares and products about them."""

    mean_x: float | None = None
    mean_y: float | None = None
    s_xx: float | None = None
    s_yy: float | None = None
    s_xy: float | None = None


class _WhenWanted:
    """Findings take longer than a small fit does, so a program that never looks at them does not wait."""

    def __get__(self, fit: "SingleFit | None", owner: type | None = None) -> "RecordList[Finding] | None":
        if fit is None or not fit.detail.checked:
            return None
        from regcli.results.findings import quick_findings

        findings = vars(fit)["findings"] = quick_findings(fit.detail.fitted)
        return findings


WHEN_WANTED: Any = _WhenWanted()


class SingleFit(ModelResult):
    """One fit to all the rows."""

    findings: "RecordList[Finding] | None"
    tests: "RecordList[HypothesisTest] | None"
    replicates: "RecordList[ReplicateVariation] | None"
    one_row: Callable[..., Record]

    def entries(self) -> Mapping[str, Any]:
        findings = self.findings
        return {
            key: value
            for key, value in super().entries().items()
            if key != "findings" or findings is not None
        }

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no rows to find anything in."""
        return {**vars(self), "findings": self.findings}

    @property
    def covariance(self) -> Floats:
        """Of the coefficients, in their order. It is the robust one if the fit's errors are."""
        return self.detail.fitted.covariance.matrix()

    def test(self, hypothesis: str) -> "HypothesisTest":
        """Such as "slope = 1", "slope > 0" or "intercept = 0, slope = 1"."""
        from regcli.estimate.hypotheses import tested
        from regcli.results.answers import hypothesis_tests

        return hypothesis_tests([tested(self.detail.fitted, hypothesis)])[0]

    def glance(self) -> RecordList[Record]:
        """The fit as a whole, in a table of one row."""
        return RecordList([self.one_row()])


@dataclass(frozen=True, kw_only=True)
class Fit(FitSetting, _LineSums, SingleFit):
    """A least-squares fit. What does not exist is None.

    With a robust covariance, the fit's test is `wald`. That in `anova` takes the variances to be equal.
    """

    wald: Wald | None = None
    terms: RecordList[TermTest]
    tests: "RecordList[HypothesisTest] | None" = None
    replicates: "RecordList[ReplicateVariation] | None" = None
    stationary: "Stationary | None" = None
    findings: "RecordList[Finding] | None" = WHEN_WANTED

    @property
    def p_value(self) -> float | None:
        """Of the test that every slope is zero, by the fit's own covariance."""
        return (self.wald or self.anova[0]).p_value


FitKind = TypeVar("FitKind", bound=Fit)


def setting_of(fitted: FittedModel, level: float, added: Sequence[Phrase] = ()) -> FitSetting:
    sandwich = fitted.sandwich
    same_lags = sandwich is not None and sandwich.lags is not None and not np.ptp(sandwich.lags)
    return FitSetting(
        formula=fitted.model.formula(),
        level=level,
        robust=fitted.covariance.kind,
        lags=int(sandwich.lags[0]) if sandwich and sandwich.lags is not None and same_lags else None,
        cluster=sandwich.cluster if sandwich else None,
        left_out=list(fitted.left_out),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        notices=notices_of([*fit_notices(fitted), *robust_notices(fitted), *added]),
    )


def single_fit(kind: type[FitKind], detail: FitDetail, setting: FitSetting, **more: Any) -> FitKind:
    """`kind` is Fit, or a subclass whose own fields are in `more`."""
    fitted = detail.fitted
    estimates = fitted.estimates
    critical = f_critical(SIGNIFICANCE_LEVELS, estimates.df_regression[0], estimates.df_residual[0])
    (numbers,) = fit_numbers(fitted, detail.inference, slice(None), _standardized(fitted), critical)
    result = kind(
        **dict(zip(FIT_KEYS, numbers)),
        **_line_sums(fitted),
        wald=wald_tests(fitted)[0] if fitted.sandwich else None,
        terms=RecordList(TermTest(*test) for test in type_two(fitted, detail.inference)),
        **_answers(detail),
        **setting.entries(),
        **more,
    )
    return result.backed_by(detail, fitted.inputs)


def result_of(detail: FitDetail, setting: FitSetting) -> "Fit | CurveFit | GroupedFit":
    if detail.fitted.sums.by:
        from regcli.results import groups

        return groups.grouped_fit(groups.GroupedFit, detail, setting)
    if detail.fitted.model.curve:
        from regcli.results import curves

        return curves.curve_fit(curves.CurveFit, detail, setting)
    return single_fit(Fit, detail, setting)


def fit_of(fitted: FittedModel, level: float, added: Sequence[Phrase] = (), selected: bool = False) -> Fit:
    """Of a linear model with no groups."""
    return single_fit(
        Fit, FitDetail(fitted, fitted.inference(level), selected=selected), setting_of(fitted, level, added)
    )


def _answers(detail: FitDetail) -> dict[str, Any]:
    fitted = detail.fitted
    curved = any(degree(part) == 2 for term in fitted.model.terms for part in term.expressions)
    if not (detail.tested or detail.lack_of_fit or curved):
        return {}
    from regcli.results import answers

    return {
        "tests": answers.hypothesis_tests(detail.tested) or None,
        "replicates": answers.replicate_variations(fitted) if detail.lack_of_fit else None,
        "stationary": answers.stationary_of(fitted) if curved else None,
    }


def _line_sums(fitted: FittedModel) -> dict[str, Any]:
    sums = fitted.products
    if not (fitted.model.is_line and fitted.model.intercept):
        return {}
    return {
        "mean_x": nearest(sums.mean(1)) if fitted.sums.has_means else math.nan,
        "mean_y": nearest(sums.mean(2)) if fitted.sums.has_means else math.nan,
        "s_xx": nearest(sums.centred(1, 1)),
        "s_yy": nearest(sums.centred(2, 2)),
        "s_xy": nearest(sums.centred(1, 2)),
    }


def _standardized(fitted: FittedModel) -> "Floats | None":
    sums = fitted.products
    if len(fitted.columns) < 2 or not fitted.model.intercept or not (s_yy := sums.centred(-1, -1)):
        return None
    spreads = [math.sqrt(nearest(sums.centred(j, j) / s_yy)) for j in range(1, len(fitted.names))]
    return fitted.estimates.coefficients[0] * [math.nan, *spreads]
