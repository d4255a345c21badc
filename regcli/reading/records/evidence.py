"""The moments of a block's rows, between the rows that may summarise them."""

import math
from collections.abc import Sequence

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.reading.cells.converted import Converted
from regcli.reading.records.proofs import NO_ROWS, Moments, Span

_NEAR_ZERO = 0.01


class Evidence:
    """Some columns of numbers."""

    def __init__(self, columns: Sequence[Converted]) -> None:
        self._columns = [
            (*column.numbers.rough, np.broadcast_to(column.exponents, len(column.numbers)))
            for column in columns
        ]

    def row(self, row: int) -> Span:
        cells = (
            (float(values[row]) / divisor, int(powers[row])) for values, divisor, powers in self._columns
        )
        return Span(1, [Moments.of(value, 10.0**power) for value, power in cells])

    def spans(self, counted: Mask, start: int, end: int, cuts: Sequence[int]) -> list[Span]:
        """The counted rows from `start` to `end`, in the pieces that the rows at `cuts` part them into."""
        edges = zip([start, *(cut + 1 for cut in cuts)], [*cuts, end])
        return [self._span(counted[first:last], slice(first, last)) for first, last in edges]

    def _span(self, counted: Mask, rows: slice) -> Span:
        count = int(np.count_nonzero(counted))
        if not count:
            return NO_ROWS
        chosen = slice(None) if count == len(counted) else counted
        with np.errstate(over="ignore", invalid="ignore"):
            columns = [
                _moments(values[rows][chosen], by, powers[rows], chosen)
                for values, by, powers in self._columns
            ]
        return Span(count, columns)


def _moments(values: Floats, divisor: float, powers: Ints, chosen: "Mask | slice") -> Moments:
    total = float(values.sum())
    if math.isnan(total):
        values = values[~np.isnan(values)]
        total = float(values.sum())
    if not len(values):
        return Moments()
    # Cells that all have the same number of decimals share one exponent.
    power = powers[chosen].min() if powers.strides[0] else powers[0]
    low, high = float(values.min()) / divisor, float(values.max()) / divisor
    # Squares about zero are quicker, and will do unless the numbers are far from it for their spread.
    origin = 0 if high - low > _NEAR_ZERO * max(high, -low) else total / len(values)
    deviations = values - origin if origin else values
    offset = total / len(values) - origin
    squares = max(float(deviations @ deviations) - len(values) * offset * offset, 0) / divisor**2
    return Moments(len(values), total / divisor, squares, low, high, 10.0 ** int(power))
