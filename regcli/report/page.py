"""What a renderer is given: a page for people, records for CSV, or the input's rows with new columns."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

from regcli.arrays import Arrow, Ints
from regcli.report.blocks import Block
from regcli.words.phrase import Phrase

Formatted = TypeVar("Formatted")


class RecordColumn(NamedTuple):
    """Record i has the cell at places[i]; or with no `places`, cell i. Numbers come as an array."""

    cells: Any
    places: "Ints | None" = None

    def listed(self) -> list[Any]:
        """With None for a number that does not exist."""
        cells, places = self
        if not isinstance(cells, np.ndarray):
            return list(cells) if places is None else [cells[place] for place in places.tolist()]
        values = (cells if places is None else cells[places]).tolist()
        return [value if math.isfinite(value) else None for value in values]


class RecordColumns(NamedTuple):
    """Many records at once."""

    columns: Sequence[RecordColumn]


# The header comes first.
CsvRows: TypeAlias = Iterator[Sequence[object] | RecordColumns]


class RowBatch(Protocol):
    """Some of the input's rows. A `new` column holds doubles (NaN for none) or flags (int8: 1, 0, or -1)."""

    lines: Ints
    new: Sequence[Any]

    def records(self) -> Arrow:
        """Each row as text, in the stream's delimiter."""

    def beyond(self) -> Arrow:
        """Whatever stood beyond each row's last column, or None."""

    def cells(self) -> Arrow:
        """The text of every cell, one row after another."""


class RowStream(Protocol):
    """The input's rows with new columns. `header` is the input's own, if it has one."""

    header: str | None
    names: Sequence[str]
    new_names: Sequence[str]
    delimiter: str
    decimal: str

    def batches(self, formatted: Callable[[RowBatch], Formatted]) -> Iterator[Formatted]:
        """Formats each batch on the thread that made it, and yields the results in order."""


class Page(NamedTuple):
    title: Phrase | str | None
    blocks: Sequence[Block]
    notices: Sequence[object]
    rows: RowStream | None = None
