"""regcli.residuals"""

from typing import Unpack

from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords, Names
from regcli.api.models import open_model, revisited
from regcli.results.model import ModelResult
from regcli.results.residuals import Residuals, residuals_of


@command
def residuals(
    data: Data = None,
    y: Column = None,
    *,
    by: Names | None = None,
    influence: bool = False,
    **keywords: Unpack[ModelKeywords],
) -> Residuals:
    """The input's rows, with fitted values and residuals. `data` may be a fit.

    `influence` adds leverage, scaled residuals and Cook's distance.
    """
    if isinstance(data, ModelResult):
        return residuals_of(revisited(data, "residuals", y, keywords, by=by), influence)
    problem = open_model(data, y, keywords, by, every_column=True)
    problem.data.keep_pipes()
    return residuals_of(problem.fit(), influence)
