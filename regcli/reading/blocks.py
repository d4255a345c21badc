"""Cutting a stream of text into blocks of whole records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Ints
from regcli.errors import DataError
from regcli.reading.records import last_record_end, line_ends, quotes

# The last block is at least this long, so that it holds all of any footer.
_FOOTER_BYTES = 1 << 16


@dataclass(frozen=True)
class TextBlock:
    """`lines` gives the number in the file of each line of `data`."""

    data: bytes
    lines: "range | Ints"
    last: bool = False


def after_lines(pieces: Iterable[bytes], count: int) -> Iterator[bytes]:
    """The text without its first lines."""
    held = b""
    for piece in pieces:
        if count:
            piece = held + piece
            held = b"\r" if piece.endswith(b"\r") else b""
            ends = np.flatnonzero(line_ends(piece.removesuffix(held)))[:count]
            count -= len(ends)
            if count:
                continue
            piece = piece[ends[-1] + 1 :]
        yield piece


def cut(pieces: Iterable[bytes], separators: bytes, line: int, name: str) -> Iterator[TextBlock]:
    """Blocks that each end with a line end. `line` is the number of the first line."""
    held = TextBlock(b"", range(line, line))
    for data in _whole_records(pieces, separators):
        start = held.lines[-1] + 1 if held.data else line
        if isinstance(data, _Unfinished):
            raise data.error(name, int(start), separators)
        count = np.count_nonzero(line_ends(data))
        if min(len(data), len(held.data)) < _FOOTER_BYTES:
            held = TextBlock(held.data + data, range(start - len(held.lines), start + count))
        else:
            yield held
            held = TextBlock(data, range(start, start + count))
    if held.data:
        yield replace(held, last=True)


class _Unfinished(NamedTuple):
    data: bytes

    def error(self, name: str, line: int, separators: bytes) -> DataError:
        if len(quotes(self.data, separators)) % 2:
            return DataError("open_quote", file=name, line=line)
        return DataError("long_row", file=name, line=line, limit=limits.ROW_BYTES >> 20)


def _whole_records(pieces: Iterable[bytes], separators: bytes) -> Iterator[bytes | _Unfinished]:
    rest = b""
    for piece in pieces:
        data = rest + piece
        end = last_record_end(data, separators)
        if end:
            yield data[:end]
        rest = data[end:]
        if len(rest) >= limits.ROW_BYTES:
            yield _Unfinished(rest)
    if rest:
        # Old DOS programs end a file with Ctrl-Z.
        yield _Unfinished(rest) if len(quotes(rest, separators)) % 2 else rest.rstrip(b"\r\x1a") + b"\n"
