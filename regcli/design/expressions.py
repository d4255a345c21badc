"""Arithmetic and conditions on columns, as trees."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from regcli.arrays import Floats

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "log": np.log,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
}
LOGARITHMS = "log", "ln", "log10", "log2"
DATE_PARTS = "year", "month", "weekday", "hour"
COMPARISONS = "==", "!=", "<", "<=", ">", ">="
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_NOT, _COMPARED, _NEGATED = 3, 4, 7


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Constant:
    """`text` is an unsigned decimal."""

    text: str


@dataclass(frozen=True)
class Call:
    """One of FUNCTIONS or DATE_PARTS, "missing", "not", or "-" for negation."""

    function: str
    argument: "Expression"


@dataclass(frozen=True)
class Operation:
    """Arithmetic, one of COMPARISONS, "and" or "or". What holds is 1, and what does not is 0."""

    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Quoted:
    """A column compared with some text, as a date or as a label; or with the labels of an `other` column.

    Several texts are alternatives. An empty one stands for a missing label.
    """

    name: str
    operator: str
    texts: tuple[str, ...]
    is_date: bool = False
    other: str | None = None


Expression: TypeAlias = Variable | Constant | Call | Operation | Quoted
PI = Constant(repr(math.pi))


def parts(expression: Expression | None) -> Iterator[Expression]:
    """The expression, and then every expression within it."""
    if expression is not None:
        yield expression
    if isinstance(expression, Call):
        yield from parts(expression.argument)
    elif isinstance(expression, Operation):
        yield from parts(expression.left)
        yield from parts(expression.right)


def variables(expression: Expression | None) -> list[str]:
    """The columns that are needed as numbers."""
    numeric = (
        part.name
        for part in parts(expression)
        if isinstance(part, Variable) or (isinstance(part, Quoted) and part.is_date)
    )
    return list(dict.fromkeys(numeric))


def label_tests(expression: Expression | None) -> list[Quoted]:
    return [part for part in parts(expression) if isinstance(part, Quoted) and not part.is_date]


def label_columns(expression: Expression | None) -> list[str]:
    names = (name for test in label_tests(expression) for name in (test.name, test.other) if name)
    return list(dict.fromkeys(names))


def is_condition(expression: Expression) -> bool:
    match expression:
        case Quoted() | Call("not" | "missing", _):
            return True
        case Operation(operator, _, _):
            return _BINDING[operator] <= _COMPARED
    return False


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
            return "pi" if expression == PI else text
        case Quoted():
            text, own = _written_test(expression, spell), _COMPARED
        case Call("-", argument):
            text, own = "-" + written(argument, spell, _NEGATED), _BINDING["*"]
        case Call("not", argument):
            text, own = "not " + written(argument, spell, _NOT), _NOT
        case Call(function, argument):
            return f"{function}({written(argument, spell)})"
        case Operation(operator, left, right):
            own = _BINDING[operator]
            between = f" {operator} " if own <= _BINDING["+"] else operator
            tighter = operator == "^" or own == _COMPARED
            text = written(left, spell, own + tighter) + between + written(right, spell, own + 1)
    return f"({text})" if own < binding else text


def _written_test(test: Quoted, spell: Callable[[str], str]) -> str:
    texts = [spell(test.other)] if test.other else list(map(in_quotes, test.texts))
    if len(texts) == 1:
        return f"{spell(test.name)} {test.operator} {texts[0]}"
    return f"{spell(test.name)} {'in' if test.operator == '==' else 'not in'} ({', '.join(texts)})"


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def logged_variable(expression: Expression) -> str | None:
    """The column, if the expression is just its logarithm."""
    match expression:
        case Call(function, Variable(name)) if function in LOGARITHMS:
            return name
    return None


def inverse(expression: Expression) -> Callable[[Floats], Floats] | None:
    """For a one-to-one function of a single column, the way back to that column."""
    match expression:
        case Call(name, Variable()) if name in LOGARITHMS:
            return lambda y: np.exp(y / FUNCTIONS[name](np.e))
        case Call("log1p", Variable()):
            return np.expm1
        case Call("sqrt", Variable()):
            return lambda y: np.maximum(y, 0) ** 2
        case Call("exp", Variable()):
            return np.log
        case Operation("/", Constant(text), Variable()):
            return lambda y: float(text) / y
        case Operation("^", Variable(), Constant(text)) if float(text):
            return lambda y: y ** (1 / float(text))
    return None
