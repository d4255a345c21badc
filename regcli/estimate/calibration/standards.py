"""The standards of a calibration: the rows that it was fitted to."""

from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.design import expressions
from regcli.design.rows import Rows
from regcli.estimate.fitted import FittedModel

MOST_STANDARDS = 1000


class Standards(NamedTuple):
    """`response` is the model's function of the `signal`."""

    lines: Floats
    x: Floats
    signal: Floats
    response: Floats
    weights: Floats


def standards_of(fitted: FittedModel) -> Standards:
    """The first rows of a model with one variable. A saved fit has none."""
    first = _FirstStandards()
    return fitted.reduce(first) if fitted.origin else first.value()


class _FirstStandards:
    def __init__(self) -> None:
        self._table = np.empty((len(Standards._fields), 0))

    def add(self, rows: Rows) -> Floats:
        model, count = rows.design.model, min(len(rows), MOST_STANDARDS)
        names = model.variables[0], expressions.variables(model.response)[0]
        columns = [*(rows.numbers[name].values for name in names), rows.values(model.response)]
        columns.append(np.ones(count) if rows.weights is None else rows.weights)
        return np.array([rows.lines(np.arange(count)), *(column[:count] for column in columns)])

    def merge(self, part: Floats) -> None:
        self._table = np.hstack([self._table, part])[:, :MOST_STANDARDS]

    def value(self) -> Standards:
        return Standards(*self._table)
