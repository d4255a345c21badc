"""A fitted model applied to rows: fitted values, residuals, leverage and influence."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.influence import Influence, influence
from regcli.core.projection import Projection
from regcli.core.sums import Codes
from regcli.design.rows import Design, Rows
from regcli.estimate.fitted import FittedModel
from regcli.lazy import lazy
from regcli.reading.cells.labels import short_number

_NUMBERS_PER_SLICE = 1 << 17


class RowValues(NamedTuple):
    """`leverage` is for a row of weight 1."""

    fitted: Floats
    residual: Floats
    leverage: Floats


class Evaluator:
    """Applies a fit to the rows of a design. Without `coordinates`, there is no leverage."""

    def __init__(self, fitted: FittedModel, design: Design, coordinates: bool) -> None:
        self.projection = Projection(fitted.solution, coordinates)
        self._design, self._model, self._estimates = design, fitted.model, fitted.estimates
        self._sums = fitted.sums
        self._places = {column: index for index, column in enumerate(fitted.columns, fitted.model.intercept)}
        self._group_places = {group: index for index, group in enumerate(fitted.sums.groups)}
        self._order = np.empty(0, int)

    def groups(self, rows: Rows) -> "Ints | int":
        """Each row's group, in the fit's order; -1 for one that the fit lacks."""
        if rows.groups is None:
            return 0
        if len(order := self._order) < rows.groups.count:
            new = [self._place_of(group) for group in self._design.groups[len(order) :]]
            self._order = order = np.append(order, new)
        return order.take(rows.groups.rows)

    def _place_of(self, group: tuple[str, ...]) -> int:
        place = self._group_places.get(self._sums.group_name(group))
        return self._by_number.get(self._numbers(group), -1) if place is None else place

    def _numbers(self, group: tuple[str, ...]) -> tuple[str, ...]:
        """New rows may spell a group's number in another way."""
        labels = zip(self._sums.by, group)
        return tuple(
            label if name in self._sums.declared else short_number(label) or label for name, label in labels
        )

    @lazy
    def _by_number(self) -> dict[tuple[str, ...], int]:
        places = {self._numbers(group): index for group, index in self._group_places.items()}
        return places if len(places) == len(self._group_places) else {}

    def _columns(self) -> Sequence[Ints]:
        columns = [[0 if self._model.intercept else -1]]
        for term in self._design.model.terms:
            keys = list(self._design.classes[term].keys) if term.categories else [()]
            columns.append([self._places.get(self._sums.column(term, key), -1) for key in keys])
        columns.append([len(self._places) + self._model.intercept])
        return [np.array(places) for places in columns]

    def slices(self, rows: Rows) -> Iterator[tuple[slice, Floats]]:
        """The projection's outputs, for a few rows at a time."""
        if not len(rows):
            return
        column_sets, columns, groups = rows.column_sets, self._columns(), self.groups(rows)
        step = min(max(_NUMBERS_PER_SLICE // self.projection.outputs, 256), 16384)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            codes = None if isinstance(groups, int) else Codes(groups[part], len(self._design.groups))
            yield (
                part,
                self.projection.apply([column_set.take(part) for column_set in column_sets], columns, codes),
            )

    def apply(self, rows: Rows, look: Callable[[slice, Floats], None] | None = None) -> RowValues:
        """`look` is shown each slice of outputs on the way."""
        result = np.empty((3, len(rows)))
        for part, outputs in self.slices(rows):
            result[:2, part] = outputs[:2]
            result[2, part] = np.einsum("kr,kr->r", outputs[2:], outputs[2:])
            if look:
                look(part, outputs)
        return RowValues(*result)

    def influence(self, rows: Rows, values: RowValues) -> Influence:
        estimates, groups = self._estimates, self.groups(rows)
        weights = 1.0 if rows.weights is None else rows.weights
        sd, df, rank = estimates.residual_sd[groups], estimates.df_residual[groups], estimates.rank[groups]
        return influence(values.residual * np.sqrt(weights), values.leverage * weights, sd, df, rank)
