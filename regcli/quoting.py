"""Cells as the fields of a delimited record: one record at a time, or an Arrow array of them."""

from collections.abc import Iterable

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow

_ALWAYS_QUOTED = frozenset('"\r\n')


def field(cell: str, delimiter: str) -> str:
    if delimiter in cell or not _ALWAYS_QUOTED.isdisjoint(cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def record(cells: Iterable[str], delimiter: str) -> str:
    return delimiter.join(field(cell, delimiter) for cell in cells)


def fields(cells: Arrow, delimiter: str) -> Arrow:
    data, _ = arrow.text_parts(cells)
    special = {delimiter, *_ALWAYS_QUOTED}
    if not any((data == ord(char)).any() for char in special):
        return cells
    pattern = "[" + "".join(f"\\x{ord(char):02x}" for char in special) + "]"
    quote = arrow.text(['"'])[0]
    doubled = arrow.compute("replace_substring", cells, pattern='"', replacement='""')
    needed = arrow.compute("match_substring_regex", cells, pattern=pattern)
    return arrow.compute("if_else", needed, arrow.join([quote, doubled, quote], ""), cells)


def records(cells: Arrow, width: int, delimiter: str) -> Arrow:
    """`cells` holds one row after another, each of `width` cells."""
    import pyarrow as pa

    starts = arrow.wrap(np.arange(0, len(cells) + 1, width, dtype=np.int32))
    rows = pa.ListArray.from_arrays(starts, fields(cells, delimiter))
    return arrow.compute("binary_join", rows, arrow.text([delimiter])[0])
