"""Finding the header among a text's first rows. All that follows it is judged row by row, elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

from regcli.errors import DataError
from regcli.reading.cells.grammar import Kind, is_unit, shape
from regcli.reading.layout.body import Body, find_body
from regcli.reading.layout.numeric_names import numbers_are_names
from regcli.reading.scan.row import Row

_MOST_HEADER_ROWS = 6


class Heading(NamedTuple):
    """`header` is empty for a table without one. The data starts at rows[start].

    With `ambiguous`, the first row could be names or data.
    """

    header: list[Row]
    start: int
    body: Body
    ambiguous: bool = False

    def settled(self, rows: Sequence[Row], file: str) -> "Heading":
        if self.ambiguous:
            raise DataError("header_or_data", file=file, line=rows[self.start].line)
        return self


def find_heading(rows: Sequence[Row], wanted: bool | None, spaces: bool, commas: bool = False) -> Heading:
    """`wanted` is the user's word on whether there is a header. `spaces` or `commas` may part the fields."""
    rows = rows or [Row([""])]
    body = find_body(rows)
    if not body.numeric:
        return _text_heading(rows, wanted is not False)
    live = [index for index, row in enumerate(rows) if not row.blank and not body.is_comment(row)]
    first = _first_data(rows, live, body)
    above = [i for i in live if i < first and not (spaces and _amid_comments(rows, i, body))]
    top = None if wanted is False else _top_names(rows, above, body)
    if top is None:
        top = _headerless_start(rows, first, body)
        if wanted is False:
            return Heading([], top, body)
        # Under too few names, unquoted decimal commas may have split the numbers. The rows will be refused.
        if commas and wanted is None and top - 1 in above and len(rows[top - 1].filled) > 1:
            return Heading([rows[top - 1]], top, body)
        if wanted is None and (comments := _comment_header(rows[:top], body)):
            return Heading(comments, top, body)
        named = wanted or numbers_are_names(rows[top], rows[top + 1 :], body)
        if not named:
            return Heading([], top, body, ambiguous=named is None)
    last = top
    while last + 1 in live and last - top + 1 < _MOST_HEADER_ROWS and _adds_names(rows, last + 1, top, body):
        last += 1
    while (
        top - 1 in above
        and last - top + 1 < _MOST_HEADER_ROWS
        and _stands_over(rows[top - 1], rows[top], body)
    ):
        top -= 1
    return Heading(list(rows[top : last + 1]), last + 1, body)


def _first_data(rows: Sequence[Row], live: Sequence[int], body: Body) -> int:
    """The first row that is certainly data or, failing that, the first with any number."""
    certain = (i for i in live if body.is_data(rows[i]) and not _groups_names(rows[i : i + 2], body))
    likely = (i for i in live if body.values(rows[i]) and not body.words(rows[i]))
    return next(certain, next(likely, live[-1] if live else len(rows) - 1))


def _amid_comments(rows: Sequence[Row], index: int, body: Body) -> bool:
    """In a long preamble, some comment has as many words as the table has columns."""
    following = rows[index + 1 : index + 3]
    more = [*rows[max(index - 1, 0) : index], *following[1:]]
    return rows[index].marked and any(map(body.is_comment, following[:1])) and any(map(body.is_comment, more))


def _groups_names(pair: Sequence[Row], body: Body) -> bool:
    """Whether a row such as "2019,,2020," stands over names that repeat, as "x,y,x,y" does."""
    names = [pair[-1].cell(index) for index in body.numeric]
    spread = len(pair[0].filled) < len(pair[-1].filled) or len(set(pair[0].cells)) < len(pair[0].cells)
    return (
        len(pair) > 1
        and (spread or body.words(pair[0]) > 0)
        and body.words(pair[1]) == len(names) > len(set(names)) > 1
    )


def _text_heading(rows: Sequence[Row], named: bool) -> Heading:
    """In a table without numbers, nothing tells the names from the rest but their place."""
    top = max(range(len(rows)), key=lambda index: (not rows[index].marked, len(rows[index].cells)))
    return Heading([rows[top]] if named else [], top + named, Body(len(rows[top].cells), []))


def _top_names(rows: Sequence[Row], above: Sequence[int], body: Body) -> int | None:
    """The row of names that the data hangs from.

    That is the nearest one, unless rows of the table's shape lead on up to another: words among the first
    rows of data never make a title of the rows above them.
    """
    plain = partial = mixed = None
    apart = False
    for index, below in zip(reversed(above), [None, *reversed(above)]):
        row = rows[index]
        joined = below is None or rows[below].line == row.last_line + 1
        shaped = body.width - 1 <= len(row.cells) and not row.cell(0).endswith((":", "：")) and not row.marked
        # Export details have a name where the table has numbers, and then a value.
        is_detail = bool(body.words(row) and body.values(row))
        if plain is not None:
            if not (joined and shaped and body.is_wide(row)) or is_detail:
                break
        elif (not joined and (mixed is not None or partial is not None)) or (apart and is_detail):
            break
        apart = apart or not joined or not body.is_wide(row)
        if body.is_header(row) and (plain is None or len(row.cells) <= len(rows[plain].cells) + 1):
            plain = index
        elif plain is None and body.has_names(row) and len(row.cells) >= body.width - 1:
            if not body.values(row):
                partial = index
            elif mixed is None and numbers_are_names(row, rows[index + 1 :], body):
                mixed = index
    if plain is not None and mixed is not None and len(rows[plain].filled) < len(rows[mixed].filled):
        return mixed
    return next((index for index in (plain, mixed, partial) if index is not None), None)


def _adds_names(rows: Sequence[Row], index: int, top: int, body: Body) -> bool:
    """Whether a row under the names holds more names or units, and is not a first row of data with gaps."""
    row, names = rows[index], [rows[index - 1].cell(column) for column in body.numeric]
    named = all(names) and len(set(names)) == len(names)
    if body.values(row):
        return not named and index == top + 1 and bool(numbers_are_names(row, rows[index + 1 :], body))
    if {cell.strip() for cell in row.cells} <= {"-", ""}:
        return index + 1 < len(rows)
    units = sum(map(is_unit, row.cells))
    if len(row.cells) < body.width and Kind.TEXT in row.kinds and 2 * units > len(row.cells):
        return True
    if units == len(row.cells) and body.words(row):
        return True
    if not body.has_names(row) or not named:
        return body.has_names(row)
    if row.count(body.numeric, Kind.ODD):
        return False
    labels = [column for column in row.filled if column not in body.numeric and not is_unit(row.cell(column))]
    words = {row.cell(column) for column in body.numeric} - {""}
    like_data = any(shape(row.cell(c)) == shape(below.cell(c)) for c in labels for below in rows[index + 1 :])
    return not labels or (
        body.is_header(row) and not like_data and (len(words) > 1 or is_unit(min(words, default="")))
    )


def _stands_over(row: Row, top: Row, body: Body) -> bool:
    """Whether a row just above the header labels its columns too."""
    if row.values and not _groups_names([row, top], body):
        return False
    if row.cell(0).endswith((":", "：")) or row.marked or not body.is_wide(row):
        return False
    return abs(len(row.cells) - len(top.cells)) <= (len(top.cells) > 2) or len(row.cells) == body.width


def _headerless_start(rows: Sequence[Row], first: int, body: Body) -> int:
    """Rows above the first certain one are data too, if they have its shape or nothing but numbers."""
    start = first
    for index in reversed(range(first)):
        row = rows[index]
        if row.blank or body.is_comment(row):
            continue
        shaped = len(row.cells) == body.width and (body.is_wide(row) or body.values(row))
        if not shaped and not (
            row.values and Kind.TEXT not in row.kinds and row.line + 1 == rows[start].line
        ):
            break
        start = index
    return start


def _comment_header(above: Sequence[Row], body: Body) -> list[Row]:
    """Names written as a comment just above the data, as NumPy and gnuplot have them, and perhaps units."""
    header: list[Row] = []
    for row in [row for row in above if not row.blank][:-3:-1]:
        cells = [row.cell(0).lstrip("#% "), *row.cells[1:]]
        cells = cells[1:] if not cells[0] and len(cells) > body.width else cells
        if not row.cell(0).startswith(("#", "%")) or row.values or len(cells) != body.width:
            break
        if header and 3 * sum(map(is_unit, header[0].cells)) < body.width:
            break
        if header and {"x", "y"} & set(header[0].cells):
            break
        header.insert(0, Row([cell.rstrip(",") for cell in cells], row.line, row.last_line, commented=True))
    return header
