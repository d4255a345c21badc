"""One verdict for each record, from its own cells alone, so that its position cannot matter."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import reduce

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.reading.cells.converted import Converted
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
        self._corner = next((row.cell(0) for row in layout.header if row.cell(0)), "")

    def verdicts(self, fields: Fields, columns: Mapping[str, Converted]) -> Ints:
        verdicts = np.zeros(len(fields), np.uint8)
        bad = np.zeros(len(fields), bool)
        for column in columns.values():
            if column.bad is not None:
                bad[column.bad] = True
        valued = has_number(columns, len(fields))
        suspect = bad | self._misshapen(fields) | self._like_sentences(fields)
        if self._numeric_header or not columns:
            suspect |= self._like_header(fields)
        if not valued.all() or not columns:
            blank = fields.records.ends - fields.records.starts < fields.widths
            verdicts[blank] = Verdict.BLANK
            suspect |= (~valued | (not columns)) & self._nearly_empty(fields)
            suspect &= ~blank
        known: dict[object, Verdict] = {}
        for index in np.flatnonzero(suspect).tolist():
            # Only a header is known by its digits.
            record = fields.record(index)
            exact = bad[index] or self._numeric_header or not columns
            key = record if exact else record.translate(_SHAPE), bad[index], valued[index]
            if key not in known:
                known[key] = self._verdict(fields.row(index), bool(bad[index]), bool(valued[index]))
            verdicts[index] = known[key]
        return verdicts

    def _misshapen(self, fields: Fields) -> "Mask | bool":
        """Too long, but for empty fields; or too short where spaces do not show what is missing."""
        width = self._layout.width
        if fields.width and self._count <= fields.width <= width:
            return False
        extra = fields.widths - width
        long = (extra > 0) & (fields.records.ends - fields.ends_after(width) > extra)
        return long | (extra < 0) if self._layout.dialect.gap else long

    def _like_sentences(self, fields: Fields) -> "Mask | bool":
        """A space after the first comma, in a table whose own rows have none, as in "Source: Smith, 2020"."""
        if fields.delimiter != "," or self._layout.spaced or b" " not in fields.data:
            return False
        cells = fields.raw([1])
        return (cells.octets.take(cells.starts) == ord(" ")) & (cells.ends > cells.starts)

    def _like_header(self, fields: Fields) -> "Mask | bool":
        if not self._headers:
            return False
        cells = fields.cells([0])
        corner = np.frombuffer(self._corner.encode(fields.encoding, "replace"), np.uint8)
        same = cells.ends - cells.starts == len(corner)
        for place, byte in enumerate(corner[:16]):
            same &= cells.octets.take(cells.starts + place, mode="clip") == byte
        return same

    def _nearly_empty(self, fields: Fields) -> Mask:
        cells = fields.cells(range(min(self._count, _LEADING_CELLS)))
        filled = (cells.ends > cells.starts).reshape(-1, len(fields)).sum(axis=0)
        first = cells.octets.take(cells.starts[: len(fields)])
        return (filled <= 1) | (fields.widths < self._count) | (first == ord("#")) | (first == ord("-"))

    def _verdict(self, row: Row, bad: bool, valued: bool) -> Verdict:
        """`bad` says that a cell in use is no number, and `valued` that one is."""
        shaped = self.has_shape(row)
        if row.blank:
            return Verdict.BLANK
        if row.text in self._headers or self._uncommented(row) in self._headers:
            return Verdict.HEADER
        if self._numeric_header and row.cell(0) == self._corner and row.kinds[0] is Kind.TEXT:
            return Verdict.STRAY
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

    @staticmethod
    def _uncommented(row: Row) -> tuple[str, ...]:
        return tuple(filter(None, [row.text[0].lstrip("#% "), *row.text[1:]])) if row.marked else ()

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
        written = [cell.strip() for cell, found in zip(row.cells, row.kinds) if found is not Kind.EMPTY]
        if not written or kind(written[0]) is not Kind.TEXT or Kind.ODD in row.kinds:
            return False
        first, whole = written[0], self._count <= len(row.cells) <= self._layout.width
        pieces = re.split(r"[\s,;|]+", first)
        if all(kind(piece) is not Kind.TEXT for piece in pieces):
            return False
        noted = bool(_NOTE.match(first)) and (len(pieces) > 1 or not whole or not first.isascii())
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


def has_number(columns: Mapping[str, Converted], rows: int) -> Mask:
    """The rows with a number in any column in use; all, if none is in use."""
    if not columns or any(column.numbers.complete for column in columns.values()):
        return np.ones(rows, bool)
    return ~reduce(np.logical_and, (column.numbers.gaps for column in columns.values()))
