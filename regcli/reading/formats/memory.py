"""A table that is already in memory."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from regcli import arrow
from regcli.arrays import Floats, Ints
from regcli.core.numbers import Doubles, Numbers, Scaled
from regcli.reading.account import Account
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.readers import Readers
from regcli.reading.chunk import Chunk, Job, RowText, Wanted
from regcli.reading.columns import Column
from regcli.reading.formats.doubles import as_printed
from regcli.reading.options import ReadOptions
from regcli.reading.scan.dialect import Dialect
from regcli.reading.threads import Turn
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
        account: Account | None = None,
    ) -> None:
        self.name, self._data, self._notes = name, data, notes or []
        self.columns = [
            Column(title, index, (title,), Kind.TEXT if values.dtype.kind in "OU" else Kind.NUMBER)
            for index, (title, values) in enumerate(data.items())
        ]
        self.readers = Readers(name, ReadOptions())
        self._rows = len(next(iter(data.values())))
        self._lines = range(1, self._rows + 1) if lines is None else lines
        self._account = account or Account(used=self._rows)
        self._binary = {
            title for title, values in data.items() if values.dtype.kind == "f" and _is_binary(values)
        }

    def account(self) -> Account:
        return self._account

    def notes(self) -> list[Phrase]:
        return self._notes

    def header_text(self) -> str:
        return Dialect(",").join(list(self._data))

    def prepare(self, wanted: Wanted) -> None:
        self.readers.prepare(
            {name: c for name, c in wanted.numbers.items() if c.kind is Kind.TEXT}, lambda _: ()
        )

    def jobs(self, wanted: Wanted, again: bool) -> Iterator[Job]:
        step = min(max(_CELLS_PER_CHUNK // max(len(wanted.numbers), 1), 16384), 1 << 16)
        return (
            partial(self._read, wanted, slice(start, start + step)) for start in range(0, self._rows, step)
        )

    def _read(self, wanted: Wanted, block: slice, turn: Turn) -> list[Chunk]:
        lines = self._lines[block]
        written = {name: c for name, c in wanted.numbers.items() if c.kind is Kind.TEXT}
        cells = {name: Cells.of(self._texts(column.name, block)) for name, column in written.items()}
        read = self.readers.numbers(cells, lines, turn)
        numbers = {
            n: read[n] if n in read else self._numbers(c.name, block) for n, c in wanted.numbers.items()
        }
        labels = {name: arrow.text(self._texts(column.name, block)) for name, column in wanted.labels.items()}
        text = None
        if wanted.text:
            quoted = [arrow.quoted(arrow.text(self._texts(name, block)), ",") for name in self._data]
            text = RowText(lines, arrow.join(quoted, ","))
        return [Chunk(self, lines, numbers, labels, text)]

    def _numbers(self, name: str, block: slice) -> Numbers:
        values = self._data[name][block]
        return Doubles(np.ascontiguousarray(values, float)) if name in self._binary else as_printed(values)

    def _texts(self, name: str, block: slice) -> list[str]:
        cells = self._data[name][block].tolist()
        return [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in cells]


def _is_binary(values: Floats) -> bool:
    for start in range(0, len(values), 1 << 16):
        part = values[start : start + (1 << 16)]
        # Values too small or too large for this test are decimals if they print as such.
        if Scaled.from_doubles(part) is None and any(
            float(f"{value:.15g}") != value for value in np.nan_to_num(part).tolist()
        ):
            return True
    return False
