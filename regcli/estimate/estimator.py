"""Ways of fitting a model. Each says what it cannot do, so that commands refuse in one place."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from regcli.core.covariance import Sandwich
from regcli.design.choice import Choice
from regcli.design.design import Design
from regcli.design.rows import Rows
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError
from regcli.estimate.fitted import FittedModel, Origin, solved
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.summation import Summation
from regcli.reading.dataset import Dataset, Reducer
from regcli.words.calls import Option

if TYPE_CHECKING:
    from regcli.estimate.sandwich import Clusters


class Ability(Enum):
    # It needs only one pass over the rows.
    STREAM = auto()
    # The fits of parts add up to the fit of the whole.
    MERGE = auto()
    # All that is saved of it adds up, though perhaps not to the same kind of fit.
    ADD = auto()
    # S_T = S_R + S_E holds, on which the working and the selection of terms rest.
    SPLIT = auto()
    # There is one set of coefficients for all the rows.
    SINGLE = auto()
    # The rows are taken to scatter alike, as an F test of sums of squares needs.
    EQUAL_VARIANCES = auto()


class Estimator(ABC):
    @property
    @abstractmethod
    def lacks(self) -> Mapping[Ability, Option]:
        """What it cannot do, and the option that is the cause."""

    @abstractmethod
    def _fit(self, origin: Origin, alongside: Reducer[Rows, Any, object] | None) -> FittedModel: ...

    def can(self, ability: Ability) -> bool:
        return ability not in self.lacks

    def require(self, wanted: Option | str, *abilities: Ability, subject: object = None) -> None:
        """`wanted` is an option or a command. `subject` names a fit that was made before."""
        for ability in abilities:
            if ability is Ability.SINGLE and subject and not self.can(ability):
                raise DataError("grouped_model", file=subject, command=wanted)
            if not self.can(ability):
                raise UsageError("unable", wanted=wanted, cause=self.lacks[ability])

    def fit(
        self, data: Dataset, choice: Choice, alongside: Reducer[Rows, Any, object] | None = None
    ) -> FittedModel:
        """`alongside` gathers something more from the first pass."""
        if not self.can(Ability.STREAM):
            data.keep_columns()
        return self._fit(Origin(data, Design.for_fitting(choice, data), choice), alongside)


@dataclass(eq=False, repr=False)
class LeastSquares(Estimator):
    """`robust` is the kind of its covariance. That of clusters is cr1."""

    robust: str | None = None
    grouped: bool = False
    lags: int | None = None

    @property
    def lacks(self) -> Mapping[Ability, Option]:
        lacking = {Ability.SINGLE: Option("-g")} if self.grouped else {}
        if self.robust:
            lacking |= dict.fromkeys(
                (Ability.STREAM, Ability.MERGE, Ability.EQUAL_VARIANCES),
                Option("--cluster" if self.robust == "cr1" else "--robust"),
            )
        return lacking

    def _solved(self, origin: Origin, alongside: Reducer[Rows, Any, object] | None) -> FittedModel:
        data, design, choice = origin
        sums = design.reduce(data, Summation(design, data), alongside)
        choice.require_most_rows(sums.account, sums.missing)
        return solved(sums, origin, robust=bool(self.robust))

    def _clusters(self, fitted: FittedModel, name: str) -> "Clusters":
        from regcli.estimate.sandwich import Clusters

        return Clusters(fitted, name)

    def _fit(self, origin: Origin, alongside: Reducer[Rows, Any, object] | None) -> FittedModel:
        fitted, choice = self._solved(origin, alongside), origin.choice
        if not self.robust:
            return fitted
        from regcli.estimate import sandwich

        if choice.cluster:
            return fitted.with_sandwich(fitted.reduce(self._clusters(fitted, choice.cluster)))
        if self.robust == "hac":
            return fitted.with_sandwich(fitted.reduce(sandwich.NeweyWest(fitted, self.lags)))
        return fitted.with_sandwich(fitted.reduce(sandwich.UnequalVariances(fitted, self.robust)))


def estimator_of(sums: ModelSums, sandwich: Sandwich | None) -> Estimator:
    """The one that made a fit, from all that is saved of it."""
    return estimator_for(sums.model, sandwich.kind if sandwich else None, bool(sums.by))


def estimator_for(
    model: Model, robust: str | None, grouped: bool, lags: int | None = None, guess: str | None = None
) -> Estimator:
    if model.family:
        from regcli.estimate.families.estimator import MaximumLikelihood

        return MaximumLikelihood(robust, grouped, lags)
    if model.absorb:
        from regcli.estimate.absorption import WithinLevels

        return WithinLevels(robust, grouped, lags)
    if model.curve is None:
        return LeastSquares(robust, grouped, lags)
    from regcli.design.curves import parse_guess
    from regcli.estimate.curves.estimator import CurveLeastSquares

    return CurveLeastSquares(robust, grouped, lags, parse_guess(guess or "", model.curve))
