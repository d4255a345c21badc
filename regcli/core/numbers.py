"""A column of numbers as it was typed: doubles for looking at, and the exact decimals for summing."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow, Floats, Ints
from regcli.core.decimals import long_decimals, short_decimals
from regcli.core.exact import Exact
from regcli.lazy import lazy

# A cell this short has at most 15 digits, so its double identifies it.
SHORT_CELL = 15


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where a cell is missing. Each number is the shortest decimal of its double, unless:

    - `typed` holds the cells' text, because some have more digits than a double keeps;
    - `binary` says that the doubles are themselves the numbers;
    - `ticks` holds the numbers in another unit, as seconds do for days.
    """

    values: Floats
    typed: Arrow = None
    binary: bool = False
    ticks: "tuple[Numbers, Fraction] | None" = None

    @lazy
    def extent(self) -> tuple[float, float]:
        """The least and the greatest value; NaN if any is missing."""
        return float(self.values.min(initial=np.inf)), float(self.values.max(initial=-np.inf))

    @property
    def complete(self) -> bool:
        return not math.isnan(self.extent[0])

    def take(self, rows: Ints) -> "Numbers":
        typed = None if self.typed is None else arrow.take(self.typed, rows)
        ticks = self.ticks and (self.ticks[0].take(rows), self.ticks[1])
        return Numbers(self.values[rows], typed, self.binary, ticks)

    @lazy
    def exact(self) -> Exact:
        """The numbers without rounding. None may be missing."""
        if self.ticks:
            return self.ticks[0].exact.scaled(self.ticks[1])
        if self.binary:
            return Exact.from_binary(self.values)
        largest = max(-self.extent[0], self.extent[1], 0.0)
        if self.typed is not None:
            return long_decimals(self.typed, self.values, largest)
        return short_decimals(self.values, largest) or long_decimals(
            arrow.wrap(self.values).cast(pa.string()), self.values, largest
        )
