"""Cutting a stream of text into blocks of whole records."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Ints
from regcli.errors import DataError
from regcli.reading.options import Lines
from regcli.reading.scan.marks import count_lines, line_ends, quoted

_NEAR = 1 << 12


class TextBlock(NamedTuple):
    """`data` ends with a line end, and `lines` gives the number in the file of each of its lines.

    In a table that is printed in folds side by side, each line comes once in each `fold`.
    """

    data: bytes
    lines: "range | Ints"
    last: bool = False
    fold: int = 0


def within(pieces: Iterable[bytes], window: Lines) -> Iterator[bytes]:
    """The text of some lines."""
    line, held = 1, b""
    for piece in pieces:
        if line >= window.first and window.last is None:
            yield held + piece
            held = b""
            continue
        # A final CR may be half of a CRLF.
        piece = held + piece
        held = b"\r" if piece.endswith(b"\r") else b""
        edges = np.concatenate([[0], np.flatnonzero(line_ends(piece.removesuffix(held))) + 1])
        edges = np.append(edges, len(piece) - len(held))
        count = len(edges) - 2
        after = line + count + 1 if window.last is None else window.last + 1
        start, end = edges.take([window.first - line, after - line], mode="clip")
        yield piece[start:end]
        line += count
        if line >= after:
            return
    if line >= window.first:
        yield held


def cut(pieces: Iterable[bytes], separators: bytes, line: int, name: str) -> Iterator[TextBlock]:
    """`line` is the number of the first line. The last block, which may be empty, says that it is."""
    rest, held = b"", None
    for piece in pieces:
        data = rest + piece
        end = last_record_end(data, separators)
        data, rest = data[:end], data[end:]
        if data:
            if held:
                yield held
            held = TextBlock(data, range(line, line + count_lines(data)))
            line += len(held.lines)
        if len(rest) >= limits.ROW_BYTES:
            _require_closed(rest, separators, line, name)
            raise DataError("long_row", file=name, line=line, limit=limits.ROW_BYTES >> 20)
    _require_closed(rest, separators, line, name)
    # Old DOS programs end a file with Ctrl-Z.
    if rest := rest.rstrip(b"\x1a"):
        rest += b"\n"
    first = held.lines[0] if held else line
    yield TextBlock((held.data if held else b"") + rest, range(first, line + count_lines(rest)), last=True)


def _require_closed(record: bytes, separators: bytes, line: int, name: str) -> None:
    inside = quoted(record, separators)
    if inside is not None and inside[-1]:
        raise DataError("open_quote", file=name, line=line)


def _after_closing_quote(data: bytes, separators: bytes, end: int) -> int:
    """A place shortly before `end` where no field is open, or else the start.

    A lone quote after an ordinary character never leaves a field open, so what precedes it cannot matter.
    """
    first_quote = data.find(b'"', max(end - _NEAR, 1), end)
    if first_quote < 0:
        return 0
    closing = re.compile(rb'[^%s\r\n"]"(?!")' % re.escape(separators)).search(data, first_quote - 1, end)
    return closing.end() if closing else 0


def last_record_end(data: bytes, separators: bytes) -> int:
    """The length of the whole records at the start of the data."""
    # A final CR may be half of a CRLF.
    end = len(data) - data.endswith(b"\r")
    feed = data.rfind(b"\n", 0, end)
    last = max(feed, data.rfind(b"\r", feed + 1, end))
    start = _after_closing_quote(data, separators, last)
    inside = quoted(data[start:], separators)
    if last < 0 or inside is None or not inside[last - start]:
        return last + 1
    outside = line_ends(data)[:last] & ~np.asarray(quoted(data, separators))[:last]
    return int(np.flatnonzero(outside).max(initial=-1)) + 1
