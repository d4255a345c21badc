"""Passing and Bablok's line: a shifted median of the slopes between all pairs of points.

The slopes are too many to hold. A random few say between which two values the wanted ones lie, and one pass
over all of them keeps those. The answer is exact, and does not depend on the draw.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from regcli.arrays import Floats

# As the built-in map, but perhaps on several threads.
Mapper: TypeAlias = Callable[[Callable[[int], Any], Iterable[int]], Iterator[Any]]

_MOST_DRAWN, _SLOPES_AT_ONCE = 1 << 20, 1 << 17


class RankedLine(NamedTuple):
    """Each has the estimate, and the ends of its interval."""

    intercept: Floats
    slope: Floats


def _slopes(dx: Floats, dy: Floats) -> Floats:
    """Those below -1 count as the steepest. One of just -1, or between equal points, is NaN."""
    with np.errstate(all="ignore"):
        slopes = dy / dx
    rows = np.flatnonzero(slopes <= -1)
    slopes.flat[rows] = np.where(slopes.flat[rows] == -1, np.nan, np.inf)
    return slopes


class _Tally(NamedTuple):
    """How many slopes there are, below a window, up to its start and up to its end; and those inside it."""

    counts: Floats
    inside: Floats

    def ranked(self, ranks: Floats, low: float, high: float) -> Floats:
        """Ranks count from 1. Beyond the slopes is infinity, and beyond the window NaN."""
        total, below, to_low, to_high = self.counts
        inside = np.concatenate([[low], np.sort(self.inside), [high]])
        found = inside[np.clip(ranks - to_low, 0, len(inside) - 1).astype(int)]
        return np.select(
            [ranks < 1, ranks > total, (ranks <= below) | (ranks > to_high)], [-np.inf, np.inf, np.nan], found
        )


def _tally(x: Floats, y: Floats, low: float, high: float, mapper: Mapper) -> _Tally:
    step = max(_SLOPES_AT_ONCE // len(x), 1)

    def from_rows(start: int) -> _Tally:
        rows = slice(start, start + step)
        slopes = _slopes(x[start:] - x[rows, None], y[start:] - y[rows, None])
        slopes[np.tril_indices(len(slopes))] = np.nan
        to_low, to_high = slopes <= low, slopes <= high
        inside = slopes[to_high & ~to_low]
        counts = [np.count_nonzero(each) for each in (slopes == slopes, slopes < low, to_low, to_high)]
        return _Tally(np.array(counts, float), inside[inside < high])

    counts, inside = zip(*mapper(from_rows, range(0, len(x), step)))
    return _Tally(np.sum(counts, axis=0), np.concatenate(inside))


def passing_bablok(x: Floats, y: Floats, z: float, mapper: Mapper) -> RankedLine:
    """For y that rises with x. If both are whole numbers, ties and slopes of -1 are told exactly.

    `z` is the normal quantile of the intervals. Between two slopes lies that of their mean angle.
    """
    n = len(x)
    first, second = np.random.default_rng(0).integers(n, size=(2, min(_MOST_DRAWN, 4 * n * n)))
    drawn = np.sort(_slopes(x[first] - x[second], y[first] - y[second]))
    drawn = drawn[~np.isnan(drawn)]
    reach = round(z * math.sqrt(n * (n - 1) * (2 * n + 5) / 18)) / 2
    margin = (reach + 1) / (n * (n - 1) / 2 * max(len(drawn), 1) / len(first)) + 3 / math.sqrt(len(drawn) + 1)
    while True:
        places = (len(drawn) * (0.5 + np.array([-margin, margin]))).astype(int)
        low, high = drawn[places] if margin < 0.5 else (-np.inf, np.inf)
        tally = _tally(x, y, low, high, mapper)
        ranks = (tally.counts[0] + 1) / 2 + np.array([0, -reach, reach])
        lesser, greater = tally.ranked(np.array([np.floor(ranks), np.ceil(ranks)]), low, high)
        if not np.isnan([lesser, greater]).any():
            break
        margin *= 2
    with np.errstate(invalid="ignore"):
        between = np.tan((np.arctan(lesser) + np.arctan(greater)) / 2)
        slopes = np.where(
            (lesser == greater) | ~np.isfinite(lesser + greater), lesser / 2 + greater / 2, between
        )
    intercepts = np.array([np.median(y - each * x) if np.isfinite(each) else np.nan for each in slopes])
    # With x below zero, the steeper line may have the higher intercept.
    ends = intercepts[:0:-1] if np.isnan(intercepts).any() else np.sort(intercepts[1:])
    return RankedLine(np.append(intercepts[0], ends), slopes)
