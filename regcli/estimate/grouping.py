"""The groups of an analysis that has no model."""

from collections.abc import Sequence

import numpy as np

from regcli import limits
from regcli.arrays import Ints
from regcli.errors import DataError
from regcli.reading.cells.labels import Combinations, Levels, one_spelling
from regcli.reading.chunk import Chunk
from regcli.reading.dataset import Dataset


class Grouping:
    def __init__(self, data: Dataset, by: Sequence[str]) -> None:
        self.by, self._data = by, data
        self._levels = [Levels(data.options, data.decimal_mark(name)) for name in by]
        self._combinations = Combinations(self._levels)
        self._met: dict[int, None] = {}

    @property
    def count(self) -> int:
        """Of the codes so far."""
        return len(self._combinations.keys)

    def labels(self, chunk: Chunk) -> dict[str, Ints]:
        """Each column's codes: -1 where its label is missing."""
        return {name: levels.of_column(chunk, name) for name, levels in zip(self.by, self._levels)}

    def codes(self, labels: dict[str, Ints]) -> Ints:
        codes = self._combinations.encode(list(labels.values()))
        if self.count > limits.GROUPS:
            raise DataError("groups", columns=self.by, limit=limits.GROUPS)
        return codes

    def meet(self, codes: Ints) -> None:
        """Is given the chunks' codes in order."""
        if len(self._met) < self.count:
            distinct, firsts = np.unique(codes[codes >= 0], return_index=True)
            self._met |= dict.fromkeys(distinct[np.argsort(firsts)].tolist())

    def finish(self) -> tuple[list[tuple[str, ...]], Ints]:
        """The groups as they came, and each code's place among them. Equal numbers are one group."""
        spellings = [
            {}
            if self._data.typed and self._data.is_text(name)
            else one_spelling(levels.labels, levels.mark, plainest=False)
            for name, levels in zip(self.by, self._levels)
        ]
        groups: dict[tuple[str, ...], int] = {}
        places = np.zeros(self.count, int)
        for code in self._met:
            labels = zip(spellings, self._combinations.keys[code])
            places[code] = groups.setdefault(
                tuple(names.get(each, each) for names, each in labels), len(groups)
            )
        return list(groups), places
