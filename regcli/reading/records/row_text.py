"""A block's rows as they were written, for row output."""

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints, as_array
from regcli.lazy import lazy
from regcli.reading.cells.buffers import Cells
from regcli.reading.chunk import InputRows
from regcli.reading.records.verdicts import Verdict
from regcli.reading.scan.fields import Fields


class TextRows(InputRows):
    """The rows of data, and those that the user left out. Short rows are filled out with empty fields."""

    def __init__(self, fields: Fields, verdicts: Ints, width: int) -> None:
        super().__init__(fields.lines, None)
        self._fields, self._width = fields, width
        self._rows: Ints | None = None
        if verdicts.max(initial=0) > Verdict.LABEL:
            records = fields.records
            self._rows = np.flatnonzero((verdicts <= Verdict.FILTERED) & (records.ends > records.starts))
            self.lines = as_array(fields.lines)[self._rows]
            self.used = np.flatnonzero(verdicts[self._rows] != Verdict.FILTERED)

    @lazy
    def _ends(self) -> Ints:
        fields = self._fields
        return fields.records.ends if fields.width == self._width else fields.ends_after(self._width)

    def _between(self, starts: Ints, ends: Ints) -> Arrow:
        spans = Cells(self._fields.records.buffer, starts, ends)
        return (spans if self._rows is None else spans.take(self._rows)).to_arrow()

    def records(self) -> Arrow:
        fields = self._fields
        text = self._between(fields.records.starts, self._ends)
        if fields.width == self._width:
            return text
        lacking = np.maximum(self._width - fields.widths, 0)
        fillers = arrow.text([fields.delimiter * count for count in range(lacking.max(initial=0) + 1)])
        return arrow.join(
            [text, arrow.take(fillers, lacking if self._rows is None else lacking[self._rows])], ""
        )

    def beyond(self) -> Arrow:
        fields = self._fields
        if fields.width == self._width:
            return None
        rest = self._between(self._ends, fields.records.ends)
        return arrow.compute("ascii_rtrim", rest, characters=fields.delimiter)

    def cells(self) -> Arrow:
        return self._fields.labels(range(self._width), self._rows)

    def column(self, index: int) -> Arrow:
        return self._fields.labels([index], self._rows)
