"""regcli merge: one fit from the saved fits of parts."""

from regcli.analyses.fit import fit_report, part_report
from regcli.analyses.fit_data import FitResult
from regcli.analyses.job import Job
from regcli.errors import DataError, UsageError
from regcli.model.fitted import Fitted
from regcli.model.merging import merge
from regcli.model.saved import load
from regcli.report.report import Report


def analyse(job: Job, steps: bool = False, save: str | None = None) -> Report:
    paths = job.files or ("-",)
    summary = merge([load(path) for path in paths], paths)
    if steps and summary.by:
        raise UsageError("not_with_groups", option="--steps")
    try:
        fitted = Fitted(summary).require_answer()
    except DataError as error:
        if not save:
            raise
        return part_report(summary, error, [])
    return fit_report(FitResult(fitted, job.model.level), [], steps)
