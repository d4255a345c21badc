"""Checking that a column which a default choice passed over does not turn to numbers further down."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.errors import DataError
from regcli.reading.cells.grammar import Kind, kind
from regcli.reading.columns import Column
from regcli.reading.scan.fields import Fields

_MOST_COLUMNS = 16
_CELLS_PER_BLOCK = 16
_MOSTLY = 0.75


class PassedOver:
    """Shuffled, the same rows would then have given another model. A few cells of each block show it."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = sorted(columns, key=lambda column: column.kind is not Kind.EMPTY)[:_MOST_COLUMNS]
        self._votes = [Counter[Kind]() for _ in self._columns]
        self._first: dict[int, int] = {}

    def see(self, fields: Fields, data: "Mask | None") -> None:
        for column, votes in zip(self._columns, self._votes):
            among = data
            if column.kind is Kind.EMPTY:
                cells = fields.raw([column.index])
                among = (cells.ends > cells.starts) & (True if data is None else data)
            filled: Ints | range = range(len(fields)) if among is None else np.flatnonzero(among)
            step = len(filled) // _CELLS_PER_BLOCK + 1
            # Not at a fixed stride, which a column that goes round in a cycle would keep in step with.
            for row in (
                filled[min(place + place // step % step, len(filled) - 1)]
                for place in range(0, len(filled), step)
            ):
                cell_kind = kind(fields.cell(row, column.index))
                votes[cell_kind] += step
                if cell_kind is Kind.NUMBER:
                    self._first.setdefault(column.index, int(fields.lines[row]))

    def check(self, file: str) -> None:
        for column, votes in zip(self._columns, self._votes):
            if votes[Kind.NUMBER] > _MOSTLY * (votes[Kind.NUMBER] + votes[Kind.TEXT] + votes[Kind.DATE]):
                raise DataError("late_numbers", file=file, column=column.name, line=self._first[column.index])
