"""The one rounding from big integers to doubles. A result that no double can hold is an OverflowError."""

import math
import sys
from fractions import Fraction

import numpy as np

from regcli.arrays import BigInts, Floats
from regcli.core.exact import ONE

_SMALLEST = sys.float_info.min


def quotient(top: int, bottom: int) -> float:
    """Correctly rounded; NaN if `bottom` is zero."""
    if not bottom:
        return math.nan
    value = top / bottom
    if top and -_SMALLEST < value < _SMALLEST:
        raise OverflowError
    return value


def root(top: int, bottom: int) -> float:
    """√(top / bottom), also where the square is beyond the range of doubles."""
    if not bottom:
        return math.nan
    half = (top.bit_length() - bottom.bit_length()) // 2
    square = top / (bottom << 2 * half) if half > 0 else (top << -2 * half) / bottom
    value = math.ldexp(math.sqrt(square), half)
    if top and value < _SMALLEST:
        raise OverflowError
    return value


def nearest(value: Fraction) -> float:
    """The nearest double, or NaN for a number beyond their range."""
    try:
        return quotient(value.numerator, value.denominator)
    except OverflowError:
        return math.nan


_quotients = np.frompyfunc(quotient, 2, 1)


def ratio(top: BigInts, bottom: "BigInts | int", scale: Fraction = ONE) -> Floats:
    """scale · top / bottom, for arrays."""
    tops, bottoms = np.asarray(top, object) * scale.numerator, np.asarray(bottom, object) * scale.denominator
    with np.errstate(all="ignore"):
        return np.asarray(_quotients(tops, np.asarray(bottoms, object)), float)


def exponent(value: Fraction) -> int:
    """About log₂ of the value."""
    return value.numerator.bit_length() - value.denominator.bit_length()
