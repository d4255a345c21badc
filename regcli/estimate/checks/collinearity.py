"""Whether terms are so alike that their coefficients mean little."""

from collections.abc import Iterator

from regcli.core.rounding import nearest
from regcli.estimate.checks.conclusion import Conclusion
from regcli.estimate.checks.suggestions import Suggestions
from regcli.estimate.fitted import FittedModel
from regcli.words.phrase import Phrase, Rough, some

_LARGEST_VIF = 10


def collinearity(fitted: FittedModel) -> Conclusion | None:
    if fitted.model.curve:
        return None
    inflated = {name: vif for name, vif in _inflation(fitted) if vif > _LARGEST_VIF}
    if not inflated:
        return None
    text = Phrase("finding.collinear", names=some(list(inflated)), vif=Rough(max(inflated.values())))
    return Conclusion(text, Suggestions(fitted).call("select"))


def _inflation(fitted: FittedModel) -> Iterator[tuple[str, float]]:
    """Read off the standard errors, which costs nothing where `Submodels.inflation` eliminates again.

    Powers and interactions are left out, as they are expected to resemble the terms that they are made of.
    """
    model, estimates = fitted.model, fitted.estimates
    for term, alone, places in zip(model.terms, model.lone_terms(), fitted.term_columns):
        if alone and not term.categories:
            column = places[0] + 1 - model.intercept
            relative = float(estimates.std_errors[0, places[0]] / estimates.residual_sd[0])
            yield term.name(), relative * relative * nearest(fitted.products.centred(column, column))
