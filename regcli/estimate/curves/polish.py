"""From the best point on a sample to the minimum on all the rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.newton import along, linearised, products_by_group
from regcli.design.expressions import Expression, Variable
from regcli.design.rows import Rows
from regcli.estimate.curves.function import CurveFunction
from regcli.estimate.fitted import FittedModel
from regcli.estimate.group_finder import GroupFinder

_MOST_PASSES = 80
_SHORTEST_STEP = 2.0**-12
# The minimum is reached within the first of these shares of a standard error. The second will do at the end.
_CLOSE, _NEAR = 1e-8, 1e-4
# With residuals this small beside y, their own digits need more than doubles.
_FINE = 1e-14
# The share of Σy² that rounding leaves in the residuals: in doubles, and in long doubles.
_NOISE, _FINE_NOISE = 1e-30, 1e-36
# A sum of squares or a parameter that changes by no more than this share has not changed.
_UNCHANGED = 1e-12
# A gain of no more than so many times the noise is none.
_NOISE_MARGIN = 1e4
_ROWS_AT_ONCE = 1 << 14


def curve_columns(
    function: CurveFunction, parameters: Floats, data: Sequence[Any], groups: "Ints | int"
) -> tuple[Floats, Floats]:
    """The fitted values, and a row of derivatives for each parameter."""
    fitted, slopes = function.evaluate([each[groups] for each in parameters.T], data, range(function.count))
    columns = np.empty((function.count, len(data[0])))
    for row, slope in zip(columns, slopes):
        row[:] = slope
    return np.broadcast_to(fitted, len(data[0])), columns


class _Pass:
    """A reducer: the products of the derivatives along some axes and of the residual."""

    def __init__(self, polish: "Polish", parameters: Floats, active: Mask, fine: bool) -> None:
        self._polish, self._parameters, self._active, self._fine = polish, parameters, active, fine
        self._sums = np.zeros((len(parameters), parameters.shape[1] + 1, parameters.shape[1] + 1))

    def _values(self, rows: Rows, expression: Expression) -> Any:
        if not self._fine:
            return rows.values(expression)
        whole, divisor = (
            rows.numbers[expression.name].rough
            if isinstance(expression, Variable)
            else (rows.values(expression), 1)
        )
        return whole.astype(np.longdouble) / divisor

    def add(self, rows: Rows) -> Floats:
        polish, sums = self._polish, np.zeros(self._sums.shape)
        if rows.groups and not self._active.all():
            rows = rows.only(np.flatnonzero(self._active[polish.groups_of(rows)]))
        groups, weights = polish.groups_of(rows), rows.weights_and_counts
        y, *data = (
            self._values(rows, each) for each in (rows.design.model.response, *polish.function.inputs)
        )
        with np.errstate(all="ignore"):
            for part in (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(rows), _ROWS_AT_ONCE)):
                own = groups if isinstance(groups, int) else groups[part]
                fitted, slopes = curve_columns(
                    polish.function, self._parameters, [each[part] for each in data], own
                )
                columns = np.vstack([along(polish.axes, slopes, own), (y[part] - fitted).astype(float)])
                sums += products_by_group(
                    columns if weights is None else columns * weights[part], columns, own, len(sums)
                )
        return sums

    def merge(self, part: Floats) -> None:
        self._sums += part

    def value(self) -> Floats:
        return self._sums


class Polish:
    """Gauss and Newton's method, a pass over the rows for each step. A step that goes uphill is cut short."""

    def __init__(
        self,
        base: FittedModel,
        function: CurveFunction,
        allowed: Callable[[Floats], Mask],
        parameters: Floats,
        axes: Floats,
    ) -> None:
        self._base, self.function, self._allowed = base, function, allowed
        self.parameters, self.axes = parameters, axes
        self.groups_of = GroupFinder(base.sums)
        self.squares = np.full(len(parameters), np.inf)
        self.steps = np.zeros(parameters.shape)
        self.converged = np.zeros(len(parameters), bool)
        products = base.products
        self._sizes = np.array([float(products.value(-1, -1, group)) for group in range(len(parameters))])
        self._df = np.maximum(base.sums.n - function.count, 1)

    def run(self) -> None:
        active = ~np.isnan(self.parameters.sum(axis=1))
        lengths = np.ones(len(self.parameters))
        left, fine = np.full(len(active), np.inf), False
        for _ in range(_MOST_PASSES):
            if not active.any():
                break
            tried = self.parameters + lengths[:, None] * self.steps
            products = self._base.reduce(_Pass(self, tried, active, fine))
            line, squares = linearised(products, self.axes), products[:, -1, -1]
            gain = np.vecdot(line.effects, line.effects)
            noise = (_FINE_NOISE if fine else _NOISE) * self._sizes
            rounding = _UNCHANGED * squares + np.sqrt(squares * noise)
            taken = active & line.regular & self._allowed(tried) & (squares <= self.squares + rounding)
            self.parameters[taken], self.axes[taken] = tried[taken], line.axes[taken]
            self.steps[taken], self.squares[taken] = line.steps[taken], squares[taken]
            if not fine and (squares < _FINE * self._sizes)[taken].any():
                fine, self.squares[active] = True, np.inf
                continue
            distance = np.sqrt(gain / np.maximum(squares / self._df, 1e-300))
            unmoved = (np.abs(line.steps) <= _UNCHANGED * np.abs(tried)).all(axis=1) | (
                gain <= _NOISE_MARGIN * noise
            )
            done = taken & ((distance <= _CLOSE) | unmoved | ((distance <= _NEAR) & (distance >= left)))
            self.squares[done] = np.where(squares - gain > noise, squares - gain, 0)[done]
            self.parameters[done] += self.steps[done]
            left = np.where(taken, distance, left)
            lengths = np.where(taken, np.minimum(2 * lengths, 1), lengths / 4)
            stuck = active & (lengths < _SHORTEST_STEP)
            # At a corner of the curve, a minimum need not be level.
            self.converged |= done | (stuck & np.isfinite(self.squares) & self.function.has_corners)
            active &= ~(done | stuck)
        self.converged |= left <= _NEAR
