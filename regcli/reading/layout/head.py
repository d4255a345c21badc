"""A text, and its first lines, from which its layout is judged."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.errors import DataError
from regcli.reading.bytes.encoding import Encoding
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.layout.delimiter import find_dialect
from regcli.reading.options import ReadOptions
from regcli.reading.scan.blocks import within
from regcli.reading.scan.dialect import Dialect
from regcli.reading.scan.marks import line_ends, quoted
from regcli.reading.scan.row import Row
from regcli.words.phrase import Phrase

# The head is up to 512 lines in 32 KB or, where lines are long, up to 200 in 256 KB.
_HEAD_BYTES = 1 << 15
_SHORT_LINE = 64
_LONG_LINES = 200
_LONG_HEAD = 1 << 18
# It grows in search of a table, to this size past rows of one number, and further past rows of none.
_MOST_DETAILS = 1 << 17
_MOST_PREAMBLE = limits.ROW_BYTES // 8
_FEWEST_ROWS = 3
# Web applications often export these under the name .xls.
_MARKUP = re.compile(
    rb"(?i)\s*(<(!doctype html|html|head|meta|body|style|table|div|\?xml)[\s>]|mime-version:)"
)


class Head(NamedTuple):
    """`rows` lack those `excluded`, and Excel's `declaration` of the delimiter."""

    dialect: Dialect
    rows: list[Row]
    lines: Sequence[bytes]
    first_line: int
    excluded: list[Row]
    declaration: bool
    complete: bool

    def line(self, number: int) -> str:
        return self.lines[number - self.first_line].decode(errors="replace")

    def split(self, dialect: Dialect) -> list[Row]:
        excluded = {row.line for row in self.excluded}
        return [
            row for row in dialect.rows(b"".join(self.lines), self.first_line) if row.line not in excluded
        ]


class Text(NamedTuple):
    """`stored()` reads the bytes from the start, and `origin` says how they were got.

    `stored_fractions` are the columns of a workbook in which numbers with a decimal mark were stored as
    numbers.
    """

    name: str
    stored: Callable[[], Iterator[bytes]]
    encoding: Encoding
    options: ReadOptions
    excluded: ExcludedLines
    origin: Sequence[Phrase] = ()
    stored_fractions: Collection[int] | None = None

    @property
    def is_workbook(self) -> bool:
        return self.stored_fractions is not None

    def pieces(self, first_line: int = 1) -> Iterator[bytes]:
        window = self.options.window
        window = window._replace(first=max(window.first, first_line))
        return within(self.encoding.scannable(self.stored()), window)

    def notes(self) -> list[Phrase]:
        detected = not self.options.encoding and self.encoding.name not in (None, "utf-8")
        if detected:
            return [*self.origin, Phrase("read.encoding", encoding=self.encoding.name)]
        return list(self.origin)

    def misfit(self, line: int, fields: int, width: int, long: bool) -> DataError:
        """For a record with too many fields, or too few."""
        problem = "long_record" if long else "short_record"
        exclude = self.excluded.word(line)
        return DataError(problem, file=self.name, line=line, fields=fields, width=width, exclude=exclude)

    def head(self, size: int = _HEAD_BYTES) -> Head:
        """The lines in about `size` bytes, or more if a long preamble leaves too few rows of data there."""
        while True:
            text, complete = self._first_lines(size)
            head = self._split(text, complete, final=complete or size >= _MOST_PREAMBLE)
            rows = [row for row in head.rows if not row.is_remark]
            if head.complete or size >= _MOST_PREAMBLE or sum(row.values > 1 for row in rows) >= _FEWEST_ROWS:
                return head
            plain = len({len(row.cells) for row in rows}) == 1 and not rows[0].values and rows[-1].values
            if plain or (size >= _MOST_DETAILS and sum(row.values for row in rows) >= _FEWEST_ROWS):
                return head
            size *= 4

    def short_head(self, last_line: int) -> Head:
        text, complete = self._first_lines(_HEAD_BYTES, last_line - self.options.window.first)
        return self._split(text, complete, final=complete)

    def _first_lines(self, size: int, most: int = _MOST_PREAMBLE) -> tuple[bytes, bool]:
        """In UTF-8; and whether they are all the lines."""
        data, end = b"", None
        for piece in self.pieces():
            data += piece
            if b"\0" in data[:size]:
                raise DataError("binary", file=self.name)
            ends = np.flatnonzero(line_ends(data)) + 1
            lengths = np.diff(ends, prepend=0, append=len(data))
            if lengths.max() >= limits.ROW_BYTES:
                line = self.options.window.first + int(lengths.argmax())
                raise DataError("long_row", file=self.name, line=line, limit=limits.ROW_BYTES >> 20)
            short, long = np.searchsorted(ends, [size, _LONG_HEAD]).tolist()
            count = min(max(min(short, size // _SHORT_LINE), min(long, _LONG_LINES), 4), most)
            if count < len(ends) - 1:
                end, data = ends[count], data[: ends[-1]]
                break
        self.encoding.learn(data + b"\n")
        text = self.encoding.utf8(data[:end].rstrip(b"\x1a"))
        if _MARKUP.match(text):
            raise DataError("markup", file=self.name)
        if not text.strip() and end is None:
            raise DataError("no_lines" if self.options.window.first > 1 else "empty", file=self.name)
        return text if text.endswith((b"\n", b"\r")) else text + b"\n", end is None

    def _split(self, text: bytes, complete: bool, final: bool) -> Head:
        options, first = self.options, self.options.window.first
        if declared := re.match(rb'"?sep=([ -~\t])"?[,;\t]*(\r\n?|\n)', text):
            text, first = text[declared.end() :], first + 1
        lines = text.splitlines(keepends=True)
        numbers = np.arange(first, first + len(lines))
        excluded = frozenset(numbers[self.excluded.among(numbers)].tolist() if self.excluded else ())
        sample = b"".join(line for number, line in enumerate(lines, first) if number not in excluded)
        if not sample.strip() and complete:
            raise DataError("all_excluded" if excluded else "empty", file=self.name)
        delimiter = options.delimiter or (declared[1].decode() if declared else None)
        dialect = find_dialect(sample + b"\n", delimiter, options.quotes is not False)
        every = dialect.rows(text, first)
        rows = [row for row in every if row.line not in excluded] or [Row([""], first, first)]
        inside = quoted(text, dialect.separators)
        if final and inside is not None and inside[-1]:
            closed = np.flatnonzero(~inside[line_ends(text)])
            raise DataError("open_quote", file=self.name, line=first + int(closed.max(initial=-1)) + 1)
        if max(len(row.cells) for row in rows) > limits.COLUMNS:
            raise DataError("columns", file=self.name, limit=limits.COLUMNS)
        left_out = [row for row in every if row.line in excluded]
        return Head(dialect, rows, lines, first, left_out, bool(declared), complete)
