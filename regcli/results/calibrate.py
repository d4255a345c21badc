"""What calibrate returns: x from a measured y, the limits of detection, and the standards read back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regcli.estimate.calibration import MOST_STANDARDS, CalibrationCurve, Standards
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.fit import Fit, fit_of
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase, Rough

TOLERATED_PERCENT = 15
# The limits of detection and of quantitation, in multiples of the noise.
_DETECTION, _QUANTITATION = 3.3, 10


@dataclass(frozen=True)
class Estimate(Record):
    """One sample's x, from the mean `signal` of its replicates."""

    x: float
    std_error: float | None
    conf_low: float | None
    conf_high: float | None
    signal: float
    replicates: int
    extrapolated: bool


@dataclass(frozen=True)
class Standard(Record):
    """`found` is the x read back from the signal, and `recovery` that as a percentage of the true x."""

    line: int
    x: float
    signal: float
    found: float | None
    recovery: float | None

    @property
    def percent_off(self) -> float:
        return 0 if self.recovery is None else abs(self.recovery - 100)


@dataclass(frozen=True, kw_only=True)
class Calibration(Result[FittedModel]):
    command = "calibrate"

    estimates: RecordList[Estimate]
    lod: float | None
    loq: float | None
    standards: RecordList[Standard]
    fit: Fit
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    def records(self) -> CsvRows:
        return self.estimates.records() if self.estimates else self.standards.records()


def calibration_of(
    fitted: FittedModel, rows: Standards, samples: Sequence[Sequence[float]], level: float
) -> Calibration:
    curve = CalibrationCurve(fitted, level, rows)
    noise = curve.noise()
    estimates = RecordList(_estimate(curve, signals) for signals in samples)
    columns = rows.lines.astype(int), rows.x, rows.signal, curve.solve(rows.response)
    standards = RecordList(
        Standard(line, x, signal, back, 100 * back / x if x else math.nan)
        for line, x, signal, back in zip(*(column.tolist() for column in columns))
    )
    fit = fit_of(fitted, level)
    return Calibration(
        estimates=estimates,
        lod=_DETECTION * noise,
        loq=_QUANTITATION * noise,
        standards=standards,
        fit=fit,
        account=fit.account,
        missing_values=fit.missing_values,
        notices=RecordList([*fit.notices, *notices_of(_notices(fitted, standards))]),
    ).backed_by(fitted, fitted.inputs)


def _estimate(curve: CalibrationCurve, signals: Sequence[float]) -> Estimate:
    back = curve.estimate(np.array(signals))
    mean, outside = math.fsum(signals) / len(signals), not curve.low <= back.x <= curve.high
    return Estimate(*back, mean, len(signals), outside)


def _notices(fitted: FittedModel, standards: Sequence[Standard]) -> list[Phrase]:
    notices = []
    if off := [each for each in standards if each.percent_off > TOLERATED_PERCENT]:
        worst = max(off, key=lambda each: each.percent_off)
        key = "notice.recovery" if fitted.model.weights else "notice.recovery.unweighted"
        notices.append(Phrase(key, count=len(off), x=worst.x, error=Rough(worst.percent_off)))
    if len(standards) == MOST_STANDARDS < fitted.sums.n[0]:
        notices.append(Phrase("notice.first_standards", count=MOST_STANDARDS))
    return notices
