"""What is wrong with a fit, as fit, diagnose and calibrate all give it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from regcli.errors import DataError
from regcli.estimate.checks.conclusion import Conclusion
from regcli.estimate.checks.findings import conclusions
from regcli.estimate.checks.intercept import missing_intercept
from regcli.estimate.checks.sample import Sampling
from regcli.estimate.fitted import FittedModel
from regcli.results.records import Record, RecordList
from regcli.words.phrase import Message

# With any of these, the residual SD is not the scatter near zero.
SPOIL_THE_SD = {"outliers", "influence", "spread"}


@dataclass(frozen=True)
class Finding(Record):
    """`command` is what to try next, and `lines` are the rows that it is about."""

    code: str
    message: str
    command: str | None
    lines: list[int | str]


def findings_of(concluded: Iterable[Conclusion]) -> RecordList[Finding]:
    return RecordList(
        Finding(
            each.code,
            Message.of(each.text),
            Message.of(each.remedy) if each.remedy else None,
            list(each.lines),
        )
        for each in concluded
    )


def findings_in_rows(fitted: FittedModel) -> RecordList[Finding]:
    if not fitted.estimates.residual_sd[0] > 0:
        return RecordList()
    if fitted.model.family:
        from regcli.estimate.families.checks import family_checks

        return findings_of(family_checks(fitted).conclusions)
    sampling = Sampling(fitted)
    return findings_of(conclusions(fitted, fitted.reduce(sampling, sampling.spare)))


def faults_of(fitted: FittedModel) -> list[str]:
    """What a saved fit must remember, if it may serve as a calibration."""
    findings = findings_in_rows(fitted) if fitted.model.only_variable and not fitted.model.family else []
    return sorted({each.code for each in findings} & SPOIL_THE_SD)


def quick_findings(fitted: FittedModel) -> RecordList[Finding] | None:
    """Those of a small table. Of any other fit, only what the sums show; None if they show nothing."""
    if fitted.is_small:
        # A fit must not fail for the sake of its checks, as when a file is still being written.
        with suppress(DataError):
            return findings_in_rows(fitted)
    return findings_of(missing_intercept(fitted)) or None
