"""The fit of a curve. It has no R² and no split of S_T, which hold only for linear models."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np

from regcli.core.covariance import Inference
from regcli.lazy import lazy
from regcli.results import answers
from regcli.results.answers import HypothesisTest, ReplicateVariation
from regcli.results.findings import Finding
from regcli.results.fit_numbers import COEFFICIENT_KEYS, Coefficient, cells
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


_KEYS = [field.name for field in fields(CurveNumbers)]
_SINGLE = {"group", "reason", *_KEYS} - {"coefficients", "derived"}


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


def _numbers(detail: FitDetail, derived: dict[str, Inference], groups: slice) -> Iterator[list[Any]]:
    fitted, estimates = detail.fitted, detail.fitted.estimates

    def listed(names: list[str], numbers: list[Any]) -> RecordList[Coefficient]:
        return RecordList(Coefficient.of(COEFFICIENT_KEYS, (name, *own)) for name, own in zip(names, numbers))

    inference = np.concatenate(
        [np.array(each)[:, groups] for each in (detail.inference, *derived.values())], 2
    )
    measures = np.array([estimates.ss_residual, estimates.residual_sd, *fitted.information])[:, groups]
    counts = np.array([estimates.n, fitted.sums.dropped, estimates.df_residual], int)[:, groups]
    for (n, dropped, df), (rss, *others), terms in zip(
        counts.T.tolist(), cells(measures.T), cells(inference.transpose(1, 2, 0))
    ):
        lists = listed(fitted.names, terms), listed(list(derived), terms[len(fitted.names) :])
        yield [fitted.model.response_name, n, dropped, rss, df, *others, *lists]


class CurveTable(GroupTable):
    _record = GroupCurve

    @lazy
    def _derived(self) -> dict[str, Inference]:
        return self._fitted.derived(self._level)

    def _numbers(self, part: slice) -> Iterator[list[Any]]:
        return _numbers(self._detail, self._derived, part)


CurveKind = TypeVar("CurveKind", bound=CurveFit)


def curve_fit(kind: type[CurveKind], detail: FitDetail, setting: FitSetting, **more: Any) -> CurveKind:
    """`kind` is CurveFit, or a subclass whose own fields are in `more`."""
    fitted = detail.fitted
    (numbers,) = _numbers(detail, fitted.derived(setting.level), slice(None))
    result = kind(
        **dict(zip(_KEYS, numbers)),
        tests=answers.hypothesis_tests(detail.tested) or None,
        replicates=answers.replicate_variations(fitted) if detail.lack_of_fit else None,
        **setting.entries(),
        **more,
    )
    return result.backed_by(detail, fitted.inputs)
