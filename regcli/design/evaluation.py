"""The values of expressions. Sums, products and whole powers are exact; the rest is done in doubles."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from regcli.arrays import Floats
from regcli.core.exact import Exact
from regcli.core.numbers import Doubles, Numbers, Scaled
from regcli.design import calendar
from regcli.design.expressions import (
    COMPARISONS,
    DATE_PARTS,
    FUNCTIONS,
    Call,
    Constant,
    Expression,
    Operation,
    Quoted,
    Variable,
    parts,
    variables,
    whole_power,
    written,
)


def _both(left: Floats, right: Floats) -> Floats:
    """As in SQL: what is false on one side is false, even if the other side is not known."""
    return np.where((left == 0) | (right == 0), 0.0, left * right)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "and": _both,
    "or": lambda left, right: 1 - _both(1 - left, 1 - right),
}
UNARY = FUNCTIONS | {"-": np.negative, "not": lambda holds: 1 - holds}
TESTS = dict(zip(COMPARISONS, (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)))


class OutOfDomain(Exception):
    def __init__(self, row: int, expression: Expression) -> None:
        self.row, self.expression = row, expression


def values(expression: Expression, numbers: Mapping[str, Numbers], rows: int, strict: bool = True) -> Floats:
    """The doubles. Raises for the first row that has no finite value or, if not `strict`, gives it NaN.

    The outcome of a test on labels must be among the `numbers`, under the test as it is written.
    """
    function: Any
    match expression:
        case Variable(name):
            return numbers[name].values
        case Constant(text):
            return np.broadcast_to(float(text), rows)
        case Quoted(name, operator, texts, is_date=True):
            return _verdicts(operator, calendar.sides(numbers[name], texts[0]), 0)
        case Quoted():
            return numbers[written(expression)].values
        case Call("missing", argument):
            return np.isnan(values(argument, numbers, rows, strict=False)).astype(float)
        case Call(part, Variable(name)) if part in DATE_PARTS:
            return calendar.part_of(numbers[name], part)
        case Operation(operator, _, _) if operator in COMPARISONS:
            return _compared(expression, numbers, rows, strict)
        case Call(name, argument):
            function, operands = UNARY[name], [argument]
        case Operation(operator, left, right):
            function, operands = OPERATORS[operator], [left, right]
    with np.errstate(all="ignore"):
        result = function(*(values(operand, numbers, rows, strict) for operand in operands))
    if not (finite := np.isfinite(result)).all():
        if not strict:
            return np.where(finite, result, np.nan)
        raise OutOfDomain(int(finite.argmin()), expression)
    return result


def _verdicts(operator: str, left: Floats, right: "Floats | float") -> Floats:
    verdicts = TESTS[operator](left, right).astype(float)
    verdicts[np.isnan(left) | np.isnan(right)] = np.nan
    return verdicts


def _compared(comparison: Operation, numbers: Mapping[str, Numbers], rows: int, strict: bool) -> Floats:
    """In doubles, 0.1 + 0.2 would not be 0.3, and ids of 18 digits would equal their neighbours."""
    sides = comparison.left, comparison.right
    left, right = (values(side, numbers, rows, strict) for side in sides)
    verdicts = _verdicts(comparison.operator, left, right)
    columns = {name: numbers[name] for name in variables(comparison)}
    if not all(map(_is_exact, sides)) or any(isinstance(each, Doubles) for each in columns.values()):
        return verdicts
    if any(isinstance(part, Operation) for side in sides for part in parts(side)):
        doubtful = np.flatnonzero(~np.isnan(verdicts))
    elif all(isinstance(each, Scaled) for each in columns.values()):
        return verdicts
    else:
        # Rounding keeps order, so only a tie can be wrong.
        doubtful = np.flatnonzero(left == right)
    if len(doubtful):
        exact = ExactValues({name: each.take(doubtful) for name, each in columns.items()}, len(doubtful))
        verdicts[doubtful] = TESTS[comparison.operator](exact.of(Operation("-", *sides)).signs(), 0)
    return verdicts


def _is_exact(expression: Expression) -> bool:
    match expression:
        case Call("-", argument):
            return _is_exact(argument)
        case Operation("+" | "-" | "*", left, right):
            return _is_exact(left) and _is_exact(right)
        case Operation("/", left, Constant()):
            return _is_exact(left)
        case Operation("^", left, _) if whole_power(expression):
            return _is_exact(left)
    return isinstance(expression, Variable | Constant)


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
