"""The search for each group's least sum of squares on its sample."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.estimate.curves.descent import Probes, Surface
from regcli.estimate.curves.starts import Dice, Starts

_MOST_DRAWS = 3000
# A search that one round cannot settle ends after so many rounds that find nothing better.
_IDLE_ROUNDS, _MOST_ROUNDS = 2, 8
_DRAWS_PER_CHANGE = 120
# Sums of squares that agree so closely are of one minimum, or of its mirror image.
_SAME = 1e-7
# χ² at 5% on one degree of freedom: a minimum within so many variances of the best cannot be ruled out.
_NEARLY = 3.84
# Two curves differ if the squares between them are this share of those about either.
_OTHER = 0.02
# Two values of a parameter differ if they are this share of their sum apart.
_OTHER_VALUE = 0.05
# Every probe takes the first so many steps, and the best go on for the second.
_FIRST_STEPS, _LATER_STEPS = 20, 200


class Minima(NamedTuple):
    """For each group, NaN if there is none: the `best` parameters, and those of a `rival` minimum.

    A rival is nearly as good or, where the best is only the one that a guess led to, better.
    """

    best: Floats
    rival: Floats
    rival_is_better: Mask


def search(surface: Surface, guess: Mapping[int, float]) -> Minima:
    with np.errstate(all="ignore"):
        return _Search(surface).run(guess)


class _Search:
    def __init__(self, surface: Surface) -> None:
        self._surface, self._function, self._dice = surface, surface.function, Dice()
        self._free = surface.function.free
        self._groups = np.arange(len(surface.sample.y))
        weighted = surface.sample.y * surface.sample.roots
        self._rounding = 1e-28 * np.vecdot(weighted, weighted)

    def run(self, guess: Mapping[int, float]) -> Minima:
        if not self._free:
            points = self._surface.at(self._groups, np.empty((len(self._groups), 0)))
            return Minima(
                self._by_group(points), points.parameters * np.nan, np.zeros(len(self._groups), bool)
            )
        points = self._rounds()
        best = self._in_one_turn(self._tidied(self._least(points, 1)))
        is_better = np.zeros(len(self._groups), bool)
        if any(place in guess for place in self._free):
            self._surface = self._surface.with_any_wave()
            led = self._least(self._explored(self._groups, guess), 1)
            led = self._in_one_turn(led.take(led.settled))
            is_better[led.groups] = self._lowest(best)[led.groups] < self._low(led)
            best = Probes.joined([led, best.take(~np.isin(best.groups, led.groups))])
        return Minima(self._by_group(best), self._by_group(self._rivals(points, best)), is_better)

    def _rounds(self) -> Probes:
        points = self._explored(self._groups, {})
        idle = np.zeros(len(self._groups), int)
        for _ in range(_MOST_ROUNDS):
            lowest = self._lowest(points)
            agreeing = np.bincount(
                points.groups[self._low(points) <= lowest[points.groups]], minlength=len(idle)
            )
            simple = len(self._free) <= 2 and not (self._function.has_waves or self._function.has_corners)
            open_groups = self._groups[(idle < _IDLE_ROUNDS) & ~(simple & (agreeing >= 3))]
            if not len(open_groups):
                break
            best = self._least(points.take(np.isin(points.groups, open_groups)), 1)
            new = Probes.joined([self._explored(open_groups, {}), self._changed(best)])
            idle = np.where(self._lowest(new) < lowest * (1 - _SAME) - self._rounding, 0, idle + 1)
            points = Probes.joined([points, new])
        return points

    def _draws(self, groups: Ints, count: int) -> Floats:
        data, y, _, sizes = self._surface.sample.of(groups)
        return Starts(self._function, data, y, sizes, self._dice, count).free()

    def _explored(self, groups: Ints, fixed: Mapping[int, float]) -> Probes:
        """From the best of many draws. Those that fall behind are dropped on the way."""
        size = len(self._free)
        drawn = [place not in fixed for place in self._free]
        count = _MOST_DRAWS if self._function.has_waves else min(120 * size * size, _MOST_DRAWS)
        free = self._draws(groups, count if any(drawn) else 1)
        free = np.where(drawn, free, [fixed.get(place, 0) for place in self._free])
        points = self._surface.at(np.repeat(groups, free.shape[1]), free.reshape(-1, size))
        return self._refined(self._least(points, 4 + 4 * size))

    def _refined(self, points: Probes) -> Probes:
        leaders = self._least(self._surface.descend(points, _FIRST_STEPS), 4 + len(self._free))
        return self._surface.descend(leaders, _LATER_STEPS)

    def _changed(self, best: Probes) -> Probes:
        """With a few parameters drawn again, as one peak or wave may be wrong while the rest is right."""
        if len(self._free) < 2 or not len(best.groups):
            return best
        together = {step.parameters - set(self._function.linear) for step in self._function.steps}
        parts = []
        for changed in sorted(sorted(each) for each in together if 0 < len(each) < min(len(self._free), 4)):
            drawn = self._draws(best.groups, _DRAWS_PER_CHANGE * (5 if self._function.has_waves else 1))
            free = np.where(np.isin(self._free, changed), drawn, best.parameters[:, None, self._free])
            points = self._surface.at(
                np.repeat(best.groups, free.shape[1]), free.reshape(-1, len(self._free))
            )
            parts.append(self._least(points, 2 * len(changed)))
        return self._refined(Probes.joined(parts)) if parts else best

    def _tidied(self, best: Probes) -> Probes:
        """Of two mirror images, the one with a parameter above zero."""
        if not len(best.groups):
            return best
        for column in range(len(self._free)):
            free = best.parameters[:, self._free]
            free[:, column] = np.abs(free[:, column])
            mirrored = self._surface.at(best.groups, free)
            same = self._low(mirrored) <= best.squares
            best.parameters[same] = mirrored.parameters[same]
        return best

    def _in_one_turn(self, best: Probes) -> Probes:
        """Of phases that give one wave, the least that leaves the fewest amplitudes below zero."""
        if not self._function.has_waves or not len(best.groups):
            return best
        data = [each[:, -1:] for each in self._surface.sample.of(best.groups).data]
        for column, place in enumerate(self._free):
            moved = best.parameters + np.eye(self._function.count)[place]
            phases = (
                self._function.phases(list(each.T[:, :, None]), data) for each in (best.parameters, moved)
            )
            half_turn = np.pi / np.max(
                [np.abs(after - before)[:, 0] for before, after in zip(*phases)], axis=0
            )
            nearest = best.parameters[:, place] - half_turn * np.rint(best.parameters[:, place] / half_turn)
            for value in (nearest - np.copysign(half_turn, nearest), nearest):
                free = best.parameters[:, self._free]
                free[:, column] = value
                turned = self._surface.at(best.groups, free)
                ours, theirs = (
                    (each.parameters[:, self._function.linear] < 0).sum(axis=1) for each in (best, turned)
                )
                same = (self._low(turned) <= best.squares) & (theirs <= ours)
                best.parameters[same] = turned.parameters[same]
        return best

    def _rivals(self, points: Probes, best: Probes) -> Probes:
        lowest, sample = self._lowest(best)[points.groups], self._surface.sample
        variances = lowest / np.maximum(sample.sizes[points.groups] - self._function.count, 1)
        near = points.take(points.settled & (points.squares < lowest + _NEARLY * variances))
        data, _, roots, _ = sample.of(near.groups)
        pairs = near.parameters, self._by_group(best)[near.groups]
        theirs, ours = (self._function.evaluate(list(each.T[:, :, None]), data)[0] for each in pairs)
        distances = (((theirs - ours) * roots) ** 2).sum(axis=1)
        other_curve = distances > _OTHER * near.squares + 1e8 * self._rounding[near.groups]
        # One curve may have other parameters. It is no news if they only change places, signs or turns.
        theirs, ours = (np.sort(np.abs(each), axis=1) for each in pairs)
        tied = np.abs(near.squares - self._lowest(best)[near.groups]) <= _SAME * near.squares
        other_values = tied & (np.abs(theirs - ours) > _OTHER_VALUE * (theirs + ours)).any(axis=1)
        return self._least(near.take(other_curve | (other_values & (not self._function.has_waves))), 1)

    def _low(self, points: Probes) -> Floats:
        """The sums of squares, less what rounding may have added."""
        return points.squares * (1 - _SAME) - self._rounding[points.groups]

    def _lowest(self, points: Probes) -> Floats:
        lowest = np.full(len(self._groups), np.inf)
        np.minimum.at(lowest, points.groups, points.squares)
        return lowest

    @staticmethod
    def _least(points: Probes, count: int) -> Probes:
        """The best few of each group."""
        order = np.lexsort([points.squares, points.groups])
        groups = points.groups[order]
        ranks = np.arange(len(order)) - np.searchsorted(groups, groups)
        return points.take(order[(ranks < count) & np.isfinite(points.squares[order])])

    def _by_group(self, points: Probes) -> Floats:
        parameters = np.full((len(self._groups), self._function.count), np.nan)
        finite = points.take(np.isfinite(points.squares))
        parameters[finite.groups] = finite.parameters
        return parameters
