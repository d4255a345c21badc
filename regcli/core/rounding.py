"""The one rounding from big integers to doubles. A result that no double can hold is an OverflowError."""

import math
import sys
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from regcli.arrays import BigInts, Floats
from regcli.core.exact import ONE

_SMALLEST = sys.float_info.min
_LARGEST_EXPONENT = -sys.float_info.min_exp - 1

bit_lengths: Callable[[BigInts], BigInts] = np.frompyfunc(int.bit_length, 1, 1)


def ratio(top: "BigInts | int", bottom: "BigInts | int", scale: Fraction = ONE) -> Floats:
    """scale · top / bottom, correctly rounded; NaN where `bottom` is zero."""
    tops, bottoms = _scaled(top, bottom, scale)
    undefined = bottoms == 0
    if undefined.any():
        tops, bottoms = np.where(undefined, 1, tops), np.where(undefined, 1, bottoms)
    with np.errstate(all="ignore"):
        values = np.asarray(tops / bottoms, float)
    tiny = np.abs(values) < _SMALLEST
    if tiny.any() and (tiny & (tops != 0)).any():
        raise OverflowError
    return np.where(undefined, np.nan, values)


def root(top: "BigInts | int", bottom: "BigInts | int", scale: Fraction = ONE) -> Floats:
    """The square root of that ratio, also where the ratio itself is beyond the range of doubles."""
    try:
        return np.sqrt(ratio(top, bottom, scale))
    except OverflowError:
        tops, bottoms = _scaled(top, bottom, scale)
    halves = np.asarray(bit_lengths(tops) - bit_lengths(bottoms), object) // 2
    halves = np.where(tops != 0, halves, 0)
    if np.abs(halves).max() > _LARGEST_EXPONENT:
        raise OverflowError
    squares = ratio(tops << np.maximum(-2 * halves, 0), bottoms << np.maximum(2 * halves, 0))
    return np.ldexp(np.sqrt(squares), halves.astype(int))


def _scaled(top: "BigInts | int", bottom: "BigInts | int", scale: Fraction) -> tuple[BigInts, BigInts]:
    tops, bottoms = np.asarray(top, object), np.asarray(bottom, object)
    if scale.numerator != 1:
        tops = np.asarray(tops * scale.numerator, object)
    if scale.denominator != 1:
        bottoms = np.asarray(bottoms * scale.denominator, object)
    return tops, bottoms


def nearest(value: Fraction) -> float:
    """The nearest double, or NaN for a number beyond their range."""
    try:
        double = float(value)
    except OverflowError:
        return math.nan
    return math.nan if value and abs(double) < _SMALLEST else double


def exponent(value: Fraction) -> int:
    """About log₂ of the value."""
    return value.numerator.bit_length() - value.denominator.bit_length()
