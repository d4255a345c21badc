"""Decimal numbers with all their digits, as they were typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import zip_longest

import numpy as np

from regcli import arrow
from regcli.arrays import Floats, Ints, Mask
from regcli.core.exact import Exact
from regcli.core.numbers import EXACT_WHOLE, POWERS, Numbers, Scaled
from regcli.lazy import lazy

PART_DIGITS = 16
_PART = 10**PART_DIGITS
_LEAST = -9999
_TENS = 10 ** np.arange(13)
_FIVES = np.array([5**places for places in range(len(POWERS))], np.uint64)


@dataclass(eq=False, repr=False)
class Decimals(Numbers):
    """Row r is signs[r] · Σ parts[i][r] · 10^(16i + exponents[r]). A missing cell has NaN for its sign.

    Parts are unsigned. `exponents` and `signs` may hold one item that stands for all.
    """

    parts: Sequence[Ints]
    exponents: Ints
    signs: Floats

    @classmethod
    def missing(cls, count: int) -> "Decimals":
        return cls([np.zeros(count, np.uint64)], np.zeros(1, np.int16), np.array([np.nan]))

    def __len__(self) -> int:
        return len(self.parts[0])

    def take(self, rows: "Ints | slice") -> "Decimals":
        exponents = self.exponents if len(self.exponents) == 1 else self.exponents[rows]
        signs = self.signs if len(self.signs) == 1 else self.signs[rows]
        return Decimals([part[rows] for part in self.parts], exponents, signs)

    def patched(self, rows: Ints, other: "Decimals") -> "Decimals":
        """With the other numbers in the given rows."""
        parts = []
        for own, new in zip_longest(self.parts, other.parts):
            parts.append(np.zeros(len(self), np.uint64) if own is None else own.copy())
            parts[-1][rows] = 0 if new is None else new
        exponents = np.broadcast_to(self.exponents, len(self)).copy()
        signs = np.broadcast_to(self.signs, len(self)).copy()
        exponents[rows], signs[rows] = other.exponents, other.signs
        return Decimals(parts, exponents, signs)

    def without(self, rows: Ints, sign: float = np.nan) -> "Decimals":
        """With the given rows missing, or zero if they have a sign."""
        return self.patched(rows, replace(Decimals.missing(len(rows)), signs=np.array([sign])))

    def within_range(self) -> "tuple[Decimals, Ints]":
        """With zero for what is too small for a double and missing for what is too large; and those rows."""
        infinite = np.flatnonzero(np.isinf(self.values))
        return self.without(np.flatnonzero(self.values == 0), 1).without(infinite), infinite

    def simplified(self) -> Numbers:
        """The same numbers, in the form that is quickest to use."""
        parts = list(self.parts)
        while len(parts) > 1 and not parts[-1].any():
            parts.pop()
        if len(parts) == 2 and parts[1].max() < (1 << 64) // _PART:
            parts = [parts[1] * np.uint64(_PART) + parts[0]]
        low = int(self.exponents.min(initial=0))
        high = int(self.exponents.max(initial=_LEAST))
        largest, shift = int(parts[0].max(initial=0)), max(high - low, 0)
        if len(parts) == 1 and largest < EXACT_WHOLE and max(-low, shift) < len(POWERS):
            whole = parts[0].view(np.int64).astype(float)
            if shift:
                whole *= POWERS.take(self.exponents - low)
            if largest * 10**shift < EXACT_WHOLE or whole.max() < EXACT_WHOLE:
                if len(self.signs) != 1 or self.signs[0] != 1:
                    whole *= self.signs
                    # Adding zero turns -0 into 0.
                    whole += 0.0
                return Scaled(whole, -low)
        return Decimals(parts, self.exponents, self.signs)

    @lazy
    def _nearly(self) -> Floats:
        top = self.parts[-1]
        # Signed integers become doubles several times as fast.
        size = (top.view(np.int64) if top.max(initial=0) < 1 << 63 else top).astype(float)
        for part in self.parts[-2::-1]:
            size = size * _PART + part
        # In two steps, since a long cell may need a power of ten that no double holds.
        low = int(self.exponents.min(initial=0))
        high = int(self.exponents.max(initial=0))
        if low < -300:
            return size * 10.0 ** (self.exponents // 2) * 10.0 ** -(-self.exponents // 2) * self.signs
        size *= (10.0 ** np.arange(low, high + 1)).take(self.exponents - low)
        size *= self.signs
        return size

    @property
    def rough(self) -> tuple[Floats, float]:
        return self._nearly, 1.0

    @lazy
    def extent(self) -> tuple[float, float]:
        low, high = self.rough_extent
        if not self.complete or not len(self):
            return low, high
        ends = (self._nearly <= low + abs(low) * 1e-14) | (self._nearly >= high - abs(high) * 1e-14)
        values = self.take(np.flatnonzero(ends)).values
        return float(values.min()), float(values.max())

    def _values(self) -> Floats:
        places = np.broadcast_to(-self.exponents, len(self))
        values = _quotients(self.parts[0], places.clip(0, len(POWERS) - 1))
        hard = (places < 0) | (places >= len(POWERS))
        for part in self.parts[1:]:
            hard |= part != 0
        if hard.any():
            values[hard] = self._parsed(hard)
        return values * self.signs + 0.0

    def _parsed(self, rows: Mask) -> Floats:
        digits = [arrow.written(part[rows]) for part in reversed(self.parts)]
        padded = [arrow.compute("ascii_lpad", part, width=PART_DIGITS, padding="0") for part in digits]
        exponents = arrow.written(np.broadcast_to(self.exponents, len(self))[rows])
        return arrow.floats(arrow.join([arrow.join(padded, ""), exponents], "e").cast("float64"))

    def _exact(self) -> Exact:
        # A coarse ladder of units lets the limbs of different chunks share their sums.
        low = int(self.exponents.min(initial=0)) // 2 * 2
        shifts, steps = self.exponents - low, None
        if shifts.max(initial=0) >= len(_TENS):
            steps, shifts = np.divmod(shifts, len(_TENS))
        factors = _TENS.take(shifts) * self.signs.astype(np.int64)
        exact = Exact.from_products(self.parts[-1], factors)
        for part in self.parts[-2::-1]:
            exact = exact * Exact.from_integers([_PART]) + Exact.from_products(part, factors)
        if steps is not None:
            powers = Exact.from_integers([10 ** (step * len(_TENS)) for step in range(int(steps.max()) + 1)])
            exact *= Exact(powers.limbs.take(steps, axis=1))
        return exact.scaled(Fraction(10) ** low)


def _quotients(digits: Ints, places: Ints) -> Floats:
    """The doubles nearest to digits / 10^places.

    A first quotient by 5^places is off by a few units in its last place. Its remainder is small, so 64-bit
    arithmetic gives that exactly though it wraps around, and one correction finishes the job.
    """
    fives = _FIVES.take(places)
    first = digits / fives
    shifts = np.maximum(53 - np.frexp(first)[1], 0)
    whole = np.minimum(np.ldexp(first, shifts), np.nextafter(2.0**64, 0))
    remainder = (digits << shifts.astype(np.uint64)) - whole.astype(np.uint64) * fives
    return np.ldexp(whole + remainder.view(np.int64) / fives, -shifts - places.astype(np.int32))
