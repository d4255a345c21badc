"""Expressions multiplied out, for those that are polynomials of a low degree."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from regcli.design.expressions import Call, Constant, Expression, Operation, Variable, whole_power

# The coefficient of each product of variables, whose names are sorted.
Polynomial: TypeAlias = dict[tuple[str, ...], Fraction]


class NotPolynomial(Exception):
    """Or not of so low a degree."""


def expanded(expression: Expression, most: int) -> Polynomial:
    """`most` is the highest degree that is wanted."""
    match expression:
        case Variable(name):
            return {(name,): Fraction(1)}
        case Constant(text):
            return {(): Fraction(text)}
        case Call("-", argument):
            return _scaled(expanded(argument, most), Fraction(-1))
        case Operation("+", left, right):
            return _sum(expanded(left, most), expanded(right, most))
        case Operation("-", left, right):
            return _sum(expanded(left, most), expanded(Call("-", right), most))
        case Operation("*", left, right):
            return product([left, right], most)
        case Operation("/", left, right) if divisor := expanded(right, 0).get(()):
            if len(expanded(right, 0)) == 1:
                return _scaled(expanded(left, most), 1 / divisor)
        case Operation("^", left, _) if power := whole_power(expression):
            return product([left] * power, most)
    raise NotPolynomial


def product(factors: Sequence[Expression], most: int) -> Polynomial:
    def times(left: Polynomial, right: Polynomial) -> Polynomial:
        parts = ({tuple(sorted(a + b)): p * q} for a, p in left.items() for b, q in right.items())
        result: Polynomial = reduce(_sum, parts, Polynomial())
        if max(map(len, result), default=0) > most:
            raise NotPolynomial
        return result

    return reduce(times, (expanded(each, most) for each in factors), {(): Fraction(1)})


def _sum(left: Polynomial, right: Polynomial) -> Polynomial:
    total = {names: left.get(names, Fraction(0)) + right.get(names, 0) for names in left | right}
    return {names: value for names, value in total.items() if value}


def _scaled(polynomial: Polynomial, factor: Fraction) -> Polynomial:
    return {names: value * factor for names, value in polynomial.items()}
