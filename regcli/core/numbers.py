"""A column of numbers: doubles for looking at, and the exact values for summing."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.exact import Exact
from regcli.lazy import lazy

# 10^22 is the last power of ten that a double holds.
POWERS = np.array([float(10**places) for places in range(23)])
# By the bytes in a float.
_FRACTION_BITS = {2: 10, 4: 23, 8: 52}
_POWER_LIST = POWERS.tolist()
EXACT_WHOLE = 1 << 53
# So many values are tried before a whole column is.
_PROBE = 32


class Numbers(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Ints) -> "Numbers": ...

    @abstractmethod
    def _values(self) -> Floats: ...

    @abstractmethod
    def _exact(self) -> Exact: ...

    @lazy
    def values(self) -> Floats:
        """The nearest doubles; NaN where a cell is missing."""
        return self._values()

    @lazy
    def exact(self) -> Exact:
        """The numbers without rounding. None may be missing."""
        return self._exact()

    @property
    def local(self) -> Floats:
        """For dates, the days by the clock of their own time zone."""
        return self.values

    @property
    def latest(self) -> tuple[float, float]:
        """For dates, the latest, and the days by which its clock is ahead of UTC."""
        return float(np.fmax.reduce(self.values, initial=-np.inf)), 0.0

    @property
    def rough(self) -> tuple[Floats, float]:
        """Doubles that are at hand, and what to divide them by to get the values to 15 digits."""
        return self.values, 1.0

    @lazy
    def rough_extent(self) -> tuple[float, float]:
        doubles = self.rough[0]
        return float(doubles.min(initial=np.inf)), float(doubles.max(initial=-np.inf))

    @property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest value; NaN if any is missing."""
        (low, high), divisor = self.rough_extent, self.rough[1]
        return low / divisor, high / divisor

    @property
    def complete(self) -> bool:
        return not math.isnan(self.rough_extent[0])

    @property
    def gaps(self) -> Mask:
        return np.isnan(self.rough[0])


@dataclass(eq=False, repr=False)
class Doubles(Numbers):
    """Doubles, each taken as the binary fraction that it is."""

    doubles: Floats

    def __len__(self) -> int:
        return len(self.doubles)

    def take(self, rows: Ints) -> "Doubles":
        return Doubles(self.doubles.take(rows))

    def _values(self) -> Floats:
        return self.doubles

    def _exact(self) -> Exact:
        return Exact.from_binary(self.doubles)


@dataclass(eq=False, repr=False)
class Scaled(Numbers):
    """Row r is whole[r] / 10^places / per, as a day is so many seconds."""

    whole: Floats
    places: int = 0
    per: int = 1

    @classmethod
    def rounded(cls, floats: Floats, places: int) -> "Scaled":
        """Floats that are known to be decimals of so many places."""
        whole = np.multiply(floats, POWERS[places], dtype=float)
        return cls(np.rint(whole, out=whole), places)

    def __len__(self) -> int:
        return len(self.whole)

    def take(self, rows: Ints) -> "Scaled":
        return Scaled(self.whole.take(rows), self.places, self.per)

    @property
    def rough(self) -> tuple[Floats, float]:
        return self.whole, float(10**self.places * self.per)

    def _values(self) -> Floats:
        # Both are exact, so the quotient is the nearest double.
        return self.whole / self.rough[1]

    def _exact(self) -> Exact:
        """In the coarsest unit, so that 2.50 and 2.5 give the same classes in a table."""
        whole, places = self.whole, self.places
        largest = max(-self.rough_extent[0], self.rough_extent[1], 0.0)
        while places and _all_tens(whole[:_PROBE]) and _all_tens(whole):
            whole, largest, places = whole / 10, largest / 10, places - 1
        return Exact.from_whole(whole, largest, Fraction(1, 10**places * self.per))


@dataclass(eq=False, repr=False)
class LongIntegers(Numbers):
    """As Scaled, for 64-bit integers that no double holds, such as timestamps in nanoseconds."""

    whole: Ints
    missing: Mask
    places: int = 0
    per: int = 1

    def __len__(self) -> int:
        return len(self.whole)

    def take(self, rows: Ints) -> "LongIntegers":
        return LongIntegers(self.whole.take(rows), self.missing.take(rows), self.places, self.per)

    def _values(self) -> Floats:
        units, rest = np.divmod(self.whole, divisor := 10**self.places * self.per)
        return np.where(self.missing, np.nan, units + rest / divisor)

    def _exact(self) -> Exact:
        high = np.zeros(len(self), np.int64) if self.whole.dtype.kind == "u" else self.whole >> 63
        words = np.array([self.whole.view(np.int64), high])
        return Exact.from_words(words, 64, Fraction(1, 10**self.places * self.per))


@dataclass(eq=False, repr=False)
class Zoned(Numbers):
    """Moments in UTC, each with the days by which its own clock is ahead."""

    moments: Numbers
    offsets: Floats

    def __len__(self) -> int:
        return len(self.moments)

    def take(self, rows: Ints) -> "Zoned":
        return Zoned(self.moments.take(rows), self.offsets.take(rows))

    @property
    def local(self) -> Floats:
        return self.values + self.offsets

    @property
    def latest(self) -> tuple[float, float]:
        last = super().latest[0]
        return last, float(self.offsets[self.values == last].max(initial=-np.inf))

    def _values(self) -> Floats:
        return self.moments.values

    def _exact(self) -> Exact:
        return self.moments.exact


def from_integers(whole: Ints, missing: "Mask | None" = None, places: int = 0, per: int = 1) -> Numbers:
    """Row r is whole[r] / 10^places / per."""
    if max(int(whole.max(initial=0)), -int(whole.min(initial=0))) >= EXACT_WHOLE:
        return LongIntegers(whole, np.zeros(len(whole), bool) if missing is None else missing, places, per)
    doubles = whole.astype(float)
    if missing is not None:
        doubles[missing] = np.nan
    return Scaled(doubles, places, per)


def largest_size(floats: Floats) -> float:
    return max(float(np.fmax.reduce(floats, initial=0)), -float(np.fmin.reduce(floats, initial=0)))


def most_places(largest: float, dtype: "np.dtype[Any]") -> int:
    """Up to this many, a float times a power of ten rounds to the right whole number."""
    room = 2.0 ** (_FRACTION_BITS[dtype.itemsize] - 1) / max(largest, 1e-30)
    return bisect_left(_POWER_LIST, room) - 1


def decimal_places(floats: Floats, largest: float | None = None) -> int | None:
    """The places of the decimals that the floats print as, if those are all short. NaN is missing."""
    limit = most_places(largest_size(floats) if largest is None else largest, floats.dtype)
    places, probe = 0, floats[:_PROBE]
    while True:
        powers = POWERS[places : limit + 1, None]
        failing: list[bool] = np.logical_or.reduce(_misfits(probe, powers), axis=1).tolist()
        if all(failing):
            return None
        places += failing.index(False)
        if len(probe) == len(floats):
            return places
        probe = floats[_misfits(floats, POWERS[places : places + 1])][:_PROBE]
        if not len(probe):
            return places


def _misfits(floats: Floats, powers: Floats) -> Mask:
    """Where a float is not the nearest to any whole number over the power."""
    decimals = floats * powers
    np.rint(decimals, out=decimals)
    decimals /= powers
    misfits = decimals.astype(floats.dtype, copy=False) != floats
    return misfits & (floats == floats)


def _all_tens(whole: Floats) -> bool:
    integers = whole.astype(np.int64)
    return bool((integers // 10 * 10 == integers).all())
