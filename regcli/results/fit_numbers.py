"""A fit's coefficients, split and measures. Each group's fit has the same."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from regcli.arrays import Floats
from regcli.core.covariance import Inference
from regcli.design.terms import INTERCEPT
from regcli.estimate.fitted import FittedModel
from regcli.results.records import Record, RecordList

GROUPS_AT_ONCE = 4096
_SOURCES = "regression", "residual", "total"


@dataclass(frozen=True)
class Coefficient(Record):
    """`standardized` is given with several x: standard deviations of y per standard deviation of the term."""

    term: str
    estimate: float | None
    std_error: float | None
    statistic: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None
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
            for key in ("group", *FIT_KEYS)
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


COEFFICIENT_KEYS = [field.name for field in fields(Coefficient)]
FIT_KEYS = [field.name for field in fields(FitNumbers)]
_VARIATION_KEYS = [field.name for field in fields(Variation)]


def fit_numbers(
    fitted: FittedModel,
    inference: Inference,
    groups: slice = slice(None),
    standardized: "Floats | None" = None,
    critical: "Floats | None" = None,
) -> Iterator[list[Any]]:
    """The values of FitNumbers' fields for some of the groups.

    The optional ones are for a fit with no groups.
    """
    estimates, names = fitted.estimates, fitted.names
    by_term = [values[groups] for values in inference] + (
        [] if standardized is None else [standardized[None]]
    )
    measures = [
        fitted.r,
        estimates.r_squared,
        estimates.adj_r_squared,
        estimates.residual_sd,
        *fitted.information,
    ]
    ss = np.array(
        [estimates.ss_regression[groups], estimates.ss_residual[groups], estimates.ss_total[groups]]
    )
    df = np.array([estimates.df_regression[groups], estimates.df_residual[groups]])[[0, 1, 1]]
    df[2] += df[0]
    extra = [] if critical is None else cells(critical)
    per_group = zip(
        estimates.n[groups].tolist(),
        fitted.sums.dropped[groups].tolist(),
        cells((np.array([values[groups] for values in measures]) * fitted.usable[groups]).T),
        cells(np.array(by_term).transpose(1, 2, 0)),
        zip(ss.T.tolist(), df.T.tolist(), cells((ss / np.where(df > 0, df, np.nan)).T)),
        cells(np.array([estimates.f[groups], fitted.equal_variance_p_value[groups]]).T),
    )
    response, untested = fitted.model.response_name, [None, None]
    for n, dropped, measured, terms, split, test in per_group:
        coefficients = [
            Coefficient.of(COEFFICIENT_KEYS, (name, *values)) for name, values in zip(names, terms)
        ]
        anova = [
            Variation.of(_VARIATION_KEYS, (*line, *tested))
            for *line, tested in zip(_SOURCES, *split, (test + extra, untested, untested))
        ]
        yield [response, n, dropped, *measured, RecordList(coefficients), RecordList(anova)]


def wald_tests(fitted: FittedModel, groups: slice = slice(None)) -> list[Wald]:
    columns = fitted.f, fitted.estimates.df_regression, fitted.covariance.df, fitted.p_value
    return [Wald(*values) for values in zip(*(column[groups].tolist() for column in columns))]


def cells(values: Floats) -> list[Any]:
    """Nested lists, with None for a number that does not exist."""
    finite = np.isfinite(values)
    return (values if finite.all() else np.where(finite, values, None)).tolist()  # type: ignore[call-overload]
