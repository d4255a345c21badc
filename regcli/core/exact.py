"""Columns of numbers held exactly, in pieces small enough for floating point to multiply without error."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from regcli.arrays import Floats, Ints

LIMB_BITS = 20
LIMB = 1 << LIMB_BITS
ONE = Fraction(1)
# The ladder of units has a rung at 2^8, so that values of up to a few hundred do not start a limb and waste
# it.
_RUNG = 8
_JUST_ONE = np.float64(1).tobytes()


@dataclass(eq=False, repr=False)
class Exact:
    """Row r has the value unit · Σ limbs[i, r] · 2^(20i). Limbs are whole and at most 2^20 in size."""

    limbs: Floats
    unit: Fraction = ONE

    @classmethod
    def constant(cls, value: Fraction, rows: int) -> "Exact":
        return (
            cls(np.ndarray((1, rows), float, _JUST_ONE, strides=(0, 0)), value)
            if value
            else cls(np.zeros((1, rows)))
        )

    @classmethod
    def from_whole(cls, whole: Floats, largest: float, unit: Fraction = ONE) -> "Exact":
        """Whole numbers held in doubles, none larger in size than `largest`."""
        return cls(_cut(whole, 0, int(largest).bit_length()), unit)

    @classmethod
    def from_binary(cls, values: Floats) -> "Exact":
        """Finite doubles, each taken as the binary fraction that it is."""
        size = np.abs(values)
        largest = size.max(initial=0)
        if not largest:
            return cls(size[None])
        smallest = size.min() or size[size > 0].min()
        # Units on a fixed ladder let the limbs of different chunks share their sums.
        low = (math.frexp(smallest)[1] - 53 - _RUNG) // LIMB_BITS * LIMB_BITS + _RUNG
        limbs = _cut(values, low, math.frexp(largest)[1])
        while not (limbs[0, 0] or limbs[0].any()):
            limbs, low = limbs[1:], low + LIMB_BITS
        return cls(limbs, Fraction(2) ** low)

    @classmethod
    def from_words(cls, words: Ints, bits: int, unit: Fraction) -> "Exact":
        """Signed integers of at most `bits` bits, as rows of 64-bit words with the lowest first."""
        limbs = np.empty((max(1, -(-bits // LIMB_BITS)), words.shape[1]))
        for index, limb in enumerate(limbs):
            word, shift = divmod(index * LIMB_BITS, 64)
            part = words[word] >> shift
            if shift >= 64 - LIMB_BITS and word + 1 < len(words):
                part &= (1 << 64 - shift) - 1
                part |= words[word + 1] << 64 - shift
            # The top limb keeps the sign.
            limb[:] = part if index == len(limbs) - 1 else part & LIMB - 1
        return cls(limbs, unit)

    @classmethod
    def from_products(cls, unsigned: Ints, factors: Ints, unit: Fraction = ONE) -> "Exact":
        """Unsigned 64-bit integers times signed ones of up to 42 bits."""
        largest = int(unsigned.max(initial=0))
        bits = (largest * max(int(factors.max(initial=1)), -int(factors.min(initial=0)))).bit_length()
        limbs = np.empty((max(1, -(-bits // LIMB_BITS)), len(unsigned)))
        carry = np.zeros(len(unsigned), np.int64)
        for index, limb in enumerate(limbs):
            if largest >> index * LIMB_BITS:
                piece = (unsigned >> np.uint64(index * LIMB_BITS)).view(np.int64)
                piece &= LIMB - 1
                piece *= factors
                carry += piece
            # The top limb keeps the sign.
            limb[:] = carry if index == len(limbs) - 1 else carry & LIMB - 1
            carry >>= LIMB_BITS
        return cls(limbs, unit)

    @classmethod
    def from_integers(cls, integers: Sequence[int], unit: Fraction = ONE) -> "Exact":
        bits = max(map(int.bit_length, integers), default=0)
        width = bits // 64 + 2
        packed = b"".join(value.to_bytes(8 * width, "little", signed=True) for value in integers)
        return cls.from_words(np.frombuffer(packed, "<i8").reshape(-1, width).T, bits, unit)

    @property
    def rows(self) -> int:
        return self.limbs.shape[1]

    def take(self, rows: "slice | Ints") -> "Exact":
        return Exact(self.limbs[:, rows], self.unit)

    def scaled(self, factor: Fraction) -> "Exact":
        return Exact(self.limbs, self.unit * factor)

    def signs(self) -> Floats:
        """Of a sum or a product, whose limbs have been carried: that of the top limb that is not zero."""
        signs = np.zeros(self.rows)
        for limb in self.limbs:
            signs = np.where(limb != 0, np.sign(limb), signs)
        return signs if self.unit > 0 else -signs

    def __neg__(self) -> "Exact":
        return Exact(-self.limbs, self.unit)

    def __mul__(self, other: "Exact") -> "Exact":
        product = np.zeros((len(self.limbs) + len(other.limbs) + 1, self.rows))
        for index, limb in enumerate(other.limbs):
            product[index : index + len(self.limbs)] += self.limbs * limb
        return Exact(_carry(product), self.unit * other.unit)

    def __add__(self, other: "Exact") -> "Exact":
        unit = common_unit([self.unit, other.unit])
        parts = [(side * Exact.from_integers([int(side.unit / unit)])).limbs for side in (self, other)]
        total = np.zeros((max(map(len, parts)) + 1, self.rows))
        for part in parts:
            total[: len(part)] += part
        return Exact(_carry(total), unit)


def common_unit(units: Iterable[Fraction]) -> Fraction:
    """The largest number of which every unit is a whole multiple."""
    units = list(units)
    if len(units) == 1 and units[0].numerator > 0:
        return units[0]
    return Fraction(math.gcd(*(u.numerator for u in units)) or 1, math.lcm(*(u.denominator for u in units)))


def _cut(values: Floats, low: int, high: int) -> Floats:
    """The limbs of multiples of 2^low that are smaller than 2^high."""
    count = max(1, -((low - high) // LIMB_BITS))
    if count == 1 and not low:
        return values[None]
    limbs = np.empty((count, len(values)))
    rest, taken = limbs[0], np.empty(len(values))
    for index in range(count - 1, 0, -1):
        limb, place = limbs[index], low + index * LIMB_BITS
        np.trunc(_shift(values, -place, limb), out=limb)
        values = np.subtract(values, _shift(limb, place, taken), out=rest)
    if low:
        _shift(values, -low, rest)
    return limbs


def _shift(values: Floats, bits: int, out: Floats) -> Floats:
    return np.multiply(values, 2.0**bits, out=out) if abs(bits) < 1000 else np.ldexp(values, bits, out=out)


def _carry(sums: Floats) -> Floats:
    for index in range(len(sums) - 1):
        carry = np.trunc(sums[index] * (1 / LIMB))
        sums[index] -= carry * LIMB
        sums[index + 1] += carry
    while len(sums) > 1 and not sums[-1].any():
        sums = sums[:-1]
    return sums
