"""The standards of a calibration: the rows that it was fitted to."""

from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.design import expressions
from regcli.design.rows import Rows
from regcli.design.terms import Model
from regcli.estimate.fitted import FittedModel

MOST_STANDARDS = 1000


class Standards(NamedTuple):
    """`response` is the model's function of the `signal`."""

    lines: Floats
    x: Floats
    signal: Floats
    response: Floats
    weights: Floats


def is_ratio(model: Model) -> bool:
    """Whether the signal is made of several columns, as with an internal standard."""
    return len(expressions.variables(model.response)) > 1


def signal_name(model: Model) -> str:
    return model.response_name if is_ratio(model) else expressions.variables(model.response)[0]


def standards_of(fitted: FittedModel) -> Standards:
    """The first rows of a model with one variable. A saved fit has none, nor has a family."""
    first = _FirstStandards()
    return fitted.reduce(first) if fitted.origin and not fitted.model.family else first.value()


class _FirstStandards:
    def __init__(self) -> None:
        self._table = np.empty((len(Standards._fields), 0))

    def add(self, rows: Rows) -> Floats:
        model, count = rows.design.model, min(len(rows), MOST_STANDARDS)
        response = rows.values(model.response)
        signal = response if is_ratio(model) else rows.numbers[signal_name(model)].values
        columns = [rows.numbers[model.variables[0]].values, signal, response]
        columns.append(np.ones(count) if rows.weights is None else rows.weights)
        return np.array([rows.lines(np.arange(count)), *(column[:count] for column in columns)])

    def merge(self, part: Floats) -> None:
        self._table = np.hstack([self._table, part])[:, :MOST_STANDARDS]

    def value(self) -> Standards:
        return Standards(*self._table)
