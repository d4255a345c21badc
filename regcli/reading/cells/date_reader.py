"""Reading a column of cells as dates and times, in days since 1970."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.numbers import Numbers, Scaled, Zoned
from regcli.days import MICROSECONDS_PER_DAY, SECONDS_PER_DAY
from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.reading.cells import dates
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import ColumnReader, Converted, union
from regcli.reading.cells.grammar import Missing, tidy
from regcli.reading.cells.messy import unexplained, with_narrow_digits
from regcli.reading.columns import Column
from regcli.reading.options import ReadOptions
from regcli.words.calls import Option

_ZERO = ord("0")


class DateReader(ColumnReader):
    def __init__(self, column: Column, options: ReadOptions, file: str = "") -> None:
        super().__init__(column)
        self._file, self._added, self._missing = file, options.na, Missing(options.na)
        self.orders = column.date_orders
        # A cell that the orders still in question read differently.
        self._ambiguous_cell: str | None = None

    @lazy
    def missing_days(self) -> Floats:
        """The dates that the user has called missing, however they are written."""
        return self._missing_moments / MICROSECONDS_PER_DAY

    @lazy
    def _missing_moments(self) -> Floats:
        moments = self._microseconds(Cells.of(self._added), self.orders[0])[0]
        return moments[~np.isnan(moments)]

    def narrow_orders(self, pieces: Iterable[Cells]) -> None:
        """Read on through the column until only one order of day, month and year suits it."""
        if len(self.orders) < 2:
            return
        for cells in pieces:
            readings = {order: self._microseconds(cells, order)[0] for order in self.orders}
            read = {order: int(np.count_nonzero(~np.isnan(each))) for order, each in readings.items()}
            self.orders = tuple(order for order, count in read.items() if count == max(read.values()))
            if len(self.orders) == 1:
                return
            first, *others = (readings[order] for order in self.orders)
            differs = (np.abs(first - np.array(others)) > 0).any(axis=0)
            if self._ambiguous_cell is None and differs.any():
                self._ambiguous_cell = cells.text(int(differs.argmax()))

    def follow(self, suiting_all: set[str]) -> None:
        """Before any cell is read: where this file leaves a doubt, take the order that suits all files."""
        if len(self.orders) == 1 or self._ambiguous_cell is None:
            return
        shared = [order for order in self.orders if order in suiting_all]
        if len(shared) != 1:
            options = [Option("--date-order", order) for order in self.orders]
            raise DataError(
                "date_order",
                file=self._file,
                column=self.column.name,
                cell=self._ambiguous_cell,
                options=options,
            )
        self.orders = tuple(shared)

    def read(self, cells: Cells, times: Sequence[Cells] = ()) -> Converted:
        """`times` are the neighbouring fields that hold the time of day. A date without one stands alone."""
        moments, bad, zones = self._microseconds(cells, self.orders[0])
        if self._added:
            moments[np.isin(moments, self._missing_moments)] = np.nan
        if times:
            clock = Cells(cells.buffer, times[0].starts, times[-1].ends)
            of_day, bad_times, zones = self._microseconds(clock, "ymd", clock=True)
            moments += np.nan_to_num(of_day)
            bad += bad_times
            # A bad cell is then shown with its time.
            cells = Cells(
                cells.buffer, np.minimum(cells.starts, clock.starts), np.maximum(cells.ends, clock.ends)
            )
        days: Numbers = Scaled(moments, 6, SECONDS_PER_DAY)
        if zones.any():
            days = Zoned(days, zones * 60 / SECONDS_PER_DAY)
        return Converted(cells, days, union(bad), np.array([-6]))

    def _microseconds(
        self, cells: Cells, order: str, clock: bool = False
    ) -> tuple[Floats, list[Ints], Floats]:
        """Also the bad cells, and each cell's time zone in minutes."""
        cells = with_narrow_digits(cells)
        moments, bad, zones = np.full(len(cells), np.nan), [], np.zeros(len(cells))
        for raw_shape, rows, matrix in cells.shapes():
            shape = raw_shape.decode(cells.encoding, "replace")
            text = dates.as_clock(tidy(shape)) if clock else tidy(shape)
            if (match := dates.date_parts(text)) and (dates.is_time(text) or not clock):
                digits = matrix[:, np.frombuffer(raw_shape, np.uint8) == _ZERO] - np.uint8(_ZERO)
                moments[rows] = own = dates.microseconds(match, partial(_field, text, digits), order)
                if match["zone"]:
                    zones[rows] = dates.zone_minutes(match, partial(_field, text, digits))
                rows = rows[np.isnan(own)]
            if len(rows := unexplained(cells, text if clock else shape, rows, self._missing)):
                bad.append(rows)
        return moments, bad, zones

    def problem(self, cell: str) -> str:
        return "not_date"

    def notes(self) -> list[str]:
        return ["read.days_and_times" if self.column.time else "read.days"]


def _field(shape: str, digits: Ints, start: int, end: int) -> Ints:
    """The number at a span of a shape, for each row of digits."""
    number = np.zeros(len(digits), np.int64)
    before = shape.count("0", 0, start)
    for place in range(before, before + end - start):
        number = number * 10 + digits[:, place]
    return number
