"""One verdict for each record, from its own cells alone, so that its position cannot matter."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import reduce

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.reading.cells.converted import Converted, union
from regcli.reading.cells.grammar import Kind, kind, shape
from regcli.reading.cells.summary_words import role
from regcli.reading.layout.layout import Layout
from regcli.reading.scan.fields import Fields
from regcli.reading.scan.row import Row

_NOTE = re.compile(r"(?i)[※†‡©*(（\[`]|(sources?|notes?|data|remarks?)\b ?\d*[:.]|注|出典|出所|資料|備考")
_SHAPE = bytes.maketrans(b"123456789", b"0" * 9)
# A row with no number in use is looked at if at most one of so many leading cells is filled.
_LEADING_CELLS = 8
_MOST_REMARK_CELLS = 100
# The first bytes of comments and ruled lines.
_MARKS = list(b"#-=+")


class Verdict(IntEnum):
    """A LABEL is a row of data with nothing but a label, which could also be the title of another table.

    A STRAY does not fit. It is an error, unless it is a summary or the table has ended.
    """

    DATA = 0
    LABEL = 1
    FILTERED = 2
    SUMMARY = 3
    HEADER = 4
    COMMENT = 5
    TEXT = 6
    BLANK = 7
    STRAY = 8
    HELD = 9


class Judge:
    """A record with the table's shape and a number in use, and nothing else there, is never looked at."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._count = layout, len(layout.columns)
        self._headers = {row.text for row in layout.header}
        self._titles = {tuple(map(shape, row.text)) for row in layout.preamble}
        # Numbers in a header, or a table read only for its labels, would let a repeated header pass for data.
        self._numeric_header = any(row.values for row in layout.header)
        self._remarks_are_plain = layout.columns[0].kind is not Kind.TEXT or layout.dialect.gap == 1
        self._corner = next((row.cell(0) for row in layout.header if row.cell(0)), "")

    def verdicts(self, fields: Fields, columns: Mapping[str, Converted]) -> Ints:
        verdicts = np.zeros(len(fields), np.uint8)
        oddities = [
            self._misshapen(fields),
            self._like_remarks(fields),
            self._like_sentences(fields),
            self._like_header(fields, columns),
        ]
        suspects: list[Ints] = [np.flatnonzero(rows) for rows in oddities if rows is not None]
        faulty = [column.bad for column in columns.values() if column.bad is not None]
        unvalued = without_number(columns) if columns else np.arange(len(fields))
        if len(unvalued):
            records = fields.records.take(unvalued)
            blank = records.ends - records.starts < fields.widths[unvalued]
            verdicts[unvalued[blank]] = Verdict.BLANK
            suspects.append(self._nearly_empty(fields, unvalued[~blank]))
        if (rows := union([*suspects, *faulty])) is None:
            return verdicts
        rows = rows[verdicts[rows] != Verdict.BLANK]
        bad = np.isin(rows, np.concatenate(faulty) if faulty else []).tolist()
        valued = (~np.isin(rows, unvalued) | (not columns)).tolist()
        known: dict[object, Verdict] = {}
        for index, is_bad, is_valued in zip(rows.tolist(), bad, valued):
            # Only a header is known by its digits.
            record = fields.record(index)
            exact = is_bad or self._numeric_header or not columns
            key = record if exact else record.translate(_SHAPE), is_bad, is_valued
            if key not in known:
                known[key] = self._verdict(fields.row(index), is_bad, is_valued)
            verdicts[index] = known[key]
        return verdicts

    def _misshapen(self, fields: Fields) -> "Mask | None":
        """Too long, but for empty fields; or too short where spaces do not show what is missing."""
        width = self._layout.width
        if fields.width and self._count <= fields.width <= width:
            return None
        extra = fields.widths - width
        long = (extra > 0) & (fields.records.ends - fields.ends_after(width) > extra)
        return long | (extra < 0) if self._layout.dialect.gap else long

    def _like_remarks(self, fields: Fields) -> "Mask | None":
        """A # and then a space, where no label can be written so."""
        if not self._remarks_are_plain or fields.start_with_hash is None:
            return None
        return fields.start_with_hash & (fields.records.octets.take(fields.records.starts + 1) <= ord(" "))

    def _like_sentences(self, fields: Fields) -> "Mask | None":
        """A space after the first comma, in a table whose own rows have none, as in "Source: Smith, 2020"."""
        if fields.delimiter != "," or self._layout.spaced or not fields.has_spaces:
            return None
        cells = fields.raw([1])
        return (cells.octets.take(cells.starts) == ord(" ")) & (cells.ends > cells.starts)

    def _like_header(self, fields: Fields, columns: Mapping[str, Converted]) -> "Mask | None":
        if not self._headers or (columns and not self._numeric_header):
            return None
        cells = fields.cells([0])
        corner = np.frombuffer(self._corner.encode(fields.encoding, "replace"), np.uint8)
        same = cells.ends - cells.starts == len(corner)
        for place, byte in enumerate(corner[:16]):
            same &= cells.octets.take(cells.starts + place, mode="clip") == byte
        return same

    def _nearly_empty(self, fields: Fields, rows: Ints) -> Ints:
        """Those that are short or marked, or have one cell filled at most. The rest are rows with gaps."""
        count = min(self._count, _LEADING_CELLS)
        cells = fields.cells(range(count), rows)
        filled = (cells.ends > cells.starts).reshape(-1, count).sum(axis=1)
        marked = np.isin(cells.octets.take(cells.starts[::count]), _MARKS)
        return rows[(filled <= 1) | (fields.widths[rows] < self._count) | marked]

    def _verdict(self, row: Row, bad: bool, valued: bool) -> Verdict:
        """`bad` says that a cell in use is no number, and `valued` that one is."""
        shaped = self.has_shape(row)
        if row.blank:
            return Verdict.BLANK
        if row.text in self._headers or row.uncommented in self._headers:
            return Verdict.HEADER
        if self._numeric_header and row.cell(0) == self._corner and row.kinds[0] is Kind.TEXT:
            return Verdict.STRAY
        if self._remarks_are_plain and row.cell(0)[:2] in ("#", "# "):
            return Verdict.COMMENT
        if shaped and valued and not bad:
            sourced = row.cells[1:2] and row.cells[1].startswith(" ") and not self._layout.spaced
            return (
                Verdict.TEXT if sourced and _NOTE.match(row.cell(0)) and " " in row.cell(0) else Verdict.DATA
            )
        labelled = self._layout.columns[0].kind is Kind.TEXT and self._count <= len(row.cells) and shaped
        if row.marked and not (labelled and (valued or (bad and Kind.ODD in row.kinds))):
            return Verdict.COMMENT
        if tuple(map(shape, row.text)) in self._titles or self._is_prose(row, bad, labelled):
            return Verdict.TEXT
        if bad or not shaped:
            return Verdict.STRAY
        return Verdict.LABEL if len(row.filled) == 1 and Kind.TEXT in row.kinds else Verdict.DATA

    def has_shape(self, row: Row) -> bool:
        """Words after a last column of numbers, or anything after an empty field, pushed nothing aside."""
        layout = self._layout
        if row.width <= layout.width:
            return len(row.cells) >= self._count or not layout.dialect.gap
        extra = Row(row.cells[layout.width :])
        after_number = layout.columns[-1].kind in (Kind.NUMBER, Kind.EMPTY)
        words = extra.kinds[0] is Kind.TEXT if layout.dialect.gap else not extra.values
        return len(extra.cells) <= _MOST_REMARK_CELLS and (not extra.cell(0) or (after_number and words))

    def _is_prose(self, row: Row, bad: bool, labelled: bool) -> bool:
        """A footnote or a heading, and not a row of data that went wrong."""
        written = [
            cell.strip() for cell, cell_kind in zip(row.cells, row.kinds) if cell_kind is not Kind.EMPTY
        ]
        if not written or kind(written[0]) is not Kind.TEXT or Kind.ODD in row.kinds:
            return False
        first, whole = written[0], self._count <= len(row.cells) <= self._layout.width
        pieces = re.split(r"[\s,;|]+", first)
        if all(kind(piece) is not Kind.TEXT for piece in pieces):
            return False
        several = len(pieces) > 1 or (self._layout.dialect.gap == 1 and not row.values)
        noted = bool(_NOTE.match(first)) and (several or not whole or not first.isascii())
        sentence = bool(re.search(r"[:：](\s|$)|。|[a-z]{2}\.$", first))
        if len(written) == 1:
            heading = bad and self._count > 1 and (len(pieces) > 1 or role(first) is not None)
            return not whole or noted or sentence or heading
        if labelled and row.values and not row.cells[1].startswith(" "):
            return False
        commas = row.cells[1].startswith(" ") and (not row.values or not whole)
        return (
            noted
            or (sentence and (not whole or row.cells[1].startswith(" ")))
            or (commas and len(pieces) > 1)
        )


def without_number(columns: Mapping[str, Converted]) -> Ints:
    """The rows with no number in any column in use, if any is."""
    if not columns or any(column.numbers.complete for column in columns.values()):
        return np.empty(0, int)
    return np.flatnonzero(reduce(np.logical_and, (column.numbers.gaps for column in columns.values())))
