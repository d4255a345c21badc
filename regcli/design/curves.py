"""Curves: the named ones, and any expression in which the names that are not columns are parameters."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from regcli import limits
from regcli.design.comparisons import Names
from regcli.design.expressions import Call, Expression, Operation, Variable, parts, variables
from regcli.design.parser import Parser, parse_expression
from regcli.design.terms import CurveModel
from regcli.errors import UsageError
from regcli.numerals import is_modest, is_numeral
from regcli.reading.cells.grammar import Kind

# No column can be written so, since a header is trimmed.
_PARAMETER = " "


class Named(NamedTuple):
    """Expressions in the parameters: those that must be `positive`, and those `derived` from them."""

    expression: str
    parameters: tuple[str, ...]
    positive: tuple[str, ...] = ()
    derived: Mapping[str, str] = {}


# Where x starts changes only their size at the start.
EXPONENTIALS = "exp", "decay"
# These do not exist where they would be negative.
DURATIONS = "doubling_time", "half_life"
_SIGMOID = "bottom + (top - bottom)/(1 + (ec50/x)^hill)"
NAMED = {
    "exp": Named("a*exp(k*x)", ("a", "k"), derived={"doubling_time": "log(2)/k", "half_life": "-log(2)/k"}),
    "decay": Named("plateau + span*exp(-k*x)", ("plateau", "span", "k"), ("k",), {"half_life": "log(2)/k"}),
    "power": Named("a*x^b", ("a", "b")),
    "mm": Named("vmax*x/(km + x)", ("vmax", "km"), ("km",)),
    "4pl": Named(_SIGMOID, ("bottom", "top", "ec50", "hill"), ("ec50", "top - bottom")),
    "5pl": Named(
        _SIGMOID + "^asym",
        ("bottom", "top", "ec50", "hill", "asym"),
        ("ec50", "top - bottom", "asym"),
        {"midpoint": "ec50/(2^(1/asym) - 1)^(1/hill)"},
    ),
    "gauss": Named(
        "base + height*exp(-(x - centre)^2/(2*width^2))",
        ("base", "height", "centre", "width"),
        ("width",),
        {"fwhm": "width*sqrt(8*log(2))", "area": "height*width*sqrt(2*pi)"},
    ),
}


def properties(curve: CurveModel) -> Named:
    """A curve that has no name has no bounds, and nothing derived."""
    return NAMED[curve.name] if curve.name else Named("", curve.parameters)


def parameter(name: str) -> Variable:
    """As it stands in a curve's expression, where a column may have the same name."""
    return Variable(_PARAMETER + name)


def is_parameter(name: str) -> bool:
    return name.startswith(_PARAMETER)


class _CurveNames(Names):
    """A short name is a column only in its very spelling, since k and K are often both in use."""

    def __init__(self, columns: Names | None, aliases: Mapping[str, str]) -> None:
        self._columns, self._aliases = columns, aliases

    @property
    def spellings(self) -> Iterable[str]:
        return self._columns.spellings if self._columns else ()

    def is_column(self, name: str) -> bool:
        columns = self._columns
        return columns is not None and (name in columns.spellings or (len(name) > 2 and columns.has(name)))

    def has(self, name: str) -> bool:
        return self.is_column(name) or (name != "pi" and name.isidentifier())

    def find(self, name: str) -> tuple[str, Kind]:
        if is_parameter(name):
            return name, Kind.NUMBER
        if self._columns and (self.is_column(name) or not name.isidentifier()):
            return self._columns.find(name)
        return (
            (self._aliases[name], Kind.NUMBER) if name in self._aliases else (_PARAMETER + name, Kind.NUMBER)
        )


def about_parameters(text: str) -> Expression:
    return parse_expression(text, _CurveNames(None, {}))


def named_curve(name: str, x: str, origin: float = 0) -> CurveModel:
    """x may be measured from another `origin`."""
    named = NAMED[name]
    text = re.sub(r"\bx\b", f"(x - {origin!r})", named.expression) if origin else named.expression
    return CurveModel(parse_expression(text, _CurveNames(None, {"x": x})), named.parameters, name)


def parse_curve(
    text: str, columns: Names, aliases: Mapping[str, str]
) -> tuple[Expression | None, CurveModel]:
    """Also the response, if it has one. `aliases` say which columns x and y are, if none is called so."""
    if re.fullmatch(r"\s*\w+\s*", text):
        raise UsageError("curve_name", name=text, names=list(NAMED))
    parser, response = Parser(text, _CurveNames(columns, aliases), errors="curve"), None
    expression = parser.arithmetic()
    if parser.take("==", "~"):
        response, expression = expression, parser.arithmetic()
    parser.expect("end")
    if parts_of_e := [part for part in parts(expression) if part == parameter("e")]:
        expression = _with_exp(expression, len(parts_of_e))
    names = [name.removeprefix(_PARAMETER) for name in variables(expression) if is_parameter(name)]
    if len(names) > limits.PARAMETERS:
        raise UsageError("parameters", limit=limits.PARAMETERS)
    # b2 comes before b10.
    names.sort(key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(9), name.lower()), name))
    return response, CurveModel(expression, tuple(names))


def _with_exp(expression: Expression, count: int) -> Expression:
    """e is the number, if it is only ever raised to a power."""

    def is_power(part: Expression) -> bool:
        return isinstance(part, Operation) and part.operator == "^" and part.left == parameter("e")

    def rewritten(part: Expression) -> Expression:
        if isinstance(part, Operation):
            right = rewritten(part.right)
            return (
                Call("exp", right)
                if is_power(part)
                else Operation(part.operator, rewritten(part.left), right)
            )
        return Call(part.function, rewritten(part.argument)) if isinstance(part, Call) else part

    return rewritten(expression) if sum(map(is_power, parts(expression))) == count else expression


def parse_guess(guess: str, curve: CurveModel) -> dict[str, float]:
    items = (item.partition("=") for item in guess.split(",") if item.strip())
    values = {name.strip(): value.strip() for name, _, value in items}
    for name, value in values.items():
        if name not in curve.parameters or not (is_numeral(value) and is_modest(value)):
            raise UsageError("guess", item=f"{name}={value}", names=list(curve.parameters))
        if name in properties(curve).positive and not float(value) > 0:
            raise UsageError("guess_sign", name=name)
    return {name: float(value) for name, value in values.items()}
