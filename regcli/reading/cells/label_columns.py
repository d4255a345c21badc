"""A chunk's labels, for work that needs no codes beyond the chunk and so takes any number of them."""

from functools import lru_cache

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints, Mask
from regcli.reading.cells.grammar import Missing
from regcli.reading.options import ReadOptions


class LabelCleaner:
    def __init__(self, options: ReadOptions) -> None:
        self._keep = options.keep
        self._missing = {typed: Missing(options.na, typed=typed) for typed in (False, True)}
        self._is_missing = lru_cache(maxsize=4096)(self._look_up)

    def encoded(self, labels: Arrow, typed: bool) -> tuple[Arrow, Ints, Mask]:
        """The distinct labels, trimmed; which of them each row has; and which are missing."""
        encoded = arrow.compute("dictionary_encode", labels)
        distinct = arrow.trimmed(encoded.dictionary)
        suspects = np.arange(len(distinct))
        if not self._missing[typed].has_digits:
            suspects = suspects[
                ~arrow.flags(arrow.compute("match_substring_regex", distinct, pattern="[0-9]"))
            ]
        missing = np.zeros(len(distinct), bool)
        missing[suspects] = [
            self._is_missing(cell, typed) for cell in arrow.cells(arrow.take(distinct, suspects))
        ]
        return distinct, arrow.view(encoded.indices, np.int32), missing

    def _look_up(self, cell: bytes, typed: bool) -> bool:
        label = cell.decode(errors="replace")
        return label not in self._keep and self._missing[typed](label)
