"""A table that is already in memory."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from regcli import arrow
from regcli.arrays import Floats, Ints
from regcli.core.decimals import short_decimals
from regcli.core.numbers import Numbers
from regcli.reading.cells import Kind
from regcli.reading.chunk import Chunk, RowText, Wanted
from regcli.reading.columns import Column
from regcli.reading.conversions import Conversions
from regcli.reading.dialect import Dialect
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase

_CELLS_PER_CHUNK = 1 << 18


class MemorySheet:
    """Columns are arrays of doubles (NaN for missing), of integers or of strings.

    Doubles are taken as the short decimals they print as if all in the column have that form, and
    otherwise as the binary numbers they are.
    """

    delimiter = ","

    def __init__(
        self,
        name: str,
        data: Mapping[str, Any],
        lines: "Ints | None" = None,
        notes: list[Phrase] | None = None,
    ) -> None:
        self.name, self._data, self._notes = name, data, notes or []
        self.columns = [
            Column(title, index, (title,), Kind.TEXT if values.dtype.kind in "OU" else Kind.NUMBER)
            for index, (title, values) in enumerate(data.items())
        ]
        self._conversions = Conversions(name, ReadOptions())
        self._rows = len(next(iter(data.values())))
        self._lines = range(1, self._rows + 1) if lines is None else lines
        self._binary = {
            title for title, values in data.items() if values.dtype.kind == "f" and _is_binary(values)
        }

    def notes(self) -> list[Phrase]:
        return self._notes

    def header_text(self) -> str:
        return Dialect(",").join(list(self._data))

    def blocks(self, wanted: Wanted, again: bool) -> Iterator[slice]:
        self._conversions.prepare(wanted, lambda _: iter(()))
        step = min(max(_CELLS_PER_CHUNK // max(len(wanted.numbers), 1), 16384), 1 << 16)
        return (slice(start, start + step) for start in range(0, self._rows, step))

    def parse(self, block: slice, wanted: Wanted) -> Chunk:
        numbers = {name: self._numbers(column, block) for name, column in wanted.numbers.items()}
        labels = {name: self._text(column.name, block) for name, column in wanted.labels.items()}
        text = None
        if wanted.text:
            text = RowText(
                arrow.join([arrow.quoted(self._text(name, block), ",") for name in self._data], ",")
            )
        return Chunk(self, self._lines[block], numbers, labels, text)

    def _numbers(self, column: Column, block: slice) -> Numbers:
        values = self._data[column.name][block]
        if column.kind is Kind.TEXT:
            cells = {column.index: self._text(column.name, block)}
            return self._conversions.numbers(Wanted({"": column}, {}), cells, self._lines[block])[""]
        doubles = np.ascontiguousarray(values, float)
        long = values.dtype.kind in "iu" and np.abs(doubles).max() >= 2.0**51
        return Numbers(doubles, arrow.written(values) if long else None, column.name in self._binary)

    def _text(self, name: str, block: slice) -> Any:
        return arrow.text(
            [
                str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
                for cell in self._data[name][block].tolist()
            ]
        )


def _is_binary(values: Floats) -> bool:
    for start in range(0, len(values), 1 << 16):
        part = np.nan_to_num(values[start : start + (1 << 16)])
        # Values too small or too large for this test are decimals if they print as such.
        if short_decimals(part, np.abs(part).max()) is None and any(
            float(f"{value:.15g}") != value for value in part.tolist()
        ):
            return True
    return False
