"""Many starts at once, each going downhill on its own group's sample.

Only the parameters that enter nonlinearly move. The others are solved for at every point (variable
projection).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.estimate.curves.function import Bounds, CurveFunction

# As many numbers to an array as stay in the cache.
_CELLS_AT_ONCE = 1 << 15
# What is left of a column that repeats the others.
_REPEATS = 1e-11
_LEAST_DAMPING, _FIRST_DAMPING, _MOST_DAMPING = 1e-14, 1e-3, 1e9
# What the damping is multiplied by after a step down, and after a step up.
_EASING, _STIFFENING = 0.15, 6
# Shares of the sum of squares still to be gained: a probe stops at the first, and has settled at the second.
_LEVEL, _SETTLED = 1e-14, 1e-7
# The share of Σy² that rounding leaves in the residuals.
_ROUNDING = 1e-30


class CurveSample(NamedTuple):
    """A row of each array for each group. The first `sizes` are real, and the others have `roots` of zero."""

    data: Sequence[Floats]
    y: Floats
    roots: Floats
    sizes: Ints

    def of(self, groups: Ints) -> "CurveSample":
        if len(self.y) == 1:
            return self
        return CurveSample(
            [each[groups] for each in self.data], self.y[groups], self.roots[groups], self.sizes[groups]
        )


class Probes(NamedTuple):
    """Each has a group, all the parameters, and its sum of squares.

    One that has `settled` is at a minimum.
    """

    groups: Ints
    parameters: Floats
    squares: Floats
    settled: Mask

    def take(self, places: "Ints | Mask") -> "Probes":
        return Probes(*(each[places] for each in self))  # type: ignore[arg-type]

    @classmethod
    def joined(cls, parts: "Sequence[Probes]") -> "Probes":
        return cls(*map(np.concatenate, zip(*parts)))


class Surface:
    """The sum of squares, as a function of the free parameters. Outside the `bounds` it is infinite.

    So it is, unless `any_wave` will do, for a wave that makes over half a turn between the closest rows. At
    even steps of x, a slower one has just the same values.
    """

    def __init__(
        self, function: CurveFunction, bounds: Bounds, sample: CurveSample, any_wave: bool = False
    ) -> None:
        self.function, self.sample, self._bounds = function, sample, bounds
        self._closest = None
        if function.has_waves and len(sample.data) == 1 and not any_wave:
            gaps = np.diff(sample.data[0], axis=1)
            first = np.where(gaps > 0, gaps, np.inf).argmin(axis=1)
            self._closest = np.take_along_axis(sample.data[0], first[:, None] + [0, 1], axis=1)

    def with_any_wave(self) -> "Surface":
        return Surface(self.function, self._bounds, self.sample, any_wave=True)

    def _batches(self, count: int) -> list[slice]:
        step = max(_CELLS_AT_ONCE // self.sample.y.shape[1], 1)
        return [slice(start, start + step) for start in range(0, count, step)]

    def at(self, groups: Ints, free: Floats) -> Probes:
        parts = [self._projected(groups[part], free[part])[0] for part in self._batches(len(groups))]
        return Probes.joined(parts)

    def _projected(self, groups: Ints, free: Floats) -> tuple[Probes, Floats, list[Floats]]:
        """Also the residuals, and an orthonormal basis of what the linear parameters can do."""
        function, (data, y, roots, _) = self.function, self.sample.of(groups)
        parameters = np.zeros((len(groups), function.count))
        parameters[:, function.free] = free
        rest, columns = function.evaluate(list(parameters.T[:, :, None]), data, function.linear)
        shape = len(groups), y.shape[1]
        left = np.broadcast_to((y - rest) * roots, shape)
        basis, triangle = _orthonormal([np.broadcast_to(column * roots, shape) for column in columns])
        left, effects = _without(left, basis)
        for row in reversed(range(len(basis))):
            later = sum(
                triangle[k][row] * parameters[:, function.linear[k]] for k in range(row + 1, len(basis))
            )
            parameters[:, function.linear[row]] = (effects[row] - later) / triangle[row][row]
        squares = np.vecdot(left, left)
        allowed = np.isfinite(squares) & np.isfinite(parameters).all(axis=1)
        allowed &= self._bounds.allow(parameters)
        if self._closest is not None:
            for phase in function.phases(list(parameters.T[:, :, None]), [self._closest[groups]]):
                allowed &= np.ptp(phase, axis=1) <= np.pi
        return (
            Probes(groups, parameters, np.where(allowed, squares, np.inf), np.zeros(len(groups), bool)),
            left,
            basis,
        )

    def _linearised(self, groups: Ints, free: Floats) -> tuple[Probes, Floats, Floats]:
        """Also the products of Kaufman's derivatives with each other, and with the residuals."""
        parts = []
        for part in self._batches(len(groups)):
            points, left, basis = self._projected(groups[part], free[part])
            data, _, roots, _ = self.sample.of(groups[part])
            parameters = list(points.parameters.T[:, :, None])
            _, slopes = self.function.evaluate(parameters, data, self.function.free)
            columns = np.stack(
                [_without(np.broadcast_to(each * roots, left.shape), basis)[0] for each in slopes], 1
            )
            parts.append((points, columns @ columns.mT, np.vecdot(columns, left[:, None])))
        every, products, gradients = zip(*parts)
        return Probes.joined(every), np.concatenate(products), np.concatenate(gradients)

    def descend(self, starts: Probes, steps: int) -> Probes:
        """Levenberg and Marquardt's method."""
        free, groups = self.function.free, starts.groups
        if not len(groups):
            return starts
        points, products, gradients = self._linearised(groups, starts.parameters[:, free])
        damping = np.full(len(groups), _FIRST_DAMPING)
        going = np.flatnonzero(np.isfinite(points.squares))
        weighted = self.sample.y * self.sample.roots
        floor = _ROUNDING * np.vecdot(weighted, weighted)[groups]
        for _ in range(steps):
            step, _ = _step(products[going], gradients[going], damping[going])
            gain = _step(products[going], gradients[going], np.zeros(len(going)))[1]
            level = gain <= _LEVEL * points.squares[going] + floor[going]
            points.settled[going] = level | (gain <= _SETTLED * points.squares[going])
            moving = ~level & (damping[going] < _MOST_DAMPING)
            going, step = going[moving], step[moving]
            if not len(going):
                break
            tried, new_products, new_gradients = self._linearised(
                groups[going], points.parameters[going][:, free] + step
            )
            better = tried.squares < points.squares[going]
            damping[going] *= np.where(better, _EASING, _STIFFENING)
            moved = going[better]
            points.parameters[moved], points.squares[moved] = tried.parameters[better], tried.squares[better]
            products[moved], gradients[moved] = new_products[better], new_gradients[better]
        return points


def _step(products: Floats, gradients: Floats, damping: Floats) -> tuple[Floats, Floats]:
    """Also by how much it would lower the sum of squares, were the curve linear."""
    sizes = np.sqrt(products.diagonal(0, 1, 2))
    sizes = np.where(sizes > 0, sizes, np.inf)
    scaled, pull = products / sizes[:, :, None] / sizes[:, None], gradients / sizes
    sound = np.isfinite(scaled).all(axis=(1, 2)) & np.isfinite(pull).all(axis=1)
    scaled[~sound], pull[~sound] = 0, 0
    damped = scaled + (damping[:, None, None] + _LEAST_DAMPING) * np.eye(products.shape[1])
    step = np.linalg.solve(damped, pull[:, :, None])[:, :, 0]
    return step / sizes, np.vecdot(step, pull)


def _orthonormal(columns: Sequence[Floats]) -> tuple[list[Floats], list[list[Floats]]]:
    """Column k is the sum of basis[j] · triangle[k][j].

    One that repeats earlier ones gets zeros for its own.
    """
    basis: list[Floats] = []
    triangle = []
    for column in columns:
        size = np.abs(column).max(axis=1)
        size[size == 0] = 1
        own, effects = _without(column / size[:, None], basis)
        # Once more takes out what rounding left.
        own = _without(own, basis)[0]
        length = np.sqrt(np.vecdot(own, own))
        length[length < _REPEATS] = np.inf
        basis.append(own / length[:, None])
        triangle.append([each * size for each in (*effects, length)])
    return basis, triangle


def _without(column: Floats, basis: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
    effects = []
    for direction in basis:
        effects.append(np.vecdot(column, direction))
        column = column - effects[-1][:, None] * direction
    return column, effects
