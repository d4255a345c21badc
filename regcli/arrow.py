"""Views between NumPy and Arrow memory.

pyarrow's own converters import pandas when it is installed, which takes longer than a small fit.
pyarrow itself is loaded only when it is needed, which a fit of plain numbers never does.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regcli.arrays import Arrow, Floats, Ints, Mask


def compute(name: str, *arrays: Arrow, **options: object) -> Arrow:
    import pyarrow.compute

    return getattr(pyarrow.compute, name)(*arrays, **options)


def view(array: Arrow, dtype: Any, per_row: int = 1) -> "np.ndarray[Any, Any]":
    """The values of a fixed-width array. Those under nulls are arbitrary."""
    if not len(array):
        return np.empty(0, dtype)
    start = array.offset * per_row * np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1], dtype, len(array) * per_row, start)


def _bits(buffer: Any, array: Arrow) -> Mask:
    bits = np.unpackbits(np.frombuffer(buffer, np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def filled(array: Arrow, dtype: Any, missing: float) -> "np.ndarray[Any, Any]":
    values = view(array, dtype)
    if array.null_count:
        values = values.copy()
        values[nulls(array)] = missing
    return values


def nulls(array: Arrow) -> "Mask | None":
    return ~_bits(array.buffers()[0], array) if array.null_count else None


def flags(array: Arrow) -> Mask:
    """A boolean array without nulls."""
    return _bits(array.buffers()[1], array) if len(array) else np.empty(0, bool)


def trimmed(array: Arrow) -> Arrow:
    """Text without the white space at its ends. It need not be valid UTF-8."""
    spaces = r"[\s\x{a0}\x{3000}]+"
    return compute("replace_substring_regex", array, pattern=f"^{spaces}|{spaces}$", replacement="")


def floats(array: Arrow) -> Floats:
    """A float64 array, with NaN for null."""
    return filled(array, np.float64, np.nan)


def wrap(values: "np.ndarray[Any, Any]", valid: "Mask | None" = None) -> Arrow:
    import pyarrow as pa

    values = np.ascontiguousarray(values)
    nulls = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(values.dtype), len(values), [nulls, pa.py_buffer(values)]
    )


def take(array: Arrow, rows: Ints) -> Arrow:
    return compute("take", array, wrap(rows))


def text_parts(array: Arrow) -> tuple[Ints, Ints]:
    """The bytes of a text array, and the offsets in them at which its cells start and end."""
    if not len(array):
        return np.empty(0, np.uint8), np.zeros(1, np.int32)
    offsets = np.frombuffer(array.buffers()[1], np.int32, len(array) + 1, array.offset * 4)
    return np.frombuffer(array.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def text_from_parts(data: "bytes | Ints", offsets: Ints) -> Arrow:
    import pyarrow as pa

    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def text(cells: Sequence[str]) -> Arrow:
    encoded = [cell.encode(errors="replace") for cell in cells]
    return text_from_parts(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))


def cells(array: Arrow) -> list[bytes]:
    """The cells of a text array, undecoded. A null is empty."""
    data, offsets = text_parts(array)
    joined, edges = data.tobytes(), offsets.tolist()
    return [joined[start:end] for start, end in zip(edges, edges[1:])]  # noqa: RUF007


def join(columns: Sequence[Arrow], between: str) -> Arrow:
    """Each row's cells as one text. A null is empty."""
    return compute("binary_join_element_wise", *columns, text([between])[0], null_handling="replace")


def written(values: "Floats | Ints") -> Arrow:
    """Numbers as the shortest text that reads back the same; null for one that is not finite."""
    return wrap(values, np.isfinite(values)).cast("string")


def joined_arrays(arrays: Sequence[Arrow]) -> Arrow:
    import pyarrow as pa

    return pa.concat_arrays(arrays)
