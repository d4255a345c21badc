"""Everything that must be known of a text table before its rows are streamed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from regcli.errors import DataError
from regcli.reading.account import Account
from regcli.reading.cells.grammar import VALUES, Kind
from regcli.reading.cells.summary_words import has_summary_label
from regcli.reading.columns import Column
from regcli.reading.layout import names
from regcli.reading.layout.body import Body, table_rows
from regcli.reading.layout.delimiter import names_in
from regcli.reading.layout.describe import describe
from regcli.reading.layout.head import Head, Text
from regcli.reading.layout.header import Heading, find_heading
from regcli.reading.layout.positions import find_positions, placed_names, stands_over_columns
from regcli.reading.layout.restack import Folds, Sideways, find_folds, find_sideways
from regcli.reading.options import ReadOptions
from regcli.reading.scan.aligned import words
from regcli.reading.scan.dialect import Dialect
from regcli.reading.scan.row import Row
from regcli.words.phrase import Phrase

_ROWS_OF_A_PART = 5


class Layout(NamedTuple):
    """A row may have `width` fields, which is more than the columns if the last have no name.

    `account` is of the records above `first_line`. With `restack`, the observations are not one to a line.
    `complete` says that the first lines were all the lines, and `spaced` that spaces follow their delimiters.
    """

    dialect: Dialect
    columns: list[Column]
    width: int
    first_line: int
    header: list[Row]
    preamble: list[Row]
    account: Account
    restack: Folds | Sideways | None
    complete: bool
    spaced: bool
    notes: list[Phrase]

    @property
    def commented(self) -> bool:
        """Whether the names were written as a comment."""
        return any(row.commented for row in self.header)


def find_layout(text: Text, like: Layout | None = None) -> Layout:
    """`like` is the layout of an earlier input to the same table."""
    layout = (like and _from_few_lines(text, like)) or _from_head(text, text.head())
    if not text.stored_fractions:
        return layout
    # A stored number's decimal mark is not in question.
    given = text.options.decimal or "."
    columns = [
        replace(column, notation=replace(column.notation, given=given))
        if layout.restack or column.index in text.stored_fractions
        else column
        for column in layout.columns
    ]
    return layout._replace(columns=columns)


def _from_few_lines(text: Text, like: Layout) -> Layout | None:
    """A few rows are evidence enough if they say just what an earlier input did. Parts tend to be alike."""
    if like.restack or not like.header:
        return None
    try:
        layout = _from_head(text, text.short_head(like.first_line + _ROWS_OF_A_PART))
    except DataError:
        return None
    return layout if _essentials(layout) == _essentials(like) else None


def _essentials(layout: Layout) -> list[object]:
    columns = [
        (each.labels, each.kind, each.notation.certain, each.notation.mark, each.date_orders, each.time)
        for each in layout.columns
    ]
    return [layout.dialect, layout.width, layout.first_line, layout.restack, layout.spaced, columns]


def _from_head(text: Text, head: Head) -> Layout:
    options = text.options
    if head.complete and options.header is None and (sideways := find_sideways(head.rows)):
        first = sideways.upright[0].line
        above = [row for row in head.rows if row.line < first]
        turned = head._replace(dialect=Dialect(head.dialect.delimiter), rows=[*above, *sideways.upright])
        start = len(above) + 1
        body = Body.of(turned.rows[start:], len(sideways.upright[0].cells))
        layout = _layout(turned, Heading(sideways.upright[:1], start, body), options, text.name)
        notes = [*layout.notes, Phrase("read.sideways")]
        return layout._replace(dialect=head.dialect, restack=sideways, notes=notes)
    heading = find_heading(head.rows, options.header, bool(head.dialect.gap), head.dialect.delimiter == ",")
    return _layout(head, heading.settled(head.rows, text.name), options, text.name)


def _layout(head: Head, heading: Heading, options: ReadOptions, file: str) -> Layout:
    dialect = head.dialect
    body = heading.body
    data = _data(head.rows[heading.start :], heading)
    if not data:
        if head.excluded:
            raise DataError("all_excluded", file=file)
        raise DataError("no_rows", file=file)
    header = [[" ".join(cell.split()) for cell in row.cells] for row in heading.header]
    if dialect.gap:
        dialect, header, body = _aligned(head, heading, header, data)
        heading = heading._replace(header=heading.header if header else [], body=body)
        data = _data(head.split(dialect)[heading.start :], heading) if dialect.positions else data
    above = head.rows[: heading.start]
    in_header = {row.line for row in heading.header}
    preamble = [row for row in above if not row.blank and row.line not in in_header]
    notes = _heading_notes(heading, preamble, options)
    if len(header) == 1 and not dialect.gap and names.is_one_short(header, data):
        header = [names.with_unnamed_time(header[0], data)]
    unnamed = _unnamed_column(header, data, dialect, options, file)
    if unnamed is not None:
        notes.append(Phrase("read.unnamed_last" if unnamed else "read.row_names"))
        header = [[*cells[:unnamed], "", *cells[unnamed:]] for cells in header]
    count = names.column_count(header, data, body.width)
    width = max(count, min(body.width, max(map(len, header), default=body.width)))
    header = [[*cells, *[""] * count][:count] for cells in header]
    header_rows = heading.header
    if folds := find_folds(header):
        notes.append(Phrase("read.folds", count=folds.blocks))
        header, data = [cells[: folds.width] for cells in header], folds.sample(data)
        header_rows = [Row(cells) for cells in header]
        count = width = folds.width
    samples = _samples(data, count, [] if folds else head.excluded)
    columns = describe(names.named_columns(header, count, unnamed == 0), samples, dialect.delimiter, options)
    first_line = above[-1].last_line + 1 if above else head.first_line
    spaced = 2 * sum(cell.startswith(" ") for row in data for cell in row.cells[1:2]) > len(data)
    account = _account_above(head, heading, preamble, first_line)
    return Layout(
        dialect,
        columns,
        width,
        first_line,
        header_rows,
        preamble,
        account,
        folds,
        head.complete,
        spaced,
        notes,
    )


def _unnamed_column(
    header: list[list[str]], data: Sequence[Row], dialect: Dialect, options: ReadOptions, file: str
) -> int | None:
    """If the header is one name short, the column that lacks it."""
    if not header or not names.is_one_short(header, data):
        return None
    if options.row_names is None:
        return names.unnamed_column(header[-1], data, dialect.delimiter, file)
    return 0 if options.row_names else len(header[-1])


def _account_above(head: Head, heading: Heading, preamble: Sequence[Row], first_line: int) -> Account:
    comments = sum(row.marked for row in preamble)
    return Account(
        filtered=sum(row.line < first_line for row in head.excluded),
        header=len(heading.header),
        comment=comments,
        text=len(preamble) - comments + head.declaration,
        blank=sum(row.blank for row in head.rows[: heading.start]),
    )


def _data(below: Sequence[Row], heading: Heading) -> list[Row]:
    """A sample of the table's rows. Which rows are used is not decided here."""
    repeated = {row.text for row in heading.header}
    rows = [row for row in table_rows(below) if not heading.body.is_comment(row) and row.text not in repeated]
    return [row for row in rows if heading.body.values(row)] or rows


def _samples(data: Sequence[Row], count: int, excluded: Sequence[Row]) -> list[list[str]]:
    """Each column's first cells. Neither a total nor an excluded row may break a first column's count."""
    rest = [row for row in data if row.kinds[0] in VALUES or not has_summary_label(row.cells)]
    data = rest if 2 * sum(row.kinds[0] in VALUES for row in rest) > len(rest) else data
    samples = [[row.cell(index) for row in data] for index in range(count)]
    if numbered := [row for row in excluded if row.kinds[0] is Kind.NUMBER]:
        samples[0] = [row.cell(0) for row in sorted([*data, *numbered], key=lambda row: row.line)]
    return samples


def _aligned(
    head: Head, heading: Heading, header: list[list[str]], data: Sequence[Row]
) -> tuple[Dialect, list[list[str]], Body]:
    """Aligned text: the columns' places on the line, and the header's words over each."""
    body, gap = heading.body, head.dialect.gap
    widths = Counter(len(row.cells) for row in data)
    header = [cells if widths[len(cells)] else names_in(cells, body.width) for cells in header]
    if find_folds(header):
        return head.dialect, header, body
    lines = [
        words(_without_mark(head.line(row.line)) if row.commented else head.line(row.line), gap)
        for row in heading.header
    ]
    positions = find_positions([words(head.line(row.line), gap) for row in data], lines)
    by_place = [bool(positions and line and stands_over_columns(line, positions)) for line in lines]
    if len(header) == 1 and not by_place[0]:
        header = [names.with_unnamed_time(header[0], data)]
    # Where the header and all the rows agree in their count of words, only places that agree too are of use.
    counted = len(widths) == 1 and any(len(cells) in widths for cells in header) and not any(by_place)
    if positions and (len(positions.spans) in widths or not counted):
        body = Body(len(positions.spans), positions.numeric)
        too_long = max(map(len, header), default=0) > body.width
        # A single header that is one name short is judged as it is in any other table.
        in_order = (body.width, body.width - 1) if len(header) == 1 else (body.width,)
        header = [
            placed_names(line, positions) if line and (placed or len(cells) not in in_order) else cells
            for cells, line, placed in zip(header, lines, by_place)
        ]
        # A title's words do not reach to every column.
        is_title = too_long and not any(all(cells[1:]) for cells in header)
        return replace(head.dialect, positions=positions), [] if is_title else header, body
    is_title = bool(header) and min(map(len, header)) > max(widths)
    return head.dialect, [] if is_title else header, body


def _without_mark(comment: str) -> str:
    """A comment's mark is no name, but it takes up its place."""
    return re.sub(r"^\s*[#%]+", lambda mark: " " * len(mark[0]), comment)


def _heading_notes(heading: Heading, preamble: Sequence[Row], options: ReadOptions) -> list[Phrase]:
    notes = []
    if preamble:
        first, last = preamble[0].line, preamble[-1].last_line
        lines = f"{first}-{last}" if last > first else first
        notes.append(Phrase("read.title", lines=lines, count=last - first + 1))
    if len(heading.header) > 1:
        notes.append(Phrase("read.header_rows", count=len(heading.header)))
    if not heading.header and options.header is None:
        notes.append(Phrase("read.no_header"))
    return notes
