"""An existing correlation table as rows of x, y and a count. Its columns are x and its rows are y."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from regcli import limits
from regcli.arrays import Ints, as_array
from regcli.errors import DataError
from regcli.numerals import EXPONENT
from regcli.reading.account import Account
from regcli.reading.cells import grammar
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.formats.frames import RawColumn
from regcli.reading.formats.memory import MemoryTable
from regcli.reading.formats.typed_sheet import TypedSheet
from regcli.reading.layout.head import Text
from regcli.reading.options import ReadOptions
from regcli.reading.scan.row import Row
from regcli.words.phrase import Phrase

COUNT = "count"
_NUMBER = rf"([-+]?[\d.,]*\d(?:{EXPONENT})?)"
_RANGE = re.compile(
    rf"[\[(]? *{_NUMBER} *(?:以上 *[-~〜]?|[-~〜]|to|[,;] ) *{_NUMBER} *(?:[\])\[]|未満|以下)?"
)
_INTERVAL = re.compile(rf"[\[(\]] *{_NUMBER} *[,;] *{_NUMBER} *[\])\[]")
_MARGIN = re.compile(r"(?i)|totals?|sum|all|n|f[_ .]?[xyij.]*|Σ.*|合 ?計|小?計|総計|和|度数")


class _CellSheet(TypedSheet):
    """A row for each cell of the table, numbered by the line that the cell stands on."""

    def __init__(
        self, name: str, table: MemoryTable, lines: Ints, notes: list[Phrase], account: Account
    ) -> None:
        super().__init__(name, table, ReadOptions(), ExcludedLines())
        self.columns = [replace(column, counter=False) for column in self.columns]
        self._lines, self._notes, self._whole_account = lines, notes, account

    def account(self) -> Account:
        return self._whole_account.without(0, super().account().filtered)

    def notes(self) -> list[Phrase]:
        return self._notes

    def _line_numbers(self, rows: "range | Ints") -> Ints:
        return self._lines[as_array(rows) - 1]


def two_way_sheet(text: Text) -> tuple[TypedSheet, dict[str, list[float]]]:
    """The rows, and the midpoints of each axis by its name."""
    head = text.head(limits.ROW_BYTES)
    dialect = head.dialect
    if not head.complete:
        raise DataError("not_two_way", file=text.name)
    mark = text.options.decimal or ("," if dialect.delimiter == ";" else ".")
    rows = [row for row in head.rows if not row.blank]
    header, body = _header_and_body(rows, mark, text.name)
    width = max(row.filled[-1] + 1 for row in (header, *body))
    for row in body:
        if dialect.gap and len(row.cells) != width:
            raise text.misfit(row.line, len(row.cells), width, long=False)
    cells = [_count(row, index, text, mark) for row in body for index in range(1, width)]
    counts = np.array(cells).reshape(-1, width - 1)
    x = _axis([(header.cell(index), header.line) for index in range(1, width)], mark, text.name)
    y = _axis([(row.cell(0), row.line) for row in body], mark, text.name)
    inner = counts[: len(y), : len(x)]
    lines = [row.line for row in body]
    _require_margin(counts[: len(y), len(x) :].T, inner.sum(axis=1), lines, text.name)
    _require_margin(counts[len(y) :, : len(x)], inner.sum(axis=0), lines[-1:] * len(x), text.name)
    y_name, x_name = _names(header.cell(0))
    down, across = (index.ravel() for index in np.indices(inner.shape))
    data = {x_name: np.array(x)[across], y_name: np.array(y)[down], COUNT: inner.ravel()}
    note = Phrase("read.two_way", x=x_name, y=y_name, columns=len(x), rows=len(y))
    account = Account(
        used=inner.size,
        filtered=len(head.excluded),
        summary=len(body) - len(y),
        header=1,
        text=len(rows) - len(body) - 1,
        blank=len(head.rows) - len(rows),
    )
    row_lines = np.array(lines, int)[down]
    table = MemoryTable([RawColumn(*column) for column in data.items()])
    sheet = _CellSheet(text.name, table, row_lines, [*text.notes(), note], account)
    return sheet, {x_name: x, y_name: y}


def _header_and_body(rows: list[Row], mark: str, file: str) -> tuple[Row, list[Row]]:
    top = next((index for index, pair in enumerate(pairwise(rows)) if _is_header(*pair, mark)), None)
    if top is None:
        raise DataError("not_two_way", file=file)
    header, body = rows[top], rows[top + 1 :]
    while body and len(body[-1].filled) == 1 and _midpoint(body[-1].cell(0), mark) is None:
        body.pop()
    # Aligned text and R's write.table leave out the corner.
    if _midpoint(header.cell(0), mark) is not None:
        header = Row(["", *header.cells], header.line)
    return header, body


def _require_margin(margin: Ints, sums: Ints, lines: list[int], file: str) -> None:
    """Totals that the table gives must be right."""
    if margin.any() and (wrong := margin[0] != sums).any():
        at = int(wrong.argmax())
        raise DataError("margin", file=file, line=lines[at], margin=int(margin[0, at]), sum=int(sums[at]))


def _is_header(row: Row, below: Row, mark: str) -> bool:
    classes = sum(_midpoint(cell, mark) is not None for cell in row.cells)
    return classes > 1 or (classes == 1 and len(row.cells) > 1 and _midpoint(below.cell(0), mark) is not None)


def _midpoint(label: str, mark: str) -> float | None:
    label = grammar.tidy(label)
    match = len(label) < 100 and (_INTERVAL.fullmatch(label) or _RANGE.fullmatch(label))
    ends = [grammar.value(end, mark) for end in (match.groups() if match else [label])]
    if not all(end is not None and np.isfinite(end) for end in ends):
        return None
    return float(sum(Fraction(repr(end)) for end in ends) / len(ends))


def _axis(labels: Sequence[tuple[str, int]], mark: str, file: str) -> list[float]:
    """The midpoints, without a final margin."""
    if len(labels) > 1 and _MARGIN.fullmatch(grammar.tidy(labels[-1][0])):
        labels = labels[:-1]
    midpoints = []
    for label, line in labels:
        if (midpoint := _midpoint(label, mark)) is None:
            raise DataError("class_label", file=file, line=line, cell=label)
        midpoints.append(midpoint)
    if not midpoints:
        raise DataError("not_two_way", file=file)
    return midpoints


def _count(row: Row, index: int, text: Text, mark: str) -> int:
    cell = row.cell(index)
    number = (
        0.0 if grammar.Missing(text.options.na)(cell) or cell in ("·", "・") else grammar.value(cell, mark)
    )
    if number is None or not 0 <= number < 1e15 or number % 1:
        place = Phrase("place.cell", file=text.name, line=row.line, column=str(index + 1))
        raise DataError("count", place=place, value=cell)
    return int(number)


def _names(corner: str) -> tuple[str, str]:
    """The names of y and x, from a corner such as "weight \\ height"."""
    names = [name.strip() for name in re.split(r"[\\＼]", corner)]
    usable = len(names) == 2 and all(names) and len({*names, COUNT}) == 3
    return (names[0], names[1]) if usable else ("y", "x")
