"""A fitted curve. Near its minimum it is a linear fit on its derivatives, and all else follows from that."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.covariance import Inference, Sandwich
from regcli.core.distributions import f_tail
from regcli.core.estimates import Estimates
from regcli.core.newton import along
from regcli.core.solution import Loadings
from regcli.design.curves import DURATIONS, about_parameters, properties
from regcli.design.design import Design
from regcli.design.rows import Rows
from regcli.estimate.curves.function import CurveFunction
from regcli.estimate.curves.polish import curve_columns
from regcli.estimate.fitted import FittedModel, Origin, first_causes
from regcli.estimate.model_sums import ModelSums
from regcli.lazy import lazy

REASONS = "too_few_rows", "no_value", "unidentified", "no_minimum"


class CurveSolution(NamedTuple):
    """Each has an item for each group. `axes` are orthonormal directions in the parameters.

    A group with a `reason` has no fit, and its `suspects` are the parameters at fault. In any other they are
    those that are barely determined. `rival` is another minimum, or NaN.
    """

    parameters: Floats
    axes: Floats
    squares: Floats
    reasons: Sequence[str]
    suspects: Mask
    rival: Floats
    rival_is_better: Mask

    def of_group(self, index: int) -> "CurveSolution":
        return CurveSolution(*(each[index : index + 1] for each in self))  # type: ignore[arg-type]


class CurveFitted(FittedModel):
    """Its `sums` are those of a straight fit to the same rows, and serve only to describe them."""

    point: CurveSolution

    def __init__(
        self,
        sums: ModelSums,
        point: CurveSolution,
        origin: Origin | None = None,
        sandwich: Sandwich | None = None,
    ) -> None:
        super().__init__(sums, origin, sandwich)
        assert sums.model.curve
        self.curve, self.point = sums.model.curve, point
        self.names = list(self.curve.parameters)
        self.function = CurveFunction(self.curve.expression, self.curve.parameters)

    @property
    def beyond_sums(self) -> CurveSolution:
        return self.point

    def reasons(self) -> list[str | None]:
        return first_causes(
            self.point.reasons,
            no_df=self.estimates.df_residual == 0,
            no_pattern=self.patternless,
            barely_determined=self.point.suspects.any(axis=1),
            other_minimum=np.isfinite(self.point.rival).all(axis=1),
        )

    def measures(self) -> dict[str, Floats]:
        return {"rss": self.estimates.ss_residual, "residual_sd": self.estimates.residual_sd * self.usable}

    def _of_sums(self, sums: ModelSums, index: int, sandwich: Sandwich | None) -> FittedModel:
        return CurveFitted(sums, self.point.of_group(index), sandwich=sandwich)

    @lazy
    def estimates(self) -> Estimates:
        point, n = self.point, self.sums.n
        df, nothing = np.maximum(n - len(self.names), 0), np.full(len(n), np.nan)
        sd = np.sqrt(point.squares / np.where(df > 0, df, np.nan))
        sizes = np.abs(point.axes).max(axis=1)
        errors = np.linalg.norm(point.axes / sizes[:, None], axis=1) * sizes * sd[:, None]
        return Estimates(
            n, np.isfinite(point.parameters), np.zeros(len(n), int), df, point.parameters, errors,
            ss_regression=nothing, ss_residual=point.squares, ss_total=nothing,
            f=nothing, r_squared=nothing, adj_r_squared=nothing, residual_sd=sd,
        )  # fmt: skip

    @lazy
    def _all_loadings(self) -> Loadings:
        axes = np.nan_to_num(self.point.axes)
        return Loadings(axes, np.ones(len(self.names)), np.zeros(axes.shape[:2]))

    def _loadings(self, group: int) -> Loadings:
        return self._all_loadings.of_group(group)

    @lazy
    def f(self) -> Floats:
        return self.estimates.f

    @lazy
    def usable(self) -> Floats:
        return np.where(np.isfinite(self.point.squares), 1, np.nan)

    @lazy
    def patternless(self) -> Mask:
        """Whether it fits no better than a level line, given that a peak or wave can be put on any row."""
        estimates, count = self.estimates, len(self.names)
        total = np.array([self._total_squares(group) for group in range(len(estimates.n))])
        with np.errstate(all="ignore"):
            f = np.maximum(total - estimates.ss_residual, 0) / max(count - 1, 1) / estimates.residual_sd**2
        tries = estimates.n if len(self.function.free) > 1 or self.function.has_waves else 1
        return f_tail(f, max(count - 1, 1), estimates.df_residual) * tries > 0.05

    def _total_squares(self, group: int) -> float:
        sums = self.products.groups(slice(group, group + 1))
        return float(sums.centred(-1, -1)) if self.sums.n[group] else np.nan

    @property
    def residual_squares(self) -> Fraction:
        return Fraction(float(self.point.squares[0]))

    def projector(self, design: Design, coordinates: bool) -> "_CurveProjector":
        return _CurveProjector(self, coordinates)

    def derived(self, level: float) -> dict[str, Inference]:
        """By the delta method."""
        derived, parameters = {}, self.point.parameters
        for name, text in properties(self.curve).derived.items():
            function = CurveFunction(about_parameters(text), self.names)
            values, slopes = function.evaluate(list(parameters.T), (), range(len(self.names)))
            if name in DURATIONS:
                values = np.where(values > 0, values, np.nan)
            gradients = np.stack([np.broadcast_to(each, len(values)) for each in slopes], axis=1)
            coordinates = np.einsum("gkj,gj->kg", self._all_loadings.matrices, gradients)
            variances = self.covariance.variance_of_fitted(coordinates, np.arange(len(values)))
            errors = np.where(np.isnan(values), np.nan, np.sqrt(variances) * self.estimates.residual_sd)
            if np.isfinite(values).any():
                derived[name] = self.covariance.inference(values[:, None], level, errors[:, None])
        return derived


class _CurveProjector:
    def __init__(self, fitted: CurveFitted, coordinates: bool) -> None:
        self._fitted, self._coordinates = fitted, coordinates
        self.outputs = 2 + len(fitted.names) * coordinates

    def apply(self, rows: Rows, part: slice, groups: "Ints | int") -> Floats:
        fitted, few = self._fitted, rows.only(np.arange(len(rows))[part])
        data = list(map(few.values, fitted.function.inputs))
        with np.errstate(all="ignore"):
            values, slopes = curve_columns(fitted.function, fitted.point.parameters, data, groups)
            values = np.where(np.isfinite(values), values, np.nan)
            residuals = few.values(fitted.model.response) - values if rows.design.observed else 0 * values
            coordinates = along(fitted.point.axes, slopes, groups) + 0 * values if self._coordinates else ()
        return np.vstack([values, residuals, *coordinates])
