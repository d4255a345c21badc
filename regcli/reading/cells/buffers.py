"""Many cells at once, as spans of the bytes that they were read from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints
from regcli.lazy import lazy

_ZERO, _SPACE = b"0 "
_ALL_BITS = np.uint64(2**64 - 1)
# Longer runs of spaces are left to the grammar of messy cells.
_MOST_PADDING = 32
# So many shapes are peeled off one at a time before the rest are sorted.
_COMMON_SHAPES = 4


class Buffer:
    """Bytes, and a copy of them between zeros, so that a whole 64-bit word can be read at either end."""

    def __init__(self, data: bytes, encoding: str = "utf-8") -> None:
        self.data, self.encoding = data, encoding
        self.words = np.empty(len(data) // 8 + 3, "<u8")
        self.words[0] = self.words[-2:] = 0
        self.octets = self.words.view(np.uint8)[8:]
        self.octets[: len(data)] = np.frombuffer(data, np.uint8)

    @lazy
    def has_spaces(self) -> bool:
        return b" " in self.data


@dataclass(eq=False, repr=False)
class Cells:
    """Cell i is the bytes of the buffer from starts[i] up to ends[i]."""

    buffer: Buffer
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        encoded = [text.encode(errors="replace") for text in texts]
        edges = np.cumsum([0, *map(len, encoded)])
        return cls(Buffer(b"".join(encoded)), edges[:-1], edges[1:])

    @classmethod
    def from_arrow(cls, array: Arrow) -> "Cells":
        data, offsets = arrow.text_parts(array)
        edges = offsets.astype(np.intp)
        return cls(Buffer(data.tobytes()), edges[:-1], edges[1:])

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def octets(self) -> Ints:
        return self.buffer.octets

    @property
    def encoding(self) -> str:
        return self.buffer.encoding

    def take(self, rows: "Ints | slice") -> "Cells":
        return Cells(self.buffer, self.starts[rows], self.ends[rows])

    def text(self, row: int) -> str:
        return self.buffer.data[self.starts[row] : self.ends[row]].decode(self.encoding, "replace")

    def to_arrow(self) -> Arrow:
        """The cells must lie in order."""
        edges = np.column_stack([self.starts, self.ends]).ravel() if len(self) else np.zeros(1, int)
        return arrow.take(arrow.text_from_parts(self.buffer.data, edges), np.arange(0, 2 * len(self), 2))

    def trimmed(self) -> "Cells":
        """Without spaces at either end."""
        if not self.buffer.has_spaces:
            return self
        starts, ends = self.starts, self.ends
        for _ in range(_MOST_PADDING):
            if not (spaces := (self.octets.take(starts) == _SPACE) & (starts < ends)).any():
                break
            starts = starts + spaces
        for _ in range(_MOST_PADDING):
            if not (spaces := (self.octets.take(ends - 1) == _SPACE) & (starts < ends)).any():
                break
            ends = ends - spaces
        return Cells(self.buffer, starts, ends)

    def words_before(self, places: Ints, count: int) -> Iterator[Ints]:
        """The 64-bit words that end at each place, the nearest first.

        Two aligned words and two shifts take half the time of NumPy's unaligned gather.
        """
        aligned = self.buffer.words
        index = places >> 3
        down = (places & 7).view(np.uint64)
        down <<= np.uint64(3)
        up = np.uint64(64) - down
        after = aligned[1:].take(index, mode="clip")
        for remaining in range(count - 1, -1, -1):
            before = aligned.take(index, mode="clip")
            if remaining:
                index -= 1
            after <<= up
            after |= before >> down if remaining else np.right_shift(before, down, out=before)
            yield after
            after = before

    def shapes(self) -> Iterator[tuple[bytes, Ints, Ints]]:
        """Each distinct shape (a cell with zeros for its digits), its rows, and their bytes as a matrix.

        A column has few shapes, so whatever is decided by shape runs at the speed of arrays.
        """
        lengths = self.ends - self.starts
        order = np.argsort(lengths.astype(np.min_scalar_type(lengths.max(initial=0))), kind="stable")
        if not len(order):
            return
        for rows in np.split(order, np.flatnonzero(np.diff(lengths.take(order))) + 1):
            length = int(lengths[rows[0]])
            if not length:
                yield b"", rows, np.empty((len(rows), 0), np.uint8)
                continue
            spans = np.ndarray(len(self.octets) - length + 1, f"V{length}", self.octets, strides=(1,))
            cells = spans[self.starts.take(rows)]
            matrix = cells.view(np.uint8).reshape(-1, length)
            digits = matrix - np.uint8(_ZERO)
            digits *= digits < 10
            shapes = matrix - digits
            for same in _equal_rows(shapes):
                yield shapes[same[0]].tobytes(), rows.take(same), matrix.take(same, axis=0)


def _equal_rows(matrix: Ints) -> Iterator[Ints]:
    """The indexes of the rows, in groups that hold the same bytes."""
    if (matrix[1:] == matrix[:-1]).all():
        yield np.arange(len(matrix))
        return
    keys, rows = matrix.view(f"S{matrix.shape[1]}").ravel(), np.arange(len(matrix))
    for _ in range(_COMMON_SHAPES):
        same = keys == keys[:1]
        yield rows[same]
        keys, rows = keys[~same], rows[~same]
        if not len(rows):
            return
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    yield from np.split(rows[order], np.flatnonzero(keys[1:] != keys[:-1]) + 1)


def last_bytes(lengths: Ints) -> Ints:
    """For each length up to 8, the mask of that many bytes at the end of a word."""
    mask = (lengths << 3).view(np.uint64)
    np.right_shift(_ALL_BITS, mask, out=mask)
    return np.invert(mask, out=mask)
