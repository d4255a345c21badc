"""Where a table ends, and which other tables share its file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from regcli.arrays import Ints
from regcli.errors import DataError
from regcli.reading.cells.grammar import Kind, shape
from regcli.reading.columns import fold
from regcli.reading.layout.layout import Layout
from regcli.reading.records.verdicts import Verdict
from regcli.reading.scan.fields import Fields
from regcli.reading.scan.row import Row

_HEADING_ROWS = 6
_MOST_TABLES = 1000
_TABLES_SHOWN = 6
# So many rows show what a table is like.
_FEW = 3


@dataclass
class Table:
    """`rich` counts rows of two numbers or more, `bare` those with no words, and `fitting` those that would
    be data in the table being read."""

    first: int
    last: int
    width: int
    headed: bool
    names: set[str]
    rows: int = 0
    rich: int = 0
    bare: int = 0
    fitting: int = 0

    def has(self, names: Sequence[str]) -> bool:
        return all(fold(name) in self.names for name in names)

    def could_be_meant(self, names: Sequence[str]) -> bool:
        if not self.headed:
            return bool(self.fitting) or (not names and self.bare > 1)
        return self.has(names) if names else self.rich > 1 or bool(self.fitting)


@dataclass
class Outline:
    """The tables among rows that are not being read."""

    tables: list[Table] = field(default_factory=list)
    heading: list[Row] = field(default_factory=list)
    gap: bool = True

    @property
    def inside(self) -> Table | None:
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
            headers = [each for each in self.heading if len(each.filled) >= max(row.width - 1, 2)]
            names = {fold(cell) for each in (*headers, row) for cell in each.cells}
            self.tables.append(
                Table((self.heading or [row])[0].line, 0, len(row.cells), bool(headers), names)
            )
        table, self.heading, self.gap = self.tables[-1], [], False
        table.last = row.last_line
        table.rows += 1
        table.rich += row.values > 1
        table.bare += row.values > 1 and Kind.TEXT not in row.kinds
        table.fitting += fits


class Boundary:
    """Follows the verdicts in order, up to the record with which the table ends, and outlines the rest.

    It ends at a title with a header or, after a blank line, rows under it; or at a stray that is set apart.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._own_titles = {_pattern(row) for row in layout.preamble}
        self.end: int | None = None
        self._last_line = 0
        self.outline = Outline()
        # Since the last row of data: whether a blank line has passed, and what could be a title.
        self._gap = False
        self._titles: list[tuple[Verdict, Row]] = []
        # Why a stray does not fit, in case the table turns out to go on after it.
        self._fault: DataError | None = None

    def follow(
        self, verdicts: Ints, fields: Fields, summaries: Ints, fault: Callable[[int], DataError | None]
    ) -> None:
        """Records past the end become TEXT. `summaries` may be just that, and `fault` explains a stray."""
        start = 0
        if self.end is None:
            found = self._find_end(verdicts, fields, summaries, fault)
            if found is None:
                return
            start = found
        self._outline(verdicts, fields, start)
        rest = verdicts[start:]
        rest[~np.isin(rest, (Verdict.BLANK, Verdict.COMMENT, Verdict.FILTERED))] = Verdict.TEXT

    def _find_end(
        self, verdicts: Ints, fields: Fields, summaries: Ints, fault: Callable[[int], DataError | None]
    ) -> int | None:
        if not self._titles and not verdicts.any():
            self._gap = self._gap and not len(verdicts)
            return None
        seen = verdicts.copy()
        seen[summaries] = Verdict.FILTERED
        places = np.flatnonzero(seen)
        if not self._titles and not np.isin(seen, (Verdict.HEADER, Verdict.TEXT, Verdict.STRAY)).any():
            # Nothing here can end the table, so only what follows the last row of data matters.
            places = places[places > np.flatnonzero(seen == Verdict.DATA).max(initial=-1)]
        following = 0
        for index, verdict in zip([*places.tolist(), len(seen)], [*seen[places].tolist(), None]):
            if index > following:
                if self._gap and any(kind is Verdict.TEXT for kind, _ in self._titles):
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
                return self._end_at(index, fields)
        return None

    def _note_title(self, verdict: Verdict, row: Row) -> None:
        """Files joined with cat repeat their titles, and their comments but for a date."""
        if _pattern(row) in self._own_titles:
            return
        # A label with nothing after it is a row of data with gaps, unless this file is given to titles.
        if verdict is not Verdict.LABEL or self._gap or self._layout.preamble:
            self._titles = [*self._titles[:_HEADING_ROWS], (verdict, row)]

    def _ends_with(self, stray: Row, fault: DataError | None) -> bool:
        """Raises the fault if the stray is a row of this table that went wrong."""
        if fault is None and not self._gap and not self._titles:
            return False
        columns, titled = self._layout.columns, any(kind is not Verdict.COMMENT for kind, _ in self._titles)
        misshapen = not len(columns) <= len(stray.cells) or stray.width > self._layout.width
        words = [cell for cell, found in zip(stray.cells, stray.kinds) if found is Kind.TEXT]
        named = not stray.values and len(set(words)) == len(words) > 0 and Kind.ODD not in stray.kinds
        renamed = bool(self._layout.header) and stray.cell(0) == self._layout.header[-1].cell(0) != ""
        keyed = stray.kinds[0] is Kind.TEXT and (misshapen or columns[0].kind is not Kind.TEXT)
        if renamed or (self._gap and (named or keyed or titled)) or (titled and named):
            return True
        if misshapen and (named or self._gap or titled):
            self._fault = fault
            return True
        if fault:
            raise fault
        return False

    def _end_at(self, index: int, fields: Fields) -> int:
        titles = [row for _, row in self._titles]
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
            if table and table.rows >= _FEW and alike[index]:
                table.last = int(fields.last_lines[index])
                table.fitting += fitting[index]
                continue
            row = fields.row(index)
            fits = fitting[index] and bool(row.values)
            self.outline.add(row, fits)
            if self._fault and self.outline.tables:
                if fits and not self.outline.tables[0].headed:
                    raise self._fault
                self._fault = None

    def check(self, names: Sequence[str], file: str) -> None:
        """Raises if another table could be the one that is meant."""
        others = [table for table in self.outline.tables if table.could_be_meant(names)]
        if not others or self.end is None:
            return
        layout = self._layout
        first = min((row.line for row in layout.header if row.line), default=layout.first_line)
        spans = [(first, self._last_line), *((table.first, table.last) for table in others)]
        options = [f"--lines {first}-{last}" for first, last in spans[:_TABLES_SHOWN]]
        raise DataError("several_tables", file=file, count=len(spans), line=others[0].first, options=options)


def _pattern(row: Row) -> tuple[str, ...]:
    return tuple(map(shape, row.text)) if row.marked else row.text
