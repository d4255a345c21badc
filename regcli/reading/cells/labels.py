"""The one encoder of labels: numbering the levels of categories and groups as they turn up, on any thread."""

import threading
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints
from regcli.reading.cells.grammar import Missing, either_plain, is_number_like
from regcli.reading.options import ReadOptions

Key = TypeVar("Key")

# A double tells apart any two numbers of so many digits.
_SHORT_DIGITS = 15
TRUTHS = ("true", "false")


class Encoder(Generic[Key]):
    """`keys[code]` is what a code stands for.

    `clean` gives a cell's key, or None if it is missing (code -1). It is told whether the cell is typed.
    """

    def __init__(self, clean: Callable[[Any, bool], Key | None]) -> None:
        self.keys: list[Key] = []
        self._clean = clean
        self._codes: dict[Key | None, int] = {None: -1}
        self._seen: dict[bool, tuple[Arrow, Ints]] = dict.fromkeys(
            (False, True), (None, np.empty(0, np.intp))
        )
        self._lock = threading.Lock()

    def encode(self, array: Arrow, typed: bool = False) -> Ints:
        known, codes = self._seen[typed]
        places = None if known is None else arrow.compute("index_in", array, value_set=known)
        if places is None or places.null_count:
            with self._lock:
                known, codes = self._learn(array, typed)
            places = arrow.compute("index_in", array, value_set=known)
        return codes.take(arrow.view(places, np.int32))

    def _learn(self, array: Arrow, typed: bool) -> tuple[Arrow, Ints]:
        known, codes = self._seen[typed]
        every = arrow.compute("unique", array if known is None else arrow.joined_arrays([known, array]))
        new = every.slice(len(codes))
        added = []
        for cell in _cells(new):
            key = self._clean(cell, typed)
            if key not in self._codes:
                assert key is not None
                self._codes[key] = len(self.keys)
                self.keys.append(key)
            added.append(self._codes[key])
        self._seen[typed] = every, np.concatenate([codes, np.array(added, np.intp)])
        return self._seen[typed]


def _cells(array: Arrow) -> list[Any]:
    return arrow.cells(array) if array.type == "string" else arrow.view(array, np.int64).tolist()


class Levels(Encoder[tuple[str, ...]]):
    """The levels of one column, by their text. Raises UnicodeDecodeError for a label that is not text.

    With `numeric`, the column is known to be of numbers, and each is spelled in one way from the start.
    Levels that are `known` are never missing, and true and false find theirs in any case. A typed column has
    nulls for what is missing, so a word such as NA is a label there like any other.
    """

    def __init__(
        self, options: ReadOptions, mark: str = ".", numeric: bool = False, known: Sequence[str] = ()
    ) -> None:
        super().__init__(self._level)
        self._missing = {typed: Missing(options.na, mark, typed) for typed in (False, True)}
        self._keep = {*options.keep, *known}
        self._truths = {label.lower(): label for label in known if label.lower() in TRUTHS}
        self.mark, self._numeric = mark, numeric
        self.counts = np.zeros(0, int)

    def _level(self, cell: bytes, typed: bool) -> tuple[str] | None:
        label = cell.decode().strip()
        if label not in self._keep:
            if self._missing[typed](label):
                return None
            label = self._truths.get(label.lower(), label)
        return ((self._numeric and short_number(label, self.mark)) or label,)

    @property
    def only_typed(self) -> bool:
        return self._seen[False][0] is None

    def count(self, codes: Ints) -> None:
        counts = np.bincount(codes + 1)[1:]
        with self._lock:
            self.counts = np.pad(self.counts, (0, max(len(counts) - len(self.counts), 0)))
            self.counts[: len(counts)] += counts

    def number_like(self) -> str | None:
        """If most of the counted cells look like numbers, one that is not quite a number, or else any."""
        flagged = any(either_plain(label) for (label,) in self.keys)
        # Text is text by its type, unless it looks like a column of numbers that a word or a mark has spoilt.
        if self.only_typed and (not flagged or all(label.lstrip("-+").isdecimal() for (label,) in self.keys)):
            return None
        alike = [
            (key[0], count) for key, count in zip(self.keys, self.counts) if is_number_like(key[0], flagged)
        ]
        if 2 * sum(count for _, count in alike) <= self.counts.sum():
            return None
        labels = [label for label, _ in alike] + [label for (label,) in self.keys]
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
        self._steps: list[Encoder[tuple[str, ...]]] = []
        for levels in columns:
            before = self._steps[-1].keys if self._steps else [()]
            self._steps.append(Encoder(partial(_joined, before, levels.keys)))

    @property
    def keys(self) -> list[tuple[str, ...]]:
        return self._steps[-1].keys

    def encode(self, columns: Sequence[Ints]) -> Ints:
        codes: Any = 0
        for step, column in zip(self._steps, columns):
            codes = step.encode(arrow.wrap(codes << 32 | column.astype(np.int64)))
        return codes


def _joined(
    before: Sequence[tuple[str, ...]], own: Sequence[tuple[str, ...]], pair: int, _typed: bool
) -> Any:
    return None if pair < 0 else before[pair >> 32] + own[pair & 0xFFFFFFFF]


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
