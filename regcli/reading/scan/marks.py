"""Which bytes of a text end its lines, and which lie inside quotes."""

import numpy as np

from regcli.arrays import Ints, Mask

LF, CR, QUOTE = b'\n\r"'


def octets(data: bytes) -> Ints:
    return np.frombuffer(data, np.uint8)


def line_ends(data: bytes, out: "Mask | None" = None) -> Mask:
    """LF, or a CR that no LF follows."""
    ends = np.equal(octets(data), LF, out=out)
    if b"\r" in data:
        lone = octets(data) == CR
        np.greater(lone[:-1], ends[1:], out=lone[:-1])
        ends |= lone
    return ends


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(line_ends(data)))


def quoted(data: bytes, separators: bytes) -> "Mask | None":
    """The bytes from each opening quote up to its closing one, or None if there are no quotes.

    A quote opens a field only after a separator or a line end. Any other is an inch mark.
    """
    if not separators or b'"' not in data:
        return None
    text = octets(data)
    quotes = text == QUOTE
    inside = _running_parity(quotes)
    misplaced = quotes[1:] & inside[1:]
    for byte in (*separators, LF, CR, QUOTE):
        misplaced &= text[:-1] != byte
    if not misplaced.any():
        return inside
    openers, real = separators + b"\r\n", [-2]
    for place in np.flatnonzero(quotes).tolist():
        if len(real) % 2 == 0 or not place or data[place - 1] in openers or real[-1] == place - 1:
            real.append(place)
    quotes[:] = False
    quotes[real[1:]] = True
    return _running_parity(quotes)


def _running_parity(flags: Mask) -> Mask:
    """Whether an odd number of flags are set up to each one, worked out 64 at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.zeros(len(packed) // 8 + 1, "<u8")
    words.view(np.uint8)[: len(packed)] = packed
    for shift in (1, 2, 4, 8, 16, 32):
        words ^= words << np.uint64(shift)
    words[1:] ^= np.uint64(0) - np.bitwise_xor.accumulate(words[:-1] >> np.uint64(63))
    return np.unpackbits(words.view(np.uint8), count=len(flags), bitorder="little").view(bool)
