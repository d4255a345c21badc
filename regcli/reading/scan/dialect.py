"""How fields are separated, and rewriting any text so that one character does it."""

import re
from dataclasses import dataclass

from regcli.reading.scan.aligned import Positions, squeezed
from regcli.reading.scan.fields import Fields
from regcli.reading.scan.marks import count_lines, quoted
from regcli.reading.scan.row import Row


@dataclass(frozen=True)
class Dialect:
    """After `normalise`, `delimiter` separates the fields.

    `gap` is the least number of spaces between aligned fields, which may also have `positions` on the line.
    `boxed` means bars at both ends of a row, and `padded` spaces before opening quotes. Without `quotes`,
    a quote is a character like any other.
    """

    delimiter: str
    gap: int = 0
    boxed: bool = False
    padded: bool = False
    quotes: bool = True
    positions: Positions | None = None

    @property
    def separators(self) -> bytes:
        """The bytes after which a quote opens a field, before normalising."""
        if not self.quotes:
            return b""
        return b" \t" if self.gap else self.delimiter.encode() + (b" " if self.padded else b"")

    @property
    def needs_utf8(self) -> bool:
        """In cp932 and its kin, only bytes below @ are never the second half of a character."""
        return bool(self.gap) or self.delimiter >= "@"

    def normalise(self, data: bytes) -> bytes:
        mark = re.escape(self.delimiter.encode())
        if self.gap:
            data = data.replace("\u3000".encode(), b"  ")
            data = squeezed(data, self.delimiter, self.gap, quoted(data, self.separators), self.positions)
        if self.boxed:
            data = re.sub(
                rb"(?:^|(?<=[\r\n]))[ \t]*\||\|[ \t]*(?=[\r\n])", b" ", data.replace("│".encode(), b"|")
            )
        if not self.quotes:
            starts_quoted = rb'(?<![^%s\r\n])"[^%s\r\n]*' % (mark, mark)
            return re.sub(starts_quoted, lambda field: b'"' + field[0].replace(b'"', b'""') + b'"', data)
        return re.sub(rb'(%s) +"' % mark, rb'\1"', data) if self.padded else data

    def rows(self, data: bytes, line: int = 1) -> list[Row]:
        """UTF-8 text that ends with a line end, split. `line` is the number of its first line."""
        return Fields(self.normalise(data), self.delimiter, range(line, line + count_lines(data))).rows()
