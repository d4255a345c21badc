"""What the readers of numbers and of dates have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.core.numbers import Numbers
from regcli.errors import DataError
from regcli.reading.cells.buffers import Cells
from regcli.reading.columns import Column, quoted_if_needed
from regcli.words.phrase import Phrase, shortened

_LONGEST_SHOWN = 40


class Converted(NamedTuple):
    """`bad` lists the cells that are neither values nor missing. They are missing in `numbers`.

    `exponents` are those of each cell's last digit. `forms` gives the rows that are written in each way.
    """

    cells: Cells
    numbers: Numbers
    bad: "Ints | None"
    exponents: Ints
    forms: "Sequence[tuple[str, Ints | Mask]]" = ()


def union(groups: Sequence[Ints]) -> "Ints | None":
    """The rows of all the groups, or None if there are none."""
    return np.unique(np.concatenate(groups)) if any(map(len, groups)) else None


class Place(NamedTuple):
    """A cell and where it stands. `exclude` is what would leave out its row after --exclude."""

    line: int
    file: str
    column: str
    cell: str
    exclude: str

    def error(self, problem: str, **values: object) -> DataError:
        place = Phrase("place.cell", file=self.file, line=self.line, column=self.column)
        # A cell that is cut short, or spans lines, cannot be pasted after --na.
        pastable = len(self.cell) <= _LONGEST_SHOWN and self.cell.isprintable()
        return DataError(
            problem if pastable or problem != "not_number" else "not_just_number",
            place=place,
            column=self.column,
            cell=shortened(self.cell, _LONGEST_SHOWN),
            word=self.cell,
            exclude=self.exclude,
            written=quoted_if_needed(self.column),
            **values,
        )


PlaceOf: TypeAlias = Callable[[int], Place]


class ColumnReader(ABC):
    """Reads one column of one sheet. `read` may be called from several threads at once."""

    mark = "."

    def __init__(self, column: Column) -> None:
        self.column = column

    @abstractmethod
    def read(self, cells: Cells) -> Converted: ...

    def learn(self, converted: Converted, data: "Mask | None", place: PlaceOf) -> None:  # noqa: B027
        """Take note of how the rows that proved to be `data` are written. Called in the order of the rows."""

    @abstractmethod
    def problem(self, cell: str) -> str:
        """The key of the error for a bad cell."""

    @abstractmethod
    def notes(self) -> list[str]:
        """The keys of the notes that this column calls for."""
