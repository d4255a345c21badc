"""The x of samples, with their intervals, and the limits of detection."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Floats, Mask
from regcli.core.distributions import f_tail
from regcli.core.families import FAMILIES
from regcli.core.numbers import Doubles
from regcli.design import evaluation, expressions
from regcli.design.expressions import Variable
from regcli.errors import DataError
from regcli.estimate.calibration.branch import Branch, narrowed, points_for_each
from regcli.estimate.calibration.standards import Standards, is_ratio, signal_name
from regcli.estimate.fitted import FittedModel
from regcli.estimate.prediction import Predictor
from regcli.estimate.section import Section

# Up to this g, x ± t·SE is within about 2.5% of the inverted band's width.
_WELL_DETERMINED = 0.05
_DISAGREEMENT_LEVEL, _DISAGREEMENT_SHARE = 0.01, 0.1
# The limits of detection and of quantitation, in multiples of the noise.
_LIMITS = np.array([3.3, 10])
# The edge of a band is looked for at these multiples of t·SE.
_REACHES = np.append(0, 2.0 ** np.arange(-4, 60, 0.25))


class NotSteady(DataError):
    """A signal would not tell one x."""


class ReadBack(NamedTuple):
    """An item for each sample. Where the curve never reaches its signal, x is infinite."""

    x: Floats
    std_error: Floats
    conf_low: Floats
    conf_high: Floats


class Scatters(NamedTuple):
    """`cv` is that of the x of single readings, in percent."""

    cv: Floats
    disagree: Mask


class _Readings:
    """Those of several samples, one after another."""

    def __init__(self, samples: Sequence[Sequence[float]]) -> None:
        self.counts = np.array(list(map(len, samples)), int)
        self.signals = np.array([signal for sample in samples for signal in sample], float)
        self._owners = np.repeat(np.arange(len(samples)), self.counts)

    def mean(self, values: Floats) -> Floats:
        return np.bincount(self._owners, values, len(self.counts)) / self.counts

    def variance(self, values: Floats) -> Floats:
        squares = self.mean((values - self.mean(values)[self._owners]) ** 2) * self.counts
        return squares / np.where(self.counts > 1, self.counts - 1, np.nan)

    def range(self, values: Floats) -> Floats:
        starts = np.cumsum(self.counts) - self.counts
        return np.maximum.reduceat(values, starts) - np.minimum.reduceat(values, starts)


class CalibrationCurve:
    """Weights that are not a formula in x and y are interpolated between those of the `standards`."""

    def __init__(self, fitted: FittedModel, level: float, standards: Standards) -> None:
        model = self._model = fitted.model
        assert model.only_variable is not None
        self._name, self._standards = model.only_variable, standards
        self._signal = signal_name(model)
        self._predictor = Predictor(fitted, level, weighted=False)
        self._section = Section(self._predictor, self._name)
        self.clock = fitted.sums.clock(self._name)
        self.low, self.high = fitted.sums.ranges[self._name]
        self.is_straight = model.terms[0].factors == (Variable(self._name),) and model.is_line
        powers = [
            Variable(self._name),
            *(expressions.raised(Variable(self._name), k) for k in range(2, limits.DEGREE + 1)),
        ]
        self._polynomial = not model.curve and all(
            each in powers for term in model.terms for each in term.factors
        )
        self._slope = float(fitted.estimates.coefficients[0, -1])
        self._branch = Branch(self._mean, self.low, self.high)
        if not self._branch.is_steady:
            raise NotSteady("not_monotonic", name=self._name)
        self.solve = self._branch.solve

    @property
    def is_of_amounts(self) -> bool:
        return self.low >= 0 and self.clock is None

    @property
    def has_blank(self) -> bool:
        return bool(np.isfinite(self._mean(np.zeros(1))[0]))

    def _mean(self, x: Floats) -> Floats:
        """The curve; NaN where the model has no value."""
        return self._section.mean(x)[0]

    def _slopes(self, x: Floats) -> Floats:
        if self.is_straight:
            return np.full(len(x), self._slope)
        span = self.high - self.low
        ends_at_zero = np.isnan(self._mean(np.array([-1e-7 * span]))[0])
        step = 1e-3 * np.clip(np.abs(x), 0 if ends_at_zero else 1e-4 * span, span)
        far_left, left, right, far_right = (self._mean(x + offset * step) for offset in (-2, -1, 1, 2))
        return (8 * (right - left) - (far_right - far_left)) / (12 * step)

    def _at(self, expression: expressions.Expression, values: Mapping[str, Floats]) -> Floats:
        numbers = {name: Doubles(column) for name, column in values.items()}
        results = evaluation.values(expression, numbers, len(values[self._signal]), strict=False)
        return np.where(np.isfinite(results), results, np.nan)

    def _responses(self, signals: Floats) -> Floats:
        if self._model.family:
            return FAMILIES[self._model.family].link(signals)
        return signals if is_ratio(self._model) else self._at(self._model.response, {self._signal: signals})

    def _weights(self, x: Floats, signals: Floats) -> Floats:
        weights, standards = self._model.weights, self._standards
        if self._model.family:
            # A probability that is asked for has no error of its own.
            return np.full(len(x), np.inf)
        if weights is None:
            return np.ones(len(x))
        if set(expressions.variables(weights)) <= {self._name, self._signal}:
            own = self._at(weights, {self._name: x, self._signal: signals})
            return np.where(own > 0, own, np.nan)
        if not len(standards.x):
            return np.full(len(x), np.nan)
        order = np.argsort(standards.x)
        return np.interp(x, standards.x[order], standards.weights[order] ** -0.5) ** -2

    @np.errstate(all="ignore")
    def estimates(self, samples: Sequence[Sequence[float]]) -> tuple[ReadBack, Scatters]:
        """From replicate measurements of each sample."""
        readings = _Readings(samples)
        responses, sd = self._responses(readings.signals), self._predictor.sd
        y = readings.mean(responses)
        x = self.solve(y)
        weights = self._weights(x, readings.mean(readings.signals))
        singly = self.solve(responses)
        cv = 100 * np.sqrt(readings.variance(singly)) / readings.mean(singly)
        # Replicates disagree if they differ far more than the standards scatter, and by enough to matter.
        p_values = f_tail(
            readings.variance(responses) * weights / sd**2, readings.counts - 1, self._predictor.df
        )
        apart = readings.range(responses) / np.abs(self._slopes(x))
        size = np.abs(x) if self.is_of_amounts else (self.high - self.low) / 2
        disagree = (p_values < _DISAGREEMENT_LEVEL) & (apart > _DISAGREEMENT_SHARE * size)
        return (
            self._read_back(x, y, sd / np.sqrt(readings.counts * weights)),
            Scatters(np.where((cv >= 0) & self.is_of_amounts, cv, np.nan), disagree),
        )

    @np.errstate(all="ignore")
    def before_additions(self) -> ReadBack:
        """What the sample held: how far before the first addition the line reaches no signal."""
        zero = np.zeros(1)
        x, error, low, high = self._read_back(self.solve(zero), zero, zero)
        return ReadBack(-x, error, -high, -low)

    def _read_back(self, x: Floats, y: Floats, scatter: Floats) -> ReadBack:
        errors = np.hypot(self._section.mean(x)[1], scatter) / np.abs(self._slopes(x))
        errors[~np.isfinite(x)] = np.nan
        reach = self._predictor.t * errors
        low, high = x - reach, x + reach
        fiellers_g = self._fiellers_g(x) if self._polynomial else np.full(len(x), np.inf)
        endless = (reach > 0) & (fiellers_g >= 1) & self.is_straight
        low[endless], high[endless] = -np.inf, np.inf
        if (rows := (reach > 0) & ~(fiellers_g <= _WELL_DETERMINED) & ~endless).any():
            low[rows], high[rows] = (
                self._band_edges(x[rows], side * reach[rows], y[rows], scatter[rows]) for side in (-1, 1)
            )
        return ReadBack(x, errors, low, high)

    def _fiellers_g(self, x: Floats) -> Floats:
        """The square of the slope's margin of error over the slope. At 1 or more it is not significant."""
        x, step = np.where(np.isfinite(x), x, self.low), 1e-4 * (self.high - self.low)
        left, right = (
            (np.full(len(x), self.low), np.full(len(x), self.high))
            if self.is_straight
            else (x - step, x + step)
        )
        variances = self._predictor.variance_of_difference(
            self._section.rows(left), self._section.rows(right)
        )
        return self._predictor.t**2 * variances / (self._mean(right) - self._mean(left)) ** 2

    def _band_edges(self, x: Floats, steps: Floats, y: Floats, scatter: Floats) -> Floats:
        """The nearest x on the side of each step at which y leaves the prediction band, or infinity."""

        def inside(points: Floats, rows: Mask) -> Mask:
            means, errors = (each.reshape(points.shape) for each in self._section.mean(points.ravel()))
            return np.abs(means - y[rows, None]) <= self._predictor.t * np.hypot(errors, scatter[rows, None])

        passed, start, going = np.zeros(len(x), int), 1, np.ones(len(x), bool)
        while going.any() and start < len(_REACHES):
            reaches = _REACHES[start : start + points_for_each(int(going.sum()))]
            held = inside(x[going, None] + steps[going, None] * reaches, going)
            passed[going] += np.logical_and.accumulate(held, axis=1).sum(axis=1)
            start += len(reaches)
            going &= passed == start - 1
        inner, outer = (x[~going] + steps[~going] * _REACHES[passed[~going] + each] for each in (0, 1))
        outer = narrowed(inner, outer, lambda points: inside(points, ~going), 1e-15)[1]
        edges = steps * np.inf
        edges[~going] = np.where(np.isnan(self._mean(outer)), edges[~going], outer)
        return edges

    @np.errstate(all="ignore")
    def detection_limits(self) -> Floats:
        """From the scatter at the lowest standard.

        A nonlinear curve may be level at the blank, so there the limit is the x whose signal is so far from
        the blank's.
        """
        low, back = np.array([self.low]), expressions.inverse(self._model.response)
        signal = back(self._mean(low)) if back else self._mean(low)
        margins = _LIMITS * self._predictor.sd / np.sqrt(self._weights(low, signal))
        if self._model.curve:
            return self.solve(self._mean(np.zeros(1)) + self._branch.direction * margins)
        return margins / np.abs(self._slopes(low))
