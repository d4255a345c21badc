"""The one scan of a block of text: where each record and each field starts and ends."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints, Mask, as_array
from regcli.lazy import lazy
from regcli.reading.cells.buffers import Buffer, Cells
from regcli.reading.scan.marks import CR, LF, QUOTE, line_ends, octets, quoted
from regcli.reading.scan.row import Row

_QUOTED = re.compile(r'"((?:[^"]|"")*)"?(.*)', re.DOTALL)


def unquoted(field: str) -> str:
    match = _QUOTED.fullmatch(field)
    return match[1].replace('""', '"') + match[2] if match else field


class Fields:
    """The records of text that ends with a line end. `lines` gives the number of each line of the text.

    Field k of the block starts at _starts[k], and its delimiter stands just before the next.
    """

    def __init__(self, data: bytes, delimiter: str, lines: "range | Ints", encoding: str = "utf-8") -> None:
        self.data, self.delimiter, self.encoding = data, delimiter, encoding
        self._buffer = Buffer(data, encoding)
        self._octets = self._buffer.octets
        # One place before the text stands for the end of an earlier record.
        breaks = np.empty(len(data) + 1, bool)
        breaks[0] = True
        np.equal(octets(data), ord(delimiter), out=breaks[1:])
        ends_line = np.empty(len(data) + 1, bool)
        ends = line_ends(data, out=ends_line[1:])
        breaks[1:] |= ends
        self.lines = self.last_lines = lines
        count = len(lines)
        self.quoted = quoted(data, delimiter.encode())
        # The delimiters and line ends that quotes hide.
        self.hidden: Mask | None = None
        if self.quoted is not None and (hidden := breaks[1:] & self.quoted).any():
            self.hidden = hidden
            breaks[1:] ^= hidden
            if (ends & hidden).any():
                closing = np.flatnonzero(~hidden[ends])
                every = as_array(self.lines)
                self.lines = every[np.append(0, closing + 1)[:-1]]
                self.last_lines = every[closing]
                count = len(closing)
                ends &= ~hidden
        self._starts = np.flatnonzero(breaks)
        self._count, self._has_cr = count, b"\r" in data
        # With `width`, every record has that many fields, and a column is a slice.
        width, rest = divmod(len(self._starts) - 1, max(count, 1))
        regular = width and not rest and ends_line.take(self._starts[width::width]).all()
        self.width: int | None = width if regular else None

    def __len__(self) -> int:
        return self._count

    @lazy
    def _firsts(self) -> Ints:
        """The number in the block of each record's first field, and then the number of fields."""
        if self.width:
            return np.arange(0, len(self._starts), self.width)
        return np.append(
            0, np.flatnonzero(self._octets.take(self._starts[1:] - 1) != ord(self.delimiter)) + 1
        )

    @lazy
    def widths(self) -> Ints:
        return np.diff(self._firsts)

    @lazy
    def records(self) -> Cells:
        """Whole records, without their line ends."""
        edges = self._starts.take(self._firsts)
        return Cells(self._buffer, edges[:-1], self._before_cr(edges[1:] - 1))

    @lazy
    def start_with_hash(self) -> "Mask | None":
        """The records that do, or None if the block has no # at all."""
        return self._octets.take(self.records.starts) == ord("#") if b"#" in self.data else None

    def _before_cr(self, ends: Ints) -> Ints:
        """The ends of fields, moved back where they are the LF of a CRLF."""
        if self._has_cr:
            ends -= (self._octets.take(ends - 1) == CR) & (self._octets.take(ends) == LF)
        return ends

    def raw(self, columns: Sequence[int], rows: "Ints | None" = None) -> Cells:
        """Some fields of each record in turn, with their quotes. A short record's last fields are empty."""
        first, last = columns[0], columns[-1]
        if (
            self.width
            and last < self.width
            and rows is None
            and list(columns) == list(range(first, last + 1))
        ):
            starts = self._starts[:-1].reshape(-1, self.width)[:, first : last + 1].ravel()
            ends = self._starts[1:].reshape(-1, self.width)[:, first : last + 1] - 1
            if last + 1 == self.width:
                self._before_cr(ends[:, -1])
            return Cells(self._buffer, starts, ends.ravel())
        chosen = slice(None) if rows is None else rows
        wanted = self._firsts[:-1][chosen, None] + columns
        lasts = self._firsts[1:][chosen, None] - 1
        fields = np.minimum(wanted, lasts).ravel()
        stops = self._before_cr(self._starts[1:].take(fields) - 1)
        return Cells(
            self._buffer, np.where((wanted <= lasts).ravel(), self._starts.take(fields), stops), stops
        )

    def cells(self, columns: Sequence[int], rows: "Ints | None" = None) -> Cells:
        """The same, without the spaces or quotes around them."""
        cells = self.raw(columns, rows).trimmed()
        return cells if self.quoted is None else self._unwrapped(cells).trimmed()

    @property
    def has_spaces(self) -> bool:
        return self._buffer.has_spaces

    def _unwrapped(self, cells: Cells) -> Cells:
        wrapped = self._octets.take(cells.starts) == QUOTE
        if not wrapped.any():
            return cells
        wrapped &= (self._octets.take(cells.ends - 1) == QUOTE) & (cells.ends - cells.starts > 1)
        return replace(cells, starts=cells.starts + wrapped, ends=cells.ends - wrapped)

    def labels(self, columns: Sequence[int], rows: "Ints | None" = None) -> Arrow:
        """The same fields as text. The block must be in UTF-8."""
        raw = self.raw(columns, rows)
        labels = (raw if self.quoted is None else self._unwrapped(raw)).to_arrow()
        if self.quoted is None or not (arrow.text_parts(labels)[0] == QUOTE).any():
            return labels
        distinct = arrow.compute("dictionary_encode", raw.to_arrow())
        texts = [
            unquoted(cell.decode("latin-1")).encode("latin-1") for cell in arrow.cells(distinct.dictionary)
        ]
        plain = arrow.text_from_parts(b"".join(texts), np.cumsum([0, *map(len, texts)]))
        return arrow.compute("take", plain, distinct.indices)

    def ends_after(self, width: int) -> Ints:
        """Where the first `width` fields of each record end."""
        return self.raw([width - 1]).ends

    def record(self, index: int) -> bytes:
        return self.data[self.records.starts[index] : self.records.ends[index]]

    def cell(self, index: int, column: int) -> str:
        first = index * self.width if self.width else int(self._firsts[index])
        if column >= (self.width or self.widths[index]):
            return ""
        start, after = self._starts[first + column : first + column + 2].tolist()
        return unquoted(self.data[start : after - 1].decode(self.encoding, "replace").strip())

    def row(self, index: int) -> Row:
        record = self.record(index)
        if b'"' in record:
            edges = (self._starts[self._firsts[index] : self._firsts[index + 1] + 1]).tolist()
            spans = zip(edges, [*(edge - 1 for edge in edges[1:-1]), self.records.ends[index]])
            cells = [unquoted(self.data[start:end].decode(self.encoding, "replace")) for start, end in spans]
        else:
            cells = record.decode(self.encoding, "replace").split(self.delimiter)
        return Row(cells, int(self.lines[index]), int(self.last_lines[index]), record.startswith(b'"'))

    def rows(self) -> list[Row]:
        return [self.row(index) for index in range(len(self))]
