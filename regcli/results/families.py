"""A logistic or Poisson fit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from regcli.core.covariance import Inference
from regcli.core.distributions import INFINITE_DF
from regcli.estimate.families.fitted import FamilyFitted
from regcli.estimate.families.term_tests import ratio_tests
from regcli.lazy import lazy
from regcli.report.page import RecordColumn
from regcli.results import answers
from regcli.results.answers import HypothesisTest
from regcli.results.column_table import ALL, instances, only
from regcli.results.findings import Finding
from regcli.results.fit_numbers import TermEstimate, term_shapes
from regcli.results.groups import GroupTable, Labelled
from regcli.results.model import WHEN_WANTED, FitDetail, FitSetting, SingleFit, ratios
from regcli.results.records import Record, RecordList


@dataclass(frozen=True)
class RatioCoefficient(TermEstimate):
    """`ratio` is e^estimate: of the odds, or of the rate."""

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


_SINGLE = {"group", "reason", *(field.name for field in fields(FamilyNumbers))} - {
    "overall",
    "coefficients",
    "quasi",
}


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


def _shape(detail: FitDetail, quasi: Inference, groups: slice) -> FamilyNumbers:
    """`quasi` allows for overdispersion."""
    fitted = detail.fitted
    assert isinstance(fitted, FamilyFitted)
    model, estimates = fitted.model, fitted.estimates
    widened = (fitted.overdispersed[groups] & (fitted.cautious is not fitted)).tolist()
    quasi_terms = instances(_term_shapes(fitted, quasi, groups), len(widened)) if any(widened) else widened
    counts = estimates.n, fitted.sums.dropped
    measures = estimates.ss_residual, estimates.ss_total, estimates.df_residual, *fitted.information
    return FamilyNumbers.with_values(
        model.response_name,
        model.family,
        model.event,
        *(RecordColumn(values[groups]) for values in (*counts, *measures, fitted.dispersion)),
        RecordColumn(list(_model_tests(fitted, widened, groups))),
        _term_shapes(fitted, detail.inference, groups),
        RecordColumn([terms if wide else None for terms, wide in zip(quasi_terms, widened)]),
    )


def _term_shapes(fitted: FamilyFitted, inference: Inference, groups: slice) -> RecordList[RatioCoefficient]:
    own = Inference(*(values[groups] for values in inference))
    return term_shapes(RatioCoefficient, fitted.names, [*own, *ratios(own)], ALL)


def _model_tests(fitted: FamilyFitted, widened: list[bool], groups: slice) -> Iterator[ModelTest]:
    columns = fitted.f, fitted.estimates.df_regression, fitted.cautious.covariance.df, fitted.p_value
    for wide, f, df, df_residual, p_value in zip(widened, *(values[groups].tolist() for values in columns)):
        method = "wald" if fitted.sandwich else "quasi_f" if wide else "likelihood_ratio"
        if df_residual == INFINITE_DF:
            yield ModelTest(method, f * df, df, None, p_value)
        else:
            yield ModelTest(method, f, df, df_residual, p_value)


class FamilyTable(GroupTable):
    @lazy
    def _quasi(self) -> Inference:
        return self._fitted.cautious.inference(self._level)

    def _numbers(self, part: slice) -> tuple[type[Record], Record]:
        return GroupFamily, _shape(self._detail, self._quasi, part)


FamilyKind = TypeVar("FamilyKind", bound=FamilyFit)


def family_fit(kind: type[FamilyKind], detail: FitDetail, setting: FitSetting, **more: Any) -> FamilyKind:
    """`kind` is FamilyFit, or a subclass whose own fields are in `more`."""
    numbers = only(_shape(detail, detail.fitted.cautious.inference(setting.level), ALL))
    result = kind(
        **vars(numbers),
        tests=answers.hypothesis_tests(detail.tested) or None,
        **setting.entries(),
        **more,
    )
    return result.backed_by(detail, detail.fitted.inputs)
