"""A fitted model applied to rows: fitted values, residuals, leverage and influence."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.influence import Influence, influence
from regcli.design.design import Design
from regcli.design.rows import Rows
from regcli.estimate.fitted import FittedModel
from regcli.estimate.group_finder import GroupFinder
from regcli.estimate.projector import Projector

_NUMBERS_PER_SLICE = 1 << 17
_FEWEST_ROWS, _MOST_ROWS = 256, 16384


class RowValues(NamedTuple):
    """`leverage` is for a row of weight 1."""

    fitted: Floats
    residual: Floats
    leverage: Floats


def slices_of(rows: Rows, projector: Projector, groups: "Ints | int") -> Iterator[tuple[slice, Floats]]:
    """The projector's outputs, for a few rows at a time."""
    step = min(max(_NUMBERS_PER_SLICE // projector.outputs, _FEWEST_ROWS), _MOST_ROWS)
    for first, portion in rows.portions():
        for start in range(0, len(portion), step):
            end = min(start + step, len(portion))
            part = slice(first + start, first + end)
            own = groups if isinstance(groups, int) else groups[part]
            yield part, projector.apply(portion, slice(start, end), own)


class Evaluator:
    """Applies a fit to the rows of a design. Without `coordinates`, there is no leverage."""

    def __init__(self, fitted: FittedModel, design: Design, coordinates: bool) -> None:
        self._projector = fitted.projector(design, coordinates)
        self._estimates = fitted.estimates
        self.groups = GroupFinder(fitted.sums)
        self._level_leverage = fitted.level_leverage

    @property
    def coordinates(self) -> int:
        """How many a row has."""
        return self._projector.outputs - 2

    def slices(self, rows: Rows) -> Iterator[tuple[slice, Floats]]:
        return slices_of(rows, self._projector, self.groups(rows))

    def apply(self, rows: Rows, look: Callable[[slice, Floats], None] | None = None) -> RowValues:
        """`look` is shown each slice of outputs on the way."""
        result = np.empty((3, len(rows)))
        for part, outputs in self.slices(rows):
            result[:2, part] = outputs[:2]
            result[2, part] = np.einsum("kr,kr->r", outputs[2:], outputs[2:])
            if look:
                look(part, outputs)
        result[2] += self._level_leverage(rows)
        return RowValues(*result)

    def influence(self, rows: Rows, values: RowValues) -> Influence:
        estimates, groups = self._estimates, self.groups(rows)
        weights = 1.0 if rows.weights is None else rows.weights
        sd, df, rank = estimates.residual_sd[groups], estimates.df_residual[groups], estimates.rank[groups]
        return influence(values.residual * np.sqrt(weights), values.leverage * weights, sd, df, rank)
