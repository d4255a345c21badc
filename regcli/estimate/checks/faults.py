"""What is wrong with a fit's residuals, in numbers. docs/methods.md gives the rules and their rates.

An alarm needs both a small p-value and an effect large enough to matter, since with many rows every test
finds something.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Mask, distinct, middle
from regcli.core.departures import Departure, Refit, indicators, ranked
from regcli.core.distributions import chi2_tail, t_tails
from regcli.core.resistant import clearly_apart, outlying
from regcli.estimate.checks.additions import (
    ALARM_LEVEL,
    LEAST_BEND,
    MOST_LEVELS,
    MOST_VARIABLES,
    Addition,
    bends,
    best_bend,
    best_spare,
)
from regcli.estimate.checks.sample import Sample

_BORDERLINE_LEVEL = 0.025
# The least effects: a ratio of SDs, and an autocorrelation.
_LEAST_SPREAD, _LEAST_AUTOCORRELATION = 1.4, 0.2
# A curve that is this share of S_E is one, however the rest drifts. In rows sorted by x, the rest always
# does.
_PLAIN_BEND = 0.6
# Rows that have this much leverage, each and together, might make a relation on their own.
_FAR_LEVERAGE, _DECISIVE_LEVERAGE = 0.3, 0.7
# A ratio of variances, and twice a log-likelihood.
_WIDE_FAN, _MOST_DOUBT = 1 / 400, 3
# From so many rows on, a fan must also show in the test that needs no normal errors.
_ROWS_FOR_RANKS = 25


class Fan(NamedTuple):
    """The variance is as (variable + offset)^power."""

    variable: str
    offset: float
    power: int

    def variances(self, sample: Sample) -> Floats:
        shifted = sample.variables[self.variable] + self.offset
        return (shifted / shifted.max()) ** self.power


class Spread(NamedTuple):
    """`along` names the column that it depends on; None is the fitted value."""

    departure: Departure
    along: str | None = None
    fan: Fan | None = None


class Faults(NamedTuple):
    """Of the rows that are neither `outliers` nor `far` and in disagreement.

    `borderline` names near misses.
    """

    outliers: Mask
    far: Mask
    bend: Addition | None = None
    left_out: Addition | None = None
    spread: Spread | None = None
    autocorrelation: Departure | None = None
    lack_of_fit: Departure | None = None
    shape: tuple[float, float] | None = None
    borderline: Sequence[str] = ()

    @property
    def has_pattern(self) -> bool:
        return any(
            (self.bend, self.left_out, self.spread, self.autocorrelation, self.lack_of_fit, self.shape)
        )


class Examination:
    """`least_sd` is the scatter that rounding alone gives.

    `ordered` says that the order of the rows means something.
    """

    def __init__(self, sample: Sample, total: int, least_sd: float, weighted: bool, ordered: bool) -> None:
        self._sample, self._total, self._least_sd = sample, total, least_sd
        self._weighted, self._ordered = weighted, ordered
        self._all = sample.refit(sample.residuals)

    def faults(self) -> Faults:
        outliers, fit = self._outliers()
        faults = self._without(outliers, self._far(outliers))
        if not (outliers | faults.far).any() or not (faults.has_pattern or self._has_wide_level()):
            return faults
        # A curve, a fan or a long tail also leaves a few rows far from the fit of the rest.
        clear = clearly_apart(fit, outliers)
        if clear.any() and faults.bend:
            curves = np.hstack([columns for columns, _ in bends(self._sample, fit)])
            bent = fit.plus(curves)
            outliers = outlying(bent, ALARM_LEVEL, self._least_sd, self._total)
            clear &= clearly_apart(bent, outliers)
        return self._without(clear, np.zeros(len(clear), bool))

    def _has_wide_level(self) -> bool:
        """Without its widest rows, a level that scatters more may look like the others."""
        return any(
            self._all.unequal_spread(indicators(codes), self._least_sd).p_value < ALARM_LEVEL
            for codes in self._sample.levels.values()
            if codes.max() < MOST_LEVELS
        )

    def partners(self, outliers: Mask) -> Mask:
        """Rows that only the outliers could check. Either of such a pair may be the wrong one."""
        partners = np.zeros(len(outliers), bool)
        partners[~outliers] = self._all.of_rows(~outliers).unchecked
        return partners & ~self._all.unchecked

    def decisive(self, response: Floats) -> tuple[Mask, float] | None:
        """A few far rows without which nothing is significant, and the p-value of the others.

        `response` is weighted. The others are then too vague to disagree with them, whatever their values.
        """
        fit = self._all
        far = fit.leverage > max(_FAR_LEVERAGE, min(3 * fit.rank / fit.n, _DECISIVE_LEVERAGE - 0.25))
        if fit.leverage[far].sum() < _DECISIVE_LEVERAGE or not 0 < far.sum() <= min(fit.n // 6, fit.df - 3):
            return None
        flat, whole = Refit.flat(response, fit.roots), self._sample.refit(response)
        others = flat.of_rows(~far).gain_of(whole.of_rows(~far)).p_value
        rests_on_them = flat.gain_of(whole).p_value < ALARM_LEVEL and others > 10 * ALARM_LEVEL
        return (far, others) if rests_on_them else None

    def _outliers(self) -> tuple[Mask, Refit]:
        """And the fit that they were found in, which is weighted if a fan explains them better."""
        sample, fit = self._sample, self._all
        outliers = outlying(fit, ALARM_LEVEL, self._least_sd, self._total)
        if outliers.any():
            departure, fan = self._best_fan(sample, fit)
            if fan and self._explains(fan, departure, outliers):
                fit = fit.reweighted(fan.variances(sample))
                least_sd = self._least_sd * middle(fit.roots / sample.roots)
                outliers = outlying(fit, ALARM_LEVEL, least_sd, self._total)
        return outliers, fit

    def _explains(self, fan: Fan, departure: Departure, outliers: Mask) -> bool:
        """Over decades of x a fan is the rule, so the other rows need only not speak against it."""
        variances = fan.variances(self._sample)
        gain = self._all.of_rows(~outliers).likelihood_gain(variances[~outliers])
        if variances.min() < _WIDE_FAN:
            return gain > -_MOST_DOUBT
        return gain > 0 and departure.p_value < ALARM_LEVEL

    def _far(self, outliers: Mask) -> Mask:
        """Rows far from the others in x, that move the fit and disagree with the others."""
        fit, far = self._all.of_rows(~outliers), np.zeros(len(outliers), bool)
        size, squares = fit.rank, fit.standardised**2
        moving = squares * fit.leverage > size * (1 - fit.leverage)
        rows = np.flatnonzero(moving & (fit.leverage > max(3 * size / self._total, 0.2)) & (squares > 0))
        if len(rows) and fit.df > 3 and fit.squares > fit.df * self._least_sd**2:
            t = np.sqrt(squares[rows] * (fit.df - 1) / np.maximum(fit.df - squares[rows], 1e-12))
            far[np.flatnonzero(~outliers)[rows]] = t_tails(t, fit.df - 1) < ALARM_LEVEL
        return far

    def _without(self, outliers: Mask, far: Mask) -> Faults:
        rows = self._sample.drawn & ~(outliers | far)
        sample, fit = self._sample.take(rows), self._all.of_rows(rows)
        # Once the slips are gone, there may be nothing left but rounding.
        if fit.df < 3 or (outliers.any() and fit.squares <= fit.df * max(self._least_sd, 1e-7) ** 2):
            return Faults(outliers, far)
        ordered = self._ordered and not _is_sorted_by_response(sample)
        spread = self._spread(sample, fit)
        evened = self._evened(sample, fit, spread)
        bend, left_out, borderline = _additions(sample, evened, ordered)
        if additions := [each.columns for each in (bend, left_out) if each]:
            fit = fit.plus(np.hstack(additions))
            spread = self._spread(sample, fit)
            evened = self._evened(sample, fit, spread)
        serial = _autocorrelation(evened, ordered)
        dependent = serial.p_value < ALARM_LEVEL
        # Neighbours that share their error also share its size.
        uneven = spread.departure.p_value < (ALARM_LEVEL / 100 if dependent else ALARM_LEVEL)
        faults = Faults(
            outliers, far, bend, left_out, spread if uneven else None, serial if dependent else None
        )
        if faults.has_pattern:
            return faults
        misfit = fit.lack_of_fit(sample.settings())
        if misfit.p_value < ALARM_LEVEL and misfit.effect > LEAST_BEND:
            return faults._replace(lack_of_fit=misfit)
        skew, excess, p_value = fit.shape()
        if p_value < ALARM_LEVEL / 10 and (abs(skew) > 0.5 or excess > 1) and not self._is_coarse(fit):
            return faults._replace(shape=(skew, excess))
        near = {
            "spread": spread.departure.p_value,
            "autocorrelation": serial.p_value if serial.effect > 0 else 1,
        }
        return faults._replace(
            borderline=[*borderline, *(name for name, p in near.items() if p < _BORDERLINE_LEVEL)]
        )

    def _is_coarse(self, fit: Refit) -> bool:
        """Whole numbers that scatter by about one are never normal or even, and need not be."""
        return fit.squares < fit.df * (3 * self._least_sd) ** 2

    @staticmethod
    def _evened(sample: Sample, fit: Refit, spread: Spread) -> Refit:
        """Weighted for a spread that is uneven, which would upset the other tests."""
        if spread.departure.p_value >= ALARM_LEVEL:
            return fit
        if spread.along is not None and spread.along in sample.levels:
            codes = sample.levels[spread.along]
            # One average row is added to each level, so that a small level gets no extreme weight.
            variances = (np.bincount(codes, fit.standardised**2) + 1) / (np.bincount(codes) + 1)
            return fit.reweighted(variances[codes])
        return fit.reweighted(spread.fan.variances(sample)) if spread.fan else fit

    def _spread(self, sample: Sample, fit: Refit) -> Spread:
        if self._is_coarse(fit):
            return Spread(Departure())
        by_likelihood, fan = self._best_fan(sample, fit)
        if fan and by_likelihood.p_value < _BORDERLINE_LEVEL:
            by_ranks = fit.unequal_spread(ranked(sample.variables[fan.variable])[:, None], self._least_sd)
            if fit.n < _ROWS_FOR_RANKS or (by_ranks.p_value < 0.2 and by_ranks.effect > _LEAST_SPREAD):
                return Spread(
                    Departure(min(by_likelihood.p_value, by_ranks.p_value), by_ranks.effect),
                    fan.variable,
                    fan,
                )
        columns: dict[str | None, Floats] = {name: ranked(x)[:, None] for name, x in sample.variables.items()}
        columns |= {
            name: indicators(codes) for name, codes in sample.levels.items() if codes.max() < MOST_LEVELS
        }
        if len(columns) > 1:
            columns[None] = ranked(sample.fitted)[:, None]
        spreads = [
            Spread(fit.unequal_spread(each, self._least_sd).among(len(columns)), name)
            for name, each in columns.items()
        ]
        large = [spread for spread in spreads if spread.departure.effect > _LEAST_SPREAD]
        return min(large, key=lambda spread: spread.departure.p_value, default=Spread(Departure()))

    def _best_fan(self, sample: Sample, fit: Refit) -> tuple[Departure, Fan | None]:
        fans = [] if self._weighted else list(_fans(sample))
        gains = [fit.likelihood_gain(fan.variances(sample)) for fan in fans]
        if max(gains, default=0) <= 0:
            return Departure(), None
        one_sided = Departure(chi2_tail(max(gains), 1) / 2)
        return one_sided.among(len({fan.variable for fan in fans})), fans[int(np.argmax(gains))]


def _additions(
    sample: Sample, fit: Refit, ordered: bool
) -> tuple[Addition | None, Addition | None, list[str]]:
    """A bend and a column that was left out, each given the other if that explains more."""
    bend, left_out = best_bend(sample, fit), best_spare(sample, fit)
    borderline = ["curvature"] if bend and bend.departure.p_value < _BORDERLINE_LEVEL else []
    bend, left_out = _confirmed(bend, fit, ordered), _confirmed(left_out, fit, ordered)
    if bend and left_out:
        if left_out.departure.effect > bend.departure.effect + LEAST_BEND:
            fit = fit.plus(left_out.columns)
            bend = _confirmed(best_bend(sample, fit), fit, ordered)
        else:
            fit = fit.plus(bend.columns)
            left_out = _confirmed(best_spare(sample, fit), fit, ordered)
    return bend, left_out, borderline


def _confirmed(addition: Addition | None, fit: Refit, ordered: bool) -> Addition | None:
    """Any smooth column seems to explain residuals that drift, so those count as fewer rows."""
    if addition is None or addition.departure.p_value >= ALARM_LEVEL:
        return None
    if addition.departure.effect > _PLAIN_BEND:
        return addition
    serial = _autocorrelation(fit.plus(addition.columns), ordered)
    if serial.p_value < 5 * ALARM_LEVEL and serial.effect > 0:
        rho = min(serial.effect + 4 / fit.n, 0.97)
        if fit.gain(addition.columns, (1 + rho) / (1 - rho)).among(addition.tried).p_value >= ALARM_LEVEL:
            return None
    return addition


def _autocorrelation(fit: Refit, ordered: bool) -> Departure:
    if not ordered:
        return Departure()
    departure = fit.autocorrelation()
    return departure if abs(departure.effect) > _LEAST_AUTOCORRELATION else Departure()


def _fans(sample: Sample) -> Iterator[Fan]:
    """The usual weights, 1/x and 1/x², for each x that measures an amount.

    A blank counts as a low standard.
    """
    for name, x in list(sample.variables.items())[:MOST_VARIABLES]:
        if x.min() >= 0 and len(distinct(x)) > 2:
            offset = 0.0 if x.min() > 0 else float(f"{x[x > 0].min():.2g}")
            if 2 < (x.max() + offset) / (x.min() + offset) < 1e7:
                yield from (Fan(name, offset, power) for power in (1, 2))


def _is_sorted_by_response(sample: Sample) -> bool:
    """Overall, or within each setting of x. Then the order of the residuals is the sorter's doing."""

    def steady(steps: Floats) -> bool:
        return bool((steps >= 0).all() or (steps <= 0).all())

    steps, replicated = np.diff(sample.response), np.diff(sample.settings()) == 0
    if sample.variables and np.count_nonzero(steps[replicated]) >= 6 and steady(steps[replicated]):
        return True
    return (
        bool(sample.variables)
        and steady(steps)
        and not any(steady(np.diff(x)) for x in sample.variables.values())
    )
