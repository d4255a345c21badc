"""Which dialect a text is in: the one under which it is a regular table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from regcli.reading.cells.grammar import VALUES, Kind, kind
from regcli.reading.layout.body import table_rows
from regcli.reading.layout.header import find_heading
from regcli.reading.scan.dialect import Dialect
from regcli.reading.scan.row import Row

_ROWS_COMPARED = 60
_REGULAR, _WORDS_ONLY, _RAGGED, _NO_HEADER = 3, 2, 1, 0


class _Merit(NamedTuple):
    """Compared in this order, so that the count of numbers only breaks ties."""

    found: bool
    header: int
    regular_and_marked: bool
    whole_numbers: bool
    marked: bool
    regular_share: float
    value_share: float


def find_dialect(text: bytes, delimiter: str | None, quotes: bool) -> Dialect:
    """Earlier candidates win ties."""
    candidates = []
    for mark in [delimiter] if delimiter else "\t,;| ":
        if mark == " ":
            spaced = delimiter or b" " in text or b"\t" in text or "\u3000".encode() in text
            wide = b"  " in text or "\u3000".encode() in text
            candidates += [Dialect("\t", gap=2, quotes=quotes)] * wide
            candidates += [Dialect(" ", gap=1, quotes=quotes)] * bool(spaced)
        elif mark == "|" and re.search(rb"(?m)^[ \t]*(\||\xe2\x94\x82).*\1[ \t\r]*$", text):
            candidates.append(Dialect(mark, boxed=True, quotes=quotes))
        elif delimiter or mark.encode() in text:
            candidates.append(Dialect(mark, padded=quotes and _pads_quotes(text, mark), quotes=quotes))
    if len(candidates) < 2 or (b" " not in text and [each.delimiter for each in candidates] == ["\t", " "]):
        return next(iter(candidates), Dialect(",", quotes=quotes))
    splits = {dialect: dialect.rows(text) for dialect in candidates}
    best = max(candidates, key=lambda dialect: _merit(dialect, splits[dialect]))
    # Where no cell holds a space, a single one may part two numbers further down.
    if best.gap == 2 and not any(" " in cell for row in _table(splits[best]) for cell in row.cells):
        return candidates[-1]
    return best


def _table(rows: Sequence[Row]) -> list[Row]:
    header, start, _, _ = find_heading(rows, None)
    return [*header, *(row for row in table_rows(rows[start:]) if row.values and not row.marked)]


def _pads_quotes(text: bytes, mark: str) -> bool:
    """Whether fields are written as 1, "a, b"."""
    if b' "' not in text:
        return False
    cells = (
        cell.strip(" ") for row in Dialect(mark).rows(text) for cell in row.cells if cell.startswith(" ")
    )
    return any(cell.startswith('"') and cell != '"' for cell in cells)


def _merit(dialect: Dialect, rows: Sequence[Row]) -> _Merit:
    header, start, body, _ = find_heading(rows, None)
    data = [row for row in table_rows(rows[start:]) if not body.is_comment(row)]
    data = ([row for row in data if row.values] or data)[:_ROWS_COMPARED]
    if body.width < 2 or not data:
        return _Merit(False, _NO_HEADER, False, False, not dialect.gap, 0, 0)
    names = max(
        (names_in(row.cells, body.width) if dialect.gap else row.cells for row in header), key=len, default=[]
    )
    fitting = sum(row.width <= len(names) <= len(row.cells) for row in data)
    if not body.numeric:
        standing = _WORDS_ONLY if fitting == len(data) and not dialect.gap else _NO_HEADER
    elif fitting == len(data) and len(names) > 1:
        standing = _REGULAR
    else:
        close = abs(len(names) - body.width) <= 1 or (len(names) > body.width and not dialect.gap)
        standing = _RAGGED if len(names) > 1 and close else _NO_HEADER
    cells = [(cell, found) for row in data for cell, found in zip(row.cells, row.kinds)]
    # A tab is never part of a cell, so it cannot have cut a number in two.
    severed = (dialect.gap or dialect.delimiter != "\t") and any(
        found is Kind.TEXT and _is_several_numbers(cell) for cell, found in cells
    )
    return _Merit(
        found=bool(body.numeric) or standing == _WORDS_ONLY,
        header=standing,
        regular_and_marked=standing == _REGULAR and not dialect.gap,
        whole_numbers=not severed,
        marked=not dialect.gap,
        regular_share=sum(len(row.cells) == body.width for row in data) / len(data),
        value_share=1
        if dialect.gap and standing
        else sum(found in VALUES for _, found in cells) / len(cells),
    )


def _is_several_numbers(cell: str) -> bool:
    """What a wrong delimiter leaves, as "5;2" from "1,5;2,5"."""
    return any(
        len(parts := cell.split(mark)) > 1 and sum(kind(part) in VALUES for part in parts) > 1
        for mark in (None, ",", ";", "|")
    )


def names_in(cells: Sequence[str], width: int) -> list[str]:
    """Where spaces separate the fields, "length (mm)" is still one name, and a leading "Data:" is none."""
    names: list[str] = []
    for cell in cells[1:] if cells[0].endswith(":") and len(cells) > width else cells:
        if names and cell.startswith(("(", "[")) and not names[-1].endswith((")", "]")):
            names[-1] += " " + cell
        else:
            names.append(cell)
    return names
