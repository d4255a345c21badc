"""A column of typed cells as numbers and as labels. Nothing is guessed from how a cell prints."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeAlias

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Floats, Ints
from regcli.core.numbers import Doubles, Numbers, Scaled, Zoned, decimal_places, from_integers
from regcli.days import SECONDS_PER_DAY
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.digits import read_digits
from regcli.reading.cells.grammar import Kind

# An Arrow array; or a NumPy array of integers or floats, which needs no pyarrow.
Array: TypeAlias = Any


_PLACES_OF_SECOND = {"s": 0, "ms": 3, "us": 6, "ns": 9}
_IDLE_ZEROS = (r"\.0+(\D|$)", r"\1"), (" 00:00:00$", "")


@dataclass(eq=False, repr=False)
class FloatForm:
    """What a whole column of floats stands for: decimals of so many `places`, or `binary` numbers.

    With neither, each is the shortest decimal that reads back as it.
    """

    places: int | None = None
    binary: bool = False


class Infinite(Exception):
    def __init__(self, row: int, cell: str) -> None:
        self.row, self.cell = row, cell


def kind_of(array: Array) -> Kind:
    """Durations are numbers, in days. Truth values are labels. What is neither, such as a list, is ODD."""
    if isinstance(array, np.ndarray):
        return Kind.NUMBER
    from pyarrow import types

    tests = {
        Kind.NUMBER: (types.is_floating, types.is_integer, types.is_decimal, types.is_duration),
        Kind.DATE: (types.is_timestamp, types.is_date, types.is_time),
        Kind.TEXT: (types.is_dictionary, types.is_boolean, lambda _: is_text(array)),
        Kind.EMPTY: (types.is_null,),
    }
    return next((kind for kind, each in tests.items() if any(test(array.type) for test in each)), Kind.ODD)


def is_text(array: Array) -> bool:
    names = ("string", "large_string", "string_view", "binary", "large_binary", "binary_view")
    return not isinstance(array, np.ndarray) and str(array.type) in names


def whole(array: Array) -> Array:
    """In one piece of memory."""
    if isinstance(array, np.ndarray):
        return np.ascontiguousarray(array)
    if not hasattr(array, "chunks"):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def floats_of(array: Array) -> "Floats | None":
    """The cells in their own precision, with NaN for null, if they are floats."""
    if isinstance(array, np.ndarray):
        return array if array.dtype.kind == "f" else None
    dtype = {"double": np.float64, "float": np.float32, "halffloat": np.float16}.get(str(array.type))
    return dtype and arrow.filled(array, dtype, np.nan)


def numbers_of(array: Array, form: FloatForm) -> Numbers:
    """For any array but one of text or of categories. Raises Infinite."""
    if (floats := floats_of(array)) is not None:
        return _from_floats(floats, form)
    if isinstance(array, np.ndarray):
        return from_integers(array)
    import pyarrow as pa

    kind = array.type
    if pa.types.is_decimal(kind):
        return _from_numerals(array.cast(pa.string()))
    if pa.types.is_boolean(kind) or pa.types.is_null(kind):
        array = array.cast(pa.int8())
    nulls = arrow.nulls(array)
    sign = "u" if pa.types.is_unsigned_integer(kind) else "i"
    stored = arrow.filled(array, f"{sign}{array.type.byte_width}", 0)
    unit = "ms" if pa.types.is_date64(kind) else getattr(kind, "unit", None)
    if unit is None:
        return from_integers(stored, nulls)
    days = from_integers(stored, nulls, _PLACES_OF_SECOND[unit], SECONDS_PER_DAY)
    if getattr(kind, "tz", None) in (None, "UTC"):
        return days
    ahead = arrow.filled(arrow.compute("local_timestamp", array), np.int64, 0) - stored
    return Zoned(days, ahead / (10 ** _PLACES_OF_SECOND[unit] * SECONDS_PER_DAY))


def _from_floats(floats: Floats, form: FloatForm) -> Numbers:
    if form.places is not None:
        return Scaled.rounded(floats, form.places)
    doubles = Doubles(floats.astype(float, copy=False))
    if not np.isfinite(doubles.rough_extent).all() and (infinite := np.isinf(floats)).any():
        row = int(infinite.argmax())
        raise Infinite(row, str(floats[row]))
    if form.binary:
        return doubles
    if (places := decimal_places(floats)) is not None:
        return Scaled.rounded(floats, places)
    return _from_numerals(arrow.written(floats if floats.itemsize > 2 else doubles.values))


def _from_numerals(numerals: Arrow) -> Numbers:
    return read_digits(Cells.from_arrow(numerals), ".").decimals.simplified()


def as_arrow(array: Array) -> Arrow:
    """With null for NaN."""
    if (floats := floats_of(array)) is not None:
        return arrow.wrap(floats, ~np.isnan(floats))
    return arrow.wrap(array) if isinstance(array, np.ndarray) else array


def text_of(array: Array) -> Arrow:
    """Each cell as it is shown, and as a label. A null is empty, and a duration is in days."""
    import pyarrow as pa

    array = as_arrow(array)
    if pa.types.is_dictionary(array.type):
        text = arrow.compute("take", text_of(array.dictionary), array.indices)
    elif pa.types.is_duration(array.type):
        text = arrow.written(numbers_of(array, FloatForm()).values)
    else:
        try:
            text = array.cast(pa.string())
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            text = arrow.text(["" if cell is None else str(cell) for cell in array.to_pylist()])
    return arrow.compute("coalesce", text, arrow.text([""])[0]) if text.null_count else text


def labels_of(array: Array) -> Arrow:
    """A moment is a label without the zeros that say nothing, so that its storage unit does not show."""
    text = text_of(array)
    if kind_of(array) is Kind.DATE:
        for pattern, replacement in _IDLE_ZEROS:
            text = arrow.compute("replace_substring_regex", text, pattern=pattern, replacement=replacement)
    return text


def label_of(value: object) -> str:
    """One of Python's or NumPy's own values, as a column of them would have it."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]").item()
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def rows_of(array: Array, rows: Ints) -> Array:
    return array[rows] if isinstance(array, np.ndarray) else arrow.take(plain_text(array), rows)


def plain_text(array: Arrow) -> Arrow:
    """Few of Arrow's functions take its views of text."""
    return array.cast("string") if str(array.type) == "string_view" else array
