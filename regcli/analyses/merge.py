"""regcli merge: one fit from the saved fits of parts."""

from regcli.analyses.fit import fit_report, part_report
from regcli.analyses.fit_data import FitResult
from regcli.analyses.job import Job
from regcli.errors import DataError
from regcli.model.fitted import Fitted
from regcli.model.merging import merge
from regcli.model.saved import load
from regcli.report.report import Report


def analyse(job: Job, steps: bool = False, save: bool = False) -> Report:
    paths = job.files or ("-",)
    summary = merge([load(path) for path in paths], paths)
    try:
        fitted = Fitted(summary).require_answer()
    except DataError as error:
        if not save:
            raise
        return part_report(summary, error, [])
    return fit_report(FitResult(fitted, job.model.level), [], steps and not summary.by)
