"""A block's rows as they were written, for row output."""

import numpy as np

from regcli import arrow
from regcli.arrays import Ints, as_array
from regcli.reading.cells.buffers import Cells
from regcli.reading.chunk import RowText
from regcli.reading.records.verdicts import Verdict
from regcli.reading.scan.fields import Fields


def row_text(fields: Fields, verdicts: Ints, count: int) -> RowText:
    """The rows of data, and those that the user left out. Short rows are filled out with empty fields."""
    records, lines, used = fields.records, fields.lines, None
    ends = records.ends if fields.width == count else fields.ends_after(count)
    rows: Ints | slice = slice(None)
    if verdicts.max(initial=0) > Verdict.LABEL:
        rows = np.flatnonzero((verdicts <= Verdict.FILTERED) & (records.ends > records.starts))
        lines, used = as_array(lines)[rows], np.flatnonzero(verdicts[rows] != Verdict.FILTERED)
    text = Cells(records.buffer, records.starts, ends).take(rows).to_arrow()
    if fields.width == count:
        return RowText(lines, text, used=used)
    lacking = np.maximum(count - fields.widths, 0)[rows]
    if lacking.any():
        fillers = arrow.text([fields.delimiter * number for number in range(lacking.max() + 1)])
        text = arrow.join([text, arrow.take(fillers, lacking)], "")
    beyond = Cells(records.buffer, ends, records.ends).take(rows).to_arrow()
    return RowText(lines, text, arrow.compute("ascii_rtrim", beyond, characters=fields.delimiter), used)
