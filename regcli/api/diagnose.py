"""regcli.diagnose"""

from typing import Unpack

from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords
from regcli.api.models import open_model, revisited
from regcli.estimate.estimator import Ability
from regcli.results.diagnose import Diagnosis, diagnosis_of
from regcli.results.model import ModelResult


@command
def diagnose(
    data: Data = None, y: Column = None, *, charts: bool = True, **keywords: Unpack[ModelKeywords]
) -> Diagnosis:
    """Whether a fit can be trusted: what is wrong, if anything, and what to try next. `data` may be a fit.

    Without `charts`, the report has no plots, and a large table takes less time and temporary space.
    """
    if isinstance(data, ModelResult):
        return diagnosis_of(revisited(data, "diagnose", y, keywords, Ability.SINGLE), charts)
    problem = open_model(data, y, keywords)
    # Unused columns are looked at too, and the first pass does not parse those.
    every_column_is_used = len(problem.data.columns) == len(problem.choice.model.variables) + 1
    if every_column_is_used:
        problem.data.keep_columns()
    problem.data.keep_pipes()
    return diagnosis_of(problem.fit(), charts)
