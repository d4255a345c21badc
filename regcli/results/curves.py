"""The fit of a curve. It has no R² and no split of S_T, which hold only for linear models."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar

from regcli.core.covariance import Inference
from regcli.lazy import lazy
from regcli.report.page import RecordColumn
from regcli.results import answers
from regcli.results.answers import HypothesisTest, ReplicateVariation
from regcli.results.column_table import ALL, only
from regcli.results.findings import Finding
from regcli.results.fit_numbers import Coefficient, term_shapes
from regcli.results.groups import GroupTable, Labelled
from regcli.results.model import WHEN_WANTED, FitDetail, FitSetting, SingleFit
from regcli.results.records import Record, RecordList


@dataclass(frozen=True, eq=False, repr=False)
class CurveNumbers(Record):
    """`derived` are worked out from the parameters, as a half-life is."""

    response: str
    n: int
    dropped: int
    rss: float | None
    df_residual: int
    residual_sd: float | None
    aic: float | None
    bic: float | None
    coefficients: RecordList[Coefficient]
    derived: RecordList[Coefficient]

    def one_row(self) -> Record:
        row = {key: value for key, value in self.entries().items() if key in _SINGLE}
        return Record.of(row, row.values())


_SINGLE = {"group", "reason", *(field.name for field in fields(CurveNumbers))} - {"coefficients", "derived"}


@dataclass(frozen=True, kw_only=True)
class CurveFit(FitSetting, CurveNumbers, SingleFit):
    """A nonlinear least-squares fit. Its errors and intervals are those of the tangent plane."""

    tests: RecordList[HypothesisTest] | None = None
    replicates: RecordList[ReplicateVariation] | None = None
    findings: RecordList[Finding] | None = WHEN_WANTED


@dataclass(frozen=True)
class GroupCurve(CurveNumbers, Labelled):
    """`reason` says why it has no fit, or what is doubtful in it."""

    reason: str | None
    tests: RecordList[HypothesisTest] | None = None


def _shape(detail: FitDetail, derived: dict[str, Inference], groups: slice) -> CurveNumbers:
    fitted, estimates = detail.fitted, detail.fitted.estimates
    counts = estimates.n, fitted.sums.dropped
    measures = estimates.ss_residual, estimates.df_residual, estimates.residual_sd, *fitted.information
    return CurveNumbers.with_values(
        fitted.model.response_name,
        *(RecordColumn(values[groups]) for values in (*counts, *measures)),
        term_shapes(Coefficient, fitted.names, detail.inference, groups),
        RecordList(term_shapes(Coefficient, [name], own, groups)[0] for name, own in derived.items()),
    )


class CurveTable(GroupTable):
    @lazy
    def _derived(self) -> dict[str, Inference]:
        return self._fitted.derived(self._level)

    def _numbers(self, part: slice) -> tuple[type[Record], Record]:
        return GroupCurve, _shape(self._detail, self._derived, part)


CurveKind = TypeVar("CurveKind", bound=CurveFit)


def curve_fit(kind: type[CurveKind], detail: FitDetail, setting: FitSetting, **more: Any) -> CurveKind:
    """`kind` is CurveFit, or a subclass whose own fields are in `more`."""
    fitted = detail.fitted
    numbers = only(_shape(detail, fitted.derived(setting.level), ALL))
    result = kind(
        **vars(numbers),
        tests=answers.hypothesis_tests(detail.tested) or None,
        replicates=answers.replicate_variations(fitted) if detail.lack_of_fit else None,
        **setting.entries(),
        **more,
    )
    return result.backed_by(detail, fitted.inputs)
