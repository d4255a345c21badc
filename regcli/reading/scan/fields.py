"""The one scan of a block of text: where each record and each field starts and ends."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints, Mask
from regcli.lazy import lazy
from regcli.reading.cells.spans import Cells, padded
from regcli.reading.scan.marks import CR, QUOTE, line_ends, octets, quoted
from regcli.reading.scan.row import Row

_QUOTED = re.compile(r'"((?:[^"]|"")*)"?(.*)', re.DOTALL)


def unquoted(field: str) -> str:
    match = _QUOTED.fullmatch(field)
    return match[1].replace('""', '"') + match[2] if match else field


class Fields:
    """The records of text that ends with a line end. `lines` gives the number of each line of the text.

    Field k of the block starts at _starts[k], and its delimiter stands just before the next.
    """

    def __init__(
        self, data: bytes, delimiter: str, lines: "range | Ints | None" = None, encoding: str = "utf-8"
    ) -> None:
        self.data, self.delimiter, self.encoding = padded(data), delimiter, encoding
        self._octets = octets(self.data)
        # One place before the text stands for the end of an earlier record.
        breaks = np.ones(len(data) + 1, bool)
        np.equal(octets(data), ord(delimiter), out=breaks[1:])
        ends = line_ends(data)
        breaks[1:] |= ends
        count = int(np.count_nonzero(ends))
        self.lines = self.last_lines = range(1, count + 1) if lines is None else lines
        self.quoted = quoted(data, delimiter.encode())
        # The delimiters and line ends that quotes hide.
        self.hidden: Mask | None = None
        if self.quoted is not None and (hidden := breaks[1:] & self.quoted).any():
            self.hidden = hidden
            breaks[1:] ^= hidden
            if (ends & hidden).any():
                closing = np.flatnonzero(~hidden[ends])
                every = np.asarray(self.lines)
                self.lines, self.last_lines = every[np.append(0, closing + 1)[:-1]], every[closing]
                ends, count = ends & ~hidden, len(closing)
        self._starts = np.flatnonzero(breaks)
        self._count, self._has_cr = count, b"\r" in data
        # With `width`, every record has that many fields, and a column is a slice.
        width, rest = divmod(len(self._starts) - 1, max(count, 1))
        regular = width and not rest and ends.take(self._starts[width::width] - 1).all()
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
        return Cells(self.data, edges[:-1], self._before_cr(edges[1:] - 1), self.encoding)

    def _before_cr(self, ends: Ints) -> Ints:
        """The ends of fields, moved back where they are the LF of a CRLF."""
        if self._has_cr:
            ends -= (self._octets.take(ends - 1) == CR) & (self._octets.take(ends) < CR)
        return ends

    def raw(self, columns: Sequence[int]) -> Cells:
        """The fields of one column after another, with their quotes. A short record's last are empty."""
        starts, ends = np.empty((2, len(columns), len(self)), np.intp)
        for column, start, end in zip(columns, starts, ends):
            if self.width and column < self.width:
                start[:] = self._starts[column : -1 : self.width]
                np.subtract(self._starts[column + 1 :: self.width], 1, out=end)
                if column + 1 == self.width:
                    self._before_cr(end)
            else:
                field = np.minimum(self._firsts[:-1] + column, self._firsts[1:] - 1)
                np.minimum(self._starts.take(field + 1) - 1, self.records.ends, out=end)
                start[:] = np.where(column < self.widths, self._starts.take(field), end)
        return Cells(self.data, starts.ravel(), ends.ravel(), self.encoding)

    def cells(self, columns: Sequence[int]) -> Cells:
        """The same, without the spaces or quotes around them."""
        cells = self.raw(columns).trimmed()
        return cells if self.quoted is None else self._unwrapped(cells).trimmed()

    def _unwrapped(self, cells: Cells) -> Cells:
        wrapped = self._octets.take(cells.starts) == QUOTE
        if not wrapped.any():
            return cells
        wrapped &= (self._octets.take(cells.ends - 1) == QUOTE) & (cells.ends - cells.starts > 1)
        return replace(cells, starts=cells.starts + wrapped, ends=cells.ends - wrapped)

    def labels(self, column: int) -> Arrow:
        """A column's text. The block must be in UTF-8."""
        raw = self.raw([column])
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
