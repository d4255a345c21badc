"""From inputs to sheets. The content decides the format, not the file's name."""

from collections.abc import Iterator, Sequence

from regcli.errors import DataError
from regcli.reading.bytes.containers import ZIP
from regcli.reading.bytes.encoding import Encoding
from regcli.reading.bytes.inputs import Input
from regcli.reading.chunk import Sheet
from regcli.reading.exclusions import ExcludedLines, check_files
from regcli.reading.layout.head import Text
from regcli.reading.options import ReadOptions
from regcli.reading.records.sheet import text_sheet

_PARQUET = b"PAR1"
_WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")


def open_sheets(inputs: Sequence[Input], options: ReadOptions, names: Sequence[str]) -> list[Sheet]:
    """A part with a header and no rows adds nothing, and is an error only if every part is so."""
    sheets: list[Sheet] = []
    for entry, magic, excluded in _identified(inputs, options):
        try:
            if magic == _PARQUET:
                from regcli.reading.formats.parquet import ParquetSheet

                sheets.append(ParquetSheet(entry.whole(magic), entry.name, options, excluded))
            else:
                sheets.append(text_sheet(_text(entry, magic, options, excluded), names))
        except DataError as error:
            if error.phrase.key != "error.no_rows" or (entry is inputs[-1] and not sheets):
                raise
    return sheets


def open_texts(inputs: Sequence[Input], options: ReadOptions) -> list[Text]:
    return [_text(entry, magic, options, excluded) for entry, magic, excluded in _identified(inputs, options)]


def _identified(
    inputs: Sequence[Input], options: ReadOptions
) -> Iterator[tuple[Input, bytes, ExcludedLines]]:
    check_files(options.exclude, [entry.name for entry in inputs])
    for entry in inputs:
        magic = next(entry.pieces(again=True), b"")[:4]
        yield entry, magic, ExcludedLines(options.exclude, entry.name, several=len(inputs) > 1)


def _text(entry: Input, magic: bytes, options: ReadOptions, excluded: ExcludedLines) -> Text:
    if magic in _WORKBOOKS:
        from regcli.reading.formats.workbook import workbook_text

        return workbook_text(entry.whole(magic), entry.name, options, excluded)
    return Text(entry.name, entry.pieces, Encoding(entry.name, options.encoding), options, excluded)
