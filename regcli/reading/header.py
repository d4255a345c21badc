"""Finding the header and the first row of data among a file's first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from regcli.errors import DataError
from regcli.reading.cells import VALUES, Kind, tidy, value
from regcli.reading.dialect import Row

_EXCEL_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


@dataclass(frozen=True)
class Body:
    """The usual width of a row of data, and the columns in which such rows hold numbers or dates."""

    width: int
    numeric: Sequence[int]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Body":
        width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
        numeric = []
        for index, kinds in enumerate(zip(*(row.kinds for row in rows if len(row.cells) == width))):
            values = sum(map(kinds.count, (*VALUES, Kind.ODD)))
            if values and values >= kinds.count(Kind.TEXT):
                numeric.append(index)
        return cls(width, numeric)

    def count(self, row: Row, *kinds: Kind) -> int:
        return sum(row.kinds[index] in kinds for index in self.numeric if index < len(row.cells))

    def is_comment(self, row: Row) -> bool:
        """A row that starts with #, unless that is a spreadsheet's error or the start of a label like #12."""
        first = row.cell(0)
        if not first.startswith("#") or _EXCEL_ERROR.fullmatch(first):
            return False
        return len(row.cells) != self.width or 0 in self.numeric or row.remark or not self.count(row, *VALUES)

    def counts_with_hash(self, row: Row) -> bool:
        """A header whose first column is called #."""
        return row.cell(0) == "#" and len(row.cells) == self.width > 2 and not row.has_value

    def is_solid(self, row: Row) -> bool:
        """Certainly data."""
        values = self.count(row, *VALUES)
        full = values == len(self.numeric) or values >= max(2, len(self.numeric) / 2)
        return full and values > 0 and len(row.cells) >= self.width and not self.count(row, Kind.TEXT)

    def is_wide(self, row: Row) -> bool:
        """Laid out in columns, as a title is not."""
        return (
            len(row.cells) >= len(self.numeric) - 1
            and bool(row.filled)
            and (row.filled != [0] or self.width == 1)
        )

    def has_names(self, row: Row) -> bool:
        shifted = len(row.cells) == self.width - 1 and Kind.TEXT in row.kinds
        return self.is_wide(row) and bool(self.count(row, Kind.TEXT) or shifted)


class Heading(NamedTuple):
    """`header` is empty for a table without one. The data starts at rows[start]."""

    header: list[Row]
    start: int
    body: Body


def find_heading(rows: Sequence[Row], wanted: bool | None, commas: bool, file: str) -> Heading:
    """`wanted` is the user's word on whether there is a header. `commas` says that they are the delimiter."""
    if not any(row.has_value for row in rows):
        return _text_heading(rows, wanted is not False)
    body = _body(rows)
    live = [
        index
        for index, row in enumerate(rows)
        if not row.blank and (not body.is_comment(row) or body.counts_with_hash(row))
    ]
    first = next((index for index in live if body.is_solid(rows[index])), None)
    if first is None:
        first = next(
            (i for i in live if body.count(rows[i], *VALUES) and not body.count(rows[i], Kind.TEXT)), None
        )
    if first is None:
        first = live[-1] if live else len(rows) - 1
    above = [index for index in live if index < first]
    last = None if wanted is False else _last_header_row(rows, above, body)
    if last is None:
        start = _headerless_start(rows, first, body, wanted)
        # Under too few names, unquoted decimal commas may have split the numbers. The rows will be refused.
        if commas and wanted is None and start - 1 in above and len(rows[start - 1].filled) > 1:
            return Heading([rows[start - 1]], start, body)
        if not wanted and (wanted is False or not _names_are_numbers(rows[start], rows[start + 1 :], body)):
            comment = [] if wanted is False else _comment_header(rows[:start], body)
            return _checked(Heading(comment, start, body), rows, file)
        last = start
    top = last
    while top - 1 in above and last - top < 5 and _continues_header(rows[top - 1], rows[last], body):
        top -= 1
    below = [index for index in live if index > last]
    # A row of dashes under the names says that the columns have no units.
    if below[1:] and below[0] == last + 1 and {cell.strip() for cell in rows[last + 1].cells} == {"-"}:
        last = below.pop(0)
    start = next(iter(below), len(rows))
    return _checked(Heading(list(rows[top : last + 1]), start, body), rows, file)


def _text_heading(rows: Sequence[Row], named: bool) -> Heading:
    """In a table without numbers, nothing tells the names from the rest but their place."""
    top = max(range(len(rows)), key=lambda index: len(rows[index].filled))
    return Heading([rows[top]] if named else [], top + named, Body(len(rows[top].cells), []))


def _body(rows: Sequence[Row]) -> Body:
    """Judged from the rows under the last line of names, so that export details do not count."""
    run: list[Row] = []
    best: list[Row] = []
    for row in rows:
        if row.has_value and not row.remark:
            run.append(row)
        elif (
            len(row.filled) > 1
            and Kind.TEXT in row.kinds
            and (not run or len(row.cells) >= len(run[-1].cells) - 1)
        ):
            best, run = run if len(run) > 1 or not best else best, []
    run = run if len(run) > 1 or len(best) <= 1 else best
    run = run or best or [row for row in rows if row.has_value]
    body = Body.of(run)
    return body if body.numeric else Body(body.width, [i for i, k in enumerate(run[0].kinds) if k in VALUES])


def _last_header_row(rows: Sequence[Row], above: Sequence[int], body: Body) -> int | None:
    """The nearest row of names above the data. Some may be numbers, if no row of pure names is nearer."""
    mixed = None
    for index in reversed(above):
        row = rows[index]
        if not body.has_names(row):
            continue
        if not body.count(row, *VALUES, Kind.ODD):
            apart = mixed is not None and (
                rows[mixed - 1].blank or len(row.filled) < len(rows[mixed].filled) - 1
            )
            return mixed if apart and not body.is_solid(rows[mixed or 0]) else index
        if len(row.cells) >= body.width - 1 and (mixed is None or len(row.filled) > len(rows[mixed].filled)):
            mixed = index
    # In a first row like "about 5,3" the text is a bad cell, not a name.
    if mixed is not None and body.count(rows[mixed], Kind.NUMBER) and _resembles_data(rows[mixed], body):
        return None
    return mixed


def _resembles_data(row: Row, body: Body) -> bool:
    texts = [row.cell(i) for i in body.numeric if i < len(row.cells) and row.kinds[i] is Kind.TEXT]
    return all(re.search(r"(^|\s)[-+]?\.?\d", text) for text in texts)


def _headerless_start(rows: Sequence[Row], first: int, body: Body, wanted: bool | None) -> int:
    """Rows above the first solid one are data too, if they have its shape."""
    start = first
    for index in reversed(range(first)):
        row = rows[index]
        if row.blank or body.is_comment(row):
            continue
        shaped = len(row.cells) == body.width and (body.is_wide(row) or body.count(row, *VALUES))
        if not shaped and not (row.has_value and Kind.TEXT not in row.kinds and wanted is None):
            break
        start = index
    return start


def _names_are_numbers(top: Row, below: Sequence[Row], body: Body) -> bool:
    """Whether a first row like "country,2019,2020" or ",0,1" is a header."""
    named = [index for index in body.numeric if top.cell(index)]
    numbers = [value(top.cell(index)) or 0 for index in named]
    steps = {b - a for a, b in pairwise(numbers)}
    if len(steps) != 1 or min(steps) <= 0 or not below or not all(tidy(top.cell(i)).isdigit() for i in named):
        return False
    if not top.cell(0):
        return steps == {1} and numbers[0] in (0, 1) and all(row.cell(0) for row in below if not row.blank)
    if not all(1800 <= number <= 2200 for number in numbers) or 0 in body.numeric:
        return False
    years = [all(1800 <= (value(row.cell(i)) or 0) <= 2200 for i in named) for row in below if row.has_value]
    return sum(years) <= len(years) / 2


def _comment_header(above: Sequence[Row], body: Body) -> list[Row]:
    """Names written as a comment just above the data, as NumPy and gnuplot have them."""
    row = next((row for row in reversed(above) if not row.blank), None)
    if row is None or not row.cell(0).startswith("#") or row.has_value:
        return []
    cells = [row.cell(0).lstrip("# "), *row.cells[1:]]
    cells = cells[1:] if not cells[0] and len(cells) > body.width else cells
    return [Row(cells, row.line, row.last_line)] if len(cells) == body.width else []


def _continues_header(row: Row, last: Row, body: Body) -> bool:
    """Whether a row just above the header labels its columns too."""
    if row.has_value or row.cell(0).endswith((":", "：")) or not body.is_wide(row):
        return False
    return abs(len(row.cells) - len(last.cells)) <= (len(last.cells) > 2) or len(row.cells) == body.width


def _checked(heading: Heading, rows: Sequence[Row], file: str) -> Heading:
    """Refuse to pass over rows of bare numbers as if they were a title."""
    top = heading.header[0].line if heading.header else rows[heading.start].line
    bare = [
        row
        for row in rows
        if row.line < top and len(row.filled) > 1 and row.kinds.count(Kind.NUMBER) == len(row.filled)
    ]
    if len(bare) > 1:
        raise DataError("two_tables", file=file, first=bare[0].line, line=top, skip=top - 1)
    return heading
