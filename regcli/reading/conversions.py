"""What text and Parquet inputs share: turning Arrow columns into a chunk, with errors that name the cell."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow, Ints
from regcli.core.numbers import Numbers
from regcli.errors import DataError
from regcli.reading.cells import Kind
from regcli.reading.chunk import Wanted
from regcli.reading.columns import Column
from regcli.reading.convert import BadCell, Converter, cell_at
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase, shortened


class Conversions:
    """The converters of one sheet's columns."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name, self._options = name, options
        self.by_index: dict[int, Converter] = {}

    def prepare(self, wanted: Wanted, read_text: Callable[[Column], Iterator[Any]]) -> None:
        """`read_text` streams one column, for dates whose order must be settled before any is used."""
        for column in wanted.numbers.values():
            if column.index not in self.by_index:
                converter = self.by_index[column.index] = Converter(column, self._options)
                if column.kind is Kind.DATE and len(converter.date_orders) > 1:
                    self._settle_order(converter, read_text(column))

    def numbers(
        self, wanted: Wanted, arrays: Mapping[int, Arrow], lines: "range | Ints"
    ) -> dict[str, Numbers]:
        """Raises for the earliest bad cell."""
        numbers, faults = {}, []
        for name, column in wanted.numbers.items():
            converter, array = self.by_index[column.index], arrays[column.index]
            try:
                floats = array.type == pa.float64()
                numbers[name] = (
                    converter.from_floats(arrow.floats(array)) if floats else converter.from_text(array)
                )
            except BadCell as fault:
                faults.append((fault, column))
        if faults:
            bad, column = min(faults, key=lambda fault: fault[0].row)
            cell = shortened(bad.text, 40)
            place = Phrase("place.cell", file=self._name, line=int(lines[bad.row]), column=column.name)
            raise DataError(
                bad.problem, place=place, cell=cell, word=shlex.quote(cell), mark=column.notation.mark
            )
        return numbers

    def notes(self) -> list[Phrase]:
        columns: dict[str, list[object]] = {}
        for converter in self.by_index.values():
            for key in converter.met():
                columns.setdefault(key, []).append(converter.column.name)
        return [Phrase(key, columns=names) for key, names in columns.items()]

    def _settle_order(self, converter: Converter, pieces: Iterable[Arrow]) -> None:
        example = None
        for text in pieces:
            failed: dict[str, int] = {}
            readings = {}
            for order in converter.date_orders:
                try:
                    readings[order] = converter.seconds(text, order)
                except BadCell as bad:
                    failed[order] = bad.row
            # If a cell suits no order, the one that got furthest will name it.
            converter.date_orders = tuple(readings) or (max(failed, key=failed.__getitem__),)
            if len(converter.date_orders) == 1:
                return
            first, *others = readings.values()
            differs = (np.abs(first - np.array(others)) > 0).any(axis=0)
            if example is None and differs.any():
                example = cell_at(text, int(differs.argmax()))
        if example:
            options = [f"--date-order {order}" for order in converter.date_orders]
            raise DataError(
                "date_order", file=self._name, column=converter.column.name, cell=example, options=options
            )


def labels(wanted: Wanted, arrays: Mapping[int, Arrow]) -> dict[str, Arrow]:
    return {
        name: arrow.text_from_parts(*arrow.text_parts(arrays[c.index])) for name, c in wanted.labels.items()
    }


def used_indexes(wanted: Wanted) -> Sequence[int]:
    return sorted({column.index for column in (*wanted.numbers.values(), *wanted.labels.values())})
