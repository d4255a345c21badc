"""What calibrate returns: x from a measured y, the limits of detection, and the standards read back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.any_fit import SomeFit
from regcli.results.findings import Finding
from regcli.results.records import Notice, Record, RecordList
from regcli.results.result import Result

TOLERATED_PERCENT = 15
SLIPS = "outliers", "influence"
_OF_SHEETS = "id", "line", "dilution", "cv"


@dataclass(frozen=True, kw_only=True)
class Estimate(Record):
    """One sample's x, from the mean `signal` of its replicates, times any `dilution`.

    A date's `std_error` is in days. `cv` is in percent. `flags` are about the solution that was measured.
    """

    id: str | None
    group: dict[str, str] | None = None
    line: int | None
    dilution: float | None
    x: float | datetime | None
    std_error: float | None
    conf_low: float | datetime | None
    conf_high: float | datetime | None
    signal: float | None
    replicates: int
    extrapolated: bool
    flags: list[str]
    cv: float | None


@dataclass(frozen=True)
class Standard(Record):
    """`found` is the x read back from the signal, and `recovery` that as a percentage of the true x."""

    line: int
    x: float | datetime | None
    signal: float
    found: float | datetime | None
    recovery: float | None
    group: dict[str, str] | None = None

    @property
    def percent_off(self) -> float:
        return 0 if self.recovery is None else abs(self.recovery - 100)


@dataclass(frozen=True)
class Weighting(Record):
    """`relative_error` is summed over the standards, in percent."""

    weights: str | None
    relative_error: float
    used: bool
    best: bool


@dataclass(frozen=True)
class GroupCalibration(Record):
    """`reason` says why the group has no curve, or what is doubtful in it."""

    group: dict[str, str]
    lod: float | None
    loq: float | None
    findings: RecordList[Finding]
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Calibration(Result[FittedModel]):
    """With `groups`, each has its own findings and limits."""

    command = "calibrate"
    is_picture = True

    findings: RecordList[Finding]
    estimates: RecordList[Estimate]
    lod: float | None
    loq: float | None
    standards: RecordList[Standard]
    weightings: RecordList[Weighting] | None = None
    groups: RecordList[GroupCalibration] | None = None
    addition: bool | None = None
    fit: SomeFit
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    def records(self) -> CsvRows:
        """Any group comes first. Samples that were typed have no name, line or dilution."""
        rows: Sequence[Record] = self.estimates or self.standards
        unused = {
            "group",
            *(key for key in _OF_SHEETS if all(row.entries().get(key) is None for row in rows)),
        }
        keys = [key for key in (rows[0].entries() if rows else ["lod", "loq"]) if key not in unused]
        yield [*(self.detail.sums.by if rows else ()), *keys]
        for row in rows or [self]:
            cells = [row.entries()[key] for key in keys]
            labels = row.entries().get("group", {}).values()
            yield [*labels, *(" ".join(cell) if isinstance(cell, list) else cell for cell in cells)]

    @property
    def all_findings(self) -> list[Finding]:
        return [*self.findings, *(finding for each in self.groups or () for finding in each.findings)]

    @property
    def warnings(self) -> list[str]:
        return [*(each.message for each in self.all_findings), *super().warnings]

    @property
    def slips(self) -> list[int | str]:
        """The lines of standards that disagree with the others, and so make the others read back badly."""
        return [line for each in self.all_findings if each.code in SLIPS for line in each.lines]
