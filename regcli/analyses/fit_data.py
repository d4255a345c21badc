"""A fit as JSON and as CSV."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regcli.analyses.notices import account_keys, group_reasons
from regcli.arrays import Floats
from regcli.core.distributions import f_critical
from regcli.core.rounding import nearest
from regcli.core.statistics import Coefficients
from regcli.lazy import lazy
from regcli.model.fitted import Fitted
from regcli.report.report import RecordColumns

_GROUPS_AT_ONCE = 4096
SIGNIFICANCE = {0.01: "**", 0.05: "*"}


@dataclass(frozen=True)
class FitResult:
    fitted: Fitted
    level: float
    left_out: Mapping[str, str] = field(default_factory=dict)
    robust: str | None = None
    robust_errors: "Floats | None" = None

    @property
    def has_errors(self) -> bool:
        return not np.isnan(self.coefficients.std_error).all()

    @lazy
    def coefficients(self) -> Coefficients:
        found = self.fitted.fit.coefficients(self.level, self.robust_errors)
        return Coefficients(*(values * self.fitted.usable[:, None] for values in found))

    @lazy
    def measures(self) -> dict[str, Floats]:
        fit = self.fitted.fit
        found = self.fitted.r, fit.r_squared, fit.adj_r_squared, fit.residual_sd, *self.fitted.information
        keys = "r", "r_squared", "adj_r_squared", "residual_sd", "aic", "bic"
        return {key: values * self.fitted.usable for key, values in zip(keys, found)}

    @lazy
    def critical_f(self) -> list[float]:
        """At 5% and at 1%."""
        fit = self.fitted.fit
        return f_critical(
            sorted(SIGNIFICANCE, reverse=True), fit.df_regression[0], fit.df_residual[0]
        ).tolist()

    @lazy
    def line_sums(self) -> dict[str, float]:
        """For one x with an intercept: the means, and the sums of squares and products about them."""
        model, sums = self.fitted.model, self.fitted.sums
        if not (model.is_line and model.intercept):
            return {}
        found = sums.mean(1), sums.mean(2), sums.centred(1, 1), sums.centred(2, 2), sums.centred(1, 2)
        return dict(zip(("mean_x", "mean_y", "s_xx", "s_yy", "s_xy"), map(nearest, found)))

    @lazy
    def standardised(self) -> list[float]:
        """For several x: each slope in standard deviations of y per standard deviation of its column."""
        fitted = self.fitted
        if len(fitted.columns) < 2 or not fitted.model.intercept or not (s_yy := fitted.sums.centred(-1, -1)):
            return []
        slopes = self.coefficients.estimate[0, 1:].tolist()
        return [
            slope * math.sqrt(nearest(fitted.sums.centred(j, j) / s_yy)) for j, slope in enumerate(slopes, 1)
        ]


def _per_group(result: FitResult, arrays: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    """Plain Python values for each group, made a few thousand groups at a time."""
    for start in range(0, len(result.fitted.usable), _GROUPS_AT_ONCE):
        yield from zip(*(array[start : start + _GROUPS_AT_ONCE].tolist() for array in arrays))


def _documents(result: FitResult) -> Iterator[dict[str, Any]]:
    fitted, fit = result.fitted, result.fitted.fit
    arrays = [
        fit.n,
        fitted.summary.dropped,
        np.stack(list(result.measures.values()), 1),
        np.stack(result.coefficients, 2),
    ]
    arrays += [fit.f, fitted.p_value, *fit.regression, *fit.residual, *fit.total]
    keys, response = ("term", *Coefficients._fields), fitted.model.response_name
    for n, dropped, measures, coefficients, f, p, *split in _per_group(result, arrays):
        tests = (f, p), (None, None), (None, None)
        yield {
            "response": response,
            "n": n,
            "dropped": dropped,
            **dict(zip(result.measures, measures)),
            "coefficients": [
                dict(zip(keys, (name, *values))) for name, values in zip(fitted.names, coefficients)
            ],
            "anova": [
                {"source": source, "ss": ss, "df": df, "ms": ms, "statistic": test[0], "p_value": test[1]}
                for source, ss, df, ms, test in zip(
                    ("regression", "residual", "total"), split[::3], split[1::3], split[2::3], tests
                )
            ],
        }


def fit_document(result: FitResult) -> dict[str, Any]:
    summary = result.fitted.summary
    about = {
        "formula": summary.model.formula(),
        "level": result.level,
        "robust": result.robust,
        "left_out": list(result.left_out),
        **account_keys(summary),
    }
    if summary.by:
        groups = zip(summary.groups, _documents(result), group_reasons(result.fitted))
        fits = (
            {"group": dict(zip(summary.by, group)), **fit, "reason": reason} for group, fit, reason in groups
        )
        return {**about, "groups": fits}
    document = next(_documents(result))
    for coefficient, value in zip(
        document["coefficients"], [None, *result.standardised] if result.standardised else []
    ):
        coefficient["standardized"] = value
    document["anova"][0] |= dict(zip(("critical_05", "critical_01"), result.critical_f))
    return {**document, **result.line_sums, **about}


def fit_records(result: FitResult) -> Iterator[Sequence[object] | RecordColumns]:
    """A row per term, after the group columns if there are any."""
    fitted, size = result.fitted, len(result.fitted.names)
    by, groups, reasons = fitted.summary.by, fitted.summary.groups, group_reasons(fitted)
    extras = {"n": fitted.fit.n, **{key: result.measures[key] for key in ("r_squared", "residual_sd")}}
    yield [*by, "term", *Coefficients._fields, *([*extras, "reason"] if by else [])]
    for start in range(0, len(groups), _GROUPS_AT_ONCE):
        part = slice(start, start + _GROUPS_AT_ONCE)
        group, term = np.divmod(np.arange(len(groups[part]) * size), size)
        columns: list[Any] = [*((labels, group) for labels in zip(*groups[part])), (fitted.names, term)]
        columns += [(values[part].ravel(), None) for values in result.coefficients]
        if by:
            columns += [*((values[part], group) for values in extras.values()), (reasons[part], group)]
        yield RecordColumns(columns)
