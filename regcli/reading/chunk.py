"""What every kind of input gives to the analyses: chunks of typed columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from regcli.arrays import Arrow, Ints
from regcli.core.numbers import Numbers
from regcli.reading.account import Account
from regcli.reading.cells.readers import Readers
from regcli.reading.columns import Column
from regcli.reading.threads import Turn
from regcli.words.phrase import Phrase


class Request(NamedTuple):
    """The columns to read as numbers and as labels, and whether the rows' own text is wanted too.

    Rows that are not `observed` are points to predict at, which hold neither statistics nor codes.
    """

    numbers: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    text: bool = False
    observed: bool = True


class Wanted(NamedTuple):
    """A request, with its names looked up in one sheet, and the columns that a default choice passed over."""

    numbers: Mapping[str, Column]
    labels: Mapping[str, Column]
    text: bool = False
    observed: bool = True
    passed_over: Sequence[Column] = ()


class RowText(NamedTuple):
    """Rows as they were written, cut to the table's columns. `beyond` holds whatever followed those.

    If some were filtered out, `used` gives the places of the others, which are the rows of the chunk.
    """

    lines: "range | Ints"
    records: Arrow
    beyond: Arrow = None
    used: "Ints | None" = None


@dataclass(frozen=True)
class Chunk:
    """Labels are Arrow strings without nulls, not yet trimmed."""

    sheet: "Sheet"
    lines: "range | Ints"
    numbers: Mapping[str, Numbers]
    labels: Mapping[str, Arrow] = field(default_factory=dict)
    text: RowText | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def line_numbers(self, rows: Ints) -> Ints:
        return rows + self.lines.start if isinstance(self.lines, range) else self.lines[rows]

    def place(self, row: int, column: str) -> Phrase:
        return Phrase("place.cell", file=self.sheet.name, line=int(self.lines[row]), column=column)

    @property
    def all_lines(self) -> Ints:
        return self.line_numbers(np.arange(len(self)))


# Gives the chunks of one block. Jobs run on several threads at once.
Job: TypeAlias = Callable[[Turn], Sequence[Chunk]]


class Sheet(Protocol):
    """One table from one input."""

    name: str
    columns: list[Column]
    delimiter: str
    readers: Readers

    def prepare(self, wanted: Wanted) -> None:
        """Make the readers of the wanted columns."""

    def jobs(self, wanted: Wanted, again: bool) -> Iterator[Job]:
        """With `again`, they will be asked for once more."""

    def header_text(self) -> str | None:
        """The header as one row of delimited text, if the table has names."""

    def account(self) -> Account:
        """Once it has been read."""

    def notes(self) -> list[Phrase]:
        """What was inferred in reading."""
