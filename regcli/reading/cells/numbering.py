"""Numbering distinct keys as they turn up, on any thread.

Arrow's kernels would build their hash table anew for every chunk, at a cost that grows with the keys so far.
"""

import threading
from typing import NamedTuple

import numpy as np

from regcli.arrays import Ints
from regcli.reading.cells.buffers import Cells, last_bytes

_SCRAMBLES = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_FEWEST_SLOT_BITS = 8
# So that most keys are found in the first slot that is tried.
_SLOTS_PER_KEY = 4
_LONGEST_IN_WORDS = 64


class _Table(NamedTuple):
    """Each slot holds a number or -1, and `firsts` and `seconds` hold each number's key."""

    slots: Ints
    firsts: Ints
    seconds: Ints

    @classmethod
    def with_room(cls, keys: int) -> "_Table":
        size = 1 << max((keys * _SLOTS_PER_KEY).bit_length(), _FEWEST_SLOT_BITS)
        firsts, seconds = np.zeros((2, size // _SLOTS_PER_KEY), np.int64)
        return cls(np.full(size, -1, np.int32), firsts, seconds)

    def _homes(self, firsts: Ints, seconds: Ints) -> Ints:
        hashes = firsts.view(np.uint64) * _SCRAMBLES[0]
        hashes += seconds.view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= _SCRAMBLES[1]
        hashes >>= np.uint64(65 - len(self.slots).bit_length())
        return hashes.view(np.int64)

    def find(self, firsts: Ints, seconds: Ints) -> Ints:
        """-1 for a key that it lacks."""
        places = self._homes(firsts, seconds)
        stored: Ints = self.slots.take(places).astype(np.intp)
        numbers = stored
        rows = None
        while True:
            others = (self.firsts.take(stored) != firsts) | (self.seconds.take(stored) != seconds)
            again = np.flatnonzero(others & (stored >= 0))
            if not len(again):
                return numbers
            rows = again if rows is None else rows[again]
            firsts, seconds, places = firsts[again], seconds[again], places[again] + 1
            numbers[rows] = stored = self.slots.take(places, mode="wrap")

    def store(self, start: int, firsts: Ints, seconds: Ints) -> None:
        """New and distinct keys, numbered from `start`. A reader finds each either whole or not at all."""
        numbers = np.arange(start, start + len(firsts))
        places = self._homes(firsts, seconds)
        self.firsts[numbers], self.seconds[numbers] = firsts, seconds
        while len(numbers):
            free = self.slots[places] < 0
            self.slots[places[free]] = numbers[free]
            waiting = self.slots[places] != numbers
            numbers, places = numbers[waiting], (places[waiting] + 1) % len(self.slots)


class PairNumbers:
    """Numbers, from zero, for pairs of 64-bit integers."""

    def __init__(self) -> None:
        self.count = 0
        self._table, self._lock = _Table.with_room(0), threading.Lock()

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """Those of each number so far."""
        count = self.count
        return self._table.firsts[:count], self._table.seconds[:count]

    def of(self, firsts: "Ints | int", seconds: Ints) -> Ints:
        seconds = np.asarray(seconds, np.int64)
        firsts = np.full(len(seconds), firsts) if isinstance(firsts, int) else np.asarray(firsts, np.int64)
        numbers = self._table.find(firsts, seconds)
        if numbers.min(initial=0) < 0:
            rows = np.flatnonzero(numbers < 0)
            with self._lock:
                self._add(firsts[rows], seconds[rows])
            numbers[rows] = self._table.find(firsts[rows], seconds[rows])
        return numbers

    def _add(self, firsts: Ints, seconds: Ints) -> None:
        # Another thread may have added some meanwhile.
        rows = np.flatnonzero(self._table.find(firsts, seconds) < 0)
        rows = rows[np.lexsort([firsts[rows], seconds[rows]])]
        leading = np.ones(len(rows), bool)
        leading[1:] = (np.diff(firsts[rows]) != 0) | (np.diff(seconds[rows]) != 0)
        rows = np.sort(rows[leading])
        start, end = self.count, self.count + len(rows)
        if end > len(self._table.firsts):
            larger = _Table.with_room(end)
            larger.store(0, *self.pairs)
            self._table = larger
        # The count comes first, so that it covers any number that a reader is given.
        self._table.firsts[start:end], self._table.seconds[start:end] = firsts[rows], seconds[rows]
        self.count = end
        self._table.store(start, firsts[rows], seconds[rows])


class TextNumbers:
    """Equal texts get the same number, and others never do. Some numbers are given to none.

    A text is its length and its last eight bytes; then that pair's number and the eight before; and so on.
    """

    def __init__(self) -> None:
        self._pairs = PairNumbers()
        self._long: dict[bytes, int] = {}
        self._lock = threading.Lock()

    def of(self, cells: Cells) -> Ints:
        left = cells.ends - cells.starts
        long = np.flatnonzero(left > _LONGEST_IN_WORDS)
        words = _last_words(cells, cells.ends, left)
        if len(long):
            words[long] = self._of_long(cells.take(long))
        # No pair's number is negative, so a length is never taken for one.
        numbers = self._pairs.of(~left, words)
        left[long] = 0
        rows = np.flatnonzero(left > 8)
        left = left[rows] - 8
        while len(rows):
            numbers[rows] = self._pairs.of(numbers[rows], _last_words(cells, cells.starts[rows] + left, left))
            rows, left = rows[left > 8], left[left > 8] - 8
        return numbers

    def _of_long(self, cells: Cells) -> list[int]:
        data, spans = cells.buffer.data, zip(cells.starts.tolist(), cells.ends.tolist())
        with self._lock:
            return [self._long.setdefault(data[start:end], len(self._long)) for start, end in spans]


def _last_words(cells: Cells, ends: Ints, lengths: Ints) -> Ints:
    (words,) = cells.words_before(ends, 1)
    words &= last_bytes(np.minimum(lengths, 8))
    return words.view(np.int64)
