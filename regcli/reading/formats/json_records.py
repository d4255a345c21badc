"""Cutting JSON into blocks of whole records: objects that stand in an array, or one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Ints, Mask
from regcli.errors import DataError
from regcli.reading.exclusions import ExcludedLines

_LF, _QUOTE, _SPACE = b'\n" '
_BETWEEN_RECORDS = list(b" \t\r\n,")
_DECODER = json.JSONDecoder()


class JsonBlock(NamedTuple):
    """Objects with only white space between them. Each has one of the `starts`, and one of the `lines`.

    The text begins on line `first_line` of its file.
    """

    text: bytes
    starts: Ints
    lines: "range | Ints"
    first_line: int
    blank_lines: int = 0

    def emptied(self, rows: Mask) -> "JsonBlock":
        """With {} for some records, whatever they were."""
        if not rows.any():
            return self
        text = np.frombuffer(self.text, np.uint8).copy()
        edges = np.append(self.starts, len(text))
        inside = np.repeat(np.append(False, rows), np.diff(edges, prepend=0))
        text[inside & (text != _LF)] = _SPACE
        text[self.starts[rows]], text[self.starts[rows] + 1] = b"{}"
        return self._replace(text=text.tobytes())

    def records(self, file: str, excluded: ExcludedLines, count: int | None = None) -> list[dict[str, Any]]:
        """By Python's own reader, which is slow but takes any mixture of types."""
        edges = [*self.starts.tolist(), len(self.text)]
        records: list[dict[str, Any]] = []
        for start, end in islice(pairwise(edges), count):
            try:
                record = _DECODER.decode(self.text[start:end].decode().rstrip())
            except (ValueError, RecursionError) as error:
                line = self.first_line + self.text.count(b"\n", 0, start) + getattr(error, "lineno", 1) - 1
                raise DataError(
                    "json",
                    file=file,
                    line=line,
                    exclude=excluded.word(int(self.lines[len(records)])),
                    reason=getattr(error, "msg", str(error)),
                ) from error
            if not isinstance(record, dict):
                raise DataError("json_records", file=file, line=int(self.lines[len(records)]))
            records.append(record)
        return records


def json_blocks(pieces: Iterable[bytes], file: str, first: int = 1) -> Iterator[JsonBlock]:
    """The text starts at line `first`.

    Where each line is a record, records go by their lines. Otherwise they are numbered from 1.
    """
    pieces = iter(pieces)
    start = b""
    while len(start.lstrip().partition(b"\n")[2]) == 0 and len(start) < 1 << 16:
        if not (piece := next(pieces, b"")):
            break
        start += piece
    first_line, newline, _ = start.lstrip().partition(b"\n")
    by_lines = newline and re.fullmatch(rb"\{.*\}\s*", first_line) and _depths(first_line)[1][-1] == 0
    cutter = _ByLines(first) if by_lines else _ByBrackets(file, start.lstrip().startswith(b"["), first)
    rest = b""
    for piece in chain([start], pieces):
        block, rest = cutter.cut(rest + piece)
        if len(block.starts) or block.blank_lines:
            yield block
        if len(rest) >= limits.ROW_BYTES:
            raise DataError("long_row", file=file, line=cutter.line, limit=limits.ROW_BYTES >> 20)
    yield from cutter.finish(rest)


class _ByLines:
    def __init__(self, line: int) -> None:
        self.line = line

    def cut(self, data: bytes) -> tuple[JsonBlock, bytes]:
        end = data.rfind(b"\n") + 1
        octets = np.frombuffer(data, np.uint8, end)
        edges = np.append(0, np.flatnonzero(octets == _LF) + 1)
        starts, first = edges[:-1], self.line
        self.line += len(starts)
        lines: range | Ints = range(first, self.line)
        indented = np.flatnonzero(octets.take(starts) <= _SPACE).tolist()
        if blank := [row for row in indented if not data[edges[row] : edges[row + 1]].strip()]:
            starts = np.delete(starts, blank)
            lines = np.delete(np.arange(first, self.line), blank)
        return JsonBlock(data[:end], starts, lines, first, len(blank)), data[end:]

    def finish(self, rest: bytes) -> Iterator[JsonBlock]:
        if rest.strip():
            yield self.cut(rest + b"\n")[0]


class _ByBrackets:
    """Arrays may follow each other, as the pages of an export do."""

    def __init__(self, file: str, in_array: bool, line: int) -> None:
        self._file, self._level = file, int(in_array)
        self._depth = self._records = 0
        self.line = line

    def cut(self, data: bytes) -> tuple[JsonBlock, bytes]:
        places, depths = _depths(data)
        depths += self._depth
        before = np.append(self._depth, depths[:-1])
        outer = np.flatnonzero(depths <= self._level)
        count = int(outer[-1]) + 1 if len(outer) else 0
        end = int(places[count - 1]) + 1 if count else 0
        places, depths, before = places[:count], depths[:count], before[:count]
        starts = places[(before == self._level) & (depths > before)]
        ends = places[(depths == self._level) & (depths < before)] + 1
        text = np.frombuffer(data, np.uint8, end).copy()
        text[places[np.minimum(before, depths) < self._level]] = _SPACE
        if (depths < 0).any() or len(starts) != len(ends):
            raise DataError("json_records", file=self._file, line=self.line)
        self._blank_between(text, starts, ends)
        block = JsonBlock(
            text.tobytes(), starts, range(self._records + 1, self._records + len(starts) + 1), self.line
        )
        self._records += len(starts)
        self._depth = int(depths[-1]) if count else self._depth
        self.line += data.count(b"\n", 0, end)
        return block, data[end:]

    def _blank_between(self, text: Ints, starts: Ints, ends: Ints) -> None:
        """Only commas and white space may stand between records."""
        firsts = np.append(0, ends)
        lengths = np.append(starts, len(text)) - np.append(0, ends)
        between = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        strays = np.append(
            between[~np.isin(text[between], _BETWEEN_RECORDS)], starts[text[starts] != ord("{")]
        )
        if len(strays):
            line = self.line + int(np.count_nonzero(text[: strays.min()] == _LF))
            raise DataError("json_records", file=self._file, line=line)
        text[between[text[between] == ord(",")]] = _SPACE

    def finish(self, rest: bytes) -> Iterator[JsonBlock]:
        if self._depth or rest.strip():
            raise DataError("json_end", file=self._file, line=self.line + rest.rstrip().count(b"\n"))
        return iter(())


def _depths(data: bytes) -> tuple[Ints, Ints]:
    """The places of the brackets that are not in strings, and the depth after each."""
    # An escaped character is neither a quote nor a backslash.
    plain = data.replace(b"\\\\", b"  ").replace(b'\\"', b"  ") if b"\\" in data else data
    octets = np.frombuffer(plain, np.uint8)
    # Square brackets and braces differ in one bit.
    folded = octets | np.uint8(0x20)
    marks: Mask = (folded == ord("{")) | (folded == ord("}")) | (octets == _QUOTE)
    places = np.flatnonzero(marks)
    quotes = octets.take(places) == _QUOTE
    places = places[~(quotes | np.logical_xor.accumulate(quotes))]
    return places, np.cumsum(np.where(folded.take(places) == ord("{"), 1, -1))
