"""The input's own rows, with computed columns after them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, NoReturn, TypeVar

import numpy as np

from regcli import arrow, quoting
from regcli.arrays import Arrow, Floats, Ints, as_array
from regcli.days import MICROSECONDS_PER_DAY
from regcli.lazy import lazy
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.grammar import Kind
from regcli.reading.chunk import Chunk, InputRows, Request, Sheet
from regcli.reading.columns import Column, matching
from regcli.reading.dataset import Dataset
from regcli.report.page import Formatted
from regcli.report.rows import NO_FLAG, are_flags, row_dicts
from regcli.results.records import Record, Tabular
from regcli.results.result import Result

Detail = TypeVar("Detail")


class RowRecord(SimpleNamespace, Record):
    """`line`, the new values by name, and `cells`."""


@dataclass
class _Batch:
    """`places` gives the input's column for each of the table's, or -1; it is None if they are the same."""

    rows: InputRows
    places: "Ints | None"
    delimiter: str
    lines: Ints
    new: Sequence[Any]
    sheet: Sheet

    def records(self) -> Arrow:
        if self.places is None:
            return self.rows.records()
        return quoting.records(self.cells(), len(self.places), self.delimiter)

    def beyond(self) -> Arrow:
        return self.rows.beyond()

    def numbers(self, names: Sequence[str]) -> dict[str, Floats]:
        """Read again from the text, since rows that were filtered out have numbers too."""
        readers = self.sheet.readers

        def cells_of(indexes: Sequence[int]) -> Cells:
            return Cells.from_arrow(self.rows.column(indexes[0])).trimmed()

        return {
            name: readers.read([name], cells_of, len(self.lines))[name].numbers.values
            for name in names
            if name in readers.by_name
        }

    def cells(self) -> Arrow:
        cells = self.rows.cells()
        if self.places is None:
            return cells
        index = np.arange(0, len(cells), len(self.sheet.columns))[:, None] + self.places
        index[:, self.places < 0] = len(cells)
        return arrow.take(arrow.joined_arrays([cells, arrow.text([""])]), index.ravel())


class RowTable(Tabular):
    """Rows are computed as they are asked for, so a huge file can be written out in flat memory.

    Rows of later files take the first file's column order, with any columns of their own at the end.
    `table["fitted"]` is a column as a NumPy array, and `table[0]` a row.
    """

    def __init__(
        self,
        data: Dataset,
        request: Request,
        new_names: Sequence[str],
        compute: Callable[[Chunk], Sequence[Any]],
    ) -> None:
        self._data = data
        self._request = request._replace(text=True)
        self._compute = compute
        first = data.sheets[0]
        self._columns, self._places = _aligned(data)
        self.names: Sequence[str] = [column.name for column in self._columns]
        self.new_names, self.delimiter = new_names, first.delimiter
        self.header = first.header_text()
        if self.header is not None and (extra := self.names[len(first.columns) :]):
            self.header += self.delimiter + quoting.record(extra, self.delimiter)
        self.decimal = "," if any(data.find(name).notation.mark == "," for name in request.numbers) else "."
        # A program may change its arrays later.
        self._held = None if data.inputs else list(data.map(self._request, self._batch))

    def _batch(self, chunk: Chunk) -> _Batch:
        rows, number = chunk.text, chunk.input_number
        assert rows is not None
        new = [_with_filtered_rows(column, rows) for column in self._compute(chunk)]
        sheet = self._data.sheets[number]
        return _Batch(rows, self._places[number], self.delimiter, as_array(rows.lines), new, sheet)

    def batches(self, formatted: Callable[[_Batch], Formatted]) -> Iterator[Formatted]:
        if self._held is not None:
            return map(formatted, self._held)
        return self._data.map(self._request, lambda chunk: formatted(self._batch(chunk)))

    def __iter__(self) -> Iterator[RowRecord]:
        for items in self.batches(lambda batch: list(row_dicts(self, batch))):
            yield from (RowRecord(**item) for item in items)

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, key: str | int | slice) -> Any:
        if not isinstance(key, str):
            return self._rows[key]
        if key in self.new_names:
            place = self.new_names.index(key)
            return self._joined(partial(_new_column, place)).to_numpy()
        return self.to_arrow()[key].to_numpy()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "rows are computed from their data, and cannot be pickled; pickle to_pandas() or to_arrow()"
        )

    def __repr__(self) -> str:
        return f"<rows of {self._data.name}, with {', '.join(self.new_names)}>"

    @lazy
    def _rows(self) -> list[RowRecord]:
        return list(iter(self))

    @lazy
    def _lines(self) -> Ints:
        return np.concatenate([np.empty(0, int), *self.batches(lambda batch: batch.lines)])

    def _joined(self, column: Callable[[_Batch], Arrow]) -> Arrow:
        import pyarrow as pa

        return pa.chunked_array(list(self.batches(column)) or [pa.nulls(0, pa.float64())])

    def to_arrow(self) -> Arrow:
        import pyarrow as pa

        from regcli.results.columns import distinct_names, with_numbers

        names = distinct_names([*self.names, *self.new_names])
        parts = list(self.batches(lambda batch: pa.table(self._arrays(batch), names=names)))
        if not parts:
            return pa.table({name: pa.nulls(0, pa.float64()) for name in names})
        table = pa.concat_tables(parts, promote_options="permissive")
        if self._data.typed:
            return table
        # Beside decimal commas, 1.500 is not what Arrow would take it for. Such a column stays text.
        every = (column for sheet in self._data.sheets for column in sheet.columns)
        doubtful = {column.name for column in every if column.notation.mark != "."}
        numeric = [
            name
            for name, column in zip(names, self._columns)
            if column.kind is Kind.NUMBER and not (column.name in doubtful and _has_points(table[name]))
        ]
        return with_numbers(table, numeric)

    def _arrays(self, batch: _Batch) -> list[Arrow]:
        """The columns of a text file that were read as numbers or dates come as such."""
        import pyarrow as pa

        from regcli.reading.formats.typed_cells import text_of

        own = list(map(batch.rows.column, range(len(batch.sheet.columns))))
        if not self._data.typed:
            own = list(map(text_of, own))
        arrays = (
            own
            if batch.places is None
            else [own[at] if at >= 0 else pa.nulls(len(batch.lines)) for at in batch.places]
        )
        if not self._data.typed:
            for name, values in batch.numbers(self._request.numbers).items():
                column = self._data.find(name)
                arrays[column.index] = _moments(values) if column.kind is Kind.DATE else _new_array(values)
        return [*arrays, *map(_new_array, batch.new)]

    def to_pandas(self) -> Any:
        """Columns that came from pandas stay as they were, with their index, so that the new ones line up."""
        series = self._data.series
        if not series:
            return self.to_arrow().to_pandas()
        import pandas

        from regcli.results.columns import distinct_names

        rows, names = self._lines - 1, distinct_names([*self.names, *self.new_names])
        index = next(iter(series.values())).index[rows]
        cells = {}
        for place, (name, column) in enumerate(zip(names, self._columns)):
            if place in series:
                cells[name] = series[place].array[rows]
            elif not column.row_names:
                cells[name] = self._joined(partial(_input_column, place)).to_pandas().array
        for place, name in enumerate(self.new_names):
            cells[name] = self._joined(partial(_new_column, place)).to_pandas().array
        return pandas.DataFrame(cells, index)


def _has_points(cells: Arrow) -> bool:
    if cells.type != "string":
        return False
    return bool(arrow.compute("any", arrow.compute("match_substring", cells, pattern=".")).as_py())


def _input_column(place: int, batch: _Batch) -> Arrow:
    return batch.rows.column(place)


def _new_column(place: int, batch: _Batch) -> Arrow:
    return _new_array(batch.new[place])


def _aligned(data: Dataset) -> "tuple[list[Column], list[Ints | None]]":
    """The columns of all the sheets, and for each sheet its own column at each place."""
    first, *later = data.sheets
    columns, orders = list(first.columns), [list(range(len(first.columns)))]
    for sheet in later:
        orders.append([])
        for column in sheet.columns:
            same = [each for each in columns if each.name == column.name] or matching(columns, column.name)
            if len(same) != 1 or columns.index(same[0]) in orders[-1]:
                columns.append(column)
                same = [column]
            orders[-1].append(columns.index(same[0]))
    places: list[Ints | None] = []
    for sheet, order in zip(data.sheets, orders):
        own = np.full(len(columns), -1)
        own[order] = range(len(order))
        unchanged = sheet.delimiter == first.delimiter and order == list(range(len(columns)))
        places.append(None if unchanged else own)
    return columns, places


def _with_filtered_rows(column: Any, rows: InputRows) -> Any:
    """A column with empty cells for the rows that were filtered out."""
    if rows.used is None:
        return column
    cells = np.full(len(rows.lines), NO_FLAG if are_flags(column) else math.nan, column.dtype)
    cells[rows.used] = column
    return cells


def _new_array(column: Any) -> Arrow:
    if are_flags(column):
        return arrow.wrap(column, column != NO_FLAG).cast("bool")
    return arrow.wrap(column, np.isfinite(column))


def _moments(days: Any) -> Arrow:
    microseconds = np.rint(np.nan_to_num(days) * MICROSECONDS_PER_DAY).astype(np.int64)
    return arrow.wrap(microseconds, np.isfinite(days)).cast("timestamp[us]")


class RowResult(Result[Detail]):
    """A result that is the input's rows with new columns. `result["fitted"]` is one as a NumPy array."""

    @property
    def row_table(self) -> RowTable:
        raise NotImplementedError

    def __getitem__(self, name: str) -> Any:
        return self.row_table[name]

    def __iter__(self) -> Iterator[RowRecord]:
        return iter(self.row_table)

    def to_arrow(self) -> Arrow:
        return self.row_table.to_arrow()

    def to_pandas(self) -> Any:
        return self.row_table.to_pandas()
