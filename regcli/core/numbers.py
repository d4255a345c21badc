"""A column of numbers as it was typed: doubles for looking at, and the exact decimals for summing."""

import math
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow, Floats, Ints
from regcli.core.exact import Exact

# A cell this short has at most 15 digits, so its double identifies it.
SHORT_CELL = 15
# Below this, value · 10^d rounds to the right whole number; 10^22 is the last power that a double holds.
_LARGEST_WHOLE = 2.0**51
_POWERS = np.array([float(10**places) for places in range(23)])
_DECIMAL128_DIGITS = 38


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

    @cached_property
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

    @cached_property
    def exact(self) -> Exact:
        """The numbers without rounding. None may be missing."""
        if self.ticks:
            return self.ticks[0].exact.scaled(self.ticks[1])
        if self.binary:
            return Exact.from_binary(self.values)
        largest = max(-self.extent[0], self.extent[1], 0.0)
        if self.typed is not None:
            return _from_text(self.typed, self.values, largest)
        return short_decimals(self.values, largest) or _from_text(
            arrow.wrap(self.values).cast(pa.string()), self.values, largest
        )


def short_decimals(values: Floats, largest: float) -> Exact | None:
    """The values as whole multiples of the coarsest power of ten, if they all have such a form."""
    powers = _POWERS[_LARGEST_WHOLE / max(largest, 1e-30) > _POWERS, None]
    places, probe = 0, values[:32]
    while True:
        fitting = (np.rint(probe * powers[places:]) / powers[places:] == probe).all(axis=1)
        if not fitting.any():
            return None
        places += int(fitting.argmax())
        power = _POWERS[places]
        whole = values * power
        np.rint(whole, out=whole)
        wrong = whole / power != values
        if not wrong.any():
            return Exact.from_whole(whole, round(largest * power), Fraction(1, 10**places))
        probe = values[wrong][:32]


def _from_text(text: Arrow, values: Floats, largest: float) -> Exact:
    data, offsets = arrow.text_parts(text)
    lengths = np.diff(offsets)
    # A coarse ladder of units lets the limbs of different chunks share their sums.
    places = -(-_decimal_places(text, data, offsets, values) // 2) * 2
    digits = places + math.floor(math.log10(largest or 1)) + 2
    if max(places, digits, lengths.max(initial=0)) <= _DECIMAL128_DIGITS:
        with suppress(pa.ArrowInvalid):
            words = arrow.view(text.cast(pa.decimal128(_DECIMAL128_DIGITS, places)), np.int64, 2)
            bits = int(largest * 10.0**places * (1 + 1e-9)).bit_length()
            return Exact.from_words(words.reshape(-1, 2), bits, Fraction(1, 10**places))
    # What underflows a double is zero here too.
    ratios = [
        Decimal(cell.decode()).as_integer_ratio() if value else (0, 1)
        for cell, value in zip(arrow.cells(text), values.tolist())
    ]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    wholes = [top * (scale // bottom) for top, bottom in ratios]
    step = math.gcd(*wholes) or 1
    return Exact.from_integers([whole // step for whole in wholes], Fraction(step, scale))


def _decimal_places(text: Arrow, data: Ints, offsets: Ints, values: Floats) -> int:
    """Enough decimal places for every cell."""
    point = arrow.view(arrow.compute("find_substring", text, pattern="."), np.int32)
    places = (np.diff(offsets) - point - 1) * (point >= 0)
    exponents = np.flatnonzero(data > ord("9"))
    if len(exponents):
        rows = np.searchsorted(offsets, exponents, "right") - 1
        size = np.abs(values[rows])
        digits = exponents - offsets[rows] - (point[rows] >= 0)
        places[rows] = digits - np.floor(np.log10(size + (size == 0)))
    return int(places.max(initial=0))
