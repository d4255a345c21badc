"""The one rounding from big integers to doubles. A result that no double can hold is an OverflowError."""

import sys
from fractions import Fraction

import numpy as np

from regcli.arrays import BigInts, Floats
from regcli.core.exact import ONE


def ratio(top: BigInts, bottom: "BigInts | int", scale: Fraction = ONE) -> Floats:
    """scale · top / bottom, correctly rounded; NaN where `bottom` is zero."""
    bottom = np.asarray(bottom, object)
    undefined = bottom == 0
    top = np.where(undefined, 0, top * scale.numerator)
    result = np.asarray(top / (np.where(undefined, 1, bottom) * scale.denominator), float)
    result[np.broadcast_to(undefined, result.shape)] = np.nan
    if top[np.abs(result) < sys.float_info.min].any():
        raise OverflowError
    return result


def root(top: BigInts, bottom: "BigInts | int", scale: Fraction = ONE) -> Floats:
    """scale · √(top / bottom), also where the square is beyond the range of doubles."""
    half = exponent(scale)
    roots = np.sqrt(ratio(top, bottom, (scale / Fraction(2) ** half) ** 2))
    with np.errstate(over="ignore"):
        result = np.ldexp(roots, half)
    if np.isinf(result).any() or roots[result < sys.float_info.min].any():
        raise OverflowError
    return result


def exponent(value: Fraction) -> int:
    """About log₂ of the value."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def nearest(value: Fraction) -> float:
    """The nearest double, or NaN for a number beyond their range."""
    in_range = not value or sys.float_info.min <= abs(value) <= sys.float_info.max
    return float(value) if in_range else np.nan
