"""Numbering the levels of categories and groups as they turn up, in any chunk and on any thread."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow, Ints
from regcli.reading import cells
from regcli.reading.options import ReadOptions

Key = TypeVar("Key")


class Codebook(Generic[Key]):
    """`keys[code]` is what a code stands for.

    `clean` gives a cell's key, or None if it is missing (code -1).
    """

    def __init__(self, clean: Callable[[Any], Key | None]) -> None:
        self.keys: list[Key] = []
        self._clean = clean
        self._codes: dict[Key | None, int] = {None: -1}
        self._seen: tuple[Arrow, Ints] = None, np.empty(0, np.intp)
        self._lock = threading.Lock()

    def encode(self, array: Arrow) -> Ints:
        known, codes = self._seen
        places = None if known is None else arrow.compute("index_in", array, value_set=known)
        if places is None or places.null_count:
            with self._lock:
                known, codes = self._learn(array)
            places = arrow.compute("index_in", array, value_set=known)
        return codes.take(arrow.view(places, np.int32))

    def _learn(self, array: Arrow) -> tuple[Arrow, Ints]:
        known, codes = self._seen
        every = arrow.compute("unique", array if known is None else pa.concat_arrays([known, array]))
        new = every.slice(len(codes))
        added = []
        for cell in arrow.cells(new) if new.type == pa.string() else arrow.view(new, np.int64).tolist():
            key = self._clean(cell)
            if key not in self._codes:
                assert key is not None
                self._codes[key] = len(self.keys)
                self.keys.append(key)
            added.append(self._codes[key])
        self._seen = every, np.concatenate([codes, np.array(added, np.intp)])
        return self._seen


Levels = Codebook[tuple[str, ...]]


def label_book(options: ReadOptions) -> Levels:
    """The levels of one column of text. Raises UnicodeDecodeError for a label that is not text."""

    def clean(cell: bytes) -> tuple[str] | None:
        label = cell.decode().strip()
        missing = label in options.na or (cells.is_missing(label) and label not in options.keep)
        return None if missing else (label,)

    return Codebook(clean)


class Combinations:
    """The combinations of levels of several columns that occur together."""

    def __init__(self, books: Sequence[Levels]) -> None:
        self._steps: list[Levels] = []
        for book in books:
            self._steps.append(
                Codebook(self._joiner(self._steps[-1].keys if self._steps else [()], book.keys))
            )

    @staticmethod
    def _joiner(before: Sequence[tuple[str, ...]], own: Sequence[tuple[str, ...]]) -> Callable[[int], Any]:
        return lambda pair: None if pair < 0 else before[pair >> 32] + own[pair & 0xFFFFFFFF]

    @property
    def keys(self) -> list[tuple[str, ...]]:
        return self._steps[-1].keys

    def encode(self, columns: Sequence[Ints]) -> Ints:
        codes: Any = 0
        for step, column in zip(self._steps, columns):
            codes = step.encode(arrow.wrap(codes << 32 | column.astype(np.int64)))
        return codes


def sorted_levels(levels: Sequence[str], numeric: bool) -> list[str]:
    """Alphabetical, as in R, with capitals deciding only between labels that are otherwise the same."""
    return (
        sorted(levels, key=float)
        if numeric
        else sorted(levels, key=lambda level: (level.casefold(), level.swapcase()))
    )
