"""A Parquet file as a typed table, read a batch at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import IO, Any

import pyarrow as pa
from pyarrow import parquet

from regcli.arrays import Arrow
from regcli.errors import DataError
from regcli.reading.formats.typed_cells import FloatForm
from regcli.reading.formats.typed_schema import dictionary_levels, fields_of
from regcli.reading.formats.typed_sheet import SAMPLE_ROWS

_CELLS_PER_BATCH = 1 << 17
_FEWEST_ROWS = 256


class ParquetTable:
    format, blank_lines = "parquet", 0

    def __init__(self, opener: Callable[[], AbstractContextManager[IO[bytes]]], name: str) -> None:
        self._opener, self._name = opener, name
        with self._open() as file:
            self._schema, self.rows = file.schema_arrow, file.metadata.num_rows
        if not self.rows:
            raise DataError("no_rows", file=name)
        self.fields = fields_of(self._schema)
        self._heads: dict[int, Arrow] = {}

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            with self._opener() as file:
                yield parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        except (OSError, pa.ArrowException, UnicodeError) as error:
            raise DataError("damaged", file=self._name, reason=str(error)) from error

    def hold(self) -> None:
        """A file that changes is refused instead."""

    def head(self, column: int) -> Arrow:
        if column not in self._heads:
            self._heads[column] = next(self._batches([column], SAMPLE_ROWS))[1][column]
        return self._heads[column]

    def batches(self, columns: Sequence[int]) -> Iterator[tuple[range, Mapping[int, Arrow]]]:
        return self._batches(columns, max(_CELLS_PER_BATCH // len(columns), _FEWEST_ROWS))

    def _batches(self, columns: Sequence[int], size: int) -> Iterator[tuple[range, Mapping[int, Arrow]]]:
        names = self._schema.names
        # pyarrow chooses columns only by name.
        chosen = [names[index] for index in columns] if len(set(names)) == len(names) else None
        line = 1
        with self._open() as file:
            for batch in file.iter_batches(size, columns=chosen, use_threads=False):
                arrays = {index: batch.column(names[index] if chosen else index) for index in columns}
                yield range(line, line + batch.num_rows), arrays
                line += batch.num_rows

    def float_form(self, column: int) -> FloatForm:
        """Each as it prints, since only a whole pass could show that all of them are short."""
        return FloatForm()

    def declared_levels(self, column: int) -> Sequence[str]:
        return dictionary_levels(self._schema.field(column), self.head(column))
