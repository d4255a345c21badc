"""A description: the table as a whole, its numbers, its dates and its labels."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from regcli.estimate.description import MOST_LEVELS
from regcli.report.blocks import Block, Paragraph, Table
from regcli.results.describe import DescribedColumn, Description, ReadInput
from regcli.results.notices import account_phrases
from regcli.views.shared import shown_x
from regcli.words.phrase import Phrase, Sentences, first_of, shortened

_DELIMITERS = {",": "comma", "\t": "tab", ";": "semicolon", " ": "space"}
_INPUTS_SHOWN = 5
_LONGEST_LABEL = 24


def blocks(result: Description) -> Iterator[Block]:
    by_type = {
        kind: [each for each in result.columns if each.type == kind] for kind in ("number", "date", "text")
    }
    kinds = [Phrase(f"describe.{kind}.count", count=len(each)) for kind, each in by_type.items() if each]
    yield Paragraph(
        Phrase("describe.size", rows=result.rows, count=len(result.columns), kinds=kinds), strong=True
    )
    yield from (Paragraph(_how_read(each)) for each in result.read[:_INPUTS_SHOWN])
    if len(result.read) > _INPUTS_SHOWN:
        yield Paragraph(Phrase("more", count=len(result.read) - _INPUTS_SHOWN))
    conditions = [Phrase("used.where", conditions=list(result.detail))] if result.detail else []
    yield Paragraph(
        Sentences([*conditions, *account_phrases(Phrase("used.rows", n=result.rows), result.account, {})])
    )
    for kind, columns in by_type.items():
        if columns:
            yield _label_table(columns) if kind == "text" else _value_table(kind, columns)


def _how_read(read: ReadInput) -> Phrase:
    parts: list[object] = [Phrase(f"form.{read.format}")]
    if read.delimiter is not None:
        name = _DELIMITERS.get(read.delimiter)
        parts += [
            read.encoding,
            Phrase(f"form.{name}") if name else Phrase("form.delimiter", mark=read.delimiter),
        ]
    if read.header_line:
        parts.append(Phrase("form.header", line=read.header_line))
    return Phrase("describe.read", file=read.file, parts=parts)


def _value_table(kind: str, columns: Sequence[DescribedColumn]) -> Table:
    headers = [Phrase("describe.column"), "n", Phrase("describe.missing")]
    rows: list[list[object]] = [[each.name, each.n, each.missing] for each in columns]
    if any(each.invalid for each in columns):
        headers.append(Phrase("describe.invalid"))
        rows = [[*row, each.invalid] for row, each in zip(rows, columns)]
    for row, each in zip(rows, columns):
        if isinstance(each.min, datetime) and isinstance(each.max, datetime):
            row += [shown_x(end, (0, 0)) for end in (each.min, each.max)]
        elif kind == "number":
            row += [each.min, each.mean, each.max, each.sd]
        else:
            row += [each.min, each.max]
    keys = ("min", "mean", "max", "sd") if kind == "number" else ("first", "last")
    return Table.from_rows(
        Phrase(f"describe.{kind}"), [*headers, *(Phrase(f"describe.{key}") for key in keys)], rows
    )


def _level_count(column: DescribedColumn) -> object:
    if column.invalid:
        return Phrase("describe.nested")
    return f">{MOST_LEVELS}" if column.levels is None else column.levels


def _label_table(columns: Sequence[DescribedColumn]) -> Table:
    rows = [
        [
            each.name,
            each.n,
            each.missing,
            _level_count(each),
            first_of([shortened(label, _LONGEST_LABEL) for label in each.commonest], each.levels or 0),
        ]
        for each in columns
    ]
    keys = "column", "n", "missing", "levels", "commonest"
    headers = ["n" if key == "n" else Phrase(f"describe.{key}") for key in keys]
    return Table.from_rows(Phrase("describe.text"), headers, rows)
