"""Which dialect a text is in: the one under which it is a regular table."""

from collections.abc import Sequence
from typing import NamedTuple

from regcli.lazy import lazy
from regcli.reading.cells.grammar import VALUES, Kind
from regcli.reading.layout.body import table_rows
from regcli.reading.layout.header import find_heading
from regcli.reading.scan.dialect import Dialect
from regcli.reading.scan.row import Row

_ROWS_COMPARED = 60
_REGULAR, _WORDS_ONLY, _RAGGED, _NO_HEADER = 3, 2, 1, 0


class _Merit(NamedTuple):
    """Compared in this order, so that the count of numbers only breaks ties."""

    is_table: bool
    headed: bool
    regular_and_marked: bool
    whole_numbers: bool
    standing: int
    marked: bool
    regular_share: float
    value_share: float


class _Split:
    """The first table that a text holds under one dialect."""

    def __init__(self, dialect: Dialect, text: bytes) -> None:
        rows = dialect.rows(text)
        self.dialect = dialect
        self.header, start, self.body, _ = find_heading(rows, None, bool(dialect.gap))
        below = [row for row in table_rows(rows[start:]) if not self.body.is_comment(row)]
        self.data = [row for row in below if row.values or row.is_severed] or below
        self.lines = [row.line for row in below if len(row.cells) == self.body.width or row.values]
        self.numbered = [
            row.line for row in self.data if len(row.cells) >= self.body.width > 1 and row.values
        ]

    def is_part_of(self, other: "_Split") -> bool:
        """Whether this is only a few of the other's rows, or has one of them for its header."""
        if not self.lines or len(other.numbered) < 2:
            return not self.lines
        if all(row.marked for row in self.data) and not all(row.marked for row in other.data):
            return True
        inner = other.numbered if other.header else other.numbered[1:]
        if any(row.line in inner for row in self.header):
            return True
        top = self.header[0].line if self.header else self.lines[0]
        # Nothing above a row of data is a title.
        if other.numbered[-1] < top and other.is_plain and len(other.numbered) > len(self.lines):
            return True
        if self.is_plain and len(self.lines) > 1:
            return False
        below = sum(line > top for line in other.numbered) if other.numbered[0] <= self.lines[-1] else 0
        return below > 2 * len(self.lines) or (len(self.lines) == 1 and bool(other.header))

    @property
    def is_plain(self) -> bool:
        return self.merit.standing == _REGULAR and self.merit.whole_numbers and self.data[0].values > 1

    @lazy
    def merit(self) -> _Merit:
        gap, body, data = self.dialect.gap, self.body, self.data[:_ROWS_COMPARED]
        if body.width < 2 or not data:
            return _Merit(False, False, False, False, _NO_HEADER, not gap, 0, 0)
        standing = self._standing(data)
        cells = [(cell, cell_kind) for row in data for cell, cell_kind in zip(row.cells, row.kinds)]
        # A tab is never part of a cell, so it cannot have cut a number in two.
        severed = (gap or self.dialect.delimiter != "\t") and any(row.is_severed for row in data)
        if severed and self._has_sentence_for_header(data):
            standing = _NO_HEADER
        return _Merit(
            is_table=bool(body.numeric) or standing == _WORDS_ONLY,
            headed=standing != _NO_HEADER,
            standing=standing,
            regular_and_marked=standing == _REGULAR and not gap,
            whole_numbers=not severed,
            marked=not gap,
            regular_share=sum(len(row.cells) == body.width for row in data) / len(data),
            value_share=1
            if gap and standing
            else sum(cell_kind in VALUES for _, cell_kind in cells) / len(cells),
        )

    def _has_sentence_for_header(self, data: Sequence[Row]) -> bool:
        """As "Sample 4, run 2" is, over rows that are cut at their decimal commas."""
        spaced = any(row.cells[1].startswith(" ") for row in data if len(row.cells) > 1)
        return any(
            row.values or row.last_line + 1 < data[0].line or (not spaced and row.cells[-1].startswith(" "))
            for row in self.header[-1:]
        )

    def _standing(self, data: Sequence[Row]) -> int:
        """How well the header and the rows agree in their number of fields."""
        gap, width = self.dialect.gap, self.body.width
        names = max((len(names_in(row.cells, width) if gap else row.cells) for row in self.header), default=0)
        regular = names > 1 and all(row.width <= names <= len(row.cells) for row in data)
        if not self.body.numeric:
            return _WORDS_ONLY if regular and not gap else _NO_HEADER
        # Between spaces, one name may stand over a date and its time.
        spare = 1 + (gap == 1 and data[0].kinds.count(Kind.DATE) > 1)
        close = -1 <= width - names <= spare or (
            names > width and (not gap or any(len(row.cells) == names for row in data))
        )
        return _REGULAR if regular else _RAGGED if names > 1 and close else _NO_HEADER


def find_dialect(text: bytes, delimiter: str | None, quotes: bool) -> Dialect:
    """Earlier candidates win ties."""
    candidates = []
    for mark in [delimiter] if delimiter else "\t,;| ":
        if mark == " ":
            spaced = delimiter or b" " in text or b"\t" in text or "\u3000".encode() in text
            wide = b"  " in text or "\u3000".encode() in text
            candidates += [Dialect("\t", gap=2, quotes=quotes)] if wide else []
            candidates += [Dialect(" ", gap=1, quotes=quotes)] if spaced else []
        elif mark == "|" and _is_boxed(text):
            candidates.append(Dialect(mark, boxed=True, quotes=quotes))
        elif delimiter or mark.encode() in text:
            candidates.append(Dialect(mark, padded=quotes and _pads_quotes(text, mark), quotes=quotes))
    if len(candidates) < 2 or (
        b" " not in text and b"\t\t" not in text and [each.delimiter for each in candidates] == ["\t", " "]
    ):
        return next(iter(candidates), Dialect(",", quotes=quotes))
    splits = [_Split(dialect, text) for dialect in candidates]
    best = max(splits, key=lambda split: (not any(map(split.is_part_of, splits)), split.merit))
    # Where no cell holds a space, a single one may part two numbers further down.
    spaced = any(" " in cell for row in (*best.header, *best.data) for cell in row.cells)
    return candidates[-1] if best.dialect.gap == 2 and not spaced else best.dialect


def _is_boxed(text: bytes) -> bool:
    """Whether nearly every line that has a bar starts and ends with one."""
    lines = [line.strip() for line in text.replace("│".encode(), b"|").splitlines() if b"|" in line]
    boxed = sum(line.startswith(b"|") and line.endswith(b"|") for line in lines)
    return 10 * boxed >= 9 * len(lines) > 0


def _pads_quotes(text: bytes, mark: str) -> bool:
    """Whether fields are written as 1, "a, b"."""
    if b' "' not in text:
        return False
    cells = (
        cell.strip(" ") for row in Dialect(mark).rows(text) for cell in row.cells if cell.startswith(" ")
    )
    return any(cell.startswith('"') and cell != '"' for cell in cells)


def names_in(cells: Sequence[str], width: int) -> list[str]:
    """Where spaces separate the fields, "length (mm)" is still one name, and a leading "Data:" is none."""
    names: list[str] = []
    for cell in cells[1:] if cells[0].endswith(":") and len(cells) > width else cells:
        if names and cell.startswith(("(", "[")) and not names[-1].endswith((")", "]")):
            names[-1] += " " + cell
        else:
            names.append(cell)
    return names
