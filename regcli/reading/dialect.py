"""How fields are separated: finding out, and rewriting aligned text so that one character does it."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from regcli import limits
from regcli.lazy import lazy
from regcli.reading.cells import VALUES, Kind, kind
from regcli.reading.records import CR, LF, octets, outside, quotes

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_BYTES))
_RULE = re.compile(r"[-=_+|:─━═┼┬┴├┤┌┐└┘ ]*[-=_─━═]{3}[-=_+|:─━═┼┬┴├┤┌┐└┘ ]*|(:-+:?|-+:)+")


@dataclass(frozen=True)
class Row:
    """`line` and `last_line` count from 1 in the text that was split."""

    cells: list[str]
    line: int = 0
    last_line: int = 0
    quoted_first: bool = False

    @lazy
    def kinds(self) -> list[Kind]:
        return list(map(kind, self.cells))

    @lazy
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell.strip()]

    @lazy
    def has_value(self) -> bool:
        return Kind.NUMBER in self.kinds or Kind.DATE in self.kinds

    @lazy
    def blank(self) -> bool:
        """Empty, or a ruled line."""
        if not self.filled:
            return True
        return not self.has_value and len(text := "".join(self.cells)) < 2000 and bool(_RULE.fullmatch(text))

    @property
    def remark(self) -> bool:
        """Starts with a # that stands alone."""
        return self.cell(0)[:2] in ("#", "# ")

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""


@dataclass(frozen=True)
class Dialect:
    """After `normalise`, `delimiter` separates the fields.

    `gap` is the least number of spaces between aligned fields, `boxed` means bars at both ends of a row,
    and `padded` means spaces before opening quotes.
    """

    delimiter: str
    gap: int = 0
    boxed: bool = False
    padded: bool = False

    @property
    def separators(self) -> bytes:
        """The bytes after which a quote opens a field, before normalising."""
        return b" \t" if self.gap else self.delimiter.encode() + b" " * self.padded

    def normalise(self, data: bytes) -> bytes:
        if self.gap:
            return self._squeeze(data.replace("\u3000".encode(), b"  "))
        if self.boxed:
            data = re.sub(
                rb"(?:^|(?<=[\r\n]))[ \t]*\||\|[ \t]*(?=[\r\n])", b" ", data.replace("│".encode(), b"|")
            )
        if self.padded:
            return re.sub(rb'(%s) +"' % re.escape(self.delimiter.encode()), rb'\1"', data)
        return data

    def rows(self, data: bytes) -> list[Row]:
        """Normalised text, split. Bytes that are not UTF-8 show as U+FFFD."""
        lines = io.StringIO(data.decode(errors="replace"), newline="").readlines()
        reader = csv.reader(lines, delimiter=self.delimiter)
        rows, line = [], 0
        for cells in reader:
            rows.append(Row(cells, line + 1, reader.line_num, lines[line].startswith('"')))
            line = reader.line_num
        return rows

    def row(self, record: bytes) -> Row:
        return next(iter(self.rows(record)), Row([]))

    def join(self, cells: list[str]) -> str:
        special = {self.delimiter, '"', "\r", "\n"}
        return self.delimiter.join(
            cell if special.isdisjoint(cell) else '"' + cell.replace('"', '""') + '"' for cell in cells
        )

    def _squeeze(self, data: bytes) -> bytes:
        text = octets(b"\n" + data + b"\n").copy()
        keep = (text != ord(" ")) & (text != ord("\t"))
        edges = np.flatnonzero(keep[1:] != keep[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        before, after = text[starts - 1], text[ends]
        inner = (before != LF) & (before != CR) & (after != LF) & (after != CR)
        quoted = ~outside(starts - 1, quotes(data, self.separators))
        for start, end in zip(starts[quoted], ends[quoted]):
            keep[start:end] = True
        # A line of spaces keeps one, or the line ends on either side of it could fuse into a CRLF.
        keep[starts[inner | ((before == CR) & (after == LF))]] = True
        text[starts[inner & ~quoted & ((ends - starts >= self.gap) | (text[starts] == ord("\t")))]] = ord(
            self.delimiter
        )
        return text[keep][1:-1].tobytes()


def find_dialect(text: bytes, delimiter: str | None) -> Dialect:
    """The dialect that finds the most numbers in the most regular rows. Earlier candidates win ties."""
    lines = text.splitlines(keepends=True)
    lines = [line for line in lines if not line.startswith(b"# ")] or lines
    sample = b"".join(lines if len(lines) <= 90 else lines[:60] + lines[-30:])
    candidates = []
    for mark in [delimiter] if delimiter else "\t,;| ":
        if mark == " ":
            candidates += [Dialect(" ", gap=1), Dialect("\t", gap=2)]
        elif mark == "|" and re.search(rb"(?m)^[ \t]*(\||\xe2\x94\x82).*\1[ \t\r]*$", sample):
            candidates.append(Dialect(mark, boxed=True))
        elif delimiter or mark.encode() in sample:
            padded = b' "' in sample and any(
                cell.startswith(" ") and cell.lstrip().startswith('"')
                for row in Dialect(mark).rows(text)
                for cell in row.cells
            )
            candidates.append(Dialect(mark, padded=padded))
    if b" " not in sample and b"\t" not in sample and "\u3000".encode() not in sample and not delimiter:
        candidates = candidates[:-2] or [Dialect(",")]
    if len(candidates) == 1:
        return candidates[0]
    return max(candidates, key=lambda dialect: _merit(dialect, dialect.rows(dialect.normalise(sample))))


def _merit(dialect: Dialect, rows: list[Row]) -> float:
    rows = [row for row in rows if not row.blank]
    data = [row for row in rows if len(row.cells) > 1 and row.has_value]
    if not data:
        return 0.0 if dialect.gap else 0.01
    # Export details come first, so the later rows say more of the table.
    middle = rows[max(min(len(rows) // 2, len(rows) - 12), 0)].line
    later = [row for row in data if row.line >= middle] or data[:1]
    width = Counter(len(row.cells) for row in later).most_common(1)[0][0]
    regular = sum(len(row.cells) == width for row in rows) / len(rows)
    merit = 0.0
    for row in later:
        sizes = [len(cell.replace(" ", "")) + 1 for cell in row.cells]
        in_values = sum(size for size, found in zip(sizes, row.kinds) if found in VALUES)
        merit += in_values**2 / sum(sizes)
    return merit * (1 + regular) * (0.9 if dialect.gap else 1)
