"""A sheet of a workbook, as text for the rules of layout: people put titles and totals in both alike."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from regcli import limits
from regcli.errors import DataError
from regcli.reading.bytes.encoding import Encoding
from regcli.reading.columns import fold
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.formats.workbook_cells import Grid
from regcli.reading.formats.xlsx import SheetXml
from regcli.reading.layout.head import Text
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase

# The name of the stream that holds an encrypted .xlsx.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def workbook_text(file: IO[bytes], name: str, options: ReadOptions, excluded: ExcludedLines) -> Text:
    with _errors(name, file):
        if _unpacked_size(file) > limits.WORKBOOK_BYTES:
            raise DataError("large_workbook", file=name, limit=limits.WORKBOOK_BYTES >> 30)
        book = CalamineWorkbook.from_filelike(file)
        for title in _candidates(book, options.sheet, name):
            grid = _grid(book, title, file, name)
            if grid.has_cells or options.sheet is not None:
                break
        else:
            raise DataError("empty", file=name)
    chosen = options.sheet is None and len(book.sheet_names) > 1
    notes = [Phrase("read.sheet", sheet=title, count=len(book.sheet_names))] if chosen else []
    pieces, fractions = grid.as_csv(options.decimal or ".")
    options = replace(options, delimiter=",", quotes=True)
    return Text(name, pieces.__iter__, Encoding(name, "utf-8"), options, excluded, notes, fractions)


@contextmanager
def _errors(name: str, file: IO[bytes]) -> Iterator[None]:
    try:
        yield
    except (
        CalamineError,
        zipfile.BadZipFile,
        OSError,
        NotImplementedError,
        SyntaxError,
        UnicodeError,
    ) as error:
        file.seek(0)
        if isinstance(error, PasswordError) or _ENCRYPTED in file.read():
            raise DataError("password", file=name) from error
        raise DataError("damaged", file=name, reason=str(error)) from error


def _unpacked_size(file: IO[bytes]) -> int:
    size = file.seek(0, io.SEEK_END)
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
    file.seek(0)
    return size


def _candidates(book: CalamineWorkbook, wanted: str | None, name: str) -> list[str]:
    """The sheet with that name or position, or else the visible ones."""
    titles = book.sheet_names
    if wanted is None:
        return [
            about.name
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        ]
    known = {str(place): title for place, title in enumerate(titles, 1)}
    known |= {fold(title): title for title in titles}
    if wanted not in titles and fold(wanted) not in known:
        raise DataError("no_sheet", file=name, sheet=wanted, sheets=titles)
    return [wanted if wanted in titles else known[fold(wanted)]]


def _grid(book: CalamineWorkbook, title: str, file: IO[bytes], name: str) -> Grid:
    xml = SheetXml.find(file, title)
    if xml is None:
        return Grid(*_load(book, title))
    if not xml.is_sparse:
        return Grid(*_load(book, title), xml.uncalculated(), xml.long_times())
    # The library allocates the whole rectangle, so the empty rows and columns are taken out first.
    squeezed, rows, columns = xml.squeezed(name)
    sheet, merged = _load(CalamineWorkbook.from_filelike(squeezed), title)
    return Grid(sheet, merged, xml.uncalculated(), xml.long_times(), rows, columns)


def _load(
    book: CalamineWorkbook, title: str
) -> tuple[CalamineSheet, list[tuple[tuple[int, int], tuple[int, int]]]]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges
