"""Plain decimal text straight to whole numbers, eight digits at a time in 64-bit words."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.core.decimals import Decimals
from regcli.reading.cells.buffers import Cells, last_bytes

LONGEST = 104
_MINUS, _PLUS, _ZERO = b"-+0"


def _every(byte: int) -> np.uint64:
    return np.uint64(byte * 0x0101010101010101)


class Digits(NamedTuple):
    """`unread` marks the cells that are not plain numbers, or is None. Those are missing in `decimals`."""

    decimals: Decimals
    unread: "Mask | None"

    def dealt(self, count: int) -> list["Digits"]:
        """As so many columns, of which the cells took turns."""
        if count == 1:
            return [self]

        def columns(array: Any, shared: bool = False) -> Any:
            return [array] * count if shared else np.ascontiguousarray(array.reshape(-1, count).T)

        whole = self.decimals
        parts = zip(*map(columns, whole.parts))
        exponents, signs = (columns(each, len(each) == 1) for each in (whole.exponents, whole.signs))
        unread = columns(self.unread, self.unread is None)
        return list(map(Digits, map(Decimals, parts, exponents, signs), unread))


def read_digits(cells: Cells, mark: str, exponents: bool = True) -> Digits:
    """Cells such as -12.5 and 1.25E+03, whose decimal mark is `mark`."""
    lengths = cells.ends - cells.starts
    first, signs = cells.octets.take(cells.starts, mode="clip"), np.ones(1)
    if first.min(initial=_ZERO) <= _MINUS:
        negative = first == _MINUS
        lengths -= (negative | (first == _PLUS)) & (lengths > 0)
        if negative.any():
            signs = np.ones(len(cells))
            signs[np.flatnonzero(negative)] = -1
    shortest, longest = int(lengths.min(initial=LONGEST)), int(lengths.max(initial=0))
    words = _words(cells, lengths, shortest, min(longest, LONGEST))
    # After the XOR with "0", only letters have bit 6 set.
    if exponents and np.bitwise_or.reduce(words[0]) & _every(0x40) and (split := _exponents(cells, words[0])):
        return _with_exponents(cells, split, mark)
    places, points, unread = _close_points(words, mark)
    if longest > LONGEST or shortest < 2:
        unread = (lengths <= points) | (lengths > LONGEST) | (False if unread is None else unread)
    # A comma with nothing after it is punctuation.
    if mark == "," and (bare := points & (places == 0)).any():
        unread = np.broadcast_to(bare, len(cells)) | (False if unread is None else unread)
    for word in words:
        _eight_digits(word)
    parts = words[::2]
    for part, high in zip(parts, words[1::2]):
        high *= np.uint64(10**8)
        part += high
    return _without(Decimals(parts, -places.astype(np.int16), signs), unread)


def _without(decimals: Decimals, unread: "Mask | None") -> Digits:
    if unread is None or not unread.any():
        return Digits(decimals, None)
    rows = np.flatnonzero(unread)
    signs = np.broadcast_to(decimals.signs, len(unread)).copy()
    signs[rows] = np.nan
    for part in decimals.parts:
        part[rows] = 0
    if len(decimals.exponents) > 1 or len(rows) == len(unread):
        # As another cell's, so that a gap changes nothing about how the column is held.
        decimals.exponents[rows % len(decimals.exponents)] = (
            0 if unread.all() else decimals.exponents[unread.argmin()]
        )
    return Digits(replace(decimals, signs=signs), unread)


def _words(cells: Cells, lengths: Ints, shortest: int, longest: int) -> list[Ints]:
    """The last `lengths` bytes of each cell, lowest word first, with digits as 0 to 9 and zeros before."""
    words = list(cells.words_before(cells.ends, max(-(-longest // 8), 1)))
    for index, word in enumerate(words):
        word ^= _every(_ZERO)
        if shortest < 8 * index + 8:
            word &= last_bytes(np.maximum(lengths - 8 * index, 0) if index else lengths)
    return words


def _close_points(words: list[Ints], mark: str) -> tuple[Ints, Mask, "Mask | None"]:
    """Take the decimal mark out of the words, in place.

    Returns the number of digits after it, whether there was one, and the cells that hold anything else.
    Where all cells agree, an array has one item, which makes the rest of the work much less.
    """
    places: Any = np.zeros(1, np.uint8)
    passed: Any = np.zeros(1, bool)
    wrong: Any = None
    for index, word in enumerate(words):
        # Digits do not have bit 4 set, and both marks do.
        alike = not (np.bitwise_or.reduce(word) ^ np.bitwise_and.reduce(word)) & _every(0x10)
        point: Any = (word[:1] if alike else word) & _every(0x10)
        point >>= np.uint64(4)
        # Only one byte in a cell may be the mark, so any other fails the check below.
        point &= np.negative(point)
        if passed.any():
            point = point * ~passed
        here = point != 0
        if here.any():
            word ^= point * np.uint64(ord(mark) ^ _ZERO)
        slips = np.bitwise_or.reduce(word) if len(point) == 1 else word
        if word.view(np.uint8).max(initial=0) > 9 or (slips & point * np.uint64(0xFF)).any():
            # The top bit of a byte is set if it is over 9 or, where the mark stood, over 0.
            check: Any = word + (point * np.uint64(9) + _every(0x76)) | word
            wrong = (check & _every(0x80) != 0) | (False if wrong is None else wrong)
        passed = passed | here
        if not passed.any():
            places = places + np.uint8(8)
            continue
        # The bytes before the mark move up by one, and close the gap.
        point = point - passed
        moved = word & point
        moved *= np.uint64(255)
        word += moved
        if index + 1 < len(words):
            word += (words[index + 1] >> np.uint64(56)) * passed
        places = places + (np.bitwise_count(~point) >> 3) - here
    return places * passed, passed, wrong


def _eight_digits(word: Ints) -> None:
    """Eight bytes of one digit each, the first the highest, become their number."""
    for lane, factor in (("<u2", 10), ("<u4", 100), ("<u8", 10_000)):
        lanes = word.view(lane)
        half = 4 * lanes.itemsize
        lanes *= lanes.dtype.type(factor << half | 1)
        lanes >>= lanes.dtype.type(half)


class _Exponents(NamedTuple):
    """The `rows` that end in an exponent, how many bytes that takes up, and its value."""

    rows: "Ints | slice"
    lengths: Ints
    values: Ints


def _exponents(cells: Cells, last_words: Ints) -> _Exponents | None:
    """An exponent is a letter, perhaps a sign, and up to three digits. Other letters are left to fail."""
    letters = last_words & _every(0x40)
    rows: Ints | slice = slice(None)
    if np.bitwise_and.reduce(letters) == np.bitwise_or.reduce(letters):
        letters = letters[:1]
    else:
        rows = np.flatnonzero(letters != 0)
        letters = letters[rows]
    lengths = (np.bitwise_count(np.negative(letters) | letters) >> 3) + np.uint8(1)
    ending = np.ascontiguousarray(last_words[rows] >> (64 - 8 * lengths).astype(np.uint64))
    octets = ending.view(np.uint8).reshape(-1, 8)
    letter, sign = octets[:, 0] | 0x20, octets[:, 1] ^ np.uint8(_ZERO)
    signed = (sign == _MINUS) | (sign == _PLUS)
    count = lengths - np.uint8(1) - signed
    # Fortran writes D and always a sign, which tells 1D+2 from a label such as 1D2.
    sound = (letter == ord("e") ^ _ZERO | 0x20) | ((letter == ord("d") ^ _ZERO | 0x20) & signed)
    sound &= (count > 0) & (count <= 3)
    values = np.zeros(len(octets), np.int16)
    ends = last_words[rows].view(np.uint8).reshape(-1, 8)
    for place in range(3):
        digit = ends[:, 7 - place] * (place < count)
        sound &= digit <= 9
        values += digit * np.int16(10**place)
    values *= 1 - 2 * (sign == _MINUS).view(np.int8)
    if sound.all():
        return _Exponents(rows, lengths, values)
    if not sound.any():
        return None
    return _Exponents(
        np.arange(len(cells))[rows][sound], np.broadcast_to(lengths, len(sound))[sound], values[sound]
    )


def _with_exponents(cells: Cells, exponents: _Exponents, mark: str) -> Digits:
    ends = cells.ends.copy()
    ends[exponents.rows] -= exponents.lengths
    decimals, unread = read_digits(replace(cells, ends=ends), mark, exponents=False)
    powers = np.broadcast_to(decimals.exponents, len(cells)).copy()
    powers[exponents.rows] += exponents.values
    return _without(replace(decimals, exponents=powers), unread)
