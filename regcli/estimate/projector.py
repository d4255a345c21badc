"""What a fit makes of some rows: the fitted value, the residual, and then any orthonormal coordinates."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.projection import Projection
from regcli.core.solution import Solution
from regcli.core.sums import Codes
from regcli.design.design import Design
from regcli.design.rows import Rows
from regcli.estimate.model_sums import DesignColumn, ModelSums


class Projector(Protocol):
    @property
    def outputs(self) -> int: ...

    def apply(self, rows: Rows, part: slice, groups: "Ints | int") -> Floats:
        """A row of the result for each output. `groups` are those of the `part`, in the fit's order."""


class LinearProjector:
    def __init__(
        self,
        solution: Solution,
        sums: ModelSums,
        columns: Sequence[DesignColumn],
        design: Design,
        coordinates: bool,
        repeats: bool = False,
    ) -> None:
        self._projection = Projection(solution, coordinates, repeats)
        self._sums = sums
        self._design = design
        self._places = {column: index for index, column in enumerate(columns, sums.model.intercept)}
        self._known: Sequence[Ints] = ()
        self.outputs = self._projection.outputs

    def _columns(self) -> Sequence[Ints]:
        intercept = self._sums.model.intercept
        columns = [[0 if intercept else -1]]
        for term in self._design.model.terms:
            keys = list(self._design.classes[term].keys) if term.categories else [()]
            columns.append([self._places.get(self._sums.column(term, key), -1) for key in keys])
        columns.append([len(self._places) + intercept])
        return [np.array(places) for places in columns]

    def apply(self, rows: Rows, part: slice, groups: "Ints | int") -> Floats:
        column_sets = [column_set.take(part) for column_set in rows.column_sets]
        # Levels are numbered as the column sets are made, and so are looked up after them.
        widths = [each.codes.count if each.codes else 1 for each in column_sets]
        if not (columns := self._known) or any(len(own) < width for own, width in zip(columns, widths)):
            self._known = columns = self._columns()
        codes = None if isinstance(groups, int) else Codes(groups, len(self._sums.groups))
        return self._projection.apply(column_sets, columns, codes)
