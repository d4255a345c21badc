"""A curve's value and its derivatives, from its expression."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.design.curves import about_parameters, parameter, properties
from regcli.design.evaluation import OPERATORS, TESTS, UNARY
from regcli.design.expressions import (
    DATE_PARTS,
    PI,
    Call,
    Constant,
    Expression,
    Operation,
    Quoted,
    Variable,
    is_condition,
    parts,
)
from regcli.design.terms import CurveModel
from regcli.errors import UsageError

# Numbers, or arrays that broadcast together.
Values: TypeAlias = Any

# From a function's argument and its value.
_SLOPES: dict[str, Callable[[Values, Values], Values]] = {
    "-": lambda x, y: -1.0,
    "log": lambda x, y: 1 / x,
    "ln": lambda x, y: 1 / x,
    "log10": lambda x, y: 1 / (x * np.log(10)),
    "log2": lambda x, y: 1 / (x * np.log(2)),
    "log1p": lambda x, y: 1 / (1 + x),
    "exp": lambda x, y: y,
    "sqrt": lambda x, y: 0.5 / y,
    "abs": lambda x, y: np.sign(x),
    "sin": lambda x, y: np.cos(x),
    "cos": lambda x, y: -np.sin(x),
    "atan": lambda x, y: 1 / (1 + x * x),
}
# By the left side and by the right, from both and the value.
_PARTIALS: dict[str, tuple[Callable[[Values, Values, Values], Values], ...]] = {
    "+": (lambda a, b, y: 1.0, lambda a, b, y: 1.0),
    "-": (lambda a, b, y: 1.0, lambda a, b, y: -1.0),
    "*": (lambda a, b, y: b, lambda a, b, y: a),
    "/": (lambda a, b, y: 1 / b, lambda a, b, y: -y / b),
    "^": (lambda a, b, y: b * _power(a, b - 1), lambda a, b, y: y * np.log(a)),
}


def _power(base: Values, exponent: Values) -> Values:
    if np.ndim(exponent) == 0 and exponent in (1, 2, 3):
        return base if exponent == 1 else base * _power(base, exponent - 1)
    return np.power(base, exponent)


class Instruction(NamedTuple):
    """A part of the expression. `operands` are earlier steps, and `parameters` those that it depends on."""

    part: Expression
    operands: tuple[int, ...]
    parameters: frozenset[int]
    has_data: bool


class CurveFunction:
    """`inputs` are what it needs of the rows. The `linear` parameters are so all at once."""

    def __init__(self, expression: Expression, parameters: Sequence[str]) -> None:
        self.count = len(parameters)
        self._places = {parameter(name): place for place, name in enumerate(parameters)}
        self.steps: list[Instruction] = []
        self.inputs: list[Expression] = []
        self._known: dict[Expression, int] = {}
        self._add(expression)
        self.linear: list[int] = []
        for place in range(self.count):
            if self._degree(len(self.steps) - 1, {*self.linear, place}) <= 1:
                self.linear.append(place)
        self.free = [place for place in range(self.count) if place not in self.linear]
        bent = [step.part for step in self.steps if step.parameters]
        self.has_corners = any(is_condition(part) or _function(part) == "abs" for part in bent)
        self._phases = [
            step.operands[0]
            for step in self.steps
            if step.parameters and _function(step.part) in ("sin", "cos")
        ]
        self.has_waves = bool(self._phases)

    def _add(self, part: Expression) -> int:
        if part in self._known:
            return self._known[part]
        if part in self._places:
            step = Instruction(part, (), frozenset([self._places[part]]), False)
        elif isinstance(part, Variable | Quoted) or _function(part) in (*DATE_PARTS, "missing"):
            if any(inner in self._places for inner in parts(part)):
                raise UsageError("not_condition", text=_function(part))
            self.inputs.append(part)
            step = Instruction(part, (), frozenset(), True)
        else:
            inner = [part.argument] if isinstance(part, Call) else []
            if isinstance(part, Operation):
                inner = [part.left, part.right]
            operands = tuple(map(self._add, inner))
            own = [self.steps[at] for at in operands]
            step = Instruction(
                part,
                operands,
                frozenset().union(*(each.parameters for each in own)),
                any(each.has_data for each in own),
            )
        self._known[part] = len(self.steps)
        self.steps.append(step)
        return self._known[part]

    def _degree(self, at: int, chosen: Collection[int]) -> int:
        """In the chosen parameters; 2 stands for anything but a constant or a linear function."""
        part, operands, parameters, _ = self.steps[at]
        if parameters.isdisjoint(chosen) or not operands:
            return int(not parameters.isdisjoint(chosen))
        degrees = [self._degree(each, chosen) for each in operands]
        operator = part.operator if isinstance(part, Operation) else _function(part)
        if operator in ("+", "-"):
            return max(degrees)
        return sum(degrees) if operator == "*" or (operator == "/" and not degrees[1]) else 2

    def value_of(
        self, at: int, operands: Sequence[Values], parameters: Sequence[Values], data: Sequence[Values]
    ) -> Values:
        """Of one step."""
        step = self.steps[at]
        match step.part:
            case Constant(text):
                # In the data's own precision.
                kind = data[0].dtype.type if len(data) else np.float64
                return 4 * np.arctan(kind(1)) if step.part == PI else kind(text)
            case Operation("^", _, _):
                return _power(*operands)
            case Operation(operator, _, _):
                return (
                    1.0 * TESTS[operator](*operands) if operator in TESTS else OPERATORS[operator](*operands)
                )
            case Call(function, _) if operands:
                unary: Any = UNARY[function]
                return unary(operands[0])
        return data[self.inputs.index(step.part)] if step.has_data else parameters[min(step.parameters)]

    def evaluate(
        self, parameters: Sequence[Values], data: Sequence[Values], wanted: Sequence[int] = ()
    ) -> tuple[Values, list[Values]]:
        """The value, and its derivative by each of the `wanted` parameters."""
        with np.errstate(all="ignore"):
            values = self._values(parameters, data)
            return values[-1], self._derivatives(values, wanted)

    def phases(self, parameters: Sequence[Values], data: Sequence[Values]) -> list[Values]:
        """What each sine and cosine is applied to."""
        values = self._values(parameters, data)
        return [values[at] for at in self._phases]

    def _values(self, parameters: Sequence[Values], data: Sequence[Values]) -> list[Values]:
        values: list[Values] = []
        for at, step in enumerate(self.steps):
            values.append(self.value_of(at, [values[each] for each in step.operands], parameters, data))
        return values

    def _derivatives(self, values: Sequence[Values], wanted: Sequence[int]) -> list[Values]:
        """From the last step back to the first, so that all of them cost little more than one."""
        effects: dict[int, Values] = {len(values) - 1: 1.0}
        by_parameter: dict[int, Values] = {}
        for at, step in reversed(list(enumerate(self.steps))):
            if at not in effects or step.parameters.isdisjoint(wanted) or is_condition(step.part):
                continue
            effect, operands = effects.pop(at), [values[each] for each in step.operands]
            if not operands:
                by_parameter[min(step.parameters)] = effect
            for side, operand in enumerate(step.operands):
                if not self.steps[operand].parameters.isdisjoint(wanted):
                    rule: Callable[..., Values] = (
                        _PARTIALS[step.part.operator][side]
                        if isinstance(step.part, Operation)
                        else _SLOPES[_function(step.part)]
                    )
                    own = _times(effect, rule(*operands, values[at]))
                    effects[operand] = effects[operand] + own if operand in effects else own
        return [_finite(by_parameter.get(place, 0.0)) for place in wanted]


class Bounds:
    def __init__(self, curve: CurveModel) -> None:
        self._positive = [
            CurveFunction(about_parameters(text), curve.parameters) for text in properties(curve).positive
        ]

    def allow(self, parameters: Floats) -> Mask:
        allowed = np.ones(len(parameters), bool)
        for each in self._positive:
            allowed &= each.evaluate(list(parameters.T), ())[0] > 0
        return allowed


def _times(first: Values, second: Values) -> Values:
    if isinstance(first, float) and first == 1:
        return second
    return first if isinstance(second, float) and second == 1 else first * second


def _finite(derivative: Values) -> Values:
    """Where a curve has a value only as a limit, as x^b has at 0, it does not move with its parameters."""
    finite = np.isfinite(derivative)
    return derivative if finite.all() else np.where(finite, derivative, 0)


def _function(part: Expression) -> str:
    return part.function if isinstance(part, Call) else ""
