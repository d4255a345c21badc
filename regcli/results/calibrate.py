"""What calibrate returns: x from a measured y, the limits of detection, and the standards read back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from regcli.estimate.calibration import MOST_STANDARDS, CalibrationCurve, Standards
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.findings import Finding, findings_in_rows
from regcli.results.fit import Fit, fit_of
from regcli.results.moments import answered
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase, Rough

TOLERATED_PERCENT = 15
# The limits of detection and of quantitation, in multiples of the noise.
_DETECTION, _QUANTITATION = 3.3, 10
_SLIPS = "outliers", "influence"
_SPOIL_THE_SD = {*_SLIPS, "spread"}
_OF_STANDARDS = {*_SPOIL_THE_SD, "curvature", "intercept"}


@dataclass(frozen=True)
class Estimate(Record):
    """One sample's x, from the mean `signal` of its replicates. A date's `std_error` is in days."""

    x: float | datetime | None
    std_error: float | None
    conf_low: float | datetime | None
    conf_high: float | datetime | None
    signal: float
    replicates: int
    extrapolated: bool
    flags: list[str]


@dataclass(frozen=True)
class Standard(Record):
    """`found` is the x read back from the signal, and `recovery` that as a percentage of the true x."""

    line: int
    x: float | datetime | None
    signal: float
    found: float | datetime | None
    recovery: float | None

    @property
    def percent_off(self) -> float:
        return 0 if self.recovery is None else abs(self.recovery - 100)


@dataclass(frozen=True, kw_only=True)
class Calibration(Result[FittedModel]):
    command = "calibrate"
    is_picture = True

    findings: RecordList[Finding]
    estimates: RecordList[Estimate]
    lod: float | None
    loq: float | None
    standards: RecordList[Standard]
    fit: Fit
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    def records(self) -> CsvRows:
        for row in (self.estimates or self.standards).records():
            assert isinstance(row, list)
            yield [" ".join(cell) if isinstance(cell, list) else cell for cell in row]

    @property
    def warnings(self) -> list[str]:
        return [*(each.message for each in self.findings), *super().warnings]

    @property
    def slips(self) -> list[int | str]:
        """The lines of standards that disagree with the others, and so make the others read back badly."""
        return [line for each in self.findings if each.code in _SLIPS for line in each.lines]


def calibration_of(
    fitted: FittedModel, rows: Standards, samples: Sequence[Sequence[float]], level: float
) -> Calibration:
    curve = CalibrationCurve(fitted, level, rows)
    findings = RecordList(each for each in findings_in_rows(fitted) if each.code in _OF_STANDARDS)
    codes = {each.code for each in findings}
    # A limit is of an amount, and rests on the scatter near zero. A slip or a fan makes the residual SD far
    # larger.
    has_limits = curve.is_of_amounts and curve.has_blank and not codes & _SPOIL_THE_SD
    noise = curve.noise() if has_limits else math.nan
    estimates = RecordList(_estimate(curve, signals, noise) for signals in samples)
    columns = rows.lines.astype(int), rows.x, rows.signal, curve.solve(rows.response)
    standards = RecordList(
        Standard(
            line,
            answered(x, curve.clock),
            signal,
            answered(back, curve.clock),
            100 * back / x if x and curve.is_of_amounts else math.nan,
        )
        for line, x, signal, back in zip(*(column.tolist() for column in columns))
    )
    fit = fit_of(fitted, level)
    return Calibration(
        findings=findings,
        estimates=estimates,
        lod=_DETECTION * noise,
        loq=_QUANTITATION * noise,
        standards=standards,
        fit=fit,
        account=fit.account,
        missing_values=fit.missing_values,
        notices=RecordList([*fit.notices, *notices_of(_notices(fitted, standards, codes, curve))]),
    ).backed_by(fitted, fitted.inputs)


def _estimate(curve: CalibrationCurve, signals: Sequence[float], noise: float) -> Estimate:
    back = curve.estimate(np.array(signals))
    flags = {
        "below_lod": back.x < _DETECTION * noise,
        "below_loq": back.x < _QUANTITATION * noise,
        "extrapolated": not curve.low <= back.x <= curve.high,
        "unbounded": math.isinf(back.conf_low) or math.isinf(back.conf_high),
        "replicates_disagree": curve.disagree(np.array(signals), back.x),
    }
    raised = [name for name, holds in flags.items() if holds]
    x, low, high = (answered(each, curve.clock) for each in (back.x, back.conf_low, back.conf_high))
    return Estimate(
        x,
        back.std_error,
        low,
        high,
        math.fsum(signals) / len(signals),
        len(signals),
        flags["extrapolated"],
        raised,
    )


def _notices(
    fitted: FittedModel, standards: Sequence[Standard], codes: set[str], curve: CalibrationCurve
) -> list[Phrase]:
    notices = []
    if not (curve.is_of_amounts and curve.has_blank):
        notices.append(Phrase("notice.no_blank" if curve.is_of_amounts else "notice.no_limits"))
    off = [each for each in standards if each.percent_off > TOLERATED_PERCENT]
    if off and not codes & _SPOIL_THE_SD:
        worst = max(off, key=lambda each: each.percent_off)
        notices.append(Phrase("notice.recovery", count=len(off), x=worst.x, error=Rough(worst.percent_off)))
    if len(standards) == MOST_STANDARDS < fitted.sums.n[0]:
        notices.append(Phrase("notice.first_standards", count=MOST_STANDARDS))
    return notices
