"""What residuals returns: the input's rows, with fitted values and residuals."""

from dataclasses import dataclass

import numpy as np

from regcli.arrays import Floats
from regcli.core.influence import Influence
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.reading.chunk import Chunk
from regcli.results.notices import fit_notices, usage
from regcli.results.records import Notice, RecordList, notices_of
from regcli.results.rows import RowResult, RowTable
from regcli.words.phrase import Phrase


@dataclass(frozen=True, kw_only=True)
class Residuals(RowResult[None]):
    command = "residuals"

    account: Account
    missing_values: dict[str, int]
    rows: RowTable
    notices: RecordList[Notice]

    @property
    def row_table(self) -> RowTable:
        return self.rows


def residuals_of(fitted: FittedModel, influence: bool) -> Residuals:
    data, design, choice = fitted.require_origin()
    evaluator = Evaluator(fitted, design, coordinates=influence)

    def compute(chunk: Chunk) -> list[Floats]:
        rows = design.rows(chunk, weightless=True)
        values = evaluator.apply(rows)
        columns = [values.fitted, values.residual, *(evaluator.influence(rows, values) if influence else ())]
        if np.isnan(fitted.usable).any():
            columns = [column * fitted.usable[evaluator.groups(rows)] for column in columns]
        return [rows.spread(column) for column in columns]

    names = ["fitted", "residual", *(Influence._fields if influence else ())]
    notices = fit_notices(fitted)
    # Nothing else in the output would show which columns were guessed.
    if len(fitted.model.terms) > 1 and not (choice.options.x or choice.options.formula):
        notices.insert(0, Phrase("notice.chosen", text=usage(fitted)))
    return Residuals(
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        rows=RowTable(data, design.request(), names, compute),
        notices=notices_of(notices),
    ).backed_by(None, fitted.inputs)
