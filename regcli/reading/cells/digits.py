"""Plain decimal text straight to whole numbers, eight digits at a time in 64-bit words."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.core.decimals import Decimals
from regcli.reading.cells.spans import Cells, last_bytes

LONGEST = 104
_MINUS, _PLUS, _ZERO = b"-+0"
# A larger exponent is more digits than this reads.
_MOST_EXPONENT = 9999
_ONE, _BYTE = np.uint64(1), np.uint64(8)


def _every(byte: int) -> np.uint64:
    return np.uint64(byte * 0x0101010101010101)


class Digits(NamedTuple):
    """`unread` marks the cells that are not plain numbers, or is None. Those are missing in `decimals`."""

    decimals: Decimals
    unread: "Mask | None"


def read_digits(cells: Cells, mark: str, exponents: bool = True) -> Digits:
    """Cells such as -12.5 and 1.25E+03, whose decimal mark is `mark`."""
    lengths = cells.ends - cells.starts
    first = cells.octets.take(cells.starts)
    negative = first == _MINUS
    signed = negative | (first == _PLUS)
    signs = np.ones(1)
    if signed.any():
        lengths -= signed
        signs = 1.0 - 2.0 * negative
    longest = int(lengths.max(initial=0))
    words = _words(cells, lengths, min(longest, LONGEST))
    # After the XOR with "0", only letters have bit 6 set.
    if exponents and np.bitwise_or.reduce(words[0]) & _every(0x40):
        return _with_exponents(cells, words[0], mark)
    places, points, wrong = _close_points(words, mark)
    unread = None
    if wrong is not None or longest > LONGEST or lengths.min(initial=2) < 2:
        # A comma with nothing after it is punctuation.
        unread = (lengths <= points) | (lengths > LONGEST) | (False if wrong is None else wrong)
    if mark == "," and (bare := points & (places == 0)).any():
        unread = np.broadcast_to(bare, len(cells)) | (False if unread is None else unread)
    for word in words:
        _eight_digits(word)
    parts = words[::2]
    for part, high in zip(parts, words[1::2]):
        high *= np.uint64(10**8)
        part += high
    return _without(Decimals(parts, -places.astype(np.intp), signs), unread)


def _without(decimals: Decimals, unread: "Mask | None") -> Digits:
    if unread is None or not unread.any():
        return Digits(decimals, None)
    rows = np.flatnonzero(unread)
    signs = np.broadcast_to(decimals.signs, len(unread)).copy()
    signs[rows] = np.nan
    for part in decimals.parts:
        part[rows] = 0
    if len(decimals.exponents) > 1 or len(rows) == len(unread):
        decimals.exponents[rows % len(decimals.exponents)] = 0
    return Digits(replace(decimals, signs=signs), unread)


def _words(cells: Cells, lengths: Ints, longest: int) -> list[Ints]:
    """The last `lengths` bytes of each cell, lowest word first, with digits as 0 to 9 and zeros before."""
    words = list(cells.words_before(cells.ends, max(-(-longest // 8), 1)))
    shortest = int(lengths.min(initial=0))
    for index, word in enumerate(words):
        word ^= _every(_ZERO)
        if shortest < 8 * index + 8:
            # A shift by 64 bits or more gives 0, so only a negative length needs care.
            word &= last_bytes(np.maximum(lengths - 8 * index, 0) if index or shortest < 0 else lengths)
    return words


def _close_points(words: list[Ints], mark: str) -> tuple[Ints, Mask, "Mask | None"]:
    """Take the decimal mark out of the words, in place.

    Returns the number of digits after it, whether there was one, and the cells that hold anything else.
    Where all cells agree, an array has one item.
    """
    places: Any = np.zeros(1, np.uint8)
    passed: Any = np.zeros(1, bool)
    wrong: Any = None
    for index, word in enumerate(words):
        # Digits do not have bit 4 set, and both marks do.
        point = word & _every(0x10)
        if (point == point[:1]).all():
            point = point[:1]
        point >>= np.uint64(4)
        # Only one byte in a cell may be the mark, so any other fails the check below.
        point &= np.uint64(0) - point
        if passed.any():
            point = point * ~passed
        word ^= point * np.uint64(ord(mark) ^ _ZERO)
        # The top bit of a byte is now set if it was over 9 or, where the mark stood, over 0.
        check: Any = word + (point * np.uint64(9) + _every(0x76))
        check |= word
        if np.bitwise_or.reduce(check) & _every(0x80):
            wrong = (check & _every(0x80) != 0) | (False if wrong is None else wrong)
        here = point != 0
        if not here.any() and not passed.any():
            places = places + np.uint8(8)
            continue
        # The bytes before the mark move up by one, and close the gap.
        moved = (point << _BYTE) - (here | passed)
        shifted = np.left_shift(word, _BYTE, out=check)
        if index + 1 < len(words):
            shifted |= words[index + 1] >> np.uint64(56)
        shifted ^= word
        shifted &= moved
        word ^= shifted
        places = places + (np.bitwise_count(~moved) >> 3)
        passed = passed | here
    return places * passed, passed, wrong


def _eight_digits(word: Ints) -> None:
    """Eight bytes of one digit each, the first the highest, become their number."""
    for lane, factor in (("<u2", 10), ("<u4", 100), ("<u8", 10_000)):
        lanes = word.view(lane)
        half = 4 * lanes.itemsize
        lanes *= lanes.dtype.type(factor << half | 1)
        lanes >>= lanes.dtype.type(half)


def _with_exponents(cells: Cells, last_word: Ints, mark: str) -> Digits:
    """Each cell is cut at the first letter in its last word, and both sides are read."""
    letters = last_word & _every(0x40)
    tail = (np.bitwise_count(~(letters ^ (letters - _ONE))) >> 3).astype(np.intp)
    found = letters != 0
    ends = cells.ends - tail - found
    decimals, unread = read_digits(replace(cells, ends=ends), mark, exponents=False)
    rows = slice(None) if found.all() else np.flatnonzero(found)
    letter_at = ends[rows]
    power, no_power = read_digits(replace(cells, starts=letter_at + 1, ends=cells.ends[rows]), ".", False)
    letter = cells.octets.take(letter_at) | 0x20
    sound = letter == ord("e")
    if not sound.all():
        # Fortran writes D and always a sign, which tells 1D+2 from a label such as 1D2.
        sound |= (letter == ord("d")) & (cells.octets.take(letter_at + 1) < _ZERO)
    sound &= (power.exponents == 0) & (power.parts[0] <= _MOST_EXPONENT)
    sound &= cells.octets.take(cells.ends[rows] - 1) >= _ZERO
    if no_power is not None:
        sound &= ~no_power
    exponents = np.broadcast_to(decimals.exponents, len(cells)).copy()
    exponents[rows] += power.parts[0].view(np.int64) * np.where(power.signs < 0, -1, 1)
    unread = np.zeros(len(cells), bool) if unread is None else unread
    unread[rows] |= ~sound
    return _without(replace(decimals, exponents=exponents), unread)
