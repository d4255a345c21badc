"""A column of NumPy's, pandas' or Polars' as a typed array, by pyarrow's converters."""

import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from regcli.reading.formats.frames import is_pandas
from regcli.reading.formats.typed_cells import Array


def converted(cells: Any) -> "Array | MixedColumn":
    """NumPy's plain numbers stay as they are. pyarrow converts the rest."""
    if is_pandas(cells):
        cells = _plainer(cells)
    if type(cells) is np.ndarray and cells.dtype.kind in "fiu":
        return cells if cells.dtype.isnative and cells.itemsize <= 8 else _native(cells)
    import pyarrow as pa

    if isinstance(cells, np.ndarray) and cells.dtype.kind in "mM":
        cells = _in_arrow_units(cells)
    try:
        if not is_pandas(cells) and hasattr(cells, "__arrow_c_stream__"):
            return pa.chunked_array(cells)
        return cells if isinstance(cells, pa.Array) else pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return _mixed(cells.tolist() if hasattr(cells, "tolist") else cells.to_list())


def _native(cells: Any) -> Any:
    return cells.astype(float if cells.itemsize > 8 else cells.dtype.newbyteorder("="))


def _in_arrow_units(cells: Any) -> Any:
    """NumPy also counts in months, weeks, hours and minutes, and in multiples such as 10 s."""
    unit = np.datetime_data(cells.dtype)[0]
    return cells.astype(f"{cells.dtype.kind}8[{unit if unit in ('ms', 'us', 'ns') else 's'}]", copy=False)


def _plainer(series: Any) -> Any:
    """pandas' own types that Arrow would hold only as codes."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return series.to_numpy() if dtype.kind in "fiu" else series
    if dtype.name == "category" and dtype.categories.dtype.kind == "O":
        names = [str(level) for level in dtype.categories]
        text = series.astype(object).map(str, na_action="ignore") if len(set(names)) < len(names) else None
        return series.cat.rename_categories(names) if text is None else text.astype("category")
    if dtype.name.startswith("period"):
        return series.dt.to_timestamp()
    if dtype.name.startswith("interval"):
        return _plainer(series.astype("category"))
    return series.sparse.to_dense() if dtype.name.startswith("Sparse") else series


class MixedColumn(NamedTuple):
    """Cells of several types, as text. `numeric` says that most were numbers."""

    text: Array
    numeric: bool


def _mixed(cells: Sequence[Any]) -> MixedColumn:
    import pyarrow as pa

    texts = list(map(_cell_text, cells))
    numbers = sum(
        isinstance(cell, Real) and not isinstance(cell, bool) for cell, text in zip(cells, texts) if text
    )
    return MixedColumn(pa.array(texts, pa.string()), 2 * numbers > sum(map(bool, texts)))


def _cell_text(cell: Any) -> str | None:
    """None for any library's mark of a missing value."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    if isinstance(cell, Real | Decimal) and not isinstance(cell, Integral):
        return None if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
    return str(cell)
