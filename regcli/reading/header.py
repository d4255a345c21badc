"""Finding the header and the first row of data among a file's first rows."""

from collections.abc import Sequence
from typing import NamedTuple

from regcli.errors import DataError
from regcli.reading.body import Body, find_body
from regcli.reading.cells import VALUES, Kind, is_unit
from regcli.reading.dialect import Row
from regcli.reading.numeric_names import numbers_are_names


class Heading(NamedTuple):
    """`header` is empty for a table without one. The data starts at rows[start]."""

    header: list[Row]
    start: int
    body: Body


def find_heading(rows: Sequence[Row], wanted: bool | None, commas: bool, file: str) -> Heading:
    """`wanted` is the user's word on whether there is a header. `commas` says that they are the delimiter."""
    if not any(row.has_value for row in rows):
        return _text_heading(rows, wanted is not False)
    body = find_body(rows)
    live = [
        index
        for index, row in enumerate(rows)
        if not row.blank and (not body.is_comment(row) or body.counts_with_hash(row))
    ]
    solid = (
        index
        for index in live
        if body.is_solid(rows[index]) and not _groups_names(rows[index : index + 2], body)
    )
    first = next(solid, None)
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
        named = numbers_are_names(rows[start], rows[start + 1 :], body) if wanted is None else wanted
        if named is None:
            raise DataError("header_or_data", file=file, line=rows[start].line)
        if not named:
            comment = [] if wanted is False else _comment_header(rows[:start], body)
            return _checked(Heading(comment, start, body), rows, file)
        last = start
    top = last
    while top - 1 in above and last - top < 5 and _continues_header(rows[top - 1], rows[last], body):
        top -= 1
    below = [index for index in live if index > last]
    # A row of dashes under the names says that the columns have no units.
    if below[1:] and below[0] == last + 1 and {cell.strip() for cell in rows[last + 1].cells} <= {"-", ""}:
        last = below.pop(0)
    start = next(iter(below), len(rows))
    return _checked(Heading(list(rows[top : last + 1]), start, body), rows, file)


def _groups_names(pair: Sequence[Row], body: Body) -> bool:
    """Whether a row such as "2019,,2020," stands over names that repeat, as "x,y,x,y" does."""
    names = [pair[-1].cell(index) for index in body.numeric]
    return len(pair) > 1 and body.count(pair[1], Kind.TEXT) == len(names) > len(set(names)) > 1


def _text_heading(rows: Sequence[Row], named: bool) -> Heading:
    """In a table without numbers, nothing tells the names from the rest but their place."""
    top = max(range(len(rows)), key=lambda index: len(rows[index].filled))
    return Heading([rows[top]] if named else [], top + named, Body(len(rows[top].cells), []))


def _last_header_row(rows: Sequence[Row], above: Sequence[int], body: Body) -> int | None:
    """The nearest row of names above the data. A row that mixes names and numbers must prove itself."""
    for place, index in reversed(list(enumerate(above))):
        row = rows[index]
        if not body.has_names(row):
            continue
        before = rows[above[place - 1]] if place else None
        if body.count(row, *VALUES):
            under_names = before and before.line == row.line - 1 and len(before.filled) >= len(row.filled)
            if (
                not under_names
                and len(row.cells) >= body.width - 1
                and numbers_are_names(row, rows[index + 1 :], body)
            ):
                return index
        elif not (before and _is_bad_data(row, before, body)):
            return index
    return None


def _is_bad_data(row: Row, before: Row, body: Body) -> bool:
    """Whether words under a full row of names are failed measurements, as in "A,ND,lost"."""
    names = [before.cell(index) for index in body.numeric]
    if body.count(before, Kind.TEXT) < len(names) or len(set(names)) < len(names):
        return False
    words = {row.cell(index) for index in body.numeric} - {""}
    labelled = any(index not in body.numeric and not is_unit(row.cell(index)) for index in row.filled)
    return body.count(row, Kind.ODD) > 0 or (labelled and len(words) == 1 and not is_unit(min(words)))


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
    if (
        (row.has_value and not _groups_names([row, last], body))
        or row.cell(0).endswith((":", "："))
        or not body.is_wide(row)
    ):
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
