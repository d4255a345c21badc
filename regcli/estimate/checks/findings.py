"""What is wrong with a fit, in plain words, and what to try next. The worst comes first."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regcli.arrays import distinct, middle
from regcli.core.covariance import FEWEST_CLUSTERS
from regcli.core.residual_tests import are_mere_repeats
from regcli.design.expressions import Call, Variable
from regcli.design.terms import Model, Term
from regcli.estimate.checks.additions import Addition
from regcli.estimate.checks.collinearity import collinearity
from regcli.estimate.checks.conclusion import LASTING_DRIFT, Conclusion
from regcli.estimate.checks.faults import Examination, Faults, Spread
from regcli.estimate.checks.intercept import missing_intercept
from regcli.estimate.checks.named_rows import NamedRows
from regcli.estimate.checks.sample import Sample
from regcli.estimate.checks.suggestions import Suggestions
from regcli.estimate.fitted import FittedModel
from regcli.reading.columns import quoted_if_needed
from regcli.words.calls import Invocation, Option
from regcli.words.phrase import Phrase, Probability, Rough, percent

# The autocorrelation that may be left just beyond the last lag.
_MOST_BEYOND_LAGS = 0.5
# With fewer residual degrees of freedom, the tests miss even a strong fan one time in five.
_DF_FOR_POWER = 16
_FEWEST_BINARY_ROWS = 8
# Rounding to a unit has an SD of 0.29 of it.
_ROUNDING_SD = 0.35
# What a number loses when it is saved at 15 digits.
_LAST_DIGITS = 1e-14
_WIDER_CURVES = {"4pl": "5pl", "exp": "decay"}


def conclusions(fitted: FittedModel, sample: Sample) -> list[Conclusion]:
    """Never none: if no fault is found, one says how much that means."""
    if intercept := missing_intercept(fitted):
        return intercept
    return _Judge(fitted, sample).conclusions()


def _without_mere_repeats(sample: Sample) -> Sample:
    settings = sample.settings()
    first = np.unique(sample.keys(), return_index=True)[1]
    if are_mere_repeats(np.bincount(settings), np.bincount(settings[first]) > 1):
        return sample.take(np.sort(first))
    return sample


class _Judge:
    def __init__(self, fitted: FittedModel, sample: Sample) -> None:
        self._fitted, self._model = fitted, fitted.model
        self._every_row, self._sample = sample, _without_mere_repeats(sample)
        self._suggestions, self._kind = Suggestions(fitted), fitted.covariance.kind
        self._total = len(self._sample) if sample.drawn.all() else int(fitted.sums.n[0])

    def conclusions(self) -> list[Conclusion]:
        if binary := self._binary_response():
            return [binary]
        model, sample = self._model, self._sample
        if (
            self._fitted.estimates.residual_sd[0]
            < _LAST_DIGITS * np.abs(sample.response * sample.roots).max()
        ):
            return [Conclusion(Phrase("finding.sound.exact"))]
        examination = Examination(
            self._sample, self._total, self._least_sd(), bool(model.weights), model.is_ordered
        )
        faults = examination.faults()
        rows = NamedRows(self._fitted, sample, self._every_row)
        every = [
            rows.outliers(faults.outliers, examination.partners(faults.outliers)),
            rows.unchecked() or rows.far(faults.far) or rows.decisive(examination, faults),
            faults.left_out and self._left_out(faults.left_out),
            faults.bend and self._bend(faults.bend),
            self._lack_of_fit(faults),
            self._autocorrelation(faults),
            faults.spread and self._spread(faults.spread),
            faults.shape and self._not_normal(*faults.shape),
            collinearity(self._fitted),
        ]
        return [each for each in every if isinstance(each, Conclusion)] or [self._clear(faults)]

    def _clear(self, faults: Faults) -> Conclusion:
        sandwich = self._fitted.sandwich
        if faults.autocorrelation and sandwich and sandwich.lags is not None:
            lags = int(sandwich.lags[0])
            if max(faults.autocorrelation.effect, 0) ** (lags + 1) > _MOST_BEYOND_LAGS:
                return Conclusion(Phrase(LASTING_DRIFT, lags=lags))
        if faults.borderline:
            return Conclusion(
                Phrase("finding.borderline", hints=[Phrase(f"hint.{name}") for name in faults.borderline])
            )
        if len(self._sample) - self._fitted.estimates.rank[0] < _DF_FOR_POWER:
            return Conclusion(Phrase("finding.few_rows"))
        return Conclusion(Phrase("finding.sound.robust" if self._kind else "finding.sound"))

    def _least_sd(self) -> float:
        """In the units of the sample's residuals.

        The response's unit is its last digit, or its step if it has few.
        """
        values = distinct(self._sample.response)
        unit = float(self._fitted.products.units[-1]) if isinstance(self._model.response, Variable) else 0.0
        if 1 < len(values) <= len(self._sample) / 3:
            unit = max(unit, float(np.diff(values).min()))
        return _ROUNDING_SD * unit * middle(self._sample.roots) / float(self._fitted.estimates.residual_sd[0])

    def _binary_response(self) -> Conclusion | None:
        values, counts = np.unique(self._sample.response, return_counts=True)
        coded = values.tolist() == [0, 1] or (len(values) == 2 and counts.min() > 2)
        if not coded or len(self._sample) < _FEWEST_BINARY_ROWS or not self._model.terms:
            return None
        text = Phrase("finding.binary_response", name=self._model.response_name, values=values.tolist())
        plain = values.tolist() == [0, 1] and not (self._model.weights or self._model.curve)
        return Conclusion(
            text, self._suggestions.call("fit", Option("--family", "logistic")) if plain else None
        )

    def _with_terms(self, terms: Sequence[Term]) -> Model:
        return replace(self._model, terms=tuple(dict.fromkeys([*self._model.terms, *terms])))

    def _left_out(self, addition: Addition) -> Conclusion:
        text = Phrase(
            "finding.left_out", name=addition.terms[0].name(), share=_share(addition.departure.effect)
        )
        if self._model.curve:
            groups = [Option("-g", each.name) for each in addition.terms[0].categories]
            return Conclusion(text, self._suggestions.call("fit", *groups) if groups else None)
        return Conclusion(text, self._suggestions.with_model(self._with_terms(addition.terms)))

    def _bend(self, addition: Addition) -> Conclusion:
        share = _share(addition.departure.effect)
        if curve := self._model.curve:
            wider = _WIDER_CURVES.get(curve.name or "")
            remedy = self._suggestions.with_curve(wider) if wider else None
            return Conclusion(Phrase("finding.curvature.shape", share=share), remedy)
        if not addition.terms or self._is_straight_in_logs(addition):
            return Conclusion(Phrase("finding.curvature", share=share), self._logged())
        key = "finding.curvature.product" if len(addition.terms[0].factors) > 1 else "finding.curvature"
        text = Phrase(key, share=share, term=addition.terms[0].name())
        return Conclusion(text, self._suggestions.with_model(self._with_terms(addition.terms)))

    def _is_straight_in_logs(self, addition: Addition) -> bool:
        """Whether log y leaves less of S_E than the addition does, on Box and Cox's common scale."""
        if not self._can_be_logged or self._model.weights or len(addition.terms[0].factors) > 1:
            return False
        sample = self._sample
        logs = np.log(sample.response)
        logged, plain = (
            sample.refit(values).squares for values in (logs * np.exp(logs.mean()), sample.response)
        )
        return logged < plain * (1 - addition.departure.effect) / 2

    @property
    def _can_be_logged(self) -> bool:
        model = self._model
        return (
            not model.curve
            and model.intercept
            and isinstance(model.response, Variable)
            and self._sample.response.min() > 0
        )

    def _logged(self) -> Invocation | None:
        if not self._can_be_logged:
            return None
        return self._suggestions.with_model(replace(self._model, response=Call("log", self._model.response)))

    def _lack_of_fit(self, faults: Faults) -> Conclusion | None:
        if faults.lack_of_fit is None:
            return None
        variable = self._model.only_variable
        # Replicates that share an error, as those of one preparation do, are what a smooth curve cannot mend.
        remedy = (
            self._suggestions.call("fit", Option("--cluster", variable))
            if variable and not self._kind
            else None
        )
        return Conclusion(Phrase("finding.lack_of_fit", p=Probability(faults.lack_of_fit.p_value)), remedy)

    def _autocorrelation(self, faults: Faults) -> Conclusion | None:
        # Clusters allow for it only if neighbours are in the same one.
        clustered = self._kind == "cr1" and np.mean(np.diff(self._sample.clusters) == 0) > 0.5
        if faults.autocorrelation is None or self._kind == "hac" or clustered:
            return None
        rho, explained = faults.autocorrelation.effect, faults.bend or faults.left_out
        key = "autocorrelation.bent" if explained else "autocorrelation"
        if rho < 0:
            key = "alternating"
        text = Phrase(f"finding.{key}", rho=round(max(min(rho, 1), -1), 2))
        subject = self._subject_column() if rho > 0 else None
        remedy = Option("--cluster", subject) if subject else Option("--robust", "hac")
        if subject and not explained:
            text = Phrase("finding.autocorrelation.subjects", name=subject)
        return Conclusion(text, self._suggestions.call("fit", remedy))

    def _subject_column(self) -> str | None:
        """An unused column whose runs of rows go through the same x values again: repeated measures."""
        settings = int(self._sample.settings().max()) + 1
        for name, cells in self._sample.spare.items():
            runs = 1 + np.count_nonzero(cells[1:] != cells[:-1])
            if FEWEST_CLUSTERS <= runs == len(set(cells.tolist())) and 2 < settings <= 2 * len(cells) / runs:
                return name
        return None

    def _spread(self, spread: Spread) -> Conclusion | None:
        if self._kind:
            return None
        about = {
            "name": spread.along or Phrase("the_fitted_value"),
            "ratio": float(f"{spread.departure.effect:.2g}"),
        }
        if spread.fan is None:
            return Conclusion(
                Phrase("finding.spread", **about), self._suggestions.call("fit", Option("--robust", "hc3"))
            )
        name, offset, power = spread.fan
        base = f"({quoted_if_needed(name)}+{offset:g})" if offset else quoted_if_needed(name)
        weights = f"1/{base}^{power}" if power > 1 else f"1/{base}"
        return Conclusion(
            Phrase("finding.spread.fan", weights=weights, **about),
            self._suggestions.call("fit", Option("--weights", weights)),
        )

    def _not_normal(self, skew: float, excess: float) -> Conclusion:
        text = Phrase("finding.not_normal", skew=Rough(skew), kurtosis=Rough(excess))
        return Conclusion(text, self._logged() if skew > 0.5 else None)


def _share(effect: float) -> str:
    return percent(min(round(effect, 2), 0.99))
