"""From inputs to a data set. The content decides the format, not the file's name."""

import re
from collections.abc import Iterator, Sequence

from regcli.errors import DataError
from regcli.reading.bytes.containers import ZIP
from regcli.reading.bytes.encoding import Encoding
from regcli.reading.bytes.inputs import Input
from regcli.reading.chunk import Sheet
from regcli.reading.dataset import Dataset
from regcli.reading.exclusions import ExcludedLines, check_files
from regcli.reading.layout.head import Text
from regcli.reading.options import Mentioned, ReadOptions
from regcli.reading.records.sheet import text_sheet

_PARQUET = b"PAR1"
_WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")
_OBJECT = rb'\{\s*("[^\n]*"\s*:|"[^"]*$|\})'
# An array of anything but objects is JSON too, and is refused as such.
_OTHER_ITEMS = rb'\]\s*$|\[\s*[-\d"]|-?\d[\d.]*\s*,[^\n]*\]\s*(\n|$)|(?<=\s)-?\d[\d.]*,\s*\n'
_JSON = re.compile(rb"(\xef\xbb\xbf|\xff\xfe)?\s*(%s|\[\s*(%s|%s))" % (_OBJECT, _OBJECT, _OTHER_ITEMS))
_START_BYTES = 4096


def open_files(inputs: Sequence[Input], options: ReadOptions, mentioned: Mentioned) -> Dataset:
    """What is `mentioned` chooses among the tables of a file, and is sought among the keys of JSON.

    A part with a header and no rows adds nothing, and is an error only if every part is so.
    """
    sheets: list[Sheet] = []
    for entry, start, excluded in _identified(inputs, options):
        try:
            sheets.append(_sheet(entry, start, options, excluded, mentioned, sheets[0] if sheets else None))
        except DataError as error:
            if error.phrase.key not in ("error.no_rows", "error.json_empty") or (
                entry is inputs[-1] and not sheets
            ):
                raise
    return Dataset(sheets, options, inputs)


def open_two_way(inputs: Sequence[Input], options: ReadOptions) -> Dataset:
    from regcli.reading.formats.two_way import COUNT, two_way_sheet

    texts = [
        _text(entry, start, options, excluded) for entry, start, excluded in _identified(inputs, options)
    ]
    sheets, midpoints = zip(*map(two_way_sheet, texts))
    return Dataset(sheets, options, inputs, COUNT, midpoints[0] if len(sheets) == 1 else {})


def _identified(
    inputs: Sequence[Input], options: ReadOptions
) -> Iterator[tuple[Input, bytes, ExcludedLines]]:
    for entry in inputs:
        entry.open(options.sheet)
    check_files(options.exclude, [entry.name for entry in inputs])
    for entry in inputs:
        start = next(entry.pieces(), b"")[:_START_BYTES]
        yield entry, start, ExcludedLines(options.exclude, entry.name, several=len(inputs) > 1)


def _sheet(
    entry: Input,
    start: bytes,
    options: ReadOptions,
    excluded: ExcludedLines,
    mentioned: Mentioned,
    first: Sheet | None,
) -> Sheet:
    if start.startswith(_PARQUET):
        from regcli.reading.formats.parquet import ParquetTable
        from regcli.reading.formats.typed_sheet import TypedSheet

        return TypedSheet(entry.name, ParquetTable(entry.opener(_PARQUET), entry.name), options, excluded)
    text = _text(entry, start, options, excluded)
    # In UTF-16, every other byte of such a start is zero.
    narrow = start.replace(b"\0", b"")
    skipped = 0 if _JSON.match(narrow) else options.window.first - 1
    if _JSON.match(narrow.split(b"\n", skipped)[-1]) and not options.delimiter:
        from regcli.reading.formats.json_table import JsonTable
        from regcli.reading.formats.typed_sheet import TypedSheet

        return TypedSheet(entry.name, JsonTable(text, mentioned, skipped), options, excluded)
    return text_sheet(text, mentioned.names, like=first)


def _text(entry: Input, start: bytes, options: ReadOptions, excluded: ExcludedLines) -> Text:
    if (magic := start[:4]) in _WORKBOOKS:
        from regcli.reading.formats.workbook import workbook_text

        with entry.opener(magic)() as file:
            return workbook_text(file, entry.name, options, excluded)
    return Text(entry.name, entry.pieces, Encoding(entry.name, options.encoding), options, excluded)
