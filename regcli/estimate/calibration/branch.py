"""The stretch of a curve, around its standards, on which each y has one x."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from regcli.arrays import Floats, Mask

# Whether something holds at points, of which there is a row for each question.
Holds: TypeAlias = Callable[[Floats], Mask]

_POINTS_AT_ONCE = 4096
# A step back that is this small beside the whole rise is rounding.
_ROUNDING = 1e-12
# The curve is traced at so many points among the standards; and beyond them and near zero at these shares
# of their span.
_POINTS_INSIDE = 257
_BEYOND, _NEAR_ZERO = np.geomspace(1e-3, 1e12, 200), np.geomspace(1e-30, 1, 100)
# Each end is looked at so many times, at so many points.
_CLOSER_LOOKS, _POINTS_AT_AN_END = 4, 65
# Within this share of the step between two points, the curve is taken to be straight.
_STRAIGHT = 1e-7


def points_for_each(questions: int) -> int:
    return int(np.clip(_POINTS_AT_ONCE // max(questions, 1), 2, 256))


def narrowed(inner: Floats, outer: Floats, holds: Holds, share: float) -> tuple[Floats, Floats]:
    """Pairs between which it first stops holding, at most that `share` as far apart as these."""
    count, rows = points_for_each(len(inner)), np.arange(len(inner))
    for _ in range(int(np.ceil(-np.log(share) / np.log(count)))):
        points = np.linspace(inner, outer, count + 1, axis=1)
        held = np.logical_and.accumulate(holds(points[:, 1:-1]), axis=1).sum(axis=1)
        inner, outer = points[rows, held], points[rows, held + 1]
    return inner, outer


class Branch:
    """`curve` is NaN where it has no value.

    Unless it `is_steady` from `low` to `high`, there is no branch.
    """

    def __init__(self, curve: Callable[[Floats], Floats], low: float, high: float) -> None:
        self._curve, self._middle, span = curve, (low + high) / 2, high - low
        inside = np.linspace(low, high, _POINTS_INSIDE)
        values = curve(inside)
        rise = values[-1] - values[0]
        self.direction, self._slack = 1 if rise > 0 else -1, _ROUNDING * abs(rise)
        self.is_steady = bool(abs(rise) > 0 and (self.direction * np.diff(values) >= -self._slack).all())
        if self.is_steady:
            beyond = span * _BEYOND
            near_zero = span * _NEAR_ZERO
            self._x = np.unique(
                np.concatenate([inside, low - beyond, high + beyond, near_zero, -near_zero, [0]])
            )
            self._trace()

    def _trace(self) -> None:
        """Looks closer at each end, where the curve turns, or leaves its domain."""
        x = self._x
        for _ in range(_CLOSER_LOOKS):
            y = self.direction * self._curve(x)
            breaks = np.flatnonzero(~(np.diff(y) >= -self._slack))
            first = max(breaks[x[breaks] < self._middle] + 1, default=0)
            last = min(breaks[x[breaks] >= self._middle], default=len(x) - 1)
            self._x = x[first : last + 1]
            self._y = np.maximum.accumulate(y[first : last + 1])
            ends = [
                np.linspace(x[end - 1], x[end + 1], _POINTS_AT_AN_END)
                for end in (first, last)
                if 0 < end < len(x) - 1
            ]
            if not ends:
                break
            x = np.unique(np.concatenate([self._x, *ends]))

    def solve(self, y: Floats) -> Floats:
        """The x at which the curve has each value. One that it never reaches is at plus or minus infinity."""
        y = self.direction * y
        x = np.where(y < self._y[0], -np.inf, np.where(y > self._y[-1], np.inf, np.nan))
        reached = (self._y[0] <= y) & (y <= self._y[-1])
        y = y[reached]
        places = np.maximum(np.searchsorted(self._y, y), 1)

        def short_of(points: Floats) -> Floats:
            return y[:, None] - self.direction * self._curve(points.ravel()).reshape(points.shape)

        low, high = narrowed(
            self._x[places - 1], self._x[places], lambda points: short_of(points) > 0, _STRAIGHT
        )
        before, after = short_of(np.stack([low, high], axis=1)).T
        x[reached] = high - (high - low) * after / np.where(after == before, 1, after - before)
        return x
