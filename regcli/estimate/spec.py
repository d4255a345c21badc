"""The values of x at which a band lies within a specification's limits."""

import math
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.estimate.section import Section

_POINTS_WITHIN = 1025
# Outside the data, in multiples of its range.
_REACHES = 2.0 ** np.arange(-9, 40, 0.125)
# Each narrows a crossing by the number of points.
_REFINEMENTS, _POINTS_PER_REFINEMENT = 12, 65


class Limits(NamedTuple):
    """Either may be infinite."""

    low: float
    high: float


def within_limits(
    section: Section, limits: Limits, of_mean: bool, extent: tuple[float, float]
) -> list[tuple[float, float]]:
    """Each stretch, in order. `extent` is the range of the data, and `limits` are on the band's own scale."""

    def passes(x: Floats) -> Mask:
        """Each limit is followed alone, so that a narrow window between the two is not stepped over."""
        bands = section.bands(x)
        lower, upper = bands[1:3] if of_mean else bands[3:]
        return np.array([lower >= limits.low, upper <= limits.high])

    low, high = extent
    span = high - low or abs(high) or 1
    grid = np.concatenate(
        [low - span * _REACHES[::-1], np.linspace(low, high, _POINTS_WITHIN), high + span * _REACHES]
    )
    # Near zero, as on a logarithmic scale, much may happen in a small part of the range.
    grid = np.sort(np.append(grid, span * 2.0 ** np.arange(-40, 0, 0.25)))
    crossings = []
    for side, place in zip(*np.nonzero(np.diff(passes(grid), axis=1))):
        start, end = grid[place : place + 2]
        for _ in range(_REFINEMENTS):
            points = np.linspace(start, end, _POINTS_PER_REFINEMENT)
            step = int(np.diff(passes(points)[side]).argmax())
            start, end = points[step : step + 2]
        crossings.append(0.0 if abs(end) < 1e-20 * span else float(end))
    edges = np.array([grid[0], *sorted(set(crossings)), grid[-1]])
    ends = [-math.inf, *edges[1:-1].tolist(), math.inf]
    # Just inside each stretch, since far out a model may have no value at all.
    probes = np.clip((low + high) / 2, edges[:-1] + _nudge(edges, span), edges[1:] - _nudge(edges, span))
    stretches: list[tuple[float, float]] = []
    for start, end, inside in zip(ends, ends[1:], np.logical_and(*passes(probes))):
        if inside and stretches and start - stretches[-1][1] <= 1e-12 * span:
            stretches[-1] = stretches[-1][0], end
        elif inside and end - start > 1e-12 * span:
            stretches.append((start, end))
    return stretches


def _nudge(edges: Floats, span: float) -> Floats:
    return np.minimum(np.diff(edges) / 2, span + 1e-6 * np.minimum(np.abs(edges[:-1]), np.abs(edges[1:])))
