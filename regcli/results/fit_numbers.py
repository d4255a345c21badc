"""A fit's coefficients, split and measures. Each group's fit has the same."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TypeVar

import numpy as np

from regcli.arrays import Floats
from regcli.design.terms import INTERCEPT
from regcli.estimate.fitted import FittedModel
from regcli.report.page import RecordColumn
from regcli.results.records import Record, RecordList


@dataclass(frozen=True)
class TermEstimate(Record):
    term: str
    estimate: float | None
    std_error: float | None
    statistic: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None


@dataclass(frozen=True)
class Coefficient(TermEstimate):
    """`standardized` is given with several x: standard deviations of y per standard deviation of the term."""

    standardized: float | None = None


@dataclass(frozen=True)
class Variation(Record):
    """One line of the split S_T = S_R + S_E. The regression's has the F test, and its critical values."""

    source: str
    ss: float
    df: int
    ms: float | None
    statistic: float | None
    p_value: float | None
    critical_05: float | None = None
    critical_01: float | None = None


@dataclass(frozen=True)
class TermTest(Record):
    """Type II: the term, given every other that does not contain it."""

    term: str
    ss: float
    df: int
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class Wald(Record):
    """The F test that every slope is zero, by a robust covariance."""

    statistic: float | None
    df: int
    df_residual: int
    p_value: float | None


@dataclass(frozen=True, eq=False, repr=False)
class FitNumbers(Record):
    response: str
    n: int
    dropped: int
    r: float | None
    r_squared: float | None
    adj_r_squared: float | None
    residual_sd: float | None
    aic: float | None
    bic: float | None
    coefficients: RecordList[Coefficient]
    anova: RecordList[Variation]

    def one_row(self) -> Record:
        """The single numbers of a fit, with its F test, and any group and reason."""
        regression, residual, _ = self.anova
        entries = self.entries()
        row = {
            key: entries[key]
            for key in ("group", *(field.name for field in fields(FitNumbers)))
            if key in entries and not isinstance(entries[key], list)
        }
        test = entries.get("wald") or Wald(
            regression.statistic, regression.df, residual.df, regression.p_value
        )
        row |= {key: getattr(test, key) for key in ("statistic", "p_value", "df", "df_residual")}
        row |= {key: entries[key] for key in ("reason",) if key in entries}
        return Record.of(row, row.values())

    @property
    def intercept(self) -> float | None:
        first = self.coefficients[0]
        return first.estimate if first.term == INTERCEPT else 0.0

    @property
    def slope(self) -> float | None:
        """The coefficient of the only x."""
        slopes = [each.estimate for each in self.coefficients if each.term != INTERCEPT]
        if len(slopes) != 1:
            raise AttributeError(f"the fit has {len(slopes)} slopes; see its coefficients")
        return slopes[0]


Estimated = TypeVar("Estimated", bound=TermEstimate)


def term_shapes(
    kind: type[Estimated], names: Sequence[str], columns: Sequence[Floats], groups: slice
) -> RecordList[Estimated]:
    """`columns` are the record's fields after its term, each with an axis of groups and one of terms."""
    by_term = np.array([values[groups] for values in columns]).transpose(2, 0, 1)
    return RecordList(kind.with_values(name, *map(RecordColumn, own)) for name, own in zip(names, by_term))


def fit_shape(
    fitted: FittedModel, by_term: Sequence[Floats], groups: slice, critical: Sequence[float] = ()
) -> FitNumbers:
    """For some of the groups. Only a fit with no groups has `critical` values."""
    estimates = fitted.estimates
    measures = (
        fitted.r,
        estimates.r_squared,
        estimates.adj_r_squared,
        estimates.residual_sd,
        *fitted.information,
    )
    ss = np.array(
        [estimates.ss_regression[groups], estimates.ss_residual[groups], estimates.ss_total[groups]]
    )
    df_regression, df_residual = estimates.df_regression[groups], estimates.df_residual[groups]
    df = np.array([df_regression, df_residual, df_regression + df_residual])
    regression, residual, total = (
        map(RecordColumn, line) for line in zip(ss, df, ss / np.where(df > 0, df, np.nan))
    )
    test = RecordColumn(estimates.f[groups]), RecordColumn(fitted.equal_variance_p_value[groups])
    anova = [
        Variation.with_values(
            "regression", *regression, *test, *(RecordColumn(np.array([each])) for each in critical)
        ),
        Variation.with_values("residual", *residual, None, None),
        Variation.with_values("total", *total, None, None),
    ]
    return FitNumbers.with_values(
        fitted.model.response_name,
        RecordColumn(estimates.n[groups]),
        RecordColumn(fitted.sums.dropped[groups]),
        *map(RecordColumn, np.array([values[groups] for values in measures]) * fitted.usable[groups]),
        term_shapes(Coefficient, fitted.names, by_term, groups),
        RecordList(anova),
    )


def wald_shape(fitted: FittedModel, groups: slice) -> Wald:
    columns = fitted.f, fitted.estimates.df_regression, fitted.covariance.df, fitted.p_value
    return Wald.with_values(*(RecordColumn(values[groups]) for values in columns))
