"""regcli residuals: the input's rows, with fitted values and residuals."""

import numpy as np

from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, fit_notices, usage
from regcli.analyses.row_stream import row_stream
from regcli.arrays import Floats
from regcli.core.influence import Influence
from regcli.model.choice import choose
from regcli.model.fitted import Fitted, Projector
from regcli.model.summarise import summarise
from regcli.reading.chunk import Chunk
from regcli.report.report import Report
from regcli.words.phrase import Phrase


def analyse(job: Job, influence: bool = False) -> Report:
    source = job.open()
    choice = choose(source, job.model)
    summary, design = summarise(source, choice, again=True)
    fitted = Fitted(summary).require_answer()
    projector = Projector(fitted, design, coordinates=influence)

    def compute(chunk: Chunk) -> list[Floats]:
        rows = design.rows(chunk, weightless=True)
        found = projector.apply(rows)
        columns = [found.fitted, found.residual, *(projector.influence(rows, found) if influence else ())]
        if np.isnan(fitted.usable).any():
            columns = [column * fitted.usable[projector.groups(rows)] for column in columns]
        return [rows.spread(column) for column in columns]

    names = ["fitted", "residual", *(Influence._fields if influence else ())]
    notices = [*source.notices(), *fit_notices(fitted)]
    if len(summary.model.terms) > 1 and not (job.model.x or job.model.formula):
        notices.insert(0, Phrase("notice.chosen", text=usage(summary, choice.left_out).text))
    return Report(
        Phrase("title.residuals"),
        lambda: notices,
        lambda: account_keys(summary),
        rows=row_stream(source, design.request(), "rows", names, compute),
    )
