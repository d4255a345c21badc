"""A spreadsheet as CSV text, so that workbooks and text share one layout logic."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from regcli import limits
from regcli.errors import DataError
from regcli.reading.bytes.encoding import Encoding
from regcli.reading.columns import fold
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.layout.head import Text
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase


def workbook_text(file: IO[bytes], name: str, options: ReadOptions, excluded: ExcludedLines) -> Text:
    with _errors(name):
        if _unpacked_size(file) > limits.WORKBOOK_BYTES:
            raise DataError("large_workbook", file=name, limit=limits.WORKBOOK_BYTES >> 30)
        book = CalamineWorkbook.from_filelike(file)
        sheet = _choose(book, options.sheet, name)
    chosen = options.sheet is None and len(book.sheet_names) > 1
    notes = [Phrase("read.sheet", sheet=sheet.name, count=len(book.sheet_names))] if chosen else []
    options = replace(options, delimiter=",", quotes=True)
    return Text(name, lambda _: _as_csv(sheet), Encoding(name, "utf-8"), options, excluded, notes)


@contextmanager
def _errors(name: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, OSError, NotImplementedError, UnicodeError) as error:
        raise DataError("damaged", file=name, reason=str(error)) from error


def _unpacked_size(file: IO[bytes]) -> int:
    size = file.seek(0, io.SEEK_END)
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
    file.seek(0)
    return size


def _choose(book: CalamineWorkbook, wanted: str | None, name: str) -> CalamineSheet:
    """The sheet with that name or position, or else the first visible one that has cells."""
    names = book.sheet_names
    if wanted is None:
        for about in book.sheets_metadata:
            usable = about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            if usable and (sheet := book.get_sheet_by_name(about.name, load_merged_cells=False)).height:
                return sheet
        raise DataError("empty", file=name)
    known = {str(place): title for place, title in enumerate(names, 1)} | {
        fold(title): title for title in names
    }
    if wanted not in names and fold(wanted) not in known:
        raise DataError("no_sheet", file=name, sheet=wanted, sheets=names)
    return book.get_sheet_by_name(wanted if wanted in names else known[fold(wanted)], load_merged_cells=False)


def _as_csv(sheet: CalamineSheet) -> Iterator[bytes]:
    """A line per row, so that line numbers are row numbers."""
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    rows = iter(sheet.iter_rows())
    while batch := list(islice(rows, 8192)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([*margin, *map(_cell, row)] for row in batch)
        yield text.getvalue().encode(errors="replace")


def _cell(value: Any) -> object:
    if isinstance(value, float):
        # A spreadsheet shows and exports 15 digits; what lies beyond is the noise of its own arithmetic.
        return f"{value:.15g}"
    if isinstance(value, str):
        return " ".join(value.splitlines())
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    return str(value).upper() if isinstance(value, bool) else value
