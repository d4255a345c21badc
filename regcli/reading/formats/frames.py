"""Data frames, Arrow tables and Python's own containers, as named columns that are not yet converted."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from regcli.errors import UsageError

_NO_INDEX = object()


class RawColumn(NamedTuple):
    """`field` is the Arrow field of a column that came through the stream interface."""

    title: str
    cells: Any
    row_names: bool = False
    field: Any = None


def is_pandas(data: object) -> bool:
    return hasattr(data, "iloc")


def columns_of(data: Any, unnamed: str) -> list[RawColumn]:
    """A lone column with no name of its own is called `unnamed`. Those of a matrix are x1, x2 and so on."""
    if hasattr(type(data), "collect"):
        raise TypeError("a lazy frame has no rows yet; give the result of its collect()")
    if _has_named_columns(data):
        return [_one_dimensional(column) for column in _named_columns(data)]
    cells = _as_cells(data)
    if getattr(cells, "ndim", 1) != 2:
        return [lone_column(cells, unnamed)]
    if cells.shape[1] == 1 and unnamed != "x":
        return [RawColumn(unnamed, cells[:, 0])]
    return [RawColumn(f"x{place}", column) for place, column in enumerate(cells.T, 1)]


def lone_column(values: Any, unnamed: str) -> RawColumn:
    if isinstance(values, np.ndarray) and values.shape[1:] == (1,):
        values = values[:, 0]
    name = getattr(values, "name", None)
    return _one_dimensional(RawColumn(name if isinstance(name, str) and name else unnamed, values))


def _one_dimensional(column: RawColumn) -> RawColumn:
    cells = _as_cells(column.cells)
    if (dimensions := len(getattr(cells, "shape", [0]))) != 1:
        raise UsageError("dimensions", name=column.title, count=dimensions)
    return column._replace(cells=cells)


def indexed_series(columns: Sequence[RawColumn]) -> dict[int, Any]:
    """The columns that are pandas', by place.

    Pairing their rows by position must not ignore their indexes.
    """
    indexed = {
        place: column
        for place, column in enumerate(columns)
        if is_pandas(column.cells) and column.cells.index.name is not _NO_INDEX
    }
    for first, other in pairwise(indexed.values()):
        if not other.cells.index.equals(first.cells.index):
            raise UsageError("indexes", first=first.title, other=other.title)
    return {place: column.cells for place, column in indexed.items()}


def _has_named_columns(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    if isinstance(data, Mapping) or hasattr(data, "columns") or hasattr(data, "read_next_batch"):
        return True
    if isinstance(data, list | tuple):
        return bool(data) and isinstance(data[0], Mapping)
    return hasattr(data, "__arrow_c_stream__") and not hasattr(data, "__len__")


def _named_columns(data: Any) -> list[RawColumn]:
    if isinstance(data, np.ndarray):
        return [RawColumn(name, data[name]) for name in data.dtype.names or ()]
    if isinstance(data, Mapping):
        return [RawColumn(str(name), cells) for name, cells in data.items()]
    if isinstance(data, list | tuple):
        names = dict.fromkeys(name for row in data for name in row)
        return [RawColumn(str(name), [row.get(name) for row in data]) for name in names]
    if is_pandas(data):
        columns = [RawColumn(_title(name), cells) for name, cells in data.items()]
        levels = [(place, _title(name)) for place, name in enumerate(data.index.names) if name is not None]
        titles = {column.title for column in columns}
        return columns + [
            RawColumn(name, data.index.get_level_values(place), row_names=True)
            for place, name in levels
            if name not in titles
        ]
    if hasattr(data, "get_columns"):
        # Polars, column by column: Arrow lacks a few of its types, which must not matter until they are used.
        return [RawColumn(series.name, series) for series in data.get_columns()]
    import pyarrow as pa

    from regcli.reading.formats.typed_schema import fields_of

    table = pa.table(data)
    return [
        RawColumn(field.name, cells, about.row_names, field)
        for field, cells, about in zip(table.schema, table.columns, fields_of(table.schema))
    ]


def _title(name: object) -> str:
    """A column under several rows of names has a tuple for its name."""
    return " ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def arrow_field(column: RawColumn) -> Any:
    """Polars gives a field's metadata only with a whole frame."""
    if is_pandas(column.cells) or not hasattr(column.cells, "to_frame"):
        return column.field
    import pyarrow as pa

    return pa.table(column.cells[:0].to_frame()).field(0)


def first_cells(cells: Any, count: int) -> Any:
    return (cells.iloc if is_pandas(cells) else cells)[:count]


def _as_cells(values: Any) -> Any:
    """Something with a length and a number of dimensions, that can be cut. Lists become NumPy arrays."""
    if isinstance(values, np.ndarray):
        return values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    if is_pandas(values) or hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__"):
        return values
    if hasattr(values, "isna"):
        # One of pandas' arrays, or an index. It has no index of its own to be paired by.
        import pandas

        return pandas.Series(values).set_axis(pandas.RangeIndex(len(values), name=_NO_INDEX))
    if hasattr(values, "read"):
        raise TypeError("give the path of a file, not an open file")
    if not isinstance(values, Sequence) and not hasattr(values, "__array__") and hasattr(values, "__iter__"):
        if isinstance(values, set | frozenset | Mapping):
            raise TypeError(f"a {type(values).__name__} cannot be a column; give a list")
        values = list(values)
    try:
        array = np.asarray(values)
    except ValueError:
        return np.fromiter(values, object, len(values))
    # NumPy would turn numbers among words, and integers beyond 64 bits among others, into something else.
    exact = array.dtype.kind in "biumM" or (array.dtype.kind == "f" and not (np.abs(array) > 2.0**53).any())
    return array if exact else np.asarray(values, object)
