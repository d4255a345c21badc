"""Whether a fit through the origin needs the intercept that it was denied."""

from dataclasses import replace

from regcli.estimate.checks.additions import ALARM_LEVEL
from regcli.estimate.checks.conclusion import Conclusion
from regcli.estimate.checks.suggestions import Suggestions
from regcli.estimate.fitted import FittedModel
from regcli.words.phrase import Phrase, Probability

_LEAST_GAIN_OF_INTERCEPT = 0.1


def missing_intercept(fitted: FittedModel) -> list[Conclusion]:
    """It needs only the sums."""
    model = fitted.model
    if model.intercept or model.family or model.absorb or not fitted.estimates.residual_sd[0] > 0:
        return []
    free = FittedModel(replace(fitted.sums, model=replace(fitted.model, intercept=True)))
    added, squares = free.estimates.rank[0] > fitted.estimates.rank[0], free.estimates.ss_residual[0]
    if (
        not added
        or not free.estimates.df_residual[0]
        or squares > (1 - _LEAST_GAIN_OF_INTERCEPT) * fitted.estimates.ss_residual[0]
    ):
        return []
    p_value = free.inference(0.95).p_value[0, 0] if squares else 0.0
    if not p_value < ALARM_LEVEL:
        return []
    text = Phrase(
        "finding.intercept", intercept=float(free.estimates.coefficients[0, 0]), p=Probability(p_value)
    )
    return [Conclusion(text, Suggestions(fitted).with_model(free.model) if fitted.origin else None)]
