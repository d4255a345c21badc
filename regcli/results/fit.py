"""The fit of a linear model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from regcli.arrays import Floats
from regcli.core.distributions import SIGNIFICANCE_LEVELS, f_critical
from regcli.core.rounding import nearest
from regcli.design.expressions import degree
from regcli.estimate.fitted import FittedModel
from regcli.estimate.term_tests import type_two
from regcli.results.column_table import ALL, only
from regcli.results.fit_numbers import FitNumbers, TermTest, Wald, fit_shape, wald_shape
from regcli.results.model import WHEN_WANTED, FitDetail, FitSetting, SingleFit, setting_of
from regcli.results.records import RecordList
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.results.answers import HypothesisTest, ReplicateVariation, Stationary
    from regcli.results.findings import Finding


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _LineSums(FitNumbers):
    """For one x with an intercept: the means, and the sums of squares and products about them."""

    mean_x: float | None = None
    mean_y: float | None = None
    s_xx: float | None = None
    s_yy: float | None = None
    s_xy: float | None = None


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


def single_fit(kind: type[FitKind], detail: FitDetail, setting: FitSetting, **more: Any) -> FitKind:
    """`kind` is Fit, or a subclass whose own fields are in `more`."""
    fitted = detail.fitted
    estimates = fitted.estimates
    critical = f_critical(SIGNIFICANCE_LEVELS, estimates.df_regression[0], estimates.df_residual[0])
    numbers = only(fit_shape(fitted, [*detail.inference, *_standardized(fitted)], ALL, critical.tolist()))
    result = kind(
        **vars(numbers) | more,
        **_line_sums(fitted),
        wald=only(wald_shape(fitted, ALL)) if fitted.sandwich else None,
        terms=RecordList(TermTest(*test) for test in type_two(fitted, detail.inference)),
        **_answers(detail),
        **setting.entries(),
    )
    return result.backed_by(detail, fitted.inputs)


def fit_of(fitted: FittedModel, level: float, added: Sequence[Phrase] = (), selected: bool = False) -> Fit:
    """Of a linear model with no groups."""
    return single_fit(
        Fit, FitDetail(fitted, fitted.inference(level), selected=selected), setting_of(fitted, level, added)
    )


def _answers(detail: FitDetail) -> dict[str, Any]:
    fitted = detail.fitted
    curved = not fitted.model.absorb and any(
        degree(part) == 2 for term in fitted.model.terms for part in term.expressions
    )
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


def _standardized(fitted: FittedModel) -> list[Floats]:
    """One more column of the coefficients, if there are several x."""
    sums = fitted.products
    if len(fitted.columns) < 2 or not fitted.model.intercept or not (s_yy := sums.centred(-1, -1)):
        return []
    spreads = [math.sqrt(nearest(sums.centred(j, j) / s_yy)) for j in range(1, len(fitted.names))]
    return [fitted.estimates.coefficients * [math.nan, *spreads]]
