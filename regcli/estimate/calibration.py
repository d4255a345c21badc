"""Reading x back from a measured y."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Floats
from regcli.core.f_test import f_test, p_values
from regcli.core.numbers import Doubles
from regcli.design import evaluation, expressions
from regcli.design.evaluation import OutOfDomain
from regcli.design.expressions import Variable
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.prediction import Predictor
from regcli.estimate.section import Section

MOST_STANDARDS = 1000
_GRID_POINTS = 257
# Each narrows an edge of an interval by the number of grid points.
_REFINEMENTS = 8
# Up to this g, x ± t·SE is within about 2.5% of the inverted band's width.
_WELL_DETERMINED = 0.05
_DISAGREEMENT_LEVEL, _DISAGREEMENT_SHARE = 0.01, 0.1


class Standards(NamedTuple):
    """`response` is the model's function of the `signal`."""

    lines: Floats
    x: Floats
    signal: Floats
    response: Floats
    weights: Floats


class ReadBack(NamedTuple):
    x: float
    std_error: float
    conf_low: float
    conf_high: float


class FirstStandards:
    """The first rows of a model with one variable."""

    def __init__(self) -> None:
        self._table = np.empty((len(Standards._fields), 0))

    def add(self, rows: Rows) -> Floats:
        model, count = rows.design.model, min(len(rows), MOST_STANDARDS)
        names = model.variables[0], expressions.variables(model.response)[0]
        columns = [*(rows.numbers[name].values for name in names), rows.values(model.response)]
        columns.append(np.ones(count) if rows.weights is None else rows.weights)
        return np.array([rows.lines(np.arange(count)), *(column[:count] for column in columns)])

    def merge(self, part: Floats) -> None:
        self._table = np.hstack([self._table, part])[:, :MOST_STANDARDS]

    def value(self) -> Standards:
        return Standards(*self._table)


class CalibrationCurve:
    """Weights that are not a formula in x and y are interpolated between those of the `standards`."""

    def __init__(self, fitted: FittedModel, level: float, standards: Standards) -> None:
        model = self._model = fitted.model
        assert model.only_variable is not None
        self._name, self._standards = model.only_variable, standards
        self._predictor = Predictor(fitted, level, weighted=False)
        self._section = Section(self._predictor, self._name)
        self.clock = fitted.sums.clock(self._name)
        self.low, self.high = fitted.sums.ranges[self._name]
        self._straight = model.terms[0].factors == (Variable(self._name),) and model.is_line
        powers = [
            Variable(self._name),
            *(expressions.raised(Variable(self._name), k) for k in range(2, limits.DEGREE + 1)),
        ]
        self._polynomial = all(factor in powers for term in model.terms for factor in term.factors)
        self._slope = float(fitted.estimates.coefficients[0, -1])
        self._grid = np.linspace(self.low, self.high, _GRID_POINTS)
        self._curve = self._mean(self._grid)
        rises = np.diff(self._curve)
        if not ((rises > 0).all() or (rises < 0).all()):
            raise DataError("not_monotonic", name=self._name)

    @property
    def is_of_amounts(self) -> bool:
        return self.low >= 0 and self.clock is None

    @property
    def has_blank(self) -> bool:
        return bool(np.isfinite(self._mean(np.zeros(1))[0]))

    def _mean(self, x: Floats) -> Floats:
        """The curve; NaN where the model has no value."""
        return self._section.mean(x)[0]

    def slope(self, x: Floats) -> Floats:
        if self._straight:
            return np.full(len(x), self._slope)
        step = 1e-3 * np.clip(np.abs(x), 1e-4 * (self.high - self.low), self.high - self.low)
        far_left, left, right, far_right = (self._mean(x + offset * step) for offset in (-2, -1, 1, 2))
        return (8 * (right - left) - (far_right - far_left)) / (12 * step)

    def solve(self, y: Floats) -> Floats:
        """The x at which the curve has each value, on the standards' branch of it; NaN if there is none."""
        direction = 1 if self._curve[-1] > self._curve[0] else -1
        x = np.interp(y, self._curve[::direction], self._grid[::direction])
        with np.errstate(all="ignore"):
            for _ in range(60):
                slope = self.slope(x)
                step = np.where(slope * direction > 0, (y - self._mean(x)) / slope, np.nan)
                # A step may overshoot the edge of the model's domain, as with log x near zero.
                for _ in range(30):
                    if not (lost := np.isnan(self._mean(x + step)) & np.isfinite(step)).any():
                        break
                    step[lost] /= 2
                x = x + step
                if not (
                    moving := np.abs(step) > 1e-13 * np.maximum(np.abs(x), 1e-3 * (self.high - self.low))
                ).any():
                    break
        return np.where(moving, np.nan, x)

    def _at(self, expression: expressions.Expression, values: Mapping[str, Floats]) -> Floats:
        numbers = {name: Doubles(column) for name, column in values.items()}
        return evaluation.values(expression, numbers, len(next(iter(values.values()))))

    def _weight(self, x: float, signal: float) -> float:
        weights = self._model.weights
        known = {
            self._name: np.array([x]),
            expressions.variables(self._model.response)[0]: np.array([signal]),
        }
        if weights is None:
            return 1
        if not set(expressions.variables(weights)) <= set(known):
            order = np.argsort(self._standards.x)
            return float(np.interp(x, self._standards.x[order], self._standards.weights[order] ** -0.5) ** -2)
        try:
            weight = float(self._at(weights, known)[0])
        except OutOfDomain:
            return np.nan
        return weight if weight > 0 else np.nan

    def estimate(self, signals: Floats) -> ReadBack:
        """From replicate measurements of one sample."""
        try:
            y = self._at(
                self._model.response, {expressions.variables(self._model.response)[0]: signals}
            ).mean()
        except OutOfDomain:
            y = np.nan
        x = self.solve(np.array([y]))
        if np.isnan(x[0]):
            raise DataError("off_curve", signal=float(signals.mean()))
        of_curve = self._section.mean(x)[1][0]
        of_sample = self._predictor.sd / np.sqrt(len(signals) * self._weight(x[0], signals.mean()))
        error = float(np.hypot(of_curve, of_sample) / abs(self.slope(x)[0]))
        estimate, reach = float(x[0]), self._predictor.t * error
        if not reach > 0 or (self._polynomial and self._fiellers_g(estimate) <= _WELL_DETERMINED):
            return ReadBack(estimate, error, estimate - reach, estimate + reach)
        if self._straight and self._fiellers_g(estimate) >= 1:
            return ReadBack(estimate, error, -np.inf, np.inf)
        low, high = (self._band_edge(estimate, side * reach, float(y), float(of_sample)) for side in (-1, 1))
        return ReadBack(estimate, error, low, high)

    def _fiellers_g(self, x: float) -> float:
        """The square of the slope's margin of error over the slope. At 1 or more it is not significant."""
        pair = x + np.array([-1e-4, 1e-4]) * (self.high - self.low)
        if self._straight:
            pair = np.array([self.low, self.high])
        rise = float(np.diff(self._mean(pair))[0])
        variance = self._predictor.variance_of_difference(self._section.rows(pair))
        return self._predictor.t**2 * variance / rise / rise if rise else np.inf

    def _band_edge(self, x: float, step: float, y: float, scatter: float) -> float:
        """The nearest x on the side of `step` at which y leaves the prediction band, or infinity."""
        points = x + step * np.append(0, 2.0 ** np.arange(-4, 60, 0.25))
        for _ in range(_REFINEMENTS):
            means, errors = self._section.mean(points)
            inside = np.abs(means - y) <= self._predictor.t * np.hypot(errors, scatter)
            if inside.all():
                return step * np.inf
            first = max(int(inside.argmin()), 1)
            beyond_model, points = (
                np.isnan(means[first]),
                np.linspace(points[first - 1], points[first], _GRID_POINTS),
            )
        return step * np.inf if beyond_model else float(points[-1])

    def disagree(self, signals: Floats, x: float) -> bool:
        """Whether replicates differ far more than the standards scatter, and by enough to matter."""
        if len(signals) < 2:
            return False
        y = self._at(self._model.response, {expressions.variables(self._model.response)[0]: signals})
        weight, df = self._weight(x, signals.mean()), self._predictor.df
        test = f_test(float(np.var(y)) * len(y) * weight, len(y) - 1, self._predictor.sd**2 * df, df)
        apart = float(np.ptp(y) / abs(self.slope(np.array([x]))[0]))
        size = abs(x) if self.is_of_amounts else (self.high - self.low) / 2
        return p_values([test])[0] < _DISAGREEMENT_LEVEL and apart > _DISAGREEMENT_SHARE * size

    def noise(self) -> float:
        """The residual SD over the slope, both at the lowest standard."""
        back = expressions.inverse(self._model.response)
        signal = float((back(self._curve[:1]) if back else self._curve)[0])
        sd = self._predictor.sd / np.sqrt(self._weight(self.low, signal))
        return float(sd / abs(self.slope(self._grid[:1])[0]))
