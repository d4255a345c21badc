"""Fitting a curve: one pass for the sums and a sample, the search, and passes to finish."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.core.distributions import t_critical
from regcli.design.curves import EXPONENTIALS, named_curve, properties
from regcli.design.rows import Rows
from regcli.design.terms import CurveModel
from regcli.errors import DataError
from regcli.estimate.curves.descent import CurveSample, Surface
from regcli.estimate.curves.fitted import REASONS, CurveFitted, CurveSolution
from regcli.estimate.curves.function import Bounds, CurveFunction
from regcli.estimate.curves.polish import Polish
from regcli.estimate.curves.sampling import CurveSampling
from regcli.estimate.curves.search import search
from regcli.estimate.estimator import Ability, LeastSquares
from regcli.estimate.fitted import FittedModel, Origin
from regcli.estimate.group_finder import GroupFinder
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.summation import Summation
from regcli.reading.dataset import Reducer
from regcli.words.calls import Option
from regcli.words.phrase import Phrase, some

# Beside the strongest direction in the derivatives, one this weak has no effect of its own.
_UNIDENTIFIED = 1e-9
# A parameter is barely determined if its margin of error is this share of it, and would alone move the curve
# by this share of the range of y.
_LOOSE = 0.5


@dataclass(eq=False, repr=False)
class CurveLeastSquares(LeastSquares):
    guess: Mapping[str, float] = field(default_factory=dict)

    @property
    def lacks(self) -> Mapping[Ability, Option]:
        lacking = Ability.STREAM, Ability.MERGE, Ability.ADD, Ability.SPLIT
        return {**super().lacks, **dict.fromkeys(lacking, Option("--curve"))}

    def _solved(self, origin: Origin, alongside: Reducer[Rows, Any, object] | None) -> FittedModel:
        data, design, choice = origin
        curve = choice.model.curve
        assert curve is not None
        sampling = CurveSampling(CurveFunction(curve.expression, curve.parameters).inputs)
        sums = design.reduce(data, Summation(design, data), sampling, alongside)
        choice.require_most_rows(sums.account, sums.missing)
        guess = {curve.parameters.index(name): value for name, value in self.guess.items()}
        fits = []
        for each in _origins(sums, curve):
            base = FittedModel(sums.of_model(replace(sums.model, curve=each)), origin)
            fits.append(CurveFitted(base.sums, _Solver(base).solution(sampling, guess), origin))
            if not any(fits[-1].point.reasons):
                break
        fitted = min(fits, key=lambda each: sum(map(bool, each.point.reasons)))
        if not sums.by:
            _require_fit(fitted.point, fitted)
        return fitted


def _origins(sums: ModelSums, curve: CurveModel) -> list[CurveModel]:
    """Far from zero, as years are, an exponential's size at zero may be beyond any number."""
    name = sums.model.variables[0]
    low, high = sums.ranges[name]
    if curve.name not in EXPONENTIALS or low <= high - low:
        return [curve]
    shifted = named_curve(curve.name, name, int(low) if low.is_integer() else low)
    return [shifted] if name in sums.model.dates else [curve, shifted]


class _Solver:
    def __init__(self, base: FittedModel) -> None:
        assert base.model.curve
        function = CurveFunction(base.model.curve.expression, base.model.curve.parameters)
        self._base, self._function, self._curve = base, function, base.model.curve
        self._bounds = Bounds(self._curve)
        shape = len(base.sums.n), function.count
        self._best, self._rival, self._reach = np.full((3, *shape), np.nan)
        self._axes = np.zeros((*shape, function.count))
        self._ranges = np.zeros(shape[0])
        self._rows = np.zeros(shape[0], int)
        self._entangled, self._better = np.zeros(shape, bool), np.zeros(shape[0], bool)

    def solution(self, sampling: CurveSampling, guess: Mapping[int, float]) -> CurveSolution:
        base, count = self._base, self._function.count
        places = np.array(list(map(GroupFinder(base.sums).place_of, base.require_origin().design.groups)))
        for groups, sample in sampling.samples(places):
            self._rows[groups] = sample.sizes
            if sample.y.shape[1] >= count:
                found = search(Surface(self._function, self._bounds, sample), guess)
                self._best[groups], self._rival[groups], self._better[groups] = found
                self._look_at(groups, sample)
        few = self._rows < count
        valueless = np.isnan(self._best).any(axis=1)
        entangled = self._entangled.sum(axis=1) > 0
        start = np.where((few | entangled)[:, None], np.nan, self._best)
        polish = Polish(base, self._function, self._bounds.allow, start, self._axes)
        with np.errstate(all="ignore"):
            polish.run()
            drifting = np.abs(polish.steps) > 0.01 * np.abs(polish.parameters)
        reasons = np.select([few, valueless, entangled, ~polish.converged], REASONS, "")
        known = np.where(polish.converged, 1, np.nan)
        suspects = np.where(entangled[:, None], self._entangled, drifting)
        return CurveSolution(
            polish.parameters * known[:, None],
            polish.axes * known[:, None, None],
            polish.squares * known,
            reasons.tolist(),
            np.where(polish.converged[:, None], self._loose(polish), suspects),
            self._rival,
            self._better,
        )

    @np.errstate(all="ignore")
    def _look_at(self, groups: Ints, sample: CurveSample) -> None:
        """The derivatives at the best point: whether they differ, and their orthonormal axes."""
        function, best = self._function, np.nan_to_num(self._best[groups], nan=1)
        slopes = function.evaluate(list(best.T[:, :, None]), sample.data, range(function.count))[1]
        columns = np.stack([np.broadcast_to(each, sample.y.shape) for each in slopes], axis=2)
        reach = np.abs(columns).max(axis=1)
        sizes = np.where(reach > 0, reach, 1)
        scaled = np.nan_to_num(columns / sizes[:, None] * sample.roots[:, :, None])
        _, strengths, directions = np.linalg.svd(scaled, full_matrices=False)
        weak = strengths <= _UNIDENTIFIED * strengths[:, :1]
        # A parameter that could change by its own size, and move nothing, is as unknown.
        idle = reach * np.abs(best) < 1e-12 * np.abs(sample.y).max(axis=1, keepdims=True)
        idle &= (np.isin(np.arange(function.count), function.free) & (np.abs(best) > 1e-9)) | (reach == 0)
        self._entangled[groups] = ((np.abs(directions) > 0.01) & weak[:, :, None]).any(axis=1) | idle
        self._axes[groups] = directions / np.where(weak, 1, strengths)[:, :, None] / sizes[:, None]
        self._reach[groups], self._ranges[groups] = reach, np.ptp(sample.y, axis=1)

    def _loose(self, polish: Polish) -> Mask:
        df = self._base.sums.n - self._function.count
        with np.errstate(all="ignore"):
            errors = np.linalg.norm(polish.axes, axis=1) * np.sqrt(polish.squares / df)[:, None]
            margins = t_critical(0.95, df)[:, None] * errors
            sizes = np.abs(polish.parameters)
            moves = margins * self._reach > _LOOSE * self._ranges[:, None]
        names = np.array(self._curve.parameters)
        positive = np.isin(names, properties(self._curve).positive)
        vague, open_ended = moves & (margins > _LOOSE * sizes), margins > sizes
        # A vague factor only makes up for the rest, unless the curve's shape is in doubt too.
        doubtful = np.where(positive, vague | open_ended, vague & open_ended)
        return (doubtful | vague) & (doubtful[:, self._function.free].sum(axis=1, keepdims=True) > 0)


def _require_fit(solution: CurveSolution, base: FittedModel) -> None:
    assert base.model.curve
    if reason := solution.reasons[0]:
        parameters = base.model.curve.parameters
        names = [name for name, suspect in zip(parameters, solution.suspects[0]) if suspect] or list(
            parameters
        )
        if (name := base.model.curve.name) and reason != "too_few_rows":
            needs = Phrase("error.needs.4pl" if name == "5pl" else f"error.needs.{name}")
            raise DataError("curve.shape", curve=name, names=some(names), needs=needs)
        key = "idle" if reason == "unidentified" and len(names) == 1 else reason
        raise DataError(f"curve.{key}", names=some(names), count=len(parameters))
