"""Reading x back from a measured y."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.numbers import Doubles
from regcli.design import expressions
from regcli.design.expressions import OutOfDomain, Variable
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.prediction import Predictor

MOST_STANDARDS = 1000
_GRID_POINTS = 257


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
        self.low, self.high = fitted.sums.ranges[self._name]
        self._straight = model.terms[0].factors == (Variable(self._name),) and model.is_line
        self._slope = float(fitted.estimates.coefficients[0, -1])
        self._grid = np.linspace(self.low, self.high, _GRID_POINTS)
        self._curve = self._mean(self._grid)
        rises = np.diff(self._curve)
        if not ((rises > 0).all() or (rises < 0).all()):
            raise DataError("not_monotonic", name=self._name)

    def _mean(self, x: Floats) -> Floats:
        """The curve; NaN where the model has no value."""
        result = np.full(len(x), np.nan)
        rows = np.flatnonzero(np.isfinite(x))
        try:
            result[rows] = self._predictor.mean(self._predictor.along(self._name, x[rows]))[0]
        except DataError:
            return (
                result if len(x) == 1 else np.concatenate([self._mean(half) for half in np.array_split(x, 2)])
            )
        return result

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
        return expressions.values(expression, numbers, len(next(iter(values.values()))))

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
        of_curve = self._predictor.mean(self._predictor.along(self._name, x))[1][0]
        of_sample = self._predictor.sd / np.sqrt(len(signals) * self._weight(x[0], signals.mean()))
        error = float(np.hypot(of_curve, of_sample) / abs(self.slope(x)[0]))
        reach = self._predictor.t * error
        return ReadBack(float(x[0]), error, float(x[0]) - reach, float(x[0]) + reach)

    def noise(self) -> float:
        """The residual SD over the slope, both at the lowest standard."""
        back = expressions.inverse(self._model.response)
        signal = float((back(self._curve[:1]) if back else self._curve)[0])
        sd = self._predictor.sd / np.sqrt(self._weight(self.low, signal))
        return float(sd / abs(self.slope(self._grid[:1])[0]))
