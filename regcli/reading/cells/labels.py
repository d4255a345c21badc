"""The one encoder of labels: numbering the levels of categories and groups as they turn up, on any thread."""

import re
import threading
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints
from regcli.errors import DataError
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.grammar import Missing, either_plain, is_number_like
from regcli.reading.cells.numbering import PairNumbers, TextNumbers
from regcli.reading.options import ReadOptions

if TYPE_CHECKING:
    from regcli.reading.chunk import Chunk

_UNSEEN = -2
_PLAIN_WHOLE = re.compile("0|[1-9][0-9]*")

# A double tells apart any two numbers of so many digits.
_SHORT_DIGITS = 15
TRUTHS = ("true", "false")


class Levels:
    """The levels of one column, by their text. `keys[code]` is what a code stands for; -1 is for missing.

    With `numeric`, the column is known to be of numbers, and each is spelled in one way from the start.
    Levels that are `known` are never missing, and true and false find theirs in any case. A typed column has
    nulls for what is missing, so a word such as NA is a label there like any other.
    """

    def __init__(
        self, options: ReadOptions, mark: str = ".", numeric: bool = False, known: Sequence[str] = ()
    ) -> None:
        self.keys: list[tuple[str, ...]] = []
        self._codes: dict[str | None, int] = {None: -1}
        # The code of each text's number, among cells that are typed and those that are not.
        self._texts, self._seen = TextNumbers(), dict[bool, Ints]()
        self._lock = threading.Lock()
        self._missing = {typed: Missing(options.na, mark, typed) for typed in (False, True)}
        self._keep = {*options.keep, *known}
        self._truths = {label.lower(): label for label in known if label.lower() in TRUTHS}
        self.mark, self._numeric = mark, numeric
        self.counts = np.zeros(0, int)

    def of_column(self, chunk: "Chunk", name: str) -> Ints:
        try:
            return self.encode(chunk.labels[name], chunk.typed)
        except UnicodeDecodeError as error:
            raise DataError("encoding", file=chunk.file, encoding="utf-8") from error

    def encode(self, array: Arrow, typed: bool = False) -> Ints:
        """Raises UnicodeDecodeError for a label that is not text."""
        numbers = self._texts.of(Cells.from_arrow(array))
        # The last is never filled, and stands for all the numbers beyond it.
        codes = self._seen.setdefault(typed, np.array([_UNSEEN])).take(numbers, mode="clip")
        if codes.min(initial=0) == _UNSEEN:
            with self._lock:
                codes = self._learn(array, numbers, typed).take(numbers)
        return codes

    def _learn(self, array: Arrow, numbers: Ints, typed: bool) -> Ints:
        seen = self._seen[typed]
        if (short := int(numbers.max()) + 2 - len(seen)) > 0:
            seen = np.append(seen, np.full(max(short, len(seen)), _UNSEEN))
        unseen = np.flatnonzero(seen.take(numbers) == _UNSEEN)
        rows = np.sort(unseen[np.unique(numbers[unseen], return_index=True)[1]])
        labels = [self._level(cell, typed) for cell in arrow.cells(arrow.take(array, rows))]
        for label in labels:
            if label is not None and label not in self._codes:
                self._codes[label] = len(self.keys)
                self.keys.append((label,))
        seen[numbers[rows]] = [self._codes[label] for label in labels]
        self._seen[typed] = seen
        return seen

    def _level(self, cell: bytes, typed: bool) -> str | None:
        label = cell.decode().strip()
        if label not in self._keep:
            if self._missing[typed](label):
                return None
            label = self._truths.get(label.lower(), label)
        return (self._numeric and short_number(label, self.mark)) or label

    @property
    def labels(self) -> list[str]:
        """Of a copy of the keys, which another thread may be adding to."""
        return [label for (label,) in list(self.keys)]

    @property
    def only_typed(self) -> bool:
        return False not in self._seen

    def count(self, codes: Ints) -> None:
        counts = np.bincount(codes + 1)[1:]
        with self._lock:
            self.counts = np.pad(self.counts, (0, max(len(counts) - len(self.counts), 0)))
            self.counts[: len(counts)] += counts

    def number_like(self) -> str | None:
        """If most of the counted cells look like numbers, one that is not quite a number, or else any."""
        flagged = any(either_plain(label) for label in self.labels)
        # Text is text by its type, unless it looks like a column of numbers that a word or a mark has spoilt.
        if self.only_typed and (not flagged or all(label.lstrip("-+").isdecimal() for label in self.labels)):
            return None
        alike = [
            (key[0], count) for key, count in zip(self.keys, self.counts) if is_number_like(key[0], flagged)
        ]
        if 2 * sum(count for _, count in alike) <= self.counts.sum():
            return None
        labels = [label for label, _ in alike] + self.labels
        return next((label for label in labels if not either_plain(label)), labels[0])


def short_number(label: str, mark: str = ".") -> str | None:
    """The plainest spelling of a label that is a short number."""
    if label.isascii() and label.isdigit():
        text = label.lstrip("0") or "0"
    else:
        number = either_plain(label, mark)
        if number is None or number.unit or not abs(float(number.text)) < 10**_SHORT_DIGITS:
            return None
        text = _plainly(number.text)
    return text if len(text.replace(".", "").lstrip("-0")) <= _SHORT_DIGITS else None


def one_spelling(labels: Collection[str], mark: str, plainest: bool) -> dict[str, str]:
    """If all the labels are short numbers, the name of each that is not its own.

    Equal numbers get one name: the `plainest`, or else the shortest among them.
    """
    if all(map(_PLAIN_WHOLE.fullmatch, labels)):
        return {}
    numbers = {}
    for label in labels:
        if (number := short_number(label, mark)) is None:
            return {}
        numbers[label] = number
    shortest = {
        numbers[label]: label for label in sorted(labels, key=lambda text: (len(text), text), reverse=True)
    }
    names = {label: number if plainest else shortest[number] for label, number in numbers.items()}
    return {label: name for label, name in names.items() if name != label}


def one_case(labels: Collection[str]) -> dict[str, str]:
    """If all the labels are true or false, but not in one case, the name of each that is not its own."""
    lowered = {label.lower() for label in labels}
    if len(lowered) == len(labels) or not lowered <= set(TRUTHS):
        return {}
    return {label: label.lower() for label in labels if not label.islower()}


def _plainly(number: str) -> str:
    """Without an exponent, or zeros that say nothing."""
    text = f"{Decimal(number):f}" if float(number) else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


class Combinations:
    """The combinations of levels of several columns that occur together."""

    def __init__(self, columns: Sequence[Levels]) -> None:
        self._columns, self._steps = columns, [PairNumbers() for _ in columns]
        self._keys: list[tuple[str, ...]] = []
        self._lock = threading.Lock()

    @property
    def keys(self) -> list[tuple[str, ...]]:
        """The labels of each code so far."""
        if len(self._keys) < self._steps[-1].count:
            with self._lock:
                self._keys += self._labels(np.arange(len(self._keys), self._steps[-1].count))
        return self._keys

    def _labels(self, codes: Ints) -> list[tuple[str, ...]]:
        columns = []
        for step, levels in zip(self._steps[::-1], self._columns[::-1]):
            codes, own = (each[codes] for each in step.pairs)
            columns.append([levels.keys[code][0] for code in own.tolist()])
        return list(zip(*reversed(columns)))

    def encode(self, columns: Sequence[Ints]) -> Ints:
        """-1 for a row that lacks any of its labels."""
        if any(column.min(initial=0) < 0 for column in columns):
            rows = np.flatnonzero(np.min(columns, axis=0) >= 0)
            every = np.full(len(columns[0]), -1)
            every[rows] = self.encode([column[rows] for column in columns])
            return every
        codes: Any = 0
        for step, column in zip(self._steps, columns):
            codes = step.of(codes, column)
        return codes


def sorted_levels(levels: Sequence[str], numeric: bool, declared: Sequence[str] = ()) -> list[str]:
    """As declared, or numbers in their order.

    Otherwise alphabetical, as in R, with capitals deciding only ties.
    """
    if declared:
        places = {level: place for place, level in enumerate(declared)}
        return sorted(sorted_levels(levels, numeric), key=lambda level: places.get(level, len(places)))
    if numeric and all(numbers := [either_plain(level) for level in levels]):
        values = {level: Decimal(number.text) for level, number in zip(levels, numbers) if number}
        return sorted(levels, key=lambda level: (values[level], level))
    return sorted(levels, key=lambda level: (level.casefold(), level.swapcase()))
