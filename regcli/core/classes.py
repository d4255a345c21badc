"""Equal classes on an axis, with edges that are exact decimals."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.lazy import lazy

_MOST_QC_CLASSES = 100


@dataclass(frozen=True)
class Classes:
    """Each class holds its lower edge (or its upper, if `right`), and the outermost edge is included."""

    start: Fraction
    width: Fraction
    count: int
    right: bool = False

    @property
    def end(self) -> Fraction:
        return self.start + self.count * self.width

    @lazy
    def edges(self) -> Floats:
        return np.array([float(self.start + index * self.width) for index in range(self.count + 1)])

    def midpoint(self, index: int) -> Fraction:
        return self.start + (index + Fraction(1, 2)) * self.width

    @property
    def midpoints(self) -> list[float]:
        return [float(self.midpoint(index)) for index in range(self.count)]

    def index(self, values: Floats) -> Ints:
        """The class of each value. Rounding keeps order, so comparing doubles compares the decimals."""
        # The nearest edge is certain in floating point; which side of it a value lies is then one comparison.
        position = values - self.edges[0]
        position /= float(self.width)
        nearest = np.rint(position, out=position).astype(np.intp)
        edge = self.edges.take(nearest, mode="clip")
        nearest -= values <= edge if self.right else values < edge
        return np.clip(nearest, 0, self.count - 1, out=nearest)


def decimal(value: float) -> Fraction:
    """The shortest decimal that reads back as this double."""
    return Fraction(repr(float(value)))


def round_width(rough: Fraction) -> Fraction:
    """1, 2 or 5 times a power of ten: the nearest by ratio."""
    power = Fraction(10) ** math.floor(math.log10(rough.numerator) - math.log10(rough.denominator))
    return min((power * step for step in (1, 2, 5, 10)), key=lambda width: max(width / rough, rough / width))


def by_width(low: Fraction, high: Fraction, width: Fraction, start: Fraction | None, right: bool) -> Classes:
    """From the class that holds `low`, or from `start`, to the one that holds `high`."""

    def holding(offset: Fraction) -> int:
        return math.ceil(offset / width) - 1 if right else math.floor(offset / width)

    start = holding(low) * width if start is None else start
    return Classes(start, width, max(holding(high - start), 0) + 1, right)


def by_sturges(low: Fraction, high: Fraction, n: int, start: Fraction | None, right: bool) -> Classes:
    """About 1 + log₂ n classes, on round edges."""
    width = round_width((high - (low if start is None else start) or abs(high) or 1) / Fraction(sturges(n)))
    start = math.floor(low / width) * width if start is None else start
    return Classes(start, width, max(math.ceil((high - start) / width), 1), right)


def sturges(n: int) -> int:
    return (n - 1).bit_length() + 1


def qc_width(low: Fraction, high: Fraction, n: int, unit: Fraction, count: int | None) -> Fraction:
    """The multiple of the measuring unit that gives about `count` classes: by default √n."""
    count = count or min(round(math.sqrt(n)), _MOST_QC_CLASSES)
    return max(math.floor((high - low) / count / unit + Fraction(1, 2)), 1) * unit
