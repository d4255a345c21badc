"""Two methods on the same samples: lines that allow for error in both, and the differences."""

import math
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Floats
from regcli.core.distributions import normal_quantile, t_critical
from regcli.core.passing_bablok import RankedLine, passing_bablok
from regcli.core.rounding import nearest
from regcli.design.rows import Rows
from regcli.estimate.fitted import FittedModel
from regcli.estimate.scatter import Points, Scatter
from regcli.threads import in_order


class Agreed(NamedTuple):
    """`points` has x, y, their mean and y − x. Too many pairs have no line of Passing and Bablok's."""

    deming: RankedLine
    passing_bablok: RankedLine | None
    mean_difference: float
    sd_difference: float
    points: Scatter


def _pairs(rows: Rows) -> tuple[Floats, Floats]:
    model = rows.design.model
    return rows.numbers[model.variables[0]].values, rows.values(model.response)


def _deming_slopes(s_xx: Floats, s_yy: Floats, s_xy: Floats, ratio: float) -> Floats:
    """A root of a quadratic, by whichever form does not cancel."""
    lead = ratio * s_yy - s_xx
    root = np.hypot(lead, 2 * math.sqrt(ratio) * s_xy)
    return np.where(lead > 0, (lead + root) / (2 * ratio * s_xy), 2 * s_xy / (root - lead))


class _SecondLook:
    """A reducer: how Deming's line moves without each row, the points, and the pairs if they are few."""

    def __init__(self, fitted: FittedModel, ratio: float) -> None:
        sums, self._ratio, self._n = fitted.products, ratio, int(fitted.sums.n[0])
        self._means = nearest(sums.mean(1)), nearest(sums.mean(2))
        self._squares = np.array([[nearest(sums.centred(*pair))] for pair in ((1, 1), (2, 2), (1, 2))])
        with np.errstate(all="ignore"):
            self._slope = float(
                _deming_slopes(self._squares[0], self._squares[1], self._squares[2], ratio)[0]
            )
        self._moves = np.zeros((2, 2))
        self.points, self.pairs = Scatter(), list[Floats]()

    @np.errstate(all="ignore")
    def add(self, rows: Rows) -> tuple[Floats, Points]:
        (x, y), n = _pairs(rows), self._n
        dx, dy = x - self._means[0], y - self._means[1]
        s_xx, s_yy, s_xy = self._squares - np.array([dx * dx, dy * dy, dx * dy]) * n / (n - 1)
        slopes = _deming_slopes(s_xx, s_yy, s_xy, self._ratio)
        moves = np.array(
            [(slopes * dx - dy) / (n - 1) - (slopes - self._slope) * self._means[0], slopes - self._slope]
        )
        return np.array([moves.sum(axis=1), (moves * moves).sum(axis=1)]), Points([x, y, (x + y) / 2, y - x])

    def merge(self, part: tuple[Floats, Points]) -> None:
        self._moves += part[0]
        self.points.merge(part[1])
        if self._n <= limits.RANKED_PAIRS:
            self.pairs.append(np.array(part[1].columns[:2]))

    def value(self) -> Floats:
        """The intercept and the slope, and below them their jackknifed standard errors."""
        (total, squares), n = self._moves, self._n
        with np.errstate(invalid="ignore"):
            errors = np.sqrt(np.maximum(squares - total * total / n, 0) * (n - 1) / n)
        return np.array([[self._means[1] - self._slope * self._means[0], self._slope], errors])


def agreed(fitted: FittedModel, ratio: float, level: float) -> Agreed:
    """`fitted` is the straight line of y on x."""
    sums, n, look = fitted.products, int(fitted.sums.n[0]), _SecondLook(fitted, ratio)
    estimates, errors = fitted.reduce(look)
    margins = t_critical(level, np.array([n - 2]))[0] * errors
    deming = RankedLine(*np.array([estimates, estimates - margins, estimates + margins]).T)
    squares = sums.centred(1, 1) + sums.centred(2, 2) - 2 * sums.centred(1, 2)
    ranked = _ranked_line(np.hstack(look.pairs), fitted, level) if look.pairs else None
    return Agreed(
        deming,
        ranked,
        nearest(sums.mean(2) - sums.mean(1)),
        math.sqrt(nearest(squares / (n - 1))),
        look.points,
    )


def _ranked_line(pairs: Floats, fitted: FittedModel, level: float) -> RankedLine:
    """In units of the last digit, in which differences are exact."""
    unit = float(min(fitted.products.units[1:]))
    whole = np.rint(pairs / unit)
    if not (np.abs(whole).max() < 2**52 and np.allclose(whole * unit, pairs, rtol=1e-15, atol=0)):
        whole, unit = pairs, 1
    line = passing_bablok(whole[0], whole[1], normal_quantile((1 + level) / 2), in_order)
    return line._replace(intercept=line.intercept * unit)
