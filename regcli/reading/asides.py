"""Emptying the records of a block that are not observations, while every line keeps its number."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from regcli.arrays import Ints
from regcli.reading.layout import Layout
from regcli.reading.records import Records, line_ends
from regcli.words.phrase import Phrase, first_of

_LINES_SHOWN = 3
_NEARBY = 8


class Asides:
    """Comments, totals, footnotes and repeated headers. Remembers their lines for the report."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._delimiter = layout.dialect.delimiter.encode()
        self._found: dict[str, dict[int, tuple[int, list[int]]]] = {}

    def record(self, kind: str, lines: Sequence[int]) -> None:
        if len(lines):
            # Keyed by its first line, a block that is read twice counts once.
            first = sorted(map(int, lines))[:_LINES_SHOWN]
            self._found.setdefault(kind, {})[first[0]] = len(lines), first

    def notes(self) -> list[Phrase]:
        notes = []
        for kind, blocks in sorted(self._found.items()):
            count = sum(count for count, _ in blocks.values())
            lines: list[object] = [
                *sorted(line for _, first in blocks.values() for line in first)[:_LINES_SHOWN]
            ]
            notes.append(Phrase(f"read.{kind}", count=count, lines=first_of(lines, count)))
        return notes

    def without_notes(self, data: bytes, lines: "range | Ints", last: bool) -> bytes:
        """Comments and totals anywhere, and in the last block whatever trails the data."""
        footer, dialect = self._layout.footer, self._layout.dialect
        places = _places(data, footer.totals.patterns(data))
        if b"#" in data and (data.startswith(b"#") or b"\n#" in data or b"\r#" in data):
            places += _places(data, [b"#"])
        if not places and not last:
            return data
        records = Records(data, self._delimiter)
        found = {}
        for index in _holding(records, places):
            row = dialect.row(records[index])
            nearby = (
                near
                for near in range(max(index - _NEARBY, 0), min(index + _NEARBY, len(records)))
                if near != index
            )
            if footer.body.is_comment(row):
                found[index] = "comment"
            elif footer.totals.holds(row, (dialect.row(records[near]) for near in nearby), footer.body):
                found[index] = "total"
        if last:
            filled = [index for index in self._upward(records) if found.get(index) != "comment"]
            rows = (self._layout.dialect.row(records[index]) for index in filled)
            found.update(zip(filled, footer.trailing(rows)))
        return self._emptied(records, found, lines)

    def without_headers(self, data: bytes, lines: "range | Ints") -> bytes:
        """The header and title again, as when files are joined with cat; and ruled lines."""
        layout = self._layout
        known = {tuple(map(_bare, row.cells)) for row in (*layout.preamble, *layout.header)}
        marks = {max(cells, key=len).encode() for cells in known} | {b"---", b"==="}
        records = Records(data, self._delimiter)
        found = {}
        for index in _holding(records, _places(data, map(re.escape, marks - {b""}))):
            row = layout.dialect.row(records[index])
            if row.blank or tuple(map(_bare, row.cells)) in known:
                found[index] = "blank" if row.blank else "repeated_header"
        return self._emptied(records, found, lines)

    def _upward(self, records: Records) -> list[int]:
        """The last records that hold more than delimiters, from the bottom up."""
        long = np.flatnonzero(records.ends - records.starts >= self._layout.width)
        first = long[-500] if len(long) > 500 else 0
        return [i for i in range(len(records) - 1, first - 1, -1) if records[i].strip(self._delimiter)]

    def _emptied(self, records: Records, found: dict[int, str], lines: "range | Ints") -> bytes:
        for kind in set(found.values()) - {"blank"}:
            self.record(kind, [lines[records.lines[index]] for index in found if found[index] == kind])
        empty = self._delimiter * (self._layout.width - 1) or b" "
        parts, position = [], 0
        for index in sorted(found):
            inner_lines = int(np.count_nonzero(line_ends(records[index])))
            parts += [records.data[position : records.starts[index]], (empty + b"\n") * inner_lines, empty]
            position = records.ends[index]
        return b"".join([*parts, records.data[position:]])


def _places(data: bytes, patterns: Iterable[bytes]) -> list[int]:
    return [match.start() for pattern in patterns for match in re.finditer(pattern, data)]


def _holding(records: Records, places: Sequence[int]) -> list[int]:
    return sorted({*(np.searchsorted(records.starts, places, "right") - 1).tolist()})


def _bare(cell: str) -> str:
    return cell.strip('\ufeff" ')
