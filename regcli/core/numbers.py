"""A column of numbers: doubles for looking at, and the exact values for summing."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.exact import Exact
from regcli.lazy import lazy

# 10^22 is the last power of ten that a double holds.
POWERS = np.array([float(10**places) for places in range(23)])
# Below this, value · 10^d rounds to the right whole number.
_LARGEST_WHOLE = 2.0**51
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


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Scaled(Numbers):
    """Row r is whole[r] / 10^places / per, as a day is so many seconds."""

    whole: Floats
    places: int = 0
    per: int = 1

    @classmethod
    def from_doubles(cls, values: Floats) -> "Scaled | None":
        """The decimals that the doubles print as, if those are all short. NaN is missing."""
        largest = max(np.fmax.reduce(values, initial=1e-30), -np.fmin.reduce(values, initial=0))
        powers = POWERS[_LARGEST_WHOLE / largest > POWERS, None]
        first = values[:_PROBE]
        places, probe = 0, first[~np.isnan(first)]
        while True:
            fitting = (np.rint(probe * powers[places:]) / powers[places:] == probe).all(axis=1)
            if not fitting.any():
                return None
            places += int(fitting.argmax())
            whole = values * POWERS[places]
            np.rint(whole, out=whole)
            wrong = values[whole / POWERS[places] != values]
            probe = wrong[~np.isnan(wrong)][:_PROBE]
            if not len(probe):
                return cls(whole, places)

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


def _all_tens(whole: Floats) -> bool:
    integers = whole.astype(np.int64)
    return bool((integers // 10 * 10 == integers).all())
