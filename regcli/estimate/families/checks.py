"""What is wrong with a logistic or Poisson fit, in its own residuals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Mask, distinct
from regcli.core.distributions import chi2_tail, normal_tails
from regcli.core.influence import influence
from regcli.design.expressions import Variable, raised
from regcli.design.rows import Rows
from regcli.design.terms import Term
from regcli.estimate.checks.additions import ALARM_LEVEL, MOST_VARIABLES
from regcli.estimate.checks.conclusion import Conclusion
from regcli.estimate.checks.sample import Sample, Sampling
from regcli.estimate.checks.suggestions import Suggestions
from regcli.estimate.families.fitted import FamilyFitted, deviance_residuals
from regcli.estimate.families.observations import trials_of
from regcli.estimate.fitted import FittedModel
from regcli.words.phrase import Phrase, Probability, Rough, some

_EVENTS_PER_COEFFICIENT = 10


class FamilySampling(Sampling):
    """Its `residuals` are Pearson's, its `response` the deviance residuals, and its `roots` each row's SD."""

    def __init__(self, fitted: FamilyFitted) -> None:
        super().__init__(fitted)
        self._family_fitted, self.spare = fitted, ()

    def _sample(self, rows: Rows, drawn: Mask) -> Sample:
        sample, fitted = super()._sample(rows, drawn), self._family_fitted
        with np.errstate(all="ignore"):
            variances = fitted.family.moments(fitted.family.link(sample.fitted)).variance
        sample.roots = np.sqrt(variances * trials_of(rows))
        sample.response = deviance_residuals(fitted, rows, sample.fitted)
        return sample


class FamilyChecks(NamedTuple):
    """Each array has an item for each row of the `sample`."""

    conclusions: list[Conclusion]
    sample: Sample
    leverage: Floats
    cooks_d: Floats


def family_checks(fitted: FittedModel) -> FamilyChecks:
    assert isinstance(fitted, FamilyFitted)
    sample, estimates = fitted.reduce(FamilySampling(fitted)), fitted.estimates
    dispersion = float(fitted.scale[0])
    leverage = sample.leverage
    sd = np.sqrt([dispersion])
    cooks_d = influence(sample.residuals, leverage, sd, estimates.df_residual, estimates.rank).cooks_d
    faults = [
        *([Conclusion(Phrase("finding.nearly_separated"))] if fitted.is_nearly_separated else []),
        *_bends(fitted, sample.take(sample.drawn), dispersion),
        *_outliers(fitted, sample, sample.response / sd / np.sqrt(np.maximum(1 - leverage, 1e-9))),
        *_overdispersion(fitted),
    ]
    return FamilyChecks(faults or [_clear(fitted)], sample, leverage, cooks_d)


def _bends(fitted: FamilyFitted, sample: Sample, dispersion: float) -> Iterator[Conclusion]:
    """By the score test of each variable's square."""
    p_values = {}
    for name, x in list(sample.variables.items())[:MOST_VARIABLES]:
        if Term((Variable(name),)) in fitted.model.terms and len(distinct(x)) > 2:
            square = ((x - x.mean()) / x.std()) ** 2 * sample.roots
            own = square - sample.basis @ np.linalg.lstsq(sample.basis, square)[0]
            if own @ own > 1e-12 * (square @ square):
                p_values[name] = chi2_tail(float((own @ sample.residuals) ** 2 / (own @ own) / dispersion), 1)
    if p_values and min(p_values.values()) * len(p_values) < 2 * ALARM_LEVEL:
        name = min(p_values, key=p_values.__getitem__)
        model = replace(fitted.model, terms=(*fitted.model.terms, Term((raised(Variable(name), 2),))))
        text = Phrase("finding.curvature.link", name=name, p=Probability(p_values[name]))
        yield Conclusion(text, Suggestions(fitted).with_model(model))


def _outliers(fitted: FamilyFitted, sample: Sample, standardised: Floats) -> Iterator[Conclusion]:
    rows = normal_tails(standardised) * fitted.sums.n[0] < ALARM_LEVEL
    if lines := sample.line_names(rows, fitted.require_origin().data):
        text = Phrase("finding.outliers", count=len(lines), lines=some(lines))
        yield Conclusion(text, Suggestions(fitted).excluding(lines), lines)


def _overdispersion(fitted: FamilyFitted) -> Iterator[Conclusion]:
    if fitted.overdispersed[0] and not fitted.sandwich:
        text = Phrase("finding.overdispersed", dispersion=Rough(fitted.dispersion[0]))
        yield Conclusion(text)


def _clear(fitted: FamilyFitted) -> Conclusion:
    events, trials = fitted.likelihood.events[0], fitted.likelihood.trials[0]
    rarer = min(events, trials - events) if fitted.model.family == "logistic" else events
    few = rarer < _EVENTS_PER_COEFFICIENT * fitted.estimates.rank[0]
    return Conclusion(Phrase("finding.few_rows.events" if few else "finding.sound.family"))
