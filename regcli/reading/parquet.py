"""A Parquet file. Its rows are numbered from 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

import pyarrow as pa
from pyarrow import parquet

from regcli import arrow, limits
from regcli.arrays import Arrow
from regcli.errors import DataError
from regcli.reading.cells import Kind
from regcli.reading.chunk import Chunk, RowText, Wanted
from regcli.reading.columns import Column, Notation, unique_names
from regcli.reading.conversions import Conversions, labels, used_indexes
from regcli.reading.dialect import Dialect
from regcli.reading.notation import describe
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase

_CELLS_PER_BATCH = 1 << 17
_SAMPLE_ROWS = 200


class ParquetSheet:
    delimiter = ","

    def __init__(self, file: IO[bytes], name: str, options: ReadOptions) -> None:
        self.name = name
        self._conversions = Conversions(name, options)
        with self._errors():
            self._file = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            self._fields = self._file.schema_arrow.names
            if len(self._fields) > limits.COLUMNS:
                raise DataError("columns", file=name, limit=limits.COLUMNS)
            first = next(self._file.iter_batches(_SAMPLE_ROWS, use_threads=False), None)
        if first is None:
            raise DataError("no_rows", file=name)
        titles = [(field,) for field in self._fields]
        columns = [
            Column(unique, index, titles[index], row_names=unique.startswith("__index_level_"))
            for index, unique in enumerate(unique_names(titles, 0))
        ]
        samples = [
            [cell.decode(errors="replace") for cell in arrow.cells(_text(array))] for array in first.columns
        ]
        self.columns = [
            replace(column, kind=Kind.NUMBER, notation=Notation()) if _is_number(array) else column
            for column, array in zip(describe(columns, samples, ",", options, name), first.columns)
        ]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException, UnicodeError) as error:
            raise DataError("damaged", file=self.name, reason=str(error)) from error

    def notes(self) -> list[Phrase]:
        return self._conversions.notes()

    def header_text(self) -> str:
        return Dialect(",").join(self._fields)

    def blocks(self, wanted: Wanted, again: bool) -> Iterator[tuple[int, dict[int, Arrow]]]:
        self._conversions.prepare(
            wanted, lambda c: (_text(arrays[c.index]) for _, arrays in self._batches([c.index]))
        )
        return self._batches(list(range(len(self.columns)) if wanted.text else used_indexes(wanted)))

    def _batches(self, indexes: list[int]) -> Iterator[tuple[int, dict[int, Arrow]]]:
        by_name = len(set(self._fields)) == len(self._fields)
        names = [self._fields[index] for index in indexes] if by_name else None
        line = 1
        with self._errors():
            size = max(_CELLS_PER_BATCH // len(indexes), 256)
            for batch in self._file.iter_batches(size, columns=names, use_threads=False):
                yield (
                    line,
                    {index: batch.column(self._fields[index] if by_name else index) for index in indexes},
                )
                line += batch.num_rows

    def parse(self, block: tuple[int, dict[int, Any]], wanted: Wanted) -> Chunk:
        line, arrays = block
        lines = range(line, line + len(next(iter(arrays.values()))))
        typed = {column.index: _number_or_text(arrays[column.index]) for column in wanted.numbers.values()}
        texts = {column.index: _text(arrays[column.index]) for column in wanted.labels.values()}
        rows = (
            RowText(arrow.join([arrow.quoted(_text(a), ",") for a in arrays.values()], ","))
            if wanted.text
            else None
        )
        return Chunk(
            self, lines, self._conversions.numbers(wanted, typed, lines), labels(wanted, texts), rows
        )


def _is_number(array: Arrow) -> bool:
    return (
        pa.types.is_floating(array.type) or pa.types.is_integer(array.type) or pa.types.is_decimal(array.type)
    )


def _number_or_text(array: Arrow) -> Arrow:
    """Doubles where they lose nothing; otherwise the text that a CSV of the column would hold."""
    if array.type == pa.float64() or pa.types.is_integer(array.type):
        try:
            return array.cast(pa.float64())
        except pa.ArrowInvalid:
            pass
    return _text(array)


def _text(array: Arrow) -> Arrow:
    try:
        return array.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return arrow.text(["" if value is None else str(value) for value in array.to_pylist()])
