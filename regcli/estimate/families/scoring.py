"""The greatest likelihood, by Newton's method. Every array has a leading axis of groups."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.newton import products_by_group
from regcli.estimate.families.observations import Block, Observations

_MOST_PASSES = 150
# A step is negligible if it moves η in no row by more than this for each row, nor ever by more than the
# second.
_MOVE_PER_ROW, _LARGEST_MOVE = 5e-11, 1e-4
# If η moves this far for so little gain, it is on its way to infinity.
_FAR, _NO_GAIN = 0.1, 1e-13
# Beside the strongest direction, the information on one this weak has been lost to rounding.
_LOST = 1e-14
# The log-likelihood, Pearson's χ², and for the test of dispersion a sum, its mean and its variance.
_MEASURES = 5


class Maximum(NamedTuple):
    """In the design's orthonormal coordinates. Where it is not `reached`, `steps` is the way to infinity.

    `scatter` has the three measures for the test of dispersion.
    """

    coordinates: Floats
    information: Floats
    likelihood: Floats
    pearson: Floats
    scatter: Floats
    reached: Mask
    steps: Floats


class Scoring:
    """`start` is the fit with no terms, and `rows` the count of each group's."""

    def __init__(self, observations: Observations, start: Floats, rows: Ints, dispersion: bool) -> None:
        self._observations, self._start, self._dispersion = observations, start, dispersion
        # The log-likelihood of the first group, with every term.
        self.best = np.nan
        self._tolerances = np.minimum(_MOVE_PER_ROW * rows, _LARGEST_MOVE)

    def maximum(self, free: Floats, active: Mask) -> Maximum:
        """`free` projects on the directions in which each group's fit may move."""
        start, few = self._start, self._observations.few
        if few:
            first = self._climb(lambda work: map(work, few), start, free, active)
            start = np.where(first.reached[:, None], first.coordinates, start)
        return self._climb(self._observations.map, start, free, active)

    @np.errstate(all="ignore")
    def _sums(self, coordinates: Floats, active: Mask, block: Block) -> Floats:
        """The information, the score and the measures."""
        if not isinstance(block.groups, int) and not active.all():
            block = block.take(np.flatnonzero(active[block.groups]))
        z, y, trials, offsets, counts, groups = block
        count, family = len(coordinates), self._observations.family
        eta = offsets + (
            coordinates[0] @ z if isinstance(groups, int) else np.einsum("rk,kr->r", coordinates[groups], z)
        )
        mean, variance, cumulant = family.moments(eta)
        residuals, weights = y - trials * mean, trials * variance
        weighted = z * np.sqrt(weights * counts)
        information = products_by_group(weighted, weighted, groups, count).reshape(count, -1)
        if isinstance(groups, int):
            score = (z @ (residuals * counts))[None]
        else:
            score = np.array([block.total(each * residuals, count) for each in z]).T
        measures = [y * eta - trials * cumulant, 0, 0, 0, 0]
        if self._dispersion:
            measures[1] = residuals * residuals / np.maximum(weights, 1e-300)
            # One event where hardly any was expected would swamp Pearson's χ², so no variance counts as under
            # 1.
            floor = np.maximum(weights, 1)
            share = weights / floor
            measures[2:] = (
                residuals * residuals / floor,
                share,
                share * (2 * share + family.excess(variance) / floor),
            )
        return np.column_stack([information, score, *(block.total(each, count) for each in measures)])

    @np.errstate(all="ignore")
    def _climb(
        self,
        over: Callable[[Callable[[Block], Floats]], Iterable[Floats]],
        start: Floats,
        free: Floats,
        active: Mask,
    ) -> Maximum:
        count, size = start.shape
        coordinates = start.copy()
        steps = np.zeros(start.shape)
        lengths = np.ones(count)
        active = active.copy()
        information = np.tile(np.eye(size), (count, 1, 1))
        measures = np.full((count, _MEASURES), -np.inf)
        reached = np.zeros(count, bool)
        idle = np.zeros(count, int)
        last = np.full(count, np.inf)
        for _ in range(_MOST_PASSES):
            if not active.any():
                break
            tried = coordinates + lengths[:, None] * steps
            sums = np.asarray(sum(over(partial(self._sums, tried, active))))
            rounding = 1e-11 * np.abs(sums[:, -_MEASURES]) + 1e-9
            taken = (
                active & np.isfinite(sums).all(axis=1) & (sums[:, -_MEASURES] >= measures[:, 0] - rounding)
            )
            sums[~taken] = 0
            matrices = sums[:, : size * size].reshape(-1, size, size)
            scores = sums[:, size * size : -_MEASURES]
            # The directions that are not free are given the others' size, and no score.
            fixed = (np.eye(size) - free) * matrices.diagonal(0, 1, 2).max(axis=1)[:, None, None]
            matrices = free @ matrices @ free + fixed
            scores = np.einsum("gjk,gk->gj", free, scores)
            strengths = np.linalg.eigvalsh(matrices)
            lost = taken & ~(strengths[:, 0] > _LOST * strengths[:, -1])
            # A first long step may overshoot into such a region, and is cut short.
            active &= ~(lost & (lengths < 1e-3))
            taken &= ~lost
            coordinates[taken], information[taken], measures[taken] = (
                tried[taken],
                matrices[taken],
                sums[taken, -_MEASURES:],
            )
            steps[taken] = np.linalg.solve(matrices[taken], scores[taken, :, None])[:, :, 0]
            moves, gains = np.linalg.norm(steps, axis=1), np.vecdot(steps, scores)
            # Steps that are small and no longer shrink are rounding.
            reached |= taken & ((moves <= self._tolerances) | ((moves <= _LARGEST_MOVE) & (moves >= last)))
            last = np.where(taken, moves, last)
            idle = np.where(taken, np.where((gains < _NO_GAIN) & (moves > _FAR), idle + 1, 0), idle)
            lengths = np.where(taken, np.minimum(2 * lengths, 1), lengths / 4)
            active &= ~reached & (idle < 2) & (lengths > 1e-12)
        coordinates[reached] += steps[reached]
        return Maximum(
            coordinates, information, measures[:, 0], measures[:, 1], measures[:, 2:], reached, steps
        )
