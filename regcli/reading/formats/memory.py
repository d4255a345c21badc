"""Columns that are already in memory, as a typed table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from regcli.core.numbers import decimal_places, largest_size, most_places
from regcli.errors import DataError, UsageError
from regcli.reading.cells.grammar import Kind
from regcli.reading.dataset import Dataset
from regcli.reading.exclusions import ExcludedLines, check_files
from regcli.reading.formats import typed_cells
from regcli.reading.formats.conversion import MixedColumn, converted
from regcli.reading.formats.frames import (
    RawColumn,
    arrow_field,
    columns_of,
    first_cells,
    indexed_series,
    lone_column,
)
from regcli.reading.formats.typed_cells import Array, FloatForm
from regcli.reading.formats.typed_sheet import SAMPLE_ROWS, Field, TypedSheet
from regcli.reading.options import ReadOptions
from regcli.threads import in_order

_NAME = "data"
_CELLS_PER_BATCH = 1 << 18
_FEWEST_ROWS, _MOST_ROWS = 1 << 14, 1 << 17
# More decimal places than any float can be scaled by.
_TOO_MANY = 999


def memory_dataset(
    data: Any, beside: Mapping[str, Any], options: ReadOptions, unnamed: str
) -> tuple[Dataset, dict[str, str], tuple[str, ...]]:
    """Also the name that each column `beside` the data was given, and the data's own of those names."""
    columns = columns_of(data, unnamed)
    # In fit(frame, log(frame.y)), the frame's y is no predictor. A lone column is one, whatever its name.
    own = {getattr(values, "name", None) for values in beside.values()} if len(columns) > 1 else ()
    twins = tuple(column.title for column in columns if column.title in own)
    names = {}
    for role, values in beside.items():
        column = lone_column(values, role)
        while any(other.title == column.title for other in columns):
            column = column._replace(title=column.title + "_")
        names[role] = column.title
        columns.append(column)
    if len(lengths := {len(column.cells) for column in columns}) != 1:
        raise UsageError("lengths", lengths=sorted(lengths)) if columns else DataError("empty", file=_NAME)
    check_files(options.exclude, [_NAME])
    sheet = TypedSheet(_NAME, MemoryTable(columns), options, ExcludedLines(options.exclude, _NAME))
    return Dataset([sheet], options, series=indexed_series(columns)), names, twins


class MemoryTable:
    """A column's first cells show its kind. The rest are converted only if it is used."""

    format, blank_lines = "frame", 0

    def __init__(self, columns: Sequence[RawColumn]) -> None:
        self._raw = list(columns)
        self.rows = len(columns[0].cells) if columns else 0
        self._arrays: dict[int, Array] = {}
        self._forms: dict[int, FloatForm] = {}
        self.fields = [self._field(index) for index in range(len(columns))]

    def _field(self, index: int) -> Field:
        column = self._raw[index]
        head = converted(first_cells(column.cells, SAMPLE_ROWS) if self.rows > SAMPLE_ROWS else column.cells)
        if not isinstance(head, MixedColumn) and typed_cells.kind_of(head) is Kind.EMPTY:
            head = converted(column.cells)
        if isinstance(head, MixedColumn):
            return Field(column.title, Kind.NUMBER if head.numeric else Kind.TEXT, row_names=column.row_names)
        if len(head) == self.rows:
            self._arrays[index] = head
        categorical = not isinstance(head, np.ndarray) and hasattr(head.type, "index_type")
        # In NumPy and its kin, true and false are numbers.
        kind = Kind.NUMBER if str(getattr(head, "type", "")) == "bool" else typed_cells.kind_of(head)
        return Field(column.title, kind, categorical, column.row_names)

    def _array(self, column: int) -> Array:
        if column not in self._arrays:
            array = converted(self._raw[column].cells)
            self._arrays[column] = array.text if isinstance(array, MixedColumn) else array
        return self._arrays[column]

    def hold(self) -> None:
        for index, column in enumerate(self._raw):
            if isinstance(column.cells, np.ndarray):
                self._raw[index] = column._replace(cells=column.cells.copy())
                self._arrays.pop(index, None)
            elif isinstance(self._arrays.get(index), np.ndarray):
                self._arrays[index] = self._arrays[index].copy()

    def head(self, column: int) -> Array:
        return self._array(column)[:SAMPLE_ROWS]

    def batches(self, columns: Sequence[int]) -> Iterator[tuple[range, Mapping[int, Array]]]:
        step = min(max(_CELLS_PER_BATCH // len(columns), _FEWEST_ROWS), _MOST_ROWS)
        lines = range(1, self.rows + 1)
        for start in range(0, self.rows, step):
            part = slice(start, start + step)
            yield lines[part], _MemoryBatch(self._array, columns, part)

    def float_form(self, column: int) -> FloatForm:
        """Short decimals if all the floats print so, and otherwise the binary numbers that they are."""
        if column not in self._forms:
            self._forms[column] = self._float_form(column)
        return self._forms[column]

    def _float_form(self, column: int) -> FloatForm:
        places, largest = 0, 0.0
        array = self._array(column)
        pieces = (array[start : start + _MOST_ROWS] for start in range(0, self.rows, _MOST_ROWS))
        for floats, own_places, own_largest in in_order(_decimals, pieces):
            if floats is None:
                return FloatForm()
            if own_places is None and not _all_short(floats):
                return FloatForm(binary=True)
            places = max(places, _TOO_MANY if own_places is None else own_places)
            largest = max(largest, own_largest)
        return FloatForm(places if self.rows and places <= most_places(largest, floats.dtype) else None)

    def declared_levels(self, column: int) -> Sequence[str]:
        from regcli.reading.formats.typed_schema import dictionary_levels

        return dictionary_levels(arrow_field(self._raw[column]), self._array(column))


class _MemoryBatch(Mapping[int, Array]):
    """Some rows of some columns. A column is converted when it is first looked at."""

    def __init__(self, array: Callable[[int], Array], columns: Sequence[int], rows: slice) -> None:
        self._array, self._columns, self._rows = array, columns, rows

    def __getitem__(self, column: int) -> Array:
        return self._array(column)[self._rows]

    def __iter__(self) -> Iterator[int]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def _decimals(array: Array) -> tuple[Any, int | None, float]:
    """A batch's floats, their number of decimal places, and the size of the largest."""
    floats = typed_cells.floats_of(typed_cells.whole(array))
    if floats is None:
        return None, None, 0
    largest = largest_size(floats)
    return floats, decimal_places(floats, largest), largest


def _all_short(floats: Any) -> bool:
    """For floats too small or too large to be tested by scaling."""
    digits, kind = np.finfo(floats.dtype).precision, floats.dtype.type
    return all(kind(f"{value:.{digits}g}") == value for value in floats if value == value)
