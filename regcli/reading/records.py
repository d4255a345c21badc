"""Where the lines, records and fields of delimited text lie."""

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.lazy import lazy

LF, CR, QUOTE = b'\n\r"'


def octets(data: bytes) -> Ints:
    return np.frombuffer(data, np.uint8)


def contains(data: bytes, word: bytes) -> bool:
    """As `word in data`, but several times faster on a large block, and mostly without the GIL."""
    starts = len(data) - len(word) + 1
    if starts < 1 or not all(byte in data for byte in word):
        return False
    found = np.ones(starts, bool)
    for place, byte in enumerate(word):
        found &= octets(data)[place : place + starts] == byte
    return bool(found.any())


def line_ends(data: bytes) -> Mask:
    """Which bytes end a line: LF, or a CR that no LF follows."""
    ends = octets(data) == LF
    if b"\r" in data:
        lone = octets(data) == CR
        lone[:-1] &= ~ends[1:]
        ends |= lone
    return ends


def quotes(data: bytes, separators: bytes) -> Ints:
    """The quotes that open and close fields, alternately. One that does not start a field is an inch mark."""
    if b'"' not in data:
        return np.empty(0, np.intp)
    found = np.flatnonzero(octets(data) == QUOTE)
    starters = np.zeros(256, bool)
    starters[[*separators, LF, CR, QUOTE]] = True
    if (starters.take(octets(data).take(found[::2] - 1)) | (found[::2] == 0)).all():
        return found
    real: list[int] = []
    openers = separators + b"\r\n"
    for place in found.tolist():
        if len(real) % 2 or not place or data[place - 1] in openers or (real and real[-1] == place - 1):
            real.append(place)
    return np.array(real, np.intp)


def outside(places: Ints, quote_places: Ints) -> Mask:
    return np.searchsorted(quote_places, places) & 1 == 0


def last_record_end(data: bytes, separators: bytes) -> int:
    """The length of the whole records at the start of the data."""
    found = quotes(data, separators)
    # A final CR may be half of a CRLF.
    end = len(data) - data.endswith(b"\r")
    while True:
        feed = data.rfind(b"\n", 0, end)
        end = max(feed, data.rfind(b"\r", feed + 1, end))
        before = int(np.searchsorted(found, end))
        if before % 2 == 0:
            return end + 1
        end = int(found[before - 1])


class Records:
    """The records of text that ends with a line end. Record i is data[starts[i]:ends[i]]."""

    def __init__(self, data: bytes, delimiter: bytes) -> None:
        self.data, self._delimiter = data, delimiter
        self.quotes = quotes(data, delimiter)
        breaks = np.flatnonzero(line_ends(data))
        self._closing = np.flatnonzero(outside(breaks, self.quotes)) if len(self.quotes) else None
        last = breaks if self._closing is None else breaks[self._closing]
        self.starts = np.concatenate([[0], last + 1])[:-1]
        self.ends = last
        if b"\r" in data:
            self.ends = last - ((octets(data)[last - 1] == CR) & (last > self.starts))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> bytes:
        return self.data[self.starts[index] : self.ends[index]]

    @lazy
    def lines(self) -> Ints:
        """How many lines come before each record."""
        return (
            np.arange(len(self)) if self._closing is None else np.concatenate([[0], self._closing + 1])[:-1]
        )

    @lazy
    def separators(self) -> Ints:
        found = np.flatnonzero(octets(self.data) == self._delimiter[0])
        return found[outside(found, self.quotes)] if len(self.quotes) else found

    @lazy
    def first_separators(self) -> Ints:
        return np.searchsorted(self.separators, self.starts)

    @lazy
    def widths(self) -> Ints:
        return np.diff(self.first_separators, append=len(self.separators)) + 1

    def padded(self, width: int) -> bytes:
        """The data with empty fields added to every record that has fewer than `width`."""
        places = np.repeat(self.ends, np.maximum(width - self.widths, 0))
        return np.insert(octets(self.data), places, self._delimiter[0]).tobytes()

    def field_ends(self, width: int) -> Ints:
        """Where the first `width` fields of each record end."""
        ends = self.ends.copy()
        long = np.flatnonzero(self.widths > width)
        ends[long] = self.separators[self.first_separators[long] + width - 1]
        return ends

    def runaway_quote(self) -> int | None:
        """The first record whose quote runs over a line end and then closes in the middle of a cell."""
        opens, closes = self.quotes[:-1:2], self.quotes[1::2]
        sound = np.isin(octets(self.data)[closes + 1], [*self._delimiter, *b'\r\n" '])
        for start, end in zip(opens[~sound], closes[~sound]):
            if line_ends(self.data[start:end]).any():
                return int(np.searchsorted(self.starts, start, "right")) - 1
        return None
