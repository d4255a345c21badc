"""Where a table ends, and which other tables share its file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from regcli.arrays import Ints
from regcli.errors import DataError
from regcli.reading.cells.grammar import Kind, shape
from regcli.reading.cells.summary_words import MOST_STATISTICS, has_summary_label
from regcli.reading.columns import fold
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.layout.layout import Layout
from regcli.reading.options import Lines
from regcli.reading.records.verdicts import Verdict
from regcli.reading.scan.fields import Fields
from regcli.reading.scan.row import Row
from regcli.words.calls import Option

_HEADING_ROWS = 6
_MOST_TABLES = 1000
_TABLES_SHOWN = 6


@dataclass
class TableSpan:
    """Of its `rows`, those `fitting` would be data in the table that is being read."""

    first: int
    last: int
    width: int
    headed: bool
    names: set[str]
    commented: bool
    rows: int = 0
    with_two_numbers: int = 0
    with_only_numbers: int = 0
    fitting: int = 0

    def has(self, names: Sequence[str]) -> bool:
        return all(fold(name) in self.names for name in names)

    def could_be_meant(self, names: Sequence[str]) -> bool:
        if not self.headed:
            return bool(self.fitting) or (not names and self.with_only_numbers > 1)
        # A remark may have just as many words as the table has columns.
        if self.commented and self.fitting:
            return True
        return self.has(names) if names else self.with_two_numbers > 1 or bool(self.fitting)


@dataclass
class Outline:
    """The tables among rows that are not being read."""

    tables: list[TableSpan] = field(default_factory=list)
    heading: list[Row] = field(default_factory=list)
    gap: bool = True

    @property
    def inside(self) -> TableSpan | None:
        return self.tables[-1] if self.tables and not self.heading and not self.gap else None

    def add(self, row: Row, fits: bool = False) -> None:
        if row.blank:
            self.gap = True
            return
        table = self.inside
        alike = table is not None and len(row.cells) == table.width and len(row.filled) < table.width
        if not alike and (not row.values or (row.marked and not fits)):
            self.heading = [*self.heading[:1], *self.heading[1:][-_HEADING_ROWS:], row]
            return
        fresh = self.heading or not self.tables or (self.gap and len(row.cells) != self.tables[-1].width)
        if fresh and len(self.tables) < _MOST_TABLES:
            headers = [each for each in self.heading if _could_head(each, row)]
            names = {fold(cell) for each in (*headers, row) for cell in each.cells}
            self.tables.append(
                TableSpan(
                    (self.heading or [row])[0].line,
                    0,
                    len(row.cells),
                    bool(headers),
                    names,
                    all(each.marked for each in headers),
                )
            )
        table, self.heading, self.gap = self.tables[-1], [], False
        table.last = row.last_line
        table.rows += 1
        table.with_two_numbers += row.values > 1
        table.with_only_numbers += row.values > 1 and Kind.TEXT not in row.kinds
        table.fitting += fits


class Boundary:
    """Follows the verdicts in order, up to the record with which the table ends, and outlines the rest.

    It ends at a title with a header or, after a blank line, rows under it; or at a stray that is set apart.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.end: int | None = None
        self._last_line = 0
        # The lines that end the table, if they could be mere remarks within it.
        self._remarks: Lines | None = None
        self.outline = Outline()
        # Since the last row of data: whether a blank line has passed, and what could be a title.
        self._gap = False
        self._titles: list[tuple[Verdict, Row]] = []
        # Why a stray does not fit, in case the table turns out to go on after it.
        self._fault: DataError | None = None

    def find_end(
        self, verdicts: Ints, fields: Fields, pending: Ints, fault: Callable[[int], DataError | None]
    ) -> int:
        """How many of a block's records lie within the table. `fault` explains a stray not `pending`."""
        end = 0 if self.end is not None else self._find_end(verdicts, fields, pending, fault)
        if end is None:
            return len(fields)
        self._outline(verdicts, fields, end)
        return end

    def _find_end(
        self, verdicts: Ints, fields: Fields, pending: Ints, fault: Callable[[int], DataError | None]
    ) -> int | None:
        if not self._titles and not verdicts.any():
            self._gap = self._gap and not len(verdicts)
            return None
        seen = verdicts.copy()
        seen[pending] = Verdict.FILTERED
        places = np.flatnonzero(seen)
        present = set(np.unique(seen[places]).tolist())
        quiet = present <= {Verdict.LABEL, Verdict.FILTERED, Verdict.BLANK}
        if not self._titles and (quiet or (present == {Verdict.COMMENT} and not self._gap)):
            # Nothing here can end the table, so only what follows the last row of data matters.
            places = places[places > np.flatnonzero(seen == Verdict.DATA).max(initial=-1)]
        following = 0
        for index, verdict in zip([*places.tolist(), len(seen)], [*seen[places].tolist(), None]):
            if index > following:
                if any(self._opens_section(*title) for title in self._titles):
                    return self._end_at(following, fields)
                self._gap, self._titles = False, []
            following = index + 1
            if verdict == Verdict.BLANK:
                self._gap = True
            elif verdict in (Verdict.TEXT, Verdict.COMMENT, Verdict.LABEL):
                self._note_title(Verdict(verdict), fields.row(index))
            elif verdict == Verdict.HEADER:
                if self._titles:
                    return self._end_at(index, fields)
                self._gap = False
            elif verdict == Verdict.STRAY and self._ends_with(fields.row(index), fault(index)):
                return self._end_at(index, fields, fields.row(index))
        return None

    def _note_title(self, verdict: Verdict, row: Row) -> None:
        """Files joined with cat repeat their titles, and their comments but for a date, with no gap."""
        pattern = _words if self._gap or not row.marked else _shapes
        if pattern(row) in map(pattern, self._layout.preamble):
            return
        # A label with nothing after it is a row of data with gaps, unless this file is given to titles.
        if verdict is not Verdict.LABEL or self._gap or self._layout.preamble:
            self._titles = [*self._titles[:_HEADING_ROWS], (verdict, row)]

    def _opens_section(self, verdict: Verdict, title: Row) -> bool:
        """Whether the rows under a line are another table, even with no header."""
        layout = self._layout
        if verdict is Verdict.COMMENT:
            names = len(title.uncommented) == len(layout.columns) and not title.values
            again = _shapes(title) in map(_shapes, layout.preamble)
            return self._gap and (again or (names and layout.commented))
        # "Sample B" answers to "Sample A", and & parts the sets of a Grace file.
        sibling = title.cell(0).split()[:1] in [row.cell(0).split()[:1] for row in layout.preamble]
        return verdict is Verdict.TEXT and (self._gap or sibling or title.text == ("&",))

    def _ends_with(self, stray: Row, fault: DataError | None) -> bool:
        """Raises the fault if the stray is a row of this table that went wrong."""
        layout = self._layout
        titled = any(verdict is not Verdict.COMMENT for verdict, _ in self._titles)
        misshapen = len(stray.cells) < len(layout.columns) or stray.width > layout.width
        words = [cell for cell, cell_kind in zip(stray.cells, stray.kinds) if cell_kind is Kind.TEXT]
        has_names = (
            not (stray.values or stray.is_severed)
            and len(set(words)) == len(words) > 0
            and Kind.ODD not in stray.kinds
        )
        starts_with_word = stray.kinds[0] is Kind.TEXT and layout.columns[0].kind is not Kind.TEXT
        like_header = any(stray.cell(0) and stray.cell(0) in row.text for row in layout.header[-1:])
        if like_header and (has_names or stray.cell(0) == layout.header[-1].cell(0)):
            return True
        if (titled and (has_names or self._gap)) or (self._gap and (has_names or starts_with_word)):
            return True
        is_sentence = starts_with_word and len(words) > stray.values and not stray.is_severed
        if misshapen and (has_names or is_sentence or titled or self._gap):
            self._fault = fault
            return True
        if fault:
            raise fault
        return False

    def _end_at(self, index: int, fields: Fields, stray: Row | None = None) -> int:
        titles = [row for _, row in self._titles]
        parting = [*titles, stray] if stray else titles
        if not stray or (not stray.values and stray.width != len(self._layout.columns)):
            self._remarks = Lines(parting[0].line, parting[-1].last_line)
        self.end = int(fields.lines[index])
        self._last_line = (titles[0].line if titles else self.end) - 1
        for row in titles:
            self.outline.add(row)
        return index

    def _outline(self, verdicts: Ints, fields: Fields, start: int) -> None:
        records, count = fields.records, len(self._layout.columns)
        numeric = records.octets.take(records.ends - 1) - np.uint8(ord("0")) < 10
        # A long table is not looked at row by row.
        alike = np.append(False, numeric[1:] & numeric[:-1] & (np.diff(fields.widths) == 0)).tolist()
        fitting = ((verdicts == Verdict.DATA) & (fields.widths >= count)).tolist()
        for index in (start + np.flatnonzero(verdicts[start:] != Verdict.FILTERED)).tolist():
            table = self.outline.inside
            if table and table.rows >= MOST_STATISTICS and alike[index]:
                table.last = int(fields.last_lines[index])
                table.fitting += fitting[index]
                continue
            row = fields.row(index)
            # Under a heading of their own, a few statistics are no second table.
            statistic = has_summary_label(row.cells) and (table.rows if table else 0) < MOST_STATISTICS
            fits = fitting[index] and bool(row.values) and not statistic
            self.outline.add(row, fits)
            if self._fault and self.outline.tables:
                if fits and not self.outline.tables[0].headed:
                    raise self._fault
                self._fault = None

    def check(self, names: Sequence[str], file: str, excluded: ExcludedLines) -> None:
        """Raises if another table could be the one that is meant."""
        others = [table for table in self.outline.tables if table.could_be_meant(names)]
        if not others or self.end is None:
            return
        layout = self._layout
        first = min((row.line for row in layout.header if row.line), default=layout.first_line)
        spans = [(first, self._last_line), *((table.first, table.last) for table in others)]
        options = [Option("--lines", f"{first}-{last}") for first, last in spans[:_TABLES_SHOWN]]
        about = {"file": file, "count": len(spans), "line": others[0].first, "options": options}
        if len(others) == 1 and others[0].fitting and self._remarks:
            raise DataError("tables_or_title", **about, exclude=excluded.word(self._remarks))
        raise DataError("several_tables", **about)

    def other_tables(self) -> list[int]:
        """The first lines of those that are more than lists of settings."""
        return [table.first for table in self.outline.tables if table.with_two_numbers > 1]


def _could_head(names: Row, row: Row) -> bool:
    if names.marked:
        return len(names.uncommented) == row.width and not names.values
    return max(row.width - 1, 2) <= len(names.filled) <= len(row.cells)


def _words(row: Row) -> tuple[str, ...]:
    return row.text


def _shapes(row: Row) -> tuple[str, ...]:
    return tuple(map(shape, row.text))
