"""The columns in use of one sheet, read together."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import count, groupby
from typing import TypeAlias

from regcli.arrays import Ints, Mask
from regcli.errors import DataError
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import ColumnReader, Converted, Place
from regcli.reading.cells.date_reader import DateReader
from regcli.reading.cells.digits import read_digits
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.number_reader import NumberReader
from regcli.reading.columns import Column
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase

# The cells of the columns at some indexes, a row at a time.
CellsOf: TypeAlias = Callable[[Sequence[int]], Cells]
# Short columns are read several at a time, since each call into NumPy has a fixed cost.
_CELLS_PER_BATCH = 1 << 17
_LONG_COLUMN = 1 << 15


class Readers:
    """A reader for each column that has been asked for, by the name that it was asked for by."""

    def __init__(self, file: str, options: ReadOptions, excluded: ExcludedLines | None = None) -> None:
        self._file = file
        self._options = options
        self._excluded = excluded or ExcludedLines()
        self.by_name: dict[str, ColumnReader] = {}
        # The dates that are not used as numbers of days.
        self.only_dates: Collection[str] = ()

    def prepare(self, columns: Mapping[str, Column], stream: Callable[[Column], Iterable[Cells]]) -> None:
        """`stream` goes through one column, for dates whose order must be settled before any is used."""
        for name, column in columns.items():
            if name in self.by_name:
                continue
            if column.kind is Kind.DATE:
                self.by_name[name] = reader = DateReader(column, self._options, self._file)
                reader.narrow_orders(stream(column))
            else:
                self.by_name[name] = NumberReader(column, self._options)

    def read(self, names: Iterable[str], cells_of: CellsOf, rows: int) -> dict[str, Converted]:
        converted, numeric = {}, []
        for name in (names := list(names)):
            reader = self.by_name[name]
            column = reader.column
            if isinstance(reader, DateReader):
                converted[name] = reader.read(
                    cells_of([column.index]), [cells_of([index]) for index in column.time]
                )
            elif isinstance(reader, NumberReader) and not column.messy:
                numeric.append((name, reader))
            else:
                converted[name] = reader.read(cells_of([column.index]))
        # Columns whose cells take up the same number of 64-bit words are read together.
        numeric.sort(key=lambda item: item[1].column.index)
        for _, group in groupby(numeric, key=lambda item: (item[1].mark, (item[1].column.longest + 7) // 8)):
            alike = list(group)
            batches = -(-len(alike) * rows // _CELLS_PER_BATCH) if rows < _LONG_COLUMN else len(alike)
            step = -(-len(alike) // max(batches, 1))
            for batch in (alike[start : start + step] for start in range(0, len(alike), step)):
                cells = cells_of([reader.column.index for _, reader in batch])
                digits = read_digits(cells, batch[0][1].mark)
                for (name, reader), place, own in zip(batch, count(), digits.dealt(len(batch))):
                    converted[name] = reader.read(cells.take(slice(place, None, len(batch))), own)
        return {name: converted[name] for name in names}

    def read_alone(self, name: str, cells: Cells) -> Converted:
        return self.read([name], lambda _: cells.trimmed(), len(cells))[name]

    def odd_cells(
        self, columns: Mapping[str, Converted], data: "Mask | None", lines: "range | Ints"
    ) -> dict[str, tuple[int, Place]]:
        """For each column with bad cells among the rows of `data`, their count and the first."""
        odd = {}
        for name, converted in columns.items():
            if (bad := converted.bad) is not None and len(bad := bad if data is None else bad[data[bad]]):
                odd[name] = len(bad), self._place(name, converted, lines, int(bad[0]))
        return odd

    def learn(self, columns: Mapping[str, Converted], data: "Mask | None", lines: "range | Ints") -> None:
        for name, converted in columns.items():
            self.by_name[name].learn(converted, data, partial(self._place, name, converted, lines))

    def _place(self, name: str, converted: Converted, lines: "range | Ints", row: int) -> Place:
        line, cell = int(lines[row]), converted.cells.text(row).strip()
        return Place(line, self._file, self.by_name[name].column.name, cell, self._excluded.word(line))

    def error(self, columns: Mapping[str, Converted], lines: "range | Ints", row: int) -> DataError:
        """For the first bad cell in a row that has one."""
        name = next(name for name, each in columns.items() if each.bad is not None and row in each.bad)
        place, reader = self._place(name, columns[name], lines, row), self.by_name[name]
        return place.error(reader.problem(place.cell), mark=reader.mark)

    def notes(self) -> list[Phrase]:
        columns: dict[str, list[object]] = {}
        for name, reader in self.by_name.items():
            if name not in self.only_dates:
                for key in reader.notes():
                    columns.setdefault(key, []).append(reader.column.name)
        return [Phrase(key, columns=names) for key, names in columns.items()]
