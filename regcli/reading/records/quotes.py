"""Stray quotes, such as ditto marks, that have swallowed the cells or rows between them."""

from collections.abc import Sequence

import numpy as np

from regcli.arrays import Ints, as_array
from regcli.reading.cells.grammar import VALUES, kind
from regcli.reading.scan.fields import Fields
from regcli.reading.scan.marks import octets


def swallowing_records(fields: Fields, width: int, numeric: Sequence[int]) -> Ints:
    """The records that would be rows of the table, numbers and all, if quotes were plain text."""
    if fields.hidden is None:
        return np.empty(0, int)
    doubtful = (
        np.zeros(len(fields), bool) if fields.width and fields.width >= width else fields.widths < width
    )
    if fields.lines is not fields.last_lines:
        doubtful |= as_array(fields.lines) != as_array(fields.last_lines)
    if not doubtful.any():
        return np.empty(0, int)
    delimiters = np.flatnonzero(fields.hidden & (octets(fields.data) == ord(fields.delimiter)))
    hidden = np.diff(np.searchsorted(delimiters, np.append(fields.records.starts, len(fields.hidden))))
    doubtful &= (hidden > 0) & (hidden + fields.widths >= width)

    def is_row(line: bytes) -> bool:
        cells = line.decode(fields.encoding, "replace").split(fields.delimiter)
        valued = [kind(cells[index]) in VALUES for index in numeric] if len(cells) == width else []
        return 2 * sum(valued) > len(valued)

    def swallows(index: int) -> bool:
        lines = fields.record(index).splitlines()
        return sum(map(is_row, lines)) >= min(len(lines), 2)

    return np.array([index for index in np.flatnonzero(doubtful).tolist() if swallows(index)], int)
