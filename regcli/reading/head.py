"""The first rows of a text, from which its layout is judged."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.errors import DataError
from regcli.reading.blocks import after_lines
from regcli.reading.dialect import Dialect, Row
from regcli.reading.layout import Layout, find_layout, split_head
from regcli.reading.options import ReadOptions
from regcli.reading.records import last_record_end, line_ends, quotes
from regcli.words.phrase import Phrase

# The head is up to 512 lines in 32 KB or, where lines are long, up to 200 in 256 KB.
_HEAD_BYTES = 1 << 15
_SHORT_LINE = 64
_LONG_LINES = 200
_LONG_HEAD = 1 << 18


class Text(NamedTuple):
    """UTF-8 text. `pieces(again)` reads it from the start, and `notes()` says how it was got."""

    name: str
    pieces: Callable[[bool], Iterator[bytes]]
    notes: Callable[[], list[Phrase]]
    options: ReadOptions

    def head(self, size: int) -> tuple[Dialect, list[Row], bool]:
        """The rows in about `size` bytes, and whether they are all the rows."""
        data, end, first = b"", None, self.options.skip + 1
        for piece in after_lines(self.pieces(True), self.options.skip):
            data += piece
            if b"\0" in data[:size]:
                raise DataError("binary", file=self.name)
            ends = np.flatnonzero(line_ends(data)) + 1
            lengths = np.diff(ends, prepend=0, append=len(data))
            if lengths.max() >= limits.ROW_BYTES:
                line = first + int(lengths.argmax())
                raise DataError("long_row", file=self.name, line=line, limit=limits.ROW_BYTES >> 20)
            short, long = np.searchsorted(ends, [size, _LONG_HEAD]).tolist()
            count = max(min(short, size // _SHORT_LINE), min(long, _LONG_LINES), 4)
            if count < len(ends) - 1:
                end = ends[count]
                break
        text = data[:end].rstrip(b"\x1a") + b"\n"
        dialect, rows = split_head(text, self.options, self.name)
        if end is None and len(quotes(text, dialect.separators)) % 2:
            closed = text[: last_record_end(text, dialect.separators)]
            raise DataError("open_quote", file=self.name, line=first + int(line_ends(closed).sum()))
        return dialect, rows, end is None

    def layout(self) -> Layout:
        size = _HEAD_BYTES
        while True:
            dialect, rows, complete = self.head(size)
            # A long preamble, or a long quoted cell, may have left few rows of data in the sample.
            data = sum(row.has_value and not row.remark for row in rows)
            if complete or data >= 3 or size >= limits.ROW_BYTES // 8:
                return find_layout(dialect, rows, complete, self.options, self.name)
            size *= 4
