"""Everything that must be known of a text table before its rows are streamed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from regcli import limits
from regcli.errors import DataError
from regcli.reading.body import Body
from regcli.reading.cells import Kind, is_unit, tidy
from regcli.reading.columns import Column, fold, unique_names
from regcli.reading.dialect import Dialect, Row, find_dialect
from regcli.reading.footer import Footer
from regcli.reading.header import Heading, find_heading
from regcli.reading.notation import COUNTER_NAMES, describe
from regcli.reading.options import ReadOptions
from regcli.reading.restack import Restack, find_folds, find_sideways
from regcli.reading.totals import label_of
from regcli.words.phrase import Phrase


class Layout(NamedTuple):
    """Rows have `width` fields; any beyond the columns are expected to be empty.

    With `restack`, the observations are not one to a line, and must be rearranged first.
    """

    dialect: Dialect
    columns: list[Column]
    width: int
    first_line: int
    header: list[Row]
    preamble: list[Row]
    footer: Footer
    restack: Restack | None
    notes: list[Phrase]


def split_head(text: bytes, options: ReadOptions, file: str) -> tuple[Dialect, list[Row]]:
    """The first rows of a file, numbered as in the file."""
    if b"\0" in text:
        raise DataError("binary", file=file)
    if not text.strip():
        raise DataError("empty", file=file)
    declared = re.match(rb'"?sep=([ -~\t])"?[,;\t]*(\r\n?|\n)', text)
    delimiter = options.delimiter or (declared[1].decode() if declared else None)
    text = b"\n" + text[declared.end() :] if declared else text
    dialect = find_dialect(text, delimiter)
    rows = dialect.rows(dialect.normalise(text))
    if max(len(row.cells) for row in rows) > limits.COLUMNS:
        raise DataError("columns", file=file, limit=limits.COLUMNS)
    if options.skip:
        rows = [
            replace(row, line=row.line + options.skip, last_line=row.last_line + options.skip) for row in rows
        ]
    return dialect, rows


def find_layout(dialect: Dialect, rows: list[Row], complete: bool, options: ReadOptions, file: str) -> Layout:
    """`complete` says that the rows are the whole file."""
    for row in rows if options.na else ():
        row.kinds[:] = [
            Kind.ODD if c.strip() in options.na and k is Kind.TEXT else k
            for c, k in zip(row.cells, row.kinds)
        ]
    if complete and options.header is None and (sideways := find_sideways(rows)):
        layout = find_layout(dialect, sideways.upright, True, replace(options, header=True), file)
        notes = [Phrase("read.sideways")]
        return layout._replace(first_line=sideways.upright[0].line, restack=sideways, notes=notes)
    heading = find_heading(rows, options.header, dialect.delimiter == ",", file)
    body = heading.body
    data = [row for row in rows[heading.start :] if not row.blank and not body.is_comment(row)]
    if not data:
        raise DataError("no_rows", file=file)
    top = (heading.header or data)[0].line
    preamble = [row for row in rows if row.line < top and not row.blank]
    notes = _heading_notes(heading, preamble, options)
    header = [[" ".join(cell.split()) for cell in row.cells] for row in heading.header]
    if dialect.gap:
        header = [_attach_units(cells, body.width) for cells in header]
    if complete:
        data = data[: len(data) - Footer(body).footnotes(data)] or data
    row_names = False
    if header and _is_one_short(header, data):
        row_names = _has_row_names(header[-1], data, dialect, options, file)
        notes.append(Phrase("read.row_names" if row_names else "read.unnamed_last"))
        header = [["", *cells] if row_names else [*cells, ""] for cells in header]
    width = _table_width(header, data, body)
    header = [[*cells, *[""] * width][:width] for cells in header]
    folds = find_folds(header, body)
    if folds:
        notes.append(Phrase("read.folds", count=folds.blocks))
        header, data, width = [cells[: folds.width] for cells in header], folds.restack(data), folds.width
        body = Body(width, [index for index in body.numeric if index < width])
    footer = Footer.of(data, body, complete, options.keep)
    ending = list(footer.trailing(reversed(data))) if complete else []
    names = {tuple(row.cells) for row in heading.header}
    data = [
        row
        for row in data[: len(data) - len(ending)]
        if label_of(row) not in footer.totals.summaries and tuple(row.cells) not in names
    ]
    columns = _columns(header, width, row_names)
    samples = [[row.cell(index) for row in data] for index in range(width)]
    columns = describe(columns, samples, dialect.delimiter, options, file)
    fields = width if folds else max(width, body.width)
    return Layout(
        dialect, columns, fields, rows[heading.start].line, heading.header, preamble, footer, folds, notes
    )


def _heading_notes(heading: Heading, preamble: Sequence[Row], options: ReadOptions) -> list[Phrase]:
    notes = []
    if preamble:
        first, last = preamble[0].line, preamble[-1].last_line
        notes.append(
            Phrase("read.title", lines=f"{first}-{last}" if last > first else first, count=last - first + 1)
        )
    if len(heading.header) > 1:
        notes.append(Phrase("read.header_rows", count=len(heading.header)))
    if not heading.header and options.header is None:
        notes.append(Phrase("read.no_header"))
    return notes


def _filled_width(cells: Sequence[str]) -> int:
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index].strip()), 0)


def _is_full(rows: Sequence[Row], width: int) -> bool:
    """Whether most rows have something in the last of `width` columns."""
    return 2 * sum(bool(row.cell(width - 1)) for row in rows) > len(rows)


def _is_one_short(header: Sequence[Sequence[str]], data: Sequence[Row]) -> bool:
    names = max(map(len, header))
    longer = sum(len(row.cells) == names + 1 for row in data)
    return bool(header[-1][-1]) and 10 * longer >= 9 * len(data) and _is_full(data, names + 1)


def _table_width(header: Sequence[Sequence[str]], data: Sequence[Row], body: Body) -> int:
    """A column without a name counts if the header has a place for it, and most rows fill it."""
    if not header:
        return max(_filled_width(row.cells[: body.width]) for row in data)
    named = max(map(_filled_width, header))
    return next((width for width in range(max(map(len, header)), named, -1) if _is_full(data, width)), named)


def _attach_units(cells: list[str], width: int) -> list[str]:
    """Where spaces separate the fields, "length (mm)" is still one name, and a leading "Data:" is none."""
    names: list[str] = []
    for cell in cells[cells[0].endswith(":") :]:
        if names and cell.startswith(("(", "[")):
            names[-1] += " " + cell
        else:
            names.append(cell)
    return names if len(names) == width else cells


def _has_row_names(
    names: Sequence[str], data: Sequence[Row], dialect: Dialect, options: ReadOptions, file: str
) -> bool:
    """For a header one field short: is it the first column that has no name, or the last?"""
    if options.row_names is not None:
        return options.row_names
    firsts = [tidy(row.cell(0)) for row in data]
    kinds = {row.kinds[0] for row in data}
    notes_last = 2 * sum(row.kinds[-1] is Kind.TEXT for row in data) > len(data)
    identifier = COUNTER_NAMES.fullmatch(fold(names[0])) or re.search(
        "name|date|time|day|名|日", fold(names[0])
    )
    whole = all(first.isascii() and first.isdigit() and len(first) < 18 for first in firsts)
    if len(set(firsts)) < len(firsts) or (kinds == {Kind.NUMBER} and not whole):
        unnamed_last = True
    elif data[0].quoted_first and (whole or not identifier):
        return True
    elif identifier:
        unnamed_last = True
    elif Kind.TEXT in kinds or Kind.DATE in kinds:
        unnamed_last = False
        if not notes_last:
            return True
    else:
        numbers = list(map(int, firsts)) if whole else [0]
        unnamed_last = numbers != sorted(numbers) or numbers[0] > 1
        if not unnamed_last and not notes_last and dialect.delimiter in " \t":
            return True
    # Numbers past the last name may as well be the halves of unquoted decimal commas.
    halves = (
        dialect.delimiter == ","
        and not identifier
        and all(row.cell(len(names)).isdigit() and not any("." in cell for cell in row.cells) for row in data)
    )
    if unnamed_last and not halves:
        return False
    raise DataError("short_header", file=file, line=data[0].line, names=len(names), fields=len(names) + 1)


def _columns(header: list[list[str]], width: int, row_names: bool) -> list[Column]:
    def merit(index: int) -> tuple[int, int]:
        names = set(filter(None, header[index]))
        units = index > 0 and 2 * sum(is_unit(name) for name in names) >= len(names)
        return len(names), -index if units else index

    primary = max(range(len(header)), key=merit) if len(header) > 1 else 0
    # A name merged across several columns is saved in the first of them only.
    if len(header) > 1:
        upper, lower = header[:2]
        repeats = len(set(lower)) < len(lower) and all(lower[1:])
        for index in range(1, width):
            if not upper[index] and lower[index] and (primary or repeats):
                upper[index] = upper[index - 1]
    labels = list(zip(*header)) or [()] * width
    columns = [Column(name, index, labels[index]) for index, name in enumerate(unique_names(labels, primary))]
    # pandas writes its index under an empty name.
    if row_names or (header and not any(labels[0]) and all(map(any, labels[1:])) and width > 2):
        columns[0] = replace(columns[0], row_names=True)
    return columns
