"""regcli.diagnose"""

from typing import TYPE_CHECKING, Unpack

from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords
from regcli.api.models import open_model, revisited
from regcli.errors import UsageError
from regcli.estimate.estimator import Ability
from regcli.estimate.fitted import FittedModel
from regcli.results.diagnose import Diagnosis, diagnosis_of
from regcli.results.model import ModelResult
from regcli.words.calls import Option

if TYPE_CHECKING:
    from regcli.results.family_diagnosis import FamilyDiagnosis


@command
def diagnose(
    data: Data = None, y: Column = None, *, charts: bool = True, **keywords: Unpack[ModelKeywords]
) -> "Diagnosis | FamilyDiagnosis":
    """Whether a fit can be trusted: what is wrong, if anything, and what to try next. `data` may be a fit.

    Without `charts`, the report has no plots, and a large table takes less time and temporary space.
    """
    if isinstance(data, ModelResult):
        return _diagnosis(revisited(data, "diagnose", y, keywords, Ability.SINGLE), charts)
    problem = open_model(data, y, keywords)
    # Unused columns are looked at too, and the first pass does not parse those.
    every_column_is_used = len(problem.data.columns) == len(problem.choice.model.variables) + 1
    if every_column_is_used:
        problem.data.keep_columns()
    problem.data.keep_pipes()
    return _diagnosis(problem.fit(), charts)


def _diagnosis(fitted: FittedModel, charts: bool) -> "Diagnosis | FamilyDiagnosis":
    if fitted.model.absorb:
        raise UsageError("unable", wanted="diagnose", cause=Option("--absorb"))
    if fitted.model.family:
        from regcli.results.family_diagnosis import family_diagnosis_of

        return family_diagnosis_of(fitted, charts)
    return diagnosis_of(fitted, charts)
