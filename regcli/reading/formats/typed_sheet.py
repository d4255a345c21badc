"""The one path for tables whose columns have types: data frames, Arrow tables, arrays and Parquet."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from regcli import arrow, limits, quoting
from regcli.arrays import Arrow, Ints, Mask, as_array
from regcli.core.numbers import Numbers
from regcli.errors import DataError, UsageError
from regcli.reading.account import Account
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import Converted
from regcli.reading.cells.date_reader import DateReader
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.readers import Readers
from regcli.reading.chunk import Chunk, Form, InputRows, Job, Wanted
from regcli.reading.columns import Column, unique_names
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.formats import typed_cells
from regcli.reading.formats.typed_cells import Array, FloatForm, Infinite, text_of, whole
from regcli.reading.layout.describe import counts_rows, describe, is_time_name, time_columns
from regcli.reading.options import ReadOptions
from regcli.reading.records.tally import Tally
from regcli.reading.records.verdicts import Verdict
from regcli.reading.sieve import Sieve
from regcli.threads import Turn
from regcli.words.calls import Option
from regcli.words.phrase import Phrase

SAMPLE_ROWS = 200


class Field(NamedTuple):
    """A `categorical` column is of labels, whatever its cells are. A frame's index is `row_names`."""

    title: str
    kind: Kind
    categorical: bool = False
    row_names: bool = False


class TypedTable(Protocol):
    """Columns are numbered as in `fields`. None is converted, or read, until it is asked for.

    A table whose `rows` are not known beforehand may hold text anywhere, even in a column of numbers.
    """

    fields: list[Field]
    format: str
    blank_lines: int

    @property
    def rows(self) -> int | None: ...

    def hold(self) -> None:
        """From now on, a change to the data that was given must not show."""

    def head(self, column: int) -> Array:
        """The first SAMPLE_ROWS cells."""

    def batches(self, columns: Sequence[int]) -> Iterator[tuple["range | Ints", Mapping[int, Array]]]:
        """Rows are numbered from 1, or by their lines."""

    def float_form(self, column: int) -> FloatForm: ...

    def declared_levels(self, column: int) -> Sequence[str]:
        """The order of a categorical column's levels, if it declares one."""


class TypedSheet:
    delimiter = ","
    typed = True

    def __init__(self, name: str, table: TypedTable, options: ReadOptions, excluded: ExcludedLines) -> None:
        if len(table.fields) > limits.COLUMNS:
            raise DataError("columns", file=name, limit=limits.COLUMNS)
        if options.skip and table.rows is not None:
            raise UsageError("files_only", option=Option("--skip"))
        if table.rows is not None:
            excluded.require_within(table.rows)
        self.name, self._table, self._options, self._excluded = name, table, options, excluded
        self.readers = Readers(name, options, excluded)
        self._tally, self._lock = Tally(), threading.Lock()
        titles = [(field.title,) for field in table.fields]
        self.columns = [
            Column(unique, index, titles[index], field.kind, row_names=field.row_names)
            for index, (unique, field) in enumerate(zip(unique_names(titles, 0), table.fields))
        ]
        self._mark_counter()
        self._mark_times()

    def _mark_counter(self) -> None:
        first = next((column for column in self.columns if not column.row_names), None)
        if first and first.kind is Kind.NUMBER and counts_rows(first, self._first_numbers(first)):
            self.columns[first.index] = replace(first, counter=True)

    def _mark_times(self) -> None:
        """A date takes its time of day from a neighbour, as in text."""
        for column in [each for each in self.columns if each.kind is Kind.DATE]:
            near = self.columns[max(column.index - 1, 0) : column.index + 3]
            if any(each is not column and is_time_name(each.name) for each in near):
                samples = [self._sample(each) if each in near else [] for each in self.columns]
                self.columns[column.index] = replace(
                    column, time=time_columns(column.index, self.columns, samples)
                )

    def _first_numbers(self, column: Column) -> Iterator[float | None]:
        for cell in whole(self._table.head(column.index)).tolist():
            yield cell if isinstance(cell, int | float) and cell == cell else None

    def account(self) -> Account:
        return self._tally.account() + Account(blank=self._table.blank_lines)

    def form(self) -> Form:
        return Form(self._table.format)

    def notes(self) -> list[Phrase]:
        return [*self._tally.notes(), *self.readers.notes()]

    def header_text(self) -> str:
        return quoting.record((field.title for field in self._table.fields), ",")

    def hold(self) -> None:
        self._table.hold()

    def declared_levels(self, column: Column) -> Sequence[str] | None:
        if self._table.fields[column.index].categorical:
            return self._table.declared_levels(column.index)
        return None

    def prepare(self, wanted: Wanted) -> None:
        numbers = wanted.all_numbers
        for column in (*numbers.values(), *wanted.labels.values()):
            if column.kind is Kind.ODD:
                raise DataError("nested_column", file=self.name, column=column.name)
        for column in numbers.values():
            if self._table.fields[column.index].categorical:
                raise DataError("categorical", file=self.name, column=column.name)
        # Only text that is asked for as numbers, such as a response, goes by the rules for text.
        written = {
            name: self._as_text(column)
            for name, column in numbers.items()
            if self._table.rows is None or column.time or self._is_text(column)
        }
        self.readers.prepare(written, self._column_cells)
        self.readers.only_dates = wanted.only_dates

    def _is_text(self, column: Column) -> bool:
        return typed_cells.is_text(self._table.head(column.index))

    def _sample(self, column: Column) -> list[str]:
        cells = arrow.cells(typed_cells.labels_of(whole(self._table.head(column.index))))
        return [cell.decode(errors="replace") for cell in cells]

    def _as_text(self, column: Column) -> Column:
        # Among numbers that were stored as such, a few words do not change the decimal mark.
        options = replace(self._options, decimal=".") if column.kind is Kind.NUMBER else self._options
        return describe([column], [self._sample(column)], ",", options)[0]

    def _column_cells(self, column: Column) -> Iterator[Cells]:
        for _, arrays in self._batches([column.index]):
            yield Cells.from_arrow(text_of(whole(arrays[column.index])))

    def _batches(self, indexes: Sequence[int]) -> Iterator[tuple["range | Ints", Mapping[int, Array]]]:
        first, last = self._options.window
        last_line = 0
        for lines, arrays in self._table.batches(indexes):
            last_line = int(lines[-1])
            part = slice(bisect_left(lines, first), bisect_right(lines, last or last_line))
            if len(lines[part]) == len(lines):
                yield lines, arrays
            elif len(lines[part]):
                yield lines[part], {index: array[part] for index, array in arrays.items()}
        self._excluded.require_within(last_line)

    def jobs(self, wanted: Wanted) -> Iterator[Job]:
        if wanted.text:
            self._table.hold()
        tested = wanted.sieve.labels if wanted.sieve else {}
        kinds = wanted.all_numbers, wanted.labels, wanted.spare, tested
        used = sorted(
            {at for columns in kinds for each in columns.values() for at in (each.index, *each.time)}
        )
        forms = {name: self._table.float_form(column.index) for name, column in wanted.all_numbers.items()}
        self._tally = tally = Tally()
        return (
            partial(self._read, wanted, forms, tally, _TypedRows(self._line_numbers(lines), arrays))
            for lines, arrays in self._batches(range(len(self.columns)) if wanted.text else used)
        )

    def _line_numbers(self, rows: "range | Ints") -> "range | Ints":
        return rows

    def _read(
        self, wanted: Wanted, forms: Mapping[str, FloatForm], tally: Tally, rows: "_TypedRows", turn: Turn
    ) -> list[Chunk]:
        if self._excluded:
            rows.leave_out(self._excluded.among(rows.lines))
        compared = self._sift(wanted.sieve, forms, tally, rows) if wanted.sieve else {}
        lines, kept = rows.used_lines, rows.kept
        numbers, written = self._columns(wanted.numbers, forms, rows)
        bad = [column.bad[0] for column in written.values() if column.bad is not None]
        if bad and not wanted.lenient:
            raise self.readers.error(written, lines, int(min(bad)))
        with turn:
            self.readers.learn(written, None, lines)
        with self._lock:
            tally.count(Verdict.DATA, len(lines))
            tally.count(Verdict.FILTERED, len(rows.lines) - len(lines))
        labels = self._labels(wanted.labels, rows)
        spare = partial(self._spare, wanted, rows) if wanted.spare else None
        text = rows if wanted.text else None
        odd = self.readers.odd_cells(written, None, lines)
        return [Chunk(self.name, lines, numbers, labels, text, 0, True, spare, kept, compared, odd)]

    def _sift(
        self, sieve: Sieve, forms: Mapping[str, FloatForm], tally: Tally, rows: "_TypedRows"
    ) -> dict[str, Numbers]:
        """Leaves out the rows that are rejected, and returns the numbers by which the others were kept."""
        lines = rows.used_lines
        numbers, written = self._columns(sieve.numbers, forms, rows)
        bad = [each.bad for each in written.values()]
        sifted = sieve.sift(numbers, self._labels(sieve.labels, rows), bad, True, len(lines))
        if len(sifted.faulty):
            raise self.readers.error(written, lines, int(sifted.faulty[0]))
        with self._lock:
            self.readers.learn(written, None, lines)
            tally.note("undecided", as_array(lines)[sifted.undecided])
        rows.leave_out(sifted.rejected)
        return {name: column.take(np.flatnonzero(~sifted.rejected)) for name, column in numbers.items()}

    def _columns(
        self, columns: Mapping[str, Column], forms: Mapping[str, FloatForm], rows: "_TypedRows"
    ) -> tuple[dict[str, Numbers], dict[str, Converted]]:
        """The numbers; and how those that were text have been read."""
        numbers, written = {}, {}
        for name, column in columns.items():
            array = rows.used_cells(column.index)
            if column.time:
                array = _with_times(array, list(map(rows.used_cells, column.time)))
            if name in self.readers.by_name and (typed_cells.is_text(array) or self._is_text_date(column)):
                written[name] = self.readers.read_alone(name, Cells.from_arrow(text_of(array)))
                numbers[name] = written[name].numbers
            else:
                numbers[name] = self._numbers(array, forms[name], rows.used_lines, column)
        return numbers, written

    def _is_text_date(self, column: Column) -> bool:
        """Among dates that are written out, a number is no date."""
        return column.kind is Kind.DATE and self._is_text(column)

    @staticmethod
    def _labels(columns: Mapping[str, Column], rows: "_TypedRows") -> dict[str, Arrow]:
        return {name: typed_cells.labels_of(rows.used_cells(each.index)) for name, each in columns.items()}

    def _spare(self, wanted: Wanted, rows: "_TypedRows", name: str, places: Ints) -> Any:
        if (column := wanted.spare.get(name)) is None:
            return None
        array = typed_cells.rows_of(rows.used_cells(column.index), places)
        if column.kind is Kind.TEXT:
            cells = arrow.cells(typed_cells.labels_of(array))
            return np.array([cell.decode(errors="replace").strip() for cell in cells], object)
        if typed_cells.is_text(array):
            return None
        with suppress(Infinite):
            return self._numbers(array, FloatForm(binary=True), None, column).values
        return None

    def _numbers(
        self, array: Array, form: FloatForm, lines: "range | Ints | None", column: Column
    ) -> Numbers:
        if self._options.na:
            array = _without(array, self._missing_codes(column))
        try:
            return typed_cells.numbers_of(array, form)
        except Infinite as fault:
            if lines is None:
                raise
            place = Phrase("place.cell", file=self.name, line=int(lines[fault.row]), column=column.name)
            raise DataError("infinite", place=place, cell=fault.cell) from None

    def _missing_codes(self, column: Column) -> list[float]:
        if column.kind is Kind.DATE:
            return DateReader(column, self._options).missing_days.tolist()
        codes = []
        for text in self._options.na:
            with suppress(ValueError):
                codes.append(float(text))
        return codes


def _with_times(days: Array, times: Sequence[Array]) -> Arrow:
    """As text. A time with no date is missing."""
    written = typed_cells.labels_of(days)
    joined = arrow.join([written, *map(typed_cells.labels_of, times)], " ")
    missing = arrow.compute("match_substring_regex", written, pattern="^[^0-9]*$")
    return arrow.compute("if_else", missing, written, joined)


def _without(array: Array, codes: Sequence[float]) -> Arrow:
    """With null for the cells that hold one of the codes."""
    if (values := typed_cells.floats_of(array)) is None:
        values = typed_cells.numbers_of(array, FloatForm()).values
    with np.errstate(over="ignore"):
        coded = np.isin(values, np.array(codes, values.dtype))
    return arrow.compute("take", typed_cells.as_arrow(array), arrow.wrap(np.arange(len(values)), ~coded))


class _TypedRows(InputRows):
    def __init__(self, lines: "range | Ints", arrays: Mapping[int, Array]) -> None:
        super().__init__(lines, None)
        self._arrays = arrays

    def leave_out(self, rows: Mask) -> None:
        """Of those that are still used."""
        self.used = np.flatnonzero(~rows) if self.used is None else self.used[~rows]

    @property
    def used_lines(self) -> "range | Ints":
        return self.lines if self.used is None else as_array(self.lines)[self.used]

    @property
    def kept(self) -> "Mask | None":
        return None if self.used is None else np.bincount(self.used, minlength=len(self.lines)) > 0

    def used_cells(self, column: int) -> Array:
        array = whole(self._arrays[column])
        return array if self.used is None else typed_cells.rows_of(array, self.used)

    def column(self, index: int) -> Arrow:
        return typed_cells.plain_text(typed_cells.as_arrow(whole(self._arrays[index])))

    def _texts(self) -> list[Arrow]:
        return [text_of(self.column(index)) for index in self._arrays]

    def cells(self) -> Arrow:
        by_column = arrow.joined_arrays(self._texts())
        return arrow.take(by_column, np.arange(len(by_column)).reshape(len(self._arrays), -1).T.ravel())

    def records(self) -> Arrow:
        return arrow.join([quoting.fields(text, ",") for text in self._texts()], ",")
