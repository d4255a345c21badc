"""A table of delimited text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from regcli import quoting
from regcli.reading.account import Account
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.grammar import VALUES
from regcli.reading.cells.readers import Readers
from regcli.reading.chunk import Form, Job, Wanted
from regcli.reading.columns import Column, matching
from regcli.reading.layout.head import Text
from regcli.reading.layout.layout import Layout, find_layout
from regcli.reading.layout.restack import Sideways
from regcli.reading.options import Lines
from regcli.reading.records.first_reading import FirstReading
from regcli.reading.records.reading import LaterReading, Reading
from regcli.reading.records.tables import Boundary, Outline
from regcli.reading.records.tally import Tally
from regcli.reading.records.unfolding import unfolded
from regcli.reading.scan.blocks import TextBlock, cut
from regcli.reading.scan.marks import count_lines
from regcli.words.phrase import Phrase

# A misspelt name should not have to wait for the end of a huge pipe.
_MOST_SEARCHED = 64 << 20
_COLUMNS_SEARCHED = 4


def text_sheet(text: Text, names: Sequence[str], like: object = None) -> "TextSheet":
    """The text's first table or, if that lacks the columns that the user `names`, the first that has them.

    `like` is the sheet of an earlier input.
    """
    sheet = TextSheet(text, names, like=like._layout if isinstance(like, TextSheet) else None)
    if all(matching(sheet.columns, name) for name in names) or (line := sheet.other_table(names)) is None:
        return sheet
    window = text.options.window
    later = text._replace(options=replace(text.options, lines=Lines(line, window.last)))
    return TextSheet(later, names, Lines(window.first, line - 1))


class TextSheet:
    """`above` are lines that were passed over on the way to this table."""

    typed = False

    def __init__(
        self, text: Text, names: Sequence[str] = (), above: Lines | None = None, like: Layout | None = None
    ) -> None:
        self._text, self._layout, self._names = text, find_layout(text, like), names
        self.name, self.columns = text.name, self._layout.columns
        self.delimiter = self._layout.dialect.delimiter
        self.readers = Readers(text.name, text.options, text.excluded)
        self._above = above
        self._first: FirstReading | None = None

    @property
    def _lines_above(self) -> int:
        return (self._above.last or 0) - self._above.first + 1 if self._above else 0

    @property
    def _tally(self) -> Tally:
        return self._first.settled.tally if self._first and self._first.settled else Tally()

    def account(self) -> Account:
        return Account(text=self._lines_above) + self._layout.account + self._tally.account()

    def form(self) -> Form:
        line = next((row.line for row in self._layout.header if row.line), None)
        if self._text.is_workbook:
            return Form("workbook", header_line=line)
        return Form("text", self._text.encoding.name or "utf-8", self.delimiter, line)

    def notes(self) -> list[Phrase]:
        above = (
            [Phrase("read.title", lines=str(self._above), count=self._lines_above)]
            if self._lines_above
            else []
        )
        return [*self._text.notes(), *above, *self._layout.notes, *self._tally.notes(), *self.readers.notes()]

    def header_text(self) -> str | None:
        header, width = self._layout.header, len(self.columns)
        if not header:
            return None
        whole = len(header) == 1 and len(header[0].cells) >= width and not self._layout.dialect.gap
        names = [
            column.name if any(column.labels) or self.delimiter == " " else "" for column in self.columns
        ]
        return quoting.record(header[0].cells[:width] if whole else names, self.delimiter)

    def hold(self) -> None:
        """A file that changes is refused instead."""

    def declared_levels(self, column: Column) -> None:
        return None

    def prepare(self, wanted: Wanted) -> None:
        self.readers.prepare(wanted.all_numbers, self._column_cells)
        self.readers.only_dates = wanted.only_dates

    def jobs(self, wanted: Wanted) -> Iterator[Job]:
        settled = self._first.settled if self._first else None
        # A table that is turned is one block, so it is always settled before any of its rows is given.
        if settled is None or isinstance(self._layout.restack, Sideways):
            self._first = first = FirstReading(self.readers, self._text, self._layout, wanted, self._names)
            return (partial(first.read, block) for block in self._blocks())
        later = LaterReading(self.readers, self._text, self._layout, wanted)
        return (partial(later.read, block, settled) for block in self._blocks())

    def other_table(self, names: Sequence[str]) -> int | None:
        """The line at which a table with those columns starts."""
        above = Outline()
        for row in self._layout.preamble:
            above.add(row)
        numeric = [column for column in self.columns if column.kind in VALUES][-_COLUMNS_SEARCHED:]
        wanted = Wanted({column.name: column for column in numeric if len(column.date_orders) == 1}, {})
        self.prepare(wanted)
        reading = Reading(self.readers, self._text, self._layout, wanted)
        boundary = Boundary(self._layout)
        size = 0
        for block in self._blocks():
            parsed = reading.parse(reading.fields(block))
            boundary.find_end(parsed.verdicts, parsed.fields, np.empty(0, int), lambda _: None)
            tables = [table for table in (*above.tables, *boundary.outline.tables) if table.has(names)]
            if tables or (size := size + len(block.data)) > _MOST_SEARCHED:
                return tables[0].first if tables else None
        return None

    def _column_cells(self, column: Column) -> Iterator[Cells]:
        reading = Reading(self.readers, self._text, self._layout, Wanted({}, {}))
        for block in self._blocks():
            fields = reading.fields(block)
            yield fields.cells([column.index]).take(np.flatnonzero(~self._text.excluded.among(fields.lines)))

    def _blocks(self) -> Iterator[TextBlock]:
        layout = self._layout
        if isinstance(layout.restack, Sideways):
            return iter([self._turned(layout.restack)])
        pieces = self._text.pieces(layout.first_line)
        blocks = map(
            self._with_encoding, cut(pieces, layout.dialect.separators, layout.first_line, self.name)
        )
        return unfolded(blocks, layout.restack, layout.dialect, self._text) if layout.restack else blocks

    def _with_encoding(self, block: TextBlock) -> TextBlock:
        self._text.encoding.learn(block.data)
        return block

    def _turned(self, table: Sideways) -> TextBlock:
        """All its rows stand on one line."""
        header, *rows = table.upright
        data = "".join(quoting.record(row.cells, self.delimiter) + "\n" for row in rows).encode()
        return TextBlock(data, np.full(count_lines(data), header.line), last=True)
