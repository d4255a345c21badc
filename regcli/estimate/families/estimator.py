"""Fitting a family: one pass for the design's sums, one to store the rows, and a few over those."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from regcli.arrays import Floats
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.estimator import Ability, LeastSquares
from regcli.estimate.families.fitted import REASONS, FamilyFitted, Likelihood
from regcli.estimate.families.observations import Observations
from regcli.estimate.families.scoring import Maximum, Scoring
from regcli.estimate.families.term_tests import free_of
from regcli.estimate.fitted import FittedModel, Origin
from regcli.estimate.model_sums import NoFit
from regcli.reading.dataset import Reducer
from regcli.words.calls import Option
from regcli.words.phrase import some

_MOST_TERMS_TRIED = 12


@dataclass(eq=False, repr=False)
class MaximumLikelihood(LeastSquares):
    @property
    def lacks(self) -> Mapping[Ability, Option]:
        lacking = Ability.STREAM, Ability.MERGE, Ability.ADD, Ability.SPLIT, Ability.EQUAL_VARIANCES
        return {**super().lacks, **dict.fromkeys(lacking, Option("--family"))}

    def _solved(self, origin: Origin, alongside: Reducer[Rows, Any, object] | None) -> FittedModel:
        try:
            base = super()._solved(origin, alongside)
        except NoFit as error:
            # Its sums are no part of a larger fit.
            raise DataError(error.phrase.key.removeprefix("error."), **error.phrase.values) from None
        model = base.model
        n = base.sums.n
        observations = base.reduce(Observations(base))
        totals, kept = observations.totals, base.solution.kept
        constant = (totals.events == 0) | ((totals.events == totals.trials) & (model.family == "logistic"))
        active, start = ~constant & (n > 0), np.zeros(kept.shape)
        with np.errstate(all="ignore"):
            sizes = totals.exposure if model.family == "poisson" else totals.trials
            level = np.where(active & model.intercept, observations.family.link(totals.events / sizes), 0)
        start[:, 0] = np.nan_to_num(level, neginf=0) * np.sqrt(n)
        scoring = Scoring(observations, start, n, model.family == "poisson" or bool(model.trials))
        maximum = scoring.maximum(kept[:, :, None] * np.eye(kept.shape[1]), active)
        scoring.best = maximum.likelihood[0]
        null = totals.events * level - totals.trials * observations.family.moments(level).cumulant
        if model.offset:
            free = np.diag(np.arange(kept.shape[1]) < model.intercept) * np.ones((len(n), 1, 1))
            null = scoring.maximum(free, active).likelihood
        known = np.where(maximum.reached, 1, np.nan)
        likelihood = Likelihood(
            maximum.coordinates * maximum.reached[:, None],
            np.where(maximum.reached[:, None, None], maximum.information, np.eye(kept.shape[1])),
            np.maximum(2 * (totals.saturated - maximum.likelihood), 0) * known,
            np.maximum(2 * (totals.saturated - null), 0) * known,
            (maximum.likelihood + totals.constants) * known,
            maximum.pearson * known,
            _excess(maximum.scatter, 1 - kept.sum(axis=1) / np.maximum(n, 1)) * known,
            totals.events,
            totals.trials,
            np.select([n < 2, constant, ~maximum.reached], REASONS, "").tolist(),
        )
        fitted = FamilyFitted(base.sums, likelihood, origin)
        fitted.scoring = scoring
        if not base.sums.by:
            _require_fit(fitted, maximum)
        return fitted


@np.errstate(all="ignore")
def _excess(scatter: Floats, freedom: Floats) -> Floats:
    """`freedom` is the share of the degrees of freedom that are left."""
    squares, mean, variance = scatter.T
    return (squares - freedom * mean) / np.sqrt(freedom * variance)


def _require_fit(fitted: FamilyFitted, maximum: Maximum) -> None:
    model = fitted.model
    if maximum.reached[0]:
        return
    if fitted.likelihood.reasons[0] != "separated":
        raise DataError("family.constant", name=model.response_name)
    raise DataError(
        f"family.separated.{model.family}",
        names=some(_separating(fitted, maximum.steps[0])),
        y=model.response_name,
    )


def _separating(fitted: FamilyFitted, way: Floats) -> list[str]:
    """The terms that separate on their own, if any does, and otherwise all whose coefficients run away."""
    assert fitted.scoring
    terms, columns = fitted.model.terms, fitted.term_columns
    running = _running(fitted, way)
    suspects = [index for index, own in enumerate(columns) if running.intersection(own)]
    alone: list[str] = []
    for index in suspects[:_MOST_TERMS_TRIED]:
        others = [
            other for other, term in enumerate(terms) if other != index and not terms[index].contains(term)
        ]
        maximum = fitted.scoring.maximum(free_of(fitted, others), np.ones(1, bool))
        if not maximum.reached[0]:
            own = [place for place in columns[index] if place in _running(fitted, maximum.steps[0])]
            # If every level runs away, it may be the baseline that does.
            alone += (
                [fitted.names[place] for place in own]
                if 0 < len(own) < len(columns[index])
                else [terms[index].name()]
            )
    return alone or [terms[index].name() for index in suspects or range(len(terms))]


def _running(fitted: FamilyFitted, way: Floats) -> set[int]:
    loadings = fitted.design_loadings.matrices[0]
    sizes = np.abs(way @ loadings) / np.maximum(np.linalg.norm(loadings, axis=0), 1e-300)
    return set(np.flatnonzero(sizes > 1e-3 * np.linalg.norm(way)).tolist())
