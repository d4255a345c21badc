"""A logistic or Poisson fit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np

from regcli.core.covariance import Inference
from regcli.core.distributions import INFINITE_DF
from regcli.estimate.families.fitted import FamilyFitted
from regcli.estimate.families.term_tests import ratio_tests
from regcli.lazy import lazy
from regcli.results import answers
from regcli.results.answers import HypothesisTest
from regcli.results.findings import Finding
from regcli.results.fit_numbers import cells
from regcli.results.groups import GroupTable, Labelled
from regcli.results.model import WHEN_WANTED, FitDetail, FitSetting, SingleFit, ratios
from regcli.results.records import Record, RecordList


@dataclass(frozen=True)
class RatioCoefficient(Record):
    """`ratio` is e^estimate: of the odds, or of the rate."""

    term: str
    estimate: float | None
    std_error: float | None
    statistic: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None


@dataclass(frozen=True)
class DevianceTest(Record):
    """`statistic` is χ²: the `deviance` that the term explains or, with robust errors, Wald's."""

    term: str
    deviance: float | None
    df: int
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class ModelTest(Record):
    """That every slope is zero.

    `method` is likelihood_ratio, wald or quasi_f. With no `df_residual` it is a χ².
    """

    method: str
    statistic: float | None
    df: int
    df_residual: int | None
    p_value: float | None


@dataclass(frozen=True, eq=False, repr=False)
class FamilyNumbers(Record):
    """If the counts are overdispersed, `quasi` has the coefficients with errors that allow for it."""

    response: str
    family: str
    event: str | None
    n: int
    dropped: int
    deviance: float | None
    null_deviance: float | None
    df_residual: int
    aic: float | None
    bic: float | None
    dispersion: float | None
    overall: ModelTest
    coefficients: RecordList[RatioCoefficient]
    quasi: RecordList[RatioCoefficient] | None

    @property
    def p_value(self) -> float | None:
        return self.overall.p_value

    def one_row(self) -> Record:
        row = {key: value for key, value in vars(self).items() if key in _SINGLE} | {"p_value": self.p_value}
        return Record.of(row, row.values())


_KEYS = [field.name for field in fields(FamilyNumbers)]
_SINGLE = {"group", "reason", *_KEYS} - {"overall", "coefficients", "quasi"}
_COEFFICIENT_KEYS = [field.name for field in fields(RatioCoefficient)]


@dataclass(frozen=True, kw_only=True)
class FamilyFit(FitSetting, FamilyNumbers, SingleFit):
    tests: RecordList[HypothesisTest] | None = None
    findings: RecordList[Finding] | None = WHEN_WANTED
    replicates = None

    @lazy
    def terms(self) -> RecordList[DevianceTest]:
        """Each takes a fit of its own, so they wait until they are wanted."""
        assert isinstance(self.detail.fitted, FamilyFitted)
        return term_records(self.detail.fitted)

    def entries(self) -> Mapping[str, Any]:
        return {**super().entries(), "terms": self.terms}

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "terms": self.terms}


@dataclass(frozen=True)
class GroupFamily(FamilyNumbers, Labelled):
    reason: str | None
    tests: RecordList[HypothesisTest] | None = None


def term_records(fitted: FamilyFitted) -> RecordList[DevianceTest]:
    return RecordList(DevianceTest(*each) for each in ratio_tests(fitted))


def _numbers(detail: FitDetail, level: float, groups: slice) -> Iterator[list[Any]]:
    fitted = detail.fitted
    assert isinstance(fitted, FamilyFitted)
    model, estimates, cautious = fitted.model, fitted.estimates, fitted.cautious

    def listed(inference: Inference) -> Iterator[RecordList[RatioCoefficient]]:
        for terms in cells(np.array([*inference, *ratios(inference)])[:, groups].transpose(1, 2, 0)):
            yield RecordList(
                RatioCoefficient.of(_COEFFICIENT_KEYS, (name, *own)) for name, own in zip(fitted.names, terms)
            )

    measures = cells(
        np.array([estimates.ss_residual, estimates.ss_total, *fitted.information, fitted.dispersion]).T[
            groups
        ]
    )
    counts = np.array(
        [
            estimates.n,
            fitted.sums.dropped,
            estimates.df_residual,
            estimates.df_regression,
            cautious.covariance.df,
        ],
        int,
    )
    tests = (
        np.array([fitted.f, fitted.p_value, fitted.overdispersed & (cautious is not fitted)])
        .T[groups]
        .tolist()
    )
    per_group = zip(
        counts.T[groups].tolist(),
        measures,
        tests,
        listed(detail.inference),
        listed(cautious.inference(level)),
    )
    for (n, dropped, df_residual, df, df_test), numbers, (
        f,
        p_value,
        widened,
    ), coefficients, quasi in per_group:
        method = "wald" if fitted.sandwich else "quasi_f" if widened else "likelihood_ratio"
        statistic, df_test = (f * df, None) if df_test == INFINITE_DF else (f, df_test)
        overall = ModelTest(method, statistic, df, df_test, p_value)
        lead = model.response_name, model.family, model.event, n, dropped
        yield [
            *lead,
            *numbers[:2],
            df_residual,
            *numbers[2:],
            overall,
            coefficients,
            quasi if widened else None,
        ]


class FamilyTable(GroupTable):
    _record = GroupFamily

    def _numbers(self, part: slice) -> Iterator[list[Any]]:
        return _numbers(self._detail, self._level, part)


FamilyKind = TypeVar("FamilyKind", bound=FamilyFit)


def family_fit(kind: type[FamilyKind], detail: FitDetail, setting: FitSetting, **more: Any) -> FamilyKind:
    """`kind` is FamilyFit, or a subclass whose own fields are in `more`."""
    (numbers,) = _numbers(detail, setting.level, slice(None))
    result = kind(
        **dict(zip(_KEYS, numbers)),
        tests=answers.hypothesis_tests(detail.tested) or None,
        **setting.entries(),
        **more,
    )
    return result.backed_by(detail, detail.fitted.inputs)
