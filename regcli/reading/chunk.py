"""What every kind of input gives to the analyses: chunks of typed columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from regcli.arrays import Arrow, Ints
from regcli.core.numbers import Numbers
from regcli.reading.columns import Column
from regcli.words.phrase import Phrase


class Request(NamedTuple):
    """The columns to read as numbers and as labels, and whether the rows' own text is wanted too."""

    numbers: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    text: bool = False


class Wanted(NamedTuple):
    """A request, with its names looked up in one sheet."""

    numbers: Mapping[str, Column]
    labels: Mapping[str, Column]
    text: bool = False


class RowText(NamedTuple):
    """Rows as they were written, cut to the table's columns. `beyond` holds whatever followed those."""

    records: Arrow
    beyond: Arrow = None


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


class Sheet(Protocol):
    """One table from one input. `parse` may be called from several threads at once."""

    name: str
    columns: list[Column]
    delimiter: str

    def blocks(self, wanted: Wanted, again: bool) -> Iterator[Any]:
        """Pieces of work. With `again`, they will be asked for once more."""

    def parse(self, block: Any, wanted: Wanted) -> Chunk: ...

    def header_text(self) -> str | None:
        """The header as one row of delimited text, if the table has names."""

    def notes(self) -> list[Phrase]:
        """What was inferred in reading."""
