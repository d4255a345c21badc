"""What only the XML of an .xlsx shows: formulas without values, hours beyond a day, and empty space."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO
from xml.etree import ElementTree

from regcli import limits
from regcli.errors import DataError
from regcli.numerals import UNSIGNED

_STYLES = "xl/styles.xml"
_WORKBOOK, _RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)([A-Z]{1,3})(\d{1,7})"')
_CELL = re.compile(rb'(<(?:\w+:)?c\s(?:[^<>]*?\s)?r=")([A-Z]{1,3})(\d{1,7})"')
_ROW = re.compile(rb'(<(?:\w+:)?row\s(?:[^<>]*?\s)?r=")(\d{1,7})"')
_PREFIX = re.compile(rb"<(\w+:)?worksheet")
_FORMULA = re.compile(
    _CELL.pattern
    + rb"([^<>]*)>\s*<(?:\w+:)?f(?:\s[^<>]*/>|[^<>]*>[^<>]*</(?:\w+:)?f>)\s*(?:<(?:\w+:)?v>([^<>]*))?"
)
# The rest of a cell that holds a number: its column, its row and the number.
_STORED = (
    rb'[^<>]*\sr="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>'
    rb"(?:\s*<(?:\w+:)?f[^<>]*(?:/>|>[^<>]*</(?:\w+:)?f>))?\s*<(?:\w+:)?v>(-?%s)<" % UNSIGNED.encode()
)
# The numbers of the standard formats that show a time alone, such as h:mm.
_CLOCK_FORMATS = {"18", "19", "20", "21", "32", "33", "45", "47"}
# A rectangle of fewer cells is cheap, however empty it is.
_SMALL_AREA = 1 << 20
_BYTES_PER_CELL = 32


@dataclass(eq=False, repr=False)
class SheetXml:
    """With `recalculated`, the workbook asks to have its formulas calculated when it is opened."""

    file: IO[bytes]
    member: str
    xml: bytes
    recalculated: bool
    styles: bytes

    @classmethod
    def find(cls, file: IO[bytes], title: str) -> "SheetXml | None":
        """None for another kind of workbook."""
        if not zipfile.is_zipfile(file):
            return None
        with zipfile.ZipFile(file) as archive:
            try:
                book = archive.read(_WORKBOOK)
                sheet = _element(book, "name", title, "sheet")
                key = next(value for name, value in sheet.items() if name.endswith("}id"))
                target = _element(archive.read(_RELATIONS), "Id", key, "Relationship")["Target"]
                member = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
                recalculated = bool(re.search(rb'fullCalcOnLoad="[1t]', book))
                styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b"<none/>"
                return cls(file, member, archive.read(member), recalculated, styles)
            except (KeyError, StopIteration, ElementTree.ParseError):
                return None

    def uncalculated(self) -> list[tuple[int, int]]:
        """The rows and columns, from 0, of formulas that have no saved value."""
        root = _PREFIX.search(self.xml, 0, 4096)
        if b"<%sf" % ((root and root[1]) or b"") not in self.xml:
            return []
        formulas = _FORMULA.findall(self.xml)
        # Some programs save 0 for every formula, and leave the work to the spreadsheet.
        placeholders = self.recalculated and all(saved in (b"0", b"") for *_, saved in formulas)
        return [
            (int(row) - 1, _column_number(letters))
            for before, letters, row, after, saved in formulas
            if placeholders or not (saved or b't="str"' in before + after)
        ]

    def long_times(self) -> dict[tuple[int, int], float]:
        """The days in each cell that is shown as a time of day, but is negative or a day or more."""
        clock_styles = b"|".join(b"%d" % index for index in _clock_styles(self.styles))
        if not clock_styles:
            return {}
        styled = re.compile(
            rb"<(?:\w+:)?c(?=[^<>]*\ss=\"(?:%s)\")(?![^<>]*\st=\"[^n])" % clock_styles + _STORED
        )
        return {
            (int(row) - 1, _column_number(letters)): days
            for letters, row, stored in styled.findall(self.xml)
            if not 0 <= (days := float(stored)) < 1
        }

    @property
    def is_sparse(self) -> bool:
        """Whether its rectangle has more cells than its XML has bytes."""
        if stated := _EXTENT.search(self.xml, 0, 4096):
            area = (_column_number(stated[1]) + 1) * int(stated[2])
        else:
            rows, columns = self._occupied()
            area = (max(rows, default=0) + 1) * (max(columns, default=0) + 1)
        return area > max(len(self.xml), _SMALL_AREA)

    def _occupied(self) -> tuple[list[int], list[int]]:
        places = [match.group(2, 3) for match in _CELL.finditer(self.xml)]
        rows = {int(row) - 1 for _, row in places}
        columns = {letters for letters, _ in places}
        return sorted(rows), sorted(map(_column_number, columns))

    def squeezed(self, name: str) -> tuple[IO[bytes], list[int], list[int]]:
        """The workbook with this sheet's empty rows and columns closed up, and the places of those left."""
        rows, columns = self._occupied()
        if len(rows) * len(columns) * _BYTES_PER_CELL > limits.WORKBOOK_BYTES:
            raise DataError("large_workbook", file=name, limit=limits.WORKBOOK_BYTES >> 30)
        new_rows = {row + 1: place + 1 for place, row in enumerate(rows)}
        new_columns = {_letters(column): _letters(place) for place, column in enumerate(columns)}
        xml = _CELL.sub(
            lambda cell: b'%s%s%d"' % (cell[1], new_columns[cell[2]], new_rows[int(cell[3])]), self.xml
        )
        xml = _ROW.sub(lambda row: b'%s%d"' % (row[1], new_rows.get(int(row[2]), 1)), xml)
        copy = io.BytesIO()
        with zipfile.ZipFile(self.file) as old, zipfile.ZipFile(copy, "w") as new:
            for member in dict.fromkeys(old.namelist()):
                new.writestr(
                    member,
                    _EXTENT.sub(b'<dimension ref="A1"', xml) if member == self.member else old.read(member),
                )
        copy.seek(0)
        return copy, rows, columns


def _clock_styles(xml: bytes) -> list[int]:
    styles = ElementTree.fromstring(xml)
    clocks = set(_CLOCK_FORMATS)
    for form in styles.iterfind("{*}numFmts/{*}numFmt"):
        # Without literal text and colours. [h] counts hours without end, and the library knows that one.
        code = re.sub(r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]|am/pm', "", form.get("formatCode", "").lower())
        clocks.discard(form.get("numFmtId", ""))
        if re.search("[hs]", code) and not re.search(r"[yd\[]", code):
            clocks.add(form.get("numFmtId", ""))
    return [
        index
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in clocks
    ]


def _element(xml: bytes, key: str, value: str, tag: str) -> dict[str, str]:
    elements: Iterable[ElementTree.Element] = ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}")
    return next(element.attrib for element in elements if element.get(key) == value)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def _letters(column: int) -> bytes:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else b"") + bytes([ord("A") + last])
