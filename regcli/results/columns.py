"""Records as Arrow tables."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, cast

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow
from regcli.numerals import UNSIGNED
from regcli.report.page import CsvRows, RecordColumn, RecordColumns

# Not a code such as 007, nor one with more digits than a double holds.
_NUMBER = rf"^ *([-+]?{UNSIGNED})? *$"
_CODE = r"^ *[-+]?(0\d|\d{16})"


def distinct_names(names: Sequence[str]) -> list[str]:
    """The user's columns come before ours. One that has the name of a later column gets input_ before it."""
    distinct: dict[str, None] = {}
    for name in reversed(names):
        while name in distinct:
            name = f"input_{name}"
        distinct[name] = None
    return list(reversed(distinct))


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """An object within a row, such as its group, gives the first columns: one for each key."""
    inner = [item for value in row.values() if isinstance(value, Mapping) for item in value.items()]
    names, values = zip(*inner, *(item for item in row.items() if not isinstance(item[1], Mapping)))
    return dict(zip(distinct_names(names), values))


def table_of_rows(rows: Sequence[Mapping[str, Any]]) -> Arrow:
    flat = list(map(flattened, rows))
    names = list(dict.fromkeys(name for row in flat for name in row))
    return _without_null_types(pa.table({name: _array([row.get(name) for row in flat]) for name in names}))


def table_of_records(records: CsvRows) -> Arrow:
    header = next(records, [])
    assert not isinstance(header, RecordColumns)
    names, tables = distinct_names(list(map(str, header))), []
    for in_columns, run in groupby(records, lambda record: isinstance(record, RecordColumns)):
        if in_columns:
            tables += [pa.table(list(map(_column, cast(RecordColumns, each).columns)), names) for each in run]
        else:
            tables.append(pa.table(list(map(_array, zip(*run))), names))
    table = (
        pa.concat_tables(tables, promote_options="permissive")
        if tables
        else pa.table([[]] * len(names), names)
    )
    return _without_null_types(table)


def _column(column: RecordColumn) -> Arrow:
    cells = column.cells
    array = arrow.wrap(cells, np.isfinite(cells)) if isinstance(cells, np.ndarray) else _array(cells)
    return array if column.places is None else arrow.take(array, column.places)


def _array(cells: Sequence[Any]) -> Arrow:
    if any(isinstance(cell, str) for cell in cells):
        return pa.array([None if cell is None else str(cell) for cell in cells])
    return pa.array([None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in cells])


def _without_null_types(table: Arrow) -> Arrow:
    """A column with nothing in it is one of numbers that do not exist."""
    columns = [each.cast(pa.float64()) if pa.types.is_null(each.type) else each for each in table.columns]
    return pa.table(columns, table.column_names)


def numbers_if_plain(text: Arrow) -> Arrow:
    """A column of text as numbers, if that loses nothing."""
    matches = arrow.compute("match_substring_regex", text, pattern=_NUMBER)
    codes = arrow.compute("match_substring_regex", text, pattern=_CODE)
    if not arrow.compute("all", matches).as_py() or arrow.compute("any", codes).as_py():
        return text
    trimmed = arrow.compute("ascii_trim", text, characters=" +")
    cells = arrow.compute("if_else", arrow.compute("equal", trimmed, ""), pa.scalar(None, text.type), trimmed)
    try:
        return cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return cells.cast(pa.float64())


def with_numbers(table: Arrow, names: Sequence[str]) -> Arrow:
    """The first columns with those names, as numbers if they are plainly so."""
    for name in names:
        if name in table.column_names and pa.types.is_string(
            table.field(index := table.column_names.index(name)).type
        ):
            table = table.set_column(index, name, numbers_if_plain(table.column(index)))
    return table
