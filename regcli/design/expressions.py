"""Arithmetic on columns. Sums, products and whole powers are exact; the rest is done in doubles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from regcli.arrays import Floats
from regcli.core.exact import Exact
from regcli.core.numbers import Numbers

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Constant:
    """`text` is an unsigned decimal."""

    text: str


@dataclass(frozen=True)
class Call:
    """One of FUNCTIONS, or "-" for negation."""

    function: str
    argument: "Expression"


@dataclass(frozen=True)
class Operation:
    operator: str
    left: "Expression"
    right: "Expression"


Expression: TypeAlias = Variable | Constant | Call | Operation


class OutOfDomain(Exception):
    def __init__(self, row: int, expression: Expression) -> None:
        self.row, self.expression = row, expression


def variables(expression: Expression | None) -> list[str]:
    match expression:
        case Variable(name):
            return [name]
        case Call(_, argument):
            return variables(argument)
        case Operation(_, left, right):
            return list(dict.fromkeys(variables(left) + variables(right)))
    return []


def raised(base: Expression, power: int) -> Expression:
    return Operation("^", base, Constant(str(power)))


def whole_power(expression: Expression) -> int:
    """k if the expression is something to a whole power k of 1 or more, and otherwise 0."""
    match expression:
        case Operation("^", _, Constant(text)) if Fraction(text).denominator == 1:
            return int(Fraction(text))
    return 0


def degree(expression: Expression) -> int:
    """How many numbers are multiplied together in the exact value."""
    if not isinstance(expression, Operation):
        return degree(expression.argument) if isinstance(expression, Call) else 1
    if expression.operator == "^":
        return degree(expression.left) * max(whole_power(expression), 1)
    sides = [degree(side) for side in (expression.left, expression.right) if not isinstance(side, Constant)]
    return max(sum(sides) if expression.operator == "*" else max(sides, default=1), 1)


def written(expression: Expression, spell: Callable[[str], str] = str, binding: int = 0) -> str:
    match expression:
        case Variable(name):
            return spell(name)
        case Constant(text):
            return text
        case Call("-", argument):
            text, own = "-" + written(argument, spell, 3), 2
        case Call(function, argument):
            return f"{function}({written(argument, spell)})"
        case Operation(operator, left, right):
            own = _BINDING[operator]
            between = f" {operator} " if own == 1 else operator
            text = written(left, spell, own + (operator == "^")) + between + written(right, spell, own + 1)
    return f"({text})" if own < binding else text


def values(expression: Expression, numbers: Mapping[str, Numbers], rows: int, strict: bool = True) -> Floats:
    """The doubles. Raises for the first row that has no finite value or, if not `strict`, gives it NaN."""
    match expression:
        case Variable(name):
            return numbers[name].values
        case Constant(text):
            return np.broadcast_to(float(text), rows)
        case Call(name, argument):
            function, operands = FUNCTIONS.get(name, np.negative), [argument]
        case Operation(operator, left, right):
            function, operands = _OPERATORS[operator], [left, right]  # type: ignore[assignment]
    with np.errstate(all="ignore"):
        result = function(*(values(operand, numbers, rows, strict) for operand in operands))
    if not (finite := np.isfinite(result)).all():
        if not strict:
            return np.where(finite, result, np.nan)
        raise OutOfDomain(int(finite.argmin()), expression)
    return result


class ExactValues:
    """The exact values of expressions on one chunk. Each part is computed once, so x^3 builds on x^2."""

    def __init__(self, numbers: Mapping[str, Numbers], rows: int) -> None:
        self._numbers, self._rows = numbers, rows
        self._known: dict[Expression, Exact] = {}

    def of(self, expression: Expression) -> Exact:
        if expression not in self._known:
            self._known[expression] = self._compute(expression)
        return self._known[expression]

    def _compute(self, expression: Expression) -> Exact:
        match expression:
            case Variable(name):
                return self._numbers[name].exact
            case Constant(text):
                return Exact.constant(Fraction(text), self._rows)
            case Call("-", argument):
                return -self.of(argument)
            case Operation("+", left, right):
                return self.of(left) + self.of(right)
            case Operation("-", left, right):
                return self.of(left) + -self.of(right)
            case Operation("*", left, right):
                return self.of(left) * self.of(right)
            case Operation("/", left, Constant(text)) if Fraction(text):
                return self.of(left).scaled(1 / Fraction(text))
            case Operation("^", left, _) if power := whole_power(expression):
                lower = Operation("^", left, Constant(str(power - 1)))
                return self.of(lower) * self.of(left) if power > 1 else self.of(left)
        return Exact.from_binary(values(expression, self._numbers, self._rows))


def inverse(expression: Expression) -> Callable[[Floats], Floats] | None:
    """For a one-to-one function of a single column, the way back to that column."""
    match expression:
        case Call("log" | "log10" | "log2" as name, Variable()):
            return lambda y: np.exp(y / FUNCTIONS[name](np.e))
        case Call("sqrt", Variable()):
            return lambda y: np.maximum(y, 0) ** 2
        case Call("exp", Variable()):
            return np.log
        case Operation("/", Constant(text), Variable()):
            return lambda y: float(text) / y
        case Operation("^", Variable(), Constant(text)) if float(text):
            return lambda y: y ** (1 / float(text))
    return None
