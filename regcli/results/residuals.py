"""What residuals returns: the input's rows, with fitted values and residuals."""

from dataclasses import dataclass
from functools import reduce
from itertools import chain

import numpy as np

from regcli.arrays import Floats
from regcli.core.influence import Influence, freedom
from regcli.design.rows import Rows
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.families.fitted import FamilyFitted, deviance_residuals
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

    def columns_of(rows: Rows) -> list[Floats]:
        values = evaluator.apply(rows)
        columns = [values.fitted, values.residual, *(evaluator.influence(rows, values) if influence else ())]
        if isinstance(fitted, FamilyFitted):
            deviance = deviance_residuals(fitted, rows, values.fitted)
            scale, leverage = fitted.scale[evaluator.groups(rows)], values.leverage
            scaled = (
                [leverage, deviance / np.sqrt(freedom(leverage) * scale), columns[-1] / scale]
                if influence
                else []
            )
            columns = [values.fitted, deviance, values.residual, *scaled]
        if np.isnan(fitted.usable).any():
            columns = [column * fitted.usable[evaluator.groups(rows)] for column in columns]
        return [rows.spread(column) for column in columns]

    def compute(chunk: Chunk) -> list[Floats]:
        """Replicates share their fitted value."""
        fits, *others = zip(*map(columns_of, design.observations(chunk, weightless=True)))
        return [reduce(np.fmax, fits), *chain.from_iterable(others)]

    own = ["residual", *(Influence._fields if influence else ())]
    if fitted.model.family:
        own = ["residual", "pearson_residual", *(name for name in own[1:] if name != "student_residual")]
    if replicates := fitted.model.replicates:
        own = [f"{name}_{replicate}" for name in own for replicate in replicates]
    notices = fit_notices(fitted)
    # Nothing else in the output would show which columns were guessed.
    if len(fitted.model.terms) > 1 and not (choice.options.x or choice.options.formula):
        notices.insert(0, Phrase("notice.chosen", text=usage(fitted)))
    return Residuals(
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        rows=RowTable(data, design.request(), ["fitted", *own], compute),
        notices=notices_of(notices),
    ).backed_by(None, fitted.inputs)
