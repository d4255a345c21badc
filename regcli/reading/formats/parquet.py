"""A Parquet file. Its rows are numbered from 1."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from regcli import arrow, limits
from regcli.arrays import Arrow, Ints
from regcli.core.numbers import Numbers, Scaled
from regcli.errors import DataError
from regcli.reading.account import Account
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.notation import Notation
from regcli.reading.cells.readers import Readers
from regcli.reading.chunk import Chunk, Job, RowText, Wanted
from regcli.reading.columns import Column, unique_names
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.layout.describe import describe
from regcli.reading.options import ReadOptions
from regcli.reading.scan.dialect import Dialect
from regcli.reading.threads import Turn
from regcli.words.phrase import Phrase

_CELLS_PER_BATCH = 1 << 17
_SAMPLE_ROWS = 200


class ParquetSheet:
    delimiter = ","

    def __init__(self, file: IO[bytes], name: str, options: ReadOptions, excluded: ExcludedLines) -> None:
        self.name, self._options, self._excluded = name, options, excluded
        self.readers = Readers(name, options, excluded)
        self._account = Account()
        with self._errors():
            self._file = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            self._fields = self._file.schema_arrow.names
            if len(self._fields) > limits.COLUMNS:
                raise DataError("columns", file=name, limit=limits.COLUMNS)
            first = next(self._file.iter_batches(_SAMPLE_ROWS, use_threads=False), None)
        if first is None:
            raise DataError("no_rows", file=name)
        excluded.require_within(self._file.metadata.num_rows)
        titles = [(field,) for field in self._fields]
        columns = [
            Column(unique, index, titles[index], row_names=unique.startswith("__index_level_"))
            for index, unique in enumerate(unique_names(titles, 0))
        ]
        samples = [
            [cell.decode(errors="replace") for cell in arrow.cells(_text(array))] for array in first.columns
        ]
        self.columns = [
            replace(column, kind=Kind.NUMBER, notation=Notation(given="."))
            if _is_number(array)
            else replace(column, time=())
            for column, array in zip(describe(columns, samples, ",", options), first.columns)
        ]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException, UnicodeError) as error:
            raise DataError("damaged", file=self.name, reason=str(error)) from error

    def account(self) -> Account:
        return self._account

    def notes(self) -> list[Phrase]:
        return self.readers.notes()

    def header_text(self) -> str:
        return Dialect(",").join(self._fields)

    def prepare(self, wanted: Wanted) -> None:
        def cells(column: Column) -> Iterator[Cells]:
            return (
                Cells.from_arrow(_text(arrays[column.index])) for _, arrays in self._batches([column.index])
            )

        self.readers.prepare(wanted.numbers, cells)

    def jobs(self, wanted: Wanted, again: bool) -> Iterator[Job]:
        used = {column.index for column in (*wanted.numbers.values(), *wanted.labels.values())}
        self._account = Account()
        for lines, arrays in self._batches(list(range(len(self.columns))) if wanted.text else sorted(used)):
            kept = np.flatnonzero(~self._excluded.among(lines)) if self._excluded else None
            count = len(lines if kept is None else kept)
            self._account += Account(used=count, filtered=len(lines) - count)
            yield partial(self._read, wanted, lines, arrays, kept)

    def _batches(self, indexes: list[int]) -> Iterator[tuple[range, dict[int, Arrow]]]:
        by_name = len(set(self._fields)) == len(self._fields)
        names = [self._fields[index] for index in indexes] if by_name else None
        window, line = self._options.lines, 1
        with self._errors():
            size = max(_CELLS_PER_BATCH // len(indexes), 256)
            for batch in self._file.iter_batches(size, columns=names, use_threads=False):
                lines, line = range(line, line + batch.num_rows), line + batch.num_rows
                if window:
                    part = slice(
                        max(window.first - lines.start, 0), max((window.last or line) + 1 - lines.start, 0)
                    )
                    lines, batch = lines[part], batch[part]
                if lines:
                    yield lines, {i: batch.column(self._fields[i] if by_name else i) for i in indexes}

    def _read(
        self, wanted: Wanted, every: range, arrays: Mapping[int, Arrow], kept: "Ints | None", turn: Turn
    ) -> list[Chunk]:
        text = None
        if wanted.text:
            text = RowText(
                every, arrow.join([arrow.quoted(_text(a), ",") for a in arrays.values()], ","), used=kept
            )
        lines = every if kept is None else kept + every.start
        if kept is not None:
            arrays = {index: arrow.take(array, kept) for index, array in arrays.items()}
        short = {name: self._short(arrays[column.index]) for name, column in wanted.numbers.items()}
        cells = {
            name: Cells.from_arrow(_text(arrays[column.index]))
            for name, column in wanted.numbers.items()
            if short[name] is None
        }
        read = self.readers.numbers(cells, lines, turn)
        numbers = {name: read[name] if found is None else found for name, found in short.items()}
        labels = {
            name: arrow.text_from_parts(*arrow.text_parts(_text(arrays[column.index])))
            for name, column in wanted.labels.items()
        }
        return [Chunk(self, lines, numbers, labels, text)]

    def _short(self, array: Arrow) -> Numbers | None:
        """Numbers that need not be printed and read again, since their doubles lose nothing."""
        if (array.type == pa.float64() or pa.types.is_integer(array.type)) and not self._options.na:
            with suppress(pa.ArrowInvalid):
                return Scaled.from_doubles(arrow.floats(array.cast(pa.float64())))
        return None


def _is_number(array: Arrow) -> bool:
    return (
        pa.types.is_floating(array.type) or pa.types.is_integer(array.type) or pa.types.is_decimal(array.type)
    )


def _text(array: Arrow) -> Arrow:
    try:
        return array.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return arrow.text(["" if value is None else str(value) for value in array.to_pylist()])
