"""What a fit's scatter diagram has on its axes, and which of its rows make a series."""

from math import inf, log10, prod
from typing import NamedTuple

from regcli.design.expressions import Expression, Variable, logged_variable, parts
from regcli.design.rows import Rows
from regcli.design.terms import Category, Model
from regcli.errors import UsageError
from regcli.estimate.fitted import FittedModel

MOST_SERIES = 10
_MOST_LEVELS_ACROSS = 30
_OF_DOSES, _DECADES_FOR_LOGS = ("4pl", "5pl"), 1.4


class Frame(NamedTuple):
    """Across is a `variable`, or else the levels of a category, or else the fitted value.

    Up is `y`: the response or, for a fit of its logarithm, its own column. There is a series for each
    combination of the levels of the categories in `split`. On a logarithmic axis of doses, zero is drawn at
    `blank`.
    """

    y: Expression
    x_log: bool
    y_log: bool
    variable: str | None = None
    across: Category | None = None
    split: tuple[Category, ...] = ()
    blank: float | None = None


def frame_of(model: Model, log: str, fitted: FittedModel | None = None) -> Frame:
    """`log` names the axes that the user wants logarithmic. Categories need the fit, for their levels."""
    column = logged_variable(model.response)
    y = Variable(column) if column else model.response
    y_log = bool(column) or "y" in log
    series = prod(map(len, fitted.levels.values())) * int((fitted.sums.n > 0).sum()) if fitted else 1
    if len(model.variables) == 1 and series <= MOST_SERIES and model.number_columns == model.variables:
        name = model.variables[0]
        if "x" in log and name in model.dates:
            raise UsageError("log_axis", name=name)
        if fitted and model.curve and model.curve.name in _OF_DOSES and _are_doses(*fitted.sums.ranges[name]):
            return _dose_frame(Frame(y, "x" in log, y_log, name), fitted)
        return Frame(y, "x" in log or _is_logged(model, name), y_log, name, split=tuple(model.categories))
    if fitted and not model.variables and len(model.categories) == 1 and not fitted.sums.by:
        if "x" in log:
            raise UsageError("log_axis", name=model.categories[0].name)
        if series <= _MOST_LEVELS_ACROSS:
            return Frame(y, False, y_log, across=model.categories[0])
    return Frame(y, y_log or "x" in log, y_log)


def _are_doses(low: float, high: float) -> bool:
    return 0 <= low < high


def _dose_frame(frame: Frame, fitted: FittedModel) -> Frame:
    """Serial dilutions need a logarithmic axis."""
    low, high = fitted.sums.ranges[fitted.model.variables[0]]
    least = fitted.reduce(_LeastDose())
    decades = log10(high / least)
    if decades < _DECADES_FOR_LOGS and not frame.x_log:
        return frame
    return frame._replace(x_log=True, blank=None if low else log10(least) - 0.2 * decades)


class _LeastDose:
    """A reducer: the least x above zero."""

    _least = inf

    def add(self, rows: Rows) -> float:
        x = rows.numbers[rows.design.model.variables[0]].values
        return float(x[x > 0].min(initial=inf))

    def merge(self, part: float) -> None:
        self._least = min(self._least, part)

    def value(self) -> float:
        return self._least


def _is_logged(model: Model, name: str) -> bool:
    """Whether the terms have the variable only as its logarithm."""
    every = [part for term in model.terms for factor in term.expressions for part in parts(factor)]
    return every.count(Variable(name)) == list(map(logged_variable, every)).count(name)
