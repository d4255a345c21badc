"""From --curve and a table's columns to a model."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from regcli.design.curves import NAMED, is_parameter, named_curve, parameter, parse_curve
from regcli.design.expressions import Expression, Variable, variables
from regcli.design.names import ColumnNames
from regcli.design.terms import CurveModel, Term
from regcli.errors import DataError, UsageError
from regcli.reading.dataset import ROW_NUMBER, Dataset
from regcli.words.calls import Option

if TYPE_CHECKING:
    from regcli.design.options import ModelOptions

# The usual choice of the response's columns and of the terms, and the columns that it guessed.
ByDefault: TypeAlias = Callable[["ModelOptions"], tuple[tuple[str, ...], tuple[Term, ...], tuple[str, ...]]]


def choose_curve(
    data: Dataset, options: "ModelOptions", by_default: ByDefault
) -> tuple[Expression, tuple[Term, ...], tuple[str, ...], CurveModel]:
    """The response, a term for each column that the curve needs, any replicates, and the curve."""
    others = {
        "--formula": options.formula,
        "--degree": options.degree > 1,
        "--no-intercept": not options.intercept,
    }
    for flag in filter(others.get, others):
        raise UsageError("unable", wanted=Option("--curve"), cause=Option(flag))
    text, response = (options.curve or "").strip(), None
    responses: tuple[str, ...] = ()
    if text.lower() in NAMED:
        responses, x = _x_and_y(options, by_default)
        curve = named_curve(text.lower(), x)
    else:
        response, curve, responses = _from_expression(data, text, options, by_default)
    response = response or Variable(",".join(responses))
    columns = [name for name in variables(curve.expression) if not is_parameter(name)]
    if not curve.parameters or not columns:
        raise UsageError("curve_parts", columns=[column.name for column in data.columns[:8]])
    return (
        response,
        tuple(Term((Variable(name),)) for name in columns),
        responses if len(responses) > 1 else (),
        curve,
    )


def _x_and_y(options: "ModelOptions", by_default: ByDefault) -> tuple[tuple[str, ...], str]:
    responses, terms, _ = by_default(options)
    if len(terms) != 1 or terms[0].categories:
        raise DataError("one_x", command=Option("--curve"), names=[term.name() for term in terms])
    return responses, terms[0].variables[0]


def _from_expression(
    data: Dataset, text: str, options: "ModelOptions", by_default: ByDefault
) -> tuple[Expression | None, CurveModel, tuple[str, ...]]:
    """Where no column is so called, x and y are those that would be chosen for a line."""
    names, aliases = ColumnNames(data), {ROW_NUMBER.name: ROW_NUMBER.name}
    response, curve = parse_curve(text, names, aliases)
    columns = tuple(name for name in variables(curve.expression) if not is_parameter(name))
    own = [name for name in variables(response) if name != parameter("y").name]
    # On the left, every name is a column, in whatever case.
    aliases |= {name.strip(): data.find(name.strip()).name for name in own if is_parameter(name)}
    own = [aliases[name.strip()] if is_parameter(name) else name for name in own]
    if (own and options.y and own != [options.y]) or (options.x and "x" not in curve.parameters):
        raise UsageError("model_and_options", given_by=Option("--curve"))
    options = replace(options, y=own[0]) if own else options
    if ("x" in curve.parameters and not columns) or options.x:
        responses, aliases["x"] = _x_and_y(options, by_default)
    else:
        responses = tuple(own) or by_default(replace(options, x=columns[:1]))[0]
    if response and not own and len(responses) == 1:
        aliases["y"] = responses[0]
    response, curve = parse_curve(text, names, aliases)
    if len(responses) > 1 and not own and response not in (None, parameter("y")):
        raise UsageError("model_and_options", given_by=Option("--curve"))
    return (response, curve, ()) if own or "y" in aliases else (None, curve, responses)
