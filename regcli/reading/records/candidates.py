"""Finding the rows of a block that have a summary's label, or none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Ints
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import Converted
from regcli.reading.cells.grammar import Kind, shape
from regcli.reading.cells.summary_words import LEADING_COLUMNS, SURE, likely_rows, meaning
from regcli.reading.chunk import Wanted
from regcli.reading.columns import Column
from regcli.reading.options import ReadOptions
from regcli.reading.scan.fields import Fields

# Besides the leading columns, labels are sought in so many columns of text.
_OF_TEXT = 10


class Key(NamedTuple):
    """A label in one column, with zeros for its digits. An empty label has an empty role.

    `affix` is the part of a longer label that gives its role, as in "March total".
    """

    column: int
    label: str
    role: str = ""
    affix: str = ""

    @property
    def family(self) -> "Key":
        """What labels such as "March total" and "April total" have in common."""
        return self._replace(label="") if self.affix else self


class LabelledRows(NamedTuple):
    """The rows of a block under each key, and those whose label --exclude names."""

    by_label: Sequence[tuple[Key, Ints]] = ()
    excluded: Sequence[Ints] = ()


class LabelFinder:
    def __init__(self, columns: Sequence[Column], wanted: Wanted, options: ReadOptions) -> None:
        text = [column for column in columns if column.kind in (Kind.TEXT, Kind.EMPTY)]
        chosen = {column.index: column for column in (*columns[:LEADING_COLUMNS], *text[:_OF_TEXT])}
        self._used = [column.index for column in wanted.numbers.values()]
        self._columns = [column for index, column in chosen.items() if index not in self._used]
        self._keep = {shape(label) for label in options.keep}
        self._exclude = {shape(each.label) for each in options.exclude if each.label}
        self._observed = wanted.observed

    def find(self, fields: Fields, converted: Sequence[Converted]) -> LabelledRows:
        """In a column of numbers that is in use, a label is a bad cell."""
        sought = [(index, each.cells, each.bad) for index, each in zip(self._used, converted)]
        for column in self._columns:
            cells = fields.cells([column.index])
            sought.append((column.index, cells, _likely_rows(column, cells)))
        by_label, excluded = [], []
        for index, cells, rows in sought:
            if rows is None:
                continue
            for raw, among, _ in cells.take(rows).shapes():
                label = raw.decode(cells.encoding, "replace").strip()
                if label in self._exclude:
                    excluded.append(rows[among])
                elif key := self._key(index, label, cells.text(rows[among[0]]).strip()):
                    by_label.append((key, rows[among]))
        return LabelledRows(by_label, excluded)

    def _key(self, column: int, label: str, example: str) -> Key | None:
        means = meaning(example) if label else ("", "")
        # A point to predict at does no harm, unless it is plainly a total.
        if means is None or label in self._keep or not (self._observed or means[0] in SURE):
            return None
        return Key(column, label, *means)


def _likely_rows(column: Column, cells: Cells) -> Ints:
    if column.kind is Kind.TEXT:
        return likely_rows(cells)
    filled = cells.ends > cells.starts
    wordy = (cells.octets.take(cells.starts) > ord("9")) | (cells.octets.take(cells.ends - 1) > ord("9"))
    # Only in a first column of numbers or dates does an empty cell say that a row is no observation.
    rows = np.flatnonzero(
        wordy | ~filled if column.index == 0 and column.kind is not Kind.EMPTY else wordy & filled
    )
    return rows[likely_rows(cells.take(rows))] if len(rows) else rows
