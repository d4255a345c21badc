"""A fitted logistic or Poisson model.

Near its maximum it is a weighted linear fit, with a residual SD of 1.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.covariance import Covariance, Sandwich
from regcli.core.distributions import INFINITE_DF, f_tail
from regcli.core.estimates import Estimates
from regcli.core.families import FAMILIES
from regcli.core.newton import along
from regcli.core.solution import Loadings
from regcli.design.design import Design
from regcli.design.expressions import variables
from regcli.design.rows import Rows
from regcli.estimate.families.observations import offsets_of, trials_of
from regcli.estimate.fitted import FittedModel, Origin, first_causes
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.projector import Projector
from regcli.lazy import lazy

if TYPE_CHECKING:
    from regcli.estimate.families.scoring import Scoring

REASONS = "too_few_rows", "constant_y", "separated"
QUASI = "quasi"
# The standard error of η, in a typical row, that only a near separation gives.
_VAGUEST = 4
# Counts are overdispersed beyond this excess and this dispersion.
_DISPERSED_SDS, _DISPERSED_RATIO = 1.8, 1.1


class Likelihood(NamedTuple):
    """Each has an item for each group. One with a `reason` has no fit.

    `coordinates` and `information` are in the design's orthonormal coordinates. `excess` says by how many SDs
    the squared residuals pass what the family expects.
    """

    coordinates: Floats
    information: Floats
    deviance: Floats
    null_deviance: Floats
    log_likelihood: Floats
    pearson: Floats
    excess: Floats
    events: Floats
    trials: Floats
    reasons: Sequence[str]

    def of_group(self, index: int) -> "Likelihood":
        return Likelihood(*(each[index : index + 1] for each in self))  # type: ignore[arg-type]


class FamilyFitted(FittedModel):
    """Its `sums` are those of a straight fit, and give the coordinates. `scoring` can fit fewer terms."""

    scoring: "Scoring | None" = None

    def __init__(
        self,
        sums: ModelSums,
        likelihood: Likelihood,
        origin: Origin | None = None,
        sandwich: Sandwich | None = None,
    ) -> None:
        super().__init__(sums, origin, sandwich)
        assert sums.model.family
        self.likelihood, self.family = likelihood, FAMILIES[sums.model.family]

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "scoring": None}

    @property
    def beyond_sums(self) -> Likelihood:
        return self.likelihood

    def reasons(self) -> list[str | None]:
        return first_causes(self.likelihood.reasons, aliased=~self.estimates.kept.all(axis=1))

    def measures(self) -> dict[str, Floats]:
        return {"deviance": self.likelihood.deviance, "null_deviance": self.likelihood.null_deviance}

    def _of_sums(self, sums: ModelSums, index: int, sandwich: Sandwich | None) -> FittedModel:
        return FamilyFitted(sums, self.likelihood.of_group(index), sandwich=sandwich)

    @lazy
    def axes(self) -> Floats:
        """Rows that are orthonormal by the information. As in the design, each is apart from those before."""
        return np.linalg.inv(np.linalg.cholesky(self.likelihood.information))

    @lazy
    def design_loadings(self) -> Loadings:
        matrices, units, effects = self.solution.loadings()
        return Loadings(np.nan_to_num(matrices) * self.solution.kept[:, :, None], units, effects)

    @lazy
    def _all_loadings(self) -> Loadings:
        matrices, units, _ = self.design_loadings
        effects = np.einsum(
            "gkj,gjl,gl->gk", self.axes, self.likelihood.information, self.likelihood.coordinates
        )
        return Loadings(self.axes @ matrices, units, effects)

    def _loadings(self, group: int) -> Loadings:
        return self._all_loadings.of_group(group)

    @lazy
    def usable(self) -> Floats:
        return np.array([np.nan if reason else 1 for reason in self.likelihood.reasons])

    @lazy
    def estimates(self) -> Estimates:
        likelihood, kept, n = self.likelihood, self.solution.kept, self.sums.n
        matrices, units, _ = self.design_loadings
        scales = np.where(kept, units, np.nan) * self.usable[:, None]
        rank = kept.sum(axis=1)
        coefficients = np.einsum("gk,gkj->gj", likelihood.coordinates, matrices) * scales
        errors = np.linalg.norm(self._all_loadings.matrices, axis=1) * scales
        gain = np.maximum(likelihood.null_deviance - likelihood.deviance, 0)
        nothing = np.full(len(n), np.nan)
        df = np.maximum(rank - self.model.intercept, 0)
        return Estimates(
            n, kept, df, n - rank, coefficients, errors,
            ss_regression=gain, ss_residual=likelihood.deviance, ss_total=likelihood.null_deviance,
            f=gain / np.where(df > 0, df, np.nan), r_squared=nothing, adj_r_squared=nothing,
            residual_sd=self.usable,
        )  # fmt: skip

    @property
    def covariance(self) -> Covariance:
        """Its tests are z tests, unless they rest on clusters or on an estimate of the dispersion."""
        usual = super().covariance
        if usual.kind != "cr1":
            usual.df = np.where(self.overdispersed & (usual.kind == QUASI), usual.df, INFINITE_DF)
        return usual

    @lazy
    def dispersion(self) -> Floats:
        """Results that are each 0 or 1 have none."""
        df, pearson = self.estimates.df_residual, self.likelihood.pearson
        single = (self.model.family == "logistic") & (self.likelihood.trials == self.sums.n)
        return np.where(single, np.nan, pearson / np.where(df > 0, df, np.nan)) * self.usable

    @lazy
    def overdispersed(self) -> Mask:
        return (self.dispersion > _DISPERSED_RATIO) & (self.likelihood.excess > _DISPERSED_SDS)

    @property
    def scale(self) -> Floats:
        """The dispersion where it must be allowed for, and otherwise 1."""
        return np.where(self.overdispersed, self.dispersion, 1)

    @property
    def is_nearly_separated(self) -> bool:
        """Then the likelihood is far from a parabola, and Wald's intervals mean nothing."""
        weakest = np.linalg.eigvalsh(self.likelihood.information[0])[0]
        return bool(_VAGUEST**2 * weakest * self.sums.n[0] < 1)

    @property
    def cautious(self) -> "FamilyFitted":
        return self if self.sandwich or not self.overdispersed.any() else self._quasi

    @lazy
    def _quasi(self) -> "FamilyFitted":
        middle = self.scale[:, None, None] * np.eye(len(self.names))
        quasi = self.with_sandwich(Sandwich(QUASI, middle))
        assert isinstance(quasi, FamilyFitted)
        return quasi

    @property
    def f(self) -> Floats:
        """χ² over its df: Wald's if robust, or else the likelihood ratio's over any dispersion."""
        if self.covariance.kind in (None, QUASI):
            return self.estimates.f / self.scale
        return self.wald_f()

    @property
    def p_value(self) -> Floats:
        return f_tail(self.f, self.estimates.df_regression, self.cautious.covariance.df)

    @lazy
    def information(self) -> tuple[Floats, Floats]:
        rank, twice = self.estimates.rank, -2 * self.likelihood.log_likelihood
        return twice + 2 * rank, twice + np.log(np.maximum(self.sums.n, 1)) * rank

    def expected(self, predictors: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.family.moments(predictors).mean

    def projector(self, design: Design, coordinates: bool) -> "FamilyProjector":
        return FamilyProjector(self, super().projector(design, True), coordinates)


class FamilyProjector:
    """Rows that were observed give their mean, Pearson's residual, and coordinates that carry their weight.

    Points to predict at stay on the scale of the link, where intervals are even.
    """

    def __init__(self, fitted: FamilyFitted, linear: Projector, coordinates: bool) -> None:
        self._fitted, self._linear, self._coordinates = fitted, linear, coordinates
        self.outputs = 2 + len(fitted.names) * coordinates

    @np.errstate(all="ignore")
    def apply(self, rows: Rows, part: slice, groups: "Ints | int") -> Floats:
        fitted, z = self._fitted, self._linear.apply(rows, part, groups)[2:]
        few, model = rows.only(np.arange(len(rows))[part]), fitted.model
        eta = along(fitted.likelihood.coordinates[:, None], z, groups)[0]
        if set(variables(model.offset)) <= set(rows.numbers):
            eta = eta + offsets_of(few)
        coordinates = along(fitted.axes, z, groups) if self._coordinates else z[:0]
        if not rows.design.observed:
            return np.vstack([eta, 0 * eta, coordinates])
        (mean, variance, _), trials = fitted.family.moments(eta), trials_of(few)
        sd = np.sqrt(np.maximum(trials * variance, 1e-300))
        return np.vstack([mean, (few.values(model.response) - trials * mean) / sd, coordinates * sd])


def deviance_residuals(fitted: FamilyFitted, rows: Rows, means: Floats) -> Floats:
    with np.errstate(all="ignore"):
        eta = np.clip(fitted.family.link(means), -700, 700)
        return fitted.family.deviance_residuals(rows.values(fitted.model.response), trials_of(rows), eta)
