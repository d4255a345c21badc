"""Text aligned with spaces, where a cell's place on the line can show which column it belongs to."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.reading.cells.grammar import VALUES, Kind, kind
from regcli.reading.scan.marks import CR, LF, line_ends, octets

_SPACE, _TAB = b" \t"
_WORDS = {1: re.compile(r'"[^"]*"|[^ ]+'), 2: re.compile(r"[^ ]+(?: [^ ]+)*")}


class Word(NamedTuple):
    """`start` and `end` count the places on a screen."""

    text: str
    start: int
    end: int


def words(line: str, gap: int) -> list[Word]:
    line = line.rstrip("\r\n").replace("\u3000", "  ").expandtabs()
    matches = _WORDS[gap].finditer(line)
    if line.isascii():
        return [Word(match[0], *match.span()) for match in matches]
    places = np.cumsum([0, *(1 + (unicodedata.east_asian_width(char) in "WF") for char in line)]).tolist()
    return [Word(match[0], places[match.start()], places[match.end()]) for match in matches]


def is_padded(line: Sequence[Word]) -> bool:
    """Single spaces show nothing: whoever wrote "4 6" may have left out any of three cells."""
    return line[0].start > 0 or any(after.start - word.end > 1 for word, after in pairwise(line))


class Positions(NamedTuple):
    """The places that each column takes up on a line, and which columns hold numbers."""

    spans: Sequence[tuple[int, int]]
    numeric: Sequence[int] = ()

    def columns_under(self, word: Word) -> list[int]:
        return [
            place for place, (start, end) in enumerate(self.spans) if word.start < end and start < word.end
        ]

    def cells(self, line: Sequence[Word]) -> list[str] | None:
        """A row's cells and then any remark, or None if the places of its words do not settle them."""
        cells: list[list[str]] = [[] for _ in self.spans]
        parts = [part for whole in line for part in self._parted(whole)]
        remark = [word.text for word in parts if word.start > self.spans[-1][1]]
        if remark and all(kind(word) is not Kind.TEXT for word in remark):
            return None
        for word in parts[: len(parts) - len(remark)]:
            columns = self.columns_under(word) or self._label_before(word)
            if len(columns) != 1:
                return None
            cells[columns[0]].append(word.text)
        numbers = [cells[index] for index in self.numeric if cells[index]]
        if any(len(cell) > 1 for cell in numbers) or not any(kind(cell) in VALUES for (cell,) in numbers):
            return None
        settled = is_padded(line) or all(cells[index] for index in self.numeric)
        if not settled:
            return None
        return list(map(" ".join, [*cells, remark] if remark else cells))

    def _label_before(self, word: Word) -> list[int]:
        """The column of text that a word between columns carries on, if there is one."""
        before = sum(end <= word.start for _, end in self.spans) - 1
        return [before] if before >= 0 and before not in self.numeric and kind(word.text) is Kind.TEXT else []

    def _parted(self, word: Word) -> list[Word]:
        """Cells that filled their fields and ran together, as in 12.5-130.2, cut where columns end."""
        columns = self.columns_under(word)
        if len(columns) < 2 or not word.text.isascii():
            return [word]
        if (cut := word.text.rfind(" ", 0, self.spans[columns[1]][0] - word.start + 1)) > 0:
            return [
                Word(word.text[:cut], word.start, word.start + cut),
                Word(word.text[cut + 1 :], word.start + cut + 1, word.end),
            ]
        if word.end != self.spans[columns[-1]][1]:
            return [word]
        edges = [word.start, *(self.spans[column][1] for column in columns)]
        parts = [Word(word.text[a - word.start : b - word.start], a, b) for a, b in pairwise(edges)]
        sound = all(kind(part.text) in (Kind.NUMBER, Kind.EMPTY) for part in parts)
        # A number that is merely long must stay whole.
        return parts if sound and kind(word.text) is not Kind.NUMBER else [word]


def squeezed(
    data: bytes, delimiter: str, gap: int, quoted: "Mask | None", positions: Positions | None
) -> bytes:
    """The text with one delimiter for each run of `gap` spaces or more, and no spaces around its lines."""
    text = octets(b"\n" + data + b"\n").copy()
    keep = (text != _SPACE) & (text != _TAB)
    if quoted is not None:
        keep[1:-1] |= quoted
    edges = np.flatnonzero(keep[1:] != keep[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    before, after = text.take(starts - 1), text.take(ends)
    inner = (before != LF) & (before != CR) & (after != LF) & (after != CR)
    # A line of spaces keeps one, or the line ends on either side of it could fuse into a CRLF.
    keep[starts[inner | ((before == CR) & (after == LF))]] = True
    parting = inner & ((ends - starts >= gap) | (text.take(starts) == _TAB)) if gap > 1 else inner
    text[starts[parting]] = ord(delimiter)
    result = text[keep][1:-1].tobytes()
    if positions is None or not len(doubtful := _out_of_place(data, ends[parting] - 1, positions)):
        return result
    raw, lines = data.splitlines(), result.splitlines(keepends=True)
    for index in doubtful:
        whole = raw[index].count(b'"') % 2 == 0 and lines[index].strip()
        if whole and (cells := positions.cells(words(raw[index].decode(errors="surrogateescape"), gap))):
            # Between spaces an empty cell would vanish.
            fields = [f'"{c}"' if delimiter in c and '"' not in c else c or "NA" for c in cells]
            ending = lines[index][len(lines[index].rstrip(b"\r\n")) :]
            lines[index] = delimiter.join(fields).encode(errors="surrogateescape") + ending
    return b"".join(lines)


def _out_of_place(data: bytes, later_words: Ints, positions: Positions) -> Ints:
    """The lines with too few or too many words, or with one that stands in a neighbouring column.

    `later_words` are the places at which words start, but for the first of each line.
    """
    line_starts = np.append(0, np.flatnonzero(line_ends(data)) + 1)
    firsts, spans = np.searchsorted(later_words, line_starts), positions.spans
    wrong = np.diff(firsts) != len(spans) - 1
    if not data.isascii():
        # A character of two or three bytes takes up one place less than that, as a rule.
        saved = np.append(0, np.cumsum(octets(data) >= 0xC0))
        later_words = later_words - saved[later_words]
        line_starts = line_starts - saved[line_starts]
    if len(later_words):
        for column in range(1, len(spans)):
            places = later_words.take(firsts[:-1] + column - 1, mode="clip") - line_starts[:-1]
            wrong |= (places < spans[column - 1][1]) | (places > spans[column][1] + 1)
    return np.flatnonzero(wrong)
