"""From a fit and its samples to a calibration: the limits, the flags, and the standards read back."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from regcli.errors import DataError
from regcli.estimate.calibration.curve import CalibrationCurve, NotSteady, ReadBack
from regcli.estimate.calibration.samples import Unknown
from regcli.estimate.calibration.standards import MOST_STANDARDS, standards_of
from regcli.estimate.checks.sample import spare_columns
from regcli.estimate.fitted import FittedModel
from regcli.estimate.group_finder import RowsByGroup
from regcli.estimate.leverage import measure_groups
from regcli.results.any_fit import result_of
from regcli.results.calibrate import (
    SLIPS,
    TOLERATED_PERCENT,
    Calibration,
    Estimate,
    GroupCalibration,
    Standard,
    Weighting,
)
from regcli.results.findings import SPOIL_THE_SD, findings_in_rows
from regcli.results.model import FitDetail, setting_of
from regcli.results.moments import answered
from regcli.results.records import RecordList, notices_of
from regcli.words.phrase import Phrase, Rough

_OF_STANDARDS = {*SPOIL_THE_SD, "curvature", "intercept", "left_out"}


_NOTHING = [math.nan] * len(ReadBack._fields)


class Analysis(NamedTuple):
    """What is to be read from a fit. With `addition`, it is the amount before any was added."""

    samples: Sequence[Unknown]
    level: float
    addition: bool = False
    notices: Sequence[Phrase] = ()


class _Calibrator:
    """Of one curve."""

    def __init__(self, fitted: FittedModel, run: Analysis, group: dict[str, str] | None = None) -> None:
        self._fitted = fitted
        self._run = run
        self._group = group
        self._rows = standards_of(fitted)
        self._curve = curve = CalibrationCurve(fitted, run.level, self._rows)
        found = findings_in_rows(fitted) if fitted.origin and not fitted.model.family else []
        self.findings = RecordList(each for each in found if each.code in _OF_STANDARDS)
        self._codes = {*(each.code for each in self.findings), *fitted.faults}
        # A limit is of an amount, and rests on the scatter near zero. A slip or a fan makes the residual SD
        # far larger.
        has_limits = (
            curve.is_of_amounts
            and curve.has_blank
            and not (self._codes & SPOIL_THE_SD or run.addition or fitted.model.family)
        )
        self.lod, self.loq = map(float, curve.detection_limits() if has_limits else (math.nan, math.nan))
        self.standards = RecordList(self._standards())
        self._off = [
            each for each in self.standards if each.percent_off > TOLERATED_PERCENT and not run.addition
        ]

    def _standards(self) -> Iterator[Standard]:
        rows, curve = self._rows, self._curve
        found = curve.solve(rows.response)
        columns = rows.lines.astype(int), rows.x, rows.signal, np.where(np.isfinite(found), found, np.nan)
        for line, x, signal, back in zip(*(column.tolist() for column in columns)):
            recovery = 100 * back / x if x and curve.is_of_amounts else math.nan
            yield Standard(
                line, answered(x, curve.clock), signal, answered(back, curve.clock), recovery, self._group
            )

    def estimates(self, samples: Sequence[Unknown]) -> Iterator[Estimate]:
        if self._run.addition:
            back = [float(each[0]) for each in self._curve.before_additions()]
            yield _estimate(Unknown([]), self._group, back, ["unbounded"] if math.isinf(back[2]) else [])
        read = self._read([each for each in samples if each.signals])
        for each in samples:
            yield next(read) if each.signals else _estimate(each, self._group, _NOTHING, [])

    def _read(self, samples: Sequence[Unknown]) -> Iterator[Estimate]:
        curve = self._curve
        every, replicates = curve.estimates([each.signals for each in samples])
        beyond_blank = (
            (every.x == -np.inf) & curve.is_of_amounts & curve.has_blank & (not self._fitted.model.family)
        )
        flags = {
            "below_lod": (every.x < self.lod) | beyond_blank,
            "below_loq": (every.x < self.loq) | beyond_blank,
            "extrapolated": ~((curve.low <= every.x) & (every.x <= curve.high)),
            "unbounded": ~np.isfinite(every.x) | np.isinf(every.conf_low) | np.isinf(every.conf_high),
            "replicates_disagree": replicates.disagree,
        }
        for place, (sample, back) in enumerate(zip(samples, np.array(every).T.tolist())):
            raised = [name for name, holds in flags.items() if holds[place]]
            yield _estimate(sample, self._group, back, raised, float(replicates.cv[place]), curve.clock)

    def weightings(self) -> RecordList[Weighting] | None:
        """If the standards read back badly, and no slip is the cause."""
        from regcli.estimate.calibration.weighting import summed_errors

        wanted = (self._off or "spread" in self._codes) and not self._codes & {*SLIPS}
        if not wanted or not self._fitted.origin or not self._curve.is_of_amounts or self._run.addition:
            return None
        errors = summed_errors(self._fitted, self._curve, self._rows)
        best = min(errors, key=errors.__getitem__)
        return RecordList(
            Weighting(weights, error, not place, weights == best)
            for place, (weights, error) in enumerate(errors.items())
        )

    def notices(self) -> Iterator[Phrase]:
        curve = self._curve
        if self._fitted.faults and not self._fitted.origin:
            yield Phrase("notice.saved_faults")
        if not (curve.is_of_amounts and curve.has_blank) and not self._fitted.model.family:
            yield Phrase("notice.no_blank" if curve.is_of_amounts else "notice.no_limits")
        if self._off and not self._codes & SPOIL_THE_SD and not self._group:
            worst = max(self._off, key=lambda each: each.percent_off)
            yield Phrase("notice.recovery", count=len(self._off), x=worst.x, error=Rough(worst.percent_off))
        if len(self.standards) == MOST_STANDARDS < self._fitted.sums.n[0]:
            yield Phrase("notice.first_standards", count=MOST_STANDARDS)


def _estimate(
    sample: Unknown,
    group: dict[str, str] | None,
    back: Sequence[float],
    flags: list[str],
    cv: float = math.nan,
    clock: Any = None,
) -> Estimate:
    """`back` has the numbers of a ReadBack."""
    x, error, low, high = (
        each * (sample.dilution or 1) if math.isfinite(each) else math.nan for each in back
    )
    return Estimate(
        id=sample.name,
        group=group,
        line=sample.line,
        dilution=sample.dilution,
        x=answered(x, clock),
        std_error=error,
        conf_low=answered(low, clock),
        conf_high=answered(high, clock),
        signal=math.fsum(sample.signals) / len(sample.signals) if sample.signals else None,
        replicates=len(sample.signals),
        extrapolated="extrapolated" in flags,
        flags=flags,
        cv=cv,
    )


def calibration_of(fitted: FittedModel, run: Analysis) -> Calibration:
    fit = result_of(FitDetail(fitted, fitted.inference(run.level)), setting_of(fitted, run.level))
    entries, notices = (_by_group if fitted.sums.by else _single)(fitted, run)
    if lost := sum(each.x is None for each in entries["estimates"]):
        if lost == len(run.samples) and run.samples[0].line is None and not fitted.sums.by:
            raise DataError("off_curve", signal=entries["estimates"][0].signal)
        notices.append(Phrase("notice.off_curve", count=lost))
    if run.addition and any((each.conf_high or 0) < 0 for each in entries["estimates"]):
        notices.append(Phrase("notice.negative_amount"))
    return Calibration(
        **entries,
        addition=run.addition or None,
        fit=fit,
        account=fit.account,
        missing_values=fit.missing_values,
        notices=RecordList([*fit.notices, *notices_of([*run.notices, *notices])]),
    ).backed_by(fitted, fitted.inputs)


def _single(fitted: FittedModel, run: Analysis) -> tuple[dict[str, Any], list[Phrase]]:
    own = _Calibrator(fitted, run)
    entries = {
        "findings": own.findings,
        "estimates": RecordList(own.estimates(run.samples)),
        "lod": own.lod,
        "loq": own.loq,
        "standards": own.standards,
        "weightings": own.weightings(),
    }
    return entries, list(own.notices())


def _by_group(fitted: FittedModel, run: Analysis) -> tuple[dict[str, Any], list[Phrase]]:
    measure_groups(fitted)
    gathered = RowsByGroup(fitted.sums)
    rows = fitted.reduce(gathered, spare_columns(fitted)) if fitted.origin else gathered.value()
    samples = defaultdict[int, list[Unknown]](list)
    for sample in run.samples:
        samples[sample.group].append(sample)
    groups = RecordList[GroupCalibration]()
    standards = RecordList[Standard]()
    notices = dict[str, Phrase]()
    estimates: list[Iterator[Estimate]] = []
    for place, (labels, reason) in enumerate(zip(fitted.sums.groups, fitted.reasons())):
        group = dict(zip(fitted.sums.by, labels))
        own = (
            _group_calibrator(fitted.of_group(place, rows[place]), run, group)
            if fitted.usable[place] == 1
            else None
        )
        if own is None:
            groups.append(GroupCalibration(group, None, None, RecordList(), reason or "not_monotonic"))
            unread = [Unknown([])] if run.addition else samples[place]
            estimates.append(iter([_estimate(each, group, _NOTHING, ["unbounded"]) for each in unread]))
            continue
        groups.append(GroupCalibration(group, own.lod, own.loq, own.findings, reason))
        standards += own.standards
        estimates.append(own.estimates(samples[place]))
        notices |= {notice.key: notice for notice in own.notices()}
    order = range(len(estimates)) if run.addition else [sample.group for sample in run.samples]
    entries = {
        "findings": RecordList(),
        "estimates": RecordList(next(estimates[place]) for place in order),
        "lod": None,
        "loq": None,
        "standards": standards,
        "groups": groups,
    }
    return entries, list(notices.values())


def _group_calibrator(fitted: FittedModel, run: Analysis, group: dict[str, str]) -> _Calibrator | None:
    """None if the group has no curve to read from."""
    try:
        return _Calibrator(fitted, run, group)
    except NotSteady:
        return None
