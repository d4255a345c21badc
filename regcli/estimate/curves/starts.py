"""Starting values drawn from the data's own scales, so that no choice of units matters.

A size is handed down the expression. What a function is applied to should be near 1, a factor makes up for
the factor beside it, and a parameter that is added to something either cancels it at some row or is of its
size.
"""

from collections.abc import Sequence

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.residual_tests import row_keys
from regcli.design.expressions import Call, Operation, is_condition
from regcli.estimate.curves.function import CurveFunction, Values

# Each draw looks at the first and last rows, and at so many others.
_ROWS_SEEN = 4


class Dice:
    """A hash stands in for random numbers, so that the same rows give the same answer in any release."""

    def __init__(self) -> None:
        self._thrown = 0

    def uniform(self, *shape: int) -> Floats:
        count = int(np.prod(shape))
        keys = row_keys([np.arange(self._thrown + 1.0, self._thrown + count + 1)], count)
        self._thrown += count
        return ((keys.view(np.uint64) >> np.uint64(11)) / 2.0**53).reshape(shape)


class Starts:
    """`data` has a row for each group, sorted by its first input. Past `sizes`, a row is padding."""

    def __init__(
        self, function: CurveFunction, data: Sequence[Floats], y: Floats, sizes: Ints, dice: Dice, count: int
    ) -> None:
        self._function, self._dice, self._count = function, dice, count
        shares = np.hstack([dice.uniform(count, _ROWS_SEEN), np.zeros((count, 1)), np.ones((count, 1))])
        rows = np.minimum(shares * sizes[:, None, None], sizes[:, None, None] - 1).astype(int)
        self._data = [np.take_along_axis(column[:, None], rows, axis=2) for column in data]
        self._shape, self._rows = (len(y), count, 1), sizes[:, None, None]
        self._values: list[Values] = [
            1.0 if place in function.linear else None for place in range(function.count)
        ]
        with np.errstate(all="ignore"):
            self._assign(
                len(function.steps) - 1, np.abs(y).max(axis=1)[:, None, None] * self._decades(-1, 0.5)
            )

    def free(self) -> Floats:
        """By group, draw and parameter."""
        return np.concatenate(
            [np.broadcast_to(self._values[at], self._shape) for at in self._function.free], axis=2
        )

    def _chance(self, share: float) -> Mask:
        return self._dice.uniform(self._count, 1) < share

    def _decades(self, low: float, high: float) -> Floats:
        return 10 ** (low + (high - low) * self._dice.uniform(self._count, 1))

    def _signed(self, sizes: Values, negative: float = 0.5) -> Values:
        return np.where(self._chance(negative), -sizes, sizes)

    def _is_known(self, at: int) -> bool:
        return all(self._values[place] is not None for place in self._function.steps[at].parameters)

    def _value(self, at: int) -> Values:
        operands = list(map(self._value, self._function.steps[at].operands))
        return self._function.value_of(at, operands, self._values, self._data)

    def _size(self, at: int) -> Values:
        """Its largest size, its range, or its size at one row."""
        values = np.broadcast_to(self._value(at), (*self._shape[:2], _ROWS_SEEN + 2))
        values = np.where(np.isfinite(values), values, np.nan)
        largest = np.fmax.reduce(np.abs(values), axis=2, keepdims=True)
        spread = np.fmax.reduce(values, axis=2, keepdims=True) - np.fmin.reduce(values, axis=2, keepdims=True)
        size = np.where(
            self._chance(0.4), spread, np.where(self._chance(0.5), np.abs(values[..., :1]), largest)
        )
        return np.where(size > 0, size, np.where(largest > 0, largest, 1))

    def _assign(self, at: int, wanted: Values) -> None:
        """Gives values to the parameters of a step that have none, so that it is about as `wanted`."""
        if self._is_known(at):
            return
        part, operands, parameters, _ = self._function.steps[at]
        if not operands:
            self._values[min(parameters)] = wanted
        elif isinstance(part, Call):
            self._assign(operands[0], self._argument(part.function, wanted))
        elif isinstance(part, Operation) and part.operator == "^":
            self._assign_power(operands[0], operands[1], wanted)
        elif isinstance(part, Operation) and part.operator in "*/":
            self._assign_factors(operands[0], operands[1], wanted, part.operator == "/")
        else:
            self._assign_sum(
                operands[0],
                operands[1],
                wanted,
                isinstance(part, Operation) and part.operator == "+",
                is_condition(part),
            )

    def _argument(self, function: str, wanted: Values) -> Values:
        if function in ("-", "abs", "sqrt"):
            return {"-": -wanted, "abs": wanted, "sqrt": wanted * wanted}[function]
        if function in ("sin", "cos"):
            # Up to half a turn from one row to the next.
            share = self._dice.uniform(self._count, 1)
            return np.pi * np.where(self._chance(0.5), share * self._rows, self._rows**share / 2)
        return self._signed(self._decades(-1, 1.5)) if function in ("exp", "atan") else self._decades(-1, 2)

    def _assign_power(self, base: int, exponent: int, wanted: Values) -> None:
        steps = self._function.steps
        if self._is_known(exponent) and not steps[exponent].has_data:
            self._assign(base, np.abs(wanted) ** (1 / self._value(exponent)) * self._decades(0, 0.7))
            return
        if steps[exponent].has_data and not steps[base].has_data:
            rate = self._signed(self._decades(-1, 1.3))
            reach = self._size(exponent) if self._is_known(exponent) else 10
            self._assign(base, np.exp(rate / reach))
        else:
            self._assign(base, self._decades(-0.7, 0.7))
        self._assign(exponent, self._signed(self._decades(-0.8, 0.9)))

    def _assign_factors(self, left: int, right: int, wanted: Values, divides: bool) -> None:
        steps = self._function.steps
        if not self._is_known(left) and not self._is_known(right):
            first = right if steps[right].has_data or not steps[left].has_data else left
            self._assign(first, self._signed(self._decades(-1, 1), 0.2))
        if self._is_known(left) and self._is_known(right):
            return
        known, other = (left, right) if self._is_known(left) else (right, left)
        size = self._size(known) if steps[known].has_data else self._value(known)
        if not divides:
            self._assign(other, wanted / size)
        else:
            self._assign(other, size / wanted if other == right else wanted * size)

    def _assign_sum(self, left: int, right: int, wanted: Values, adds: bool, compares: bool) -> None:
        steps = self._function.steps
        if not self._is_known(left) and not self._is_known(right):
            self._assign(right if steps[right].has_data and not steps[left].has_data else left, wanted)
        known, other = (left, right) if self._is_known(left) else (right, left)
        if not steps[known].parameters.isdisjoint(self._function.linear):
            self._assign(other, self._signed(wanted))
            return
        size = self._signed(self._size(known) * self._decades(-1.7, 1.5), 0.3)
        if steps[known].has_data and not steps[other].has_data:
            at_row = np.broadcast_to(self._value(known), (*self._shape[:2], _ROWS_SEEN + 2))[..., 1:2]
            near = at_row + self._signed(
                self._size(known) * self._decades(-3, -1) * (0.01 if compares else 1)
            )
            chance, cancelling = (0.35, -near) if adds else (0.7, near)
            size = np.where(self._chance(1 if compares else chance), cancelling, size)
        self._assign(other, size)
