"""What every kind of input gives to the analyses: chunks of typed columns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from regcli.arrays import Arrow, Ints, Mask
from regcli.core.numbers import Numbers
from regcli.reading.account import Account
from regcli.reading.cells.converted import Place
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.readers import Readers
from regcli.reading.columns import Column
from regcli.reading.sieve import Sieve
from regcli.threads import Turn
from regcli.words.calls import Option
from regcli.words.phrase import Phrase


class Request(NamedTuple):
    """The columns to read as numbers and as labels, and whether the rows' own text is wanted too.

    Rows that are not `observed` are points to predict at, which hold neither statistics nor codes.
    `spare` columns are only looked at, in a few rows, and nothing in them is an error. If `lenient`, a cell
    that is no number is missing.
    """

    numbers: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    text: bool = False
    observed: bool = True
    spare: tuple[str, ...] = ()
    lenient: bool = False


class Wanted(NamedTuple):
    """A request, with its names looked up in one sheet, and the columns that a default choice passed over."""

    numbers: Mapping[str, Column]
    labels: Mapping[str, Column]
    text: bool = False
    observed: bool = True
    passed_over: Sequence[Column] = ()
    spare: Mapping[str, Column] = MappingProxyType({})
    lenient: bool = False
    sieve: Sieve | None = None

    @property
    def all_numbers(self) -> dict[str, Column]:
        return {**self.numbers, **(self.sieve.numbers if self.sieve else {})}

    @property
    def only_dates(self) -> list[str]:
        """The dates that are only looked at, and not fitted as days."""
        dates = [name for name, column in self.all_numbers.items() if column.kind is Kind.DATE]
        return [name for name in dates if self.lenient or name not in self.numbers]


class InputRows(ABC):
    """A block's rows as they came, for row output. Each form of them is made only if it is asked for.

    If some were filtered out, `used` gives the places of the others, which are the rows of the chunk.
    """

    def __init__(self, lines: "range | Ints", used: "Ints | None") -> None:
        self.lines, self.used = lines, used

    @abstractmethod
    def records(self) -> Arrow:
        """Each row as delimited text, cut to the table's columns."""

    def beyond(self) -> Arrow:
        """Whatever followed those columns; None if nothing did."""
        return None

    @abstractmethod
    def cells(self) -> Arrow:
        """The text of every cell, one row after another."""

    @abstractmethod
    def column(self, index: int) -> Arrow:
        """In its own type, if it has one."""


@dataclass(eq=False, repr=False)
class Chunk:
    """Labels are Arrow strings without nulls, not yet trimmed.

    `input_number` counts the sheets from 0. `spare` gives some rows of a spare column: doubles, labels as
    objects, or None if the sheet lacks it. `kept` marks its rows among those of its block, if some were
    filtered out, and `compared` are the further numbers that they were chosen by. `odd` gives the count and
    the first of the cells that a lenient reading let pass.
    """

    file: str | Option
    lines: "range | Ints"
    numbers: Mapping[str, Numbers]
    labels: Mapping[str, Arrow] = field(default_factory=dict)
    text: InputRows | None = None
    input_number: int = 0
    typed: bool = False
    spare: Callable[[str, Ints], Any] | None = None
    kept: "Mask | None" = None
    compared: Mapping[str, Numbers] = field(default_factory=dict)
    odd: Mapping[str, tuple[int, Place]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def line_numbers(self, rows: Ints) -> Ints:
        return rows + self.lines.start if isinstance(self.lines, range) else self.lines[rows]

    def place(self, row: int, column: str) -> Phrase:
        return Phrase("place.cell", file=self.file, line=int(self.lines[row]), column=column)

    @property
    def all_lines(self) -> Ints:
        return self.line_numbers(np.arange(len(self)))


# Gives the chunks of one block. Jobs run on several threads at once.
Job: TypeAlias = Callable[[Turn], Sequence[Chunk]]


class Form(NamedTuple):
    """How a sheet is stored: as text, a workbook, json, parquet or a frame."""

    format: str
    encoding: str | None = None
    delimiter: str | None = None
    header_line: int | None = None


class Sheet(Protocol):
    """One table from one input. The cells of a `typed` one were never text, unless that is their type."""

    name: str
    columns: list[Column]
    delimiter: str
    typed: bool
    readers: Readers

    def prepare(self, wanted: Wanted) -> None:
        """Make the readers of the wanted columns."""

    def jobs(self, wanted: Wanted) -> Iterator[Job]:
        """One pass over the table, without the rows that the user has filtered out."""

    def hold(self) -> None:
        """From now on, a change to data in memory must not show."""

    def declared_levels(self, column: Column) -> Sequence[str] | None:
        """For a column that is declared a category, the order of its levels, if that is declared too."""

    def header_text(self) -> str | None:
        """The header as one row of delimited text, if the table has names."""

    def form(self) -> Form:
        """Once it has been read."""

    def account(self) -> Account:
        """Once it has been read."""

    def notes(self) -> list[Phrase]:
        """What was inferred in reading."""
