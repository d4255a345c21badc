"""Points for a chart, in flat memory: kept as they are if few, and counted on a fine grid if many."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.design.rows import Rows
from regcli.reading.bytes.spool import Spool
from regcli.reading.threads import in_order
from regcli.report.blocks import Series

_MOST_POINTS = 3000
_GRID = 480, 320


class Points:
    """Columns of a chunk, with their ranges found while they are still in the cache."""

    def __init__(
        self, columns: Sequence[Floats], counts: "Floats | None" = None, groups: "Ints | None" = None
    ) -> None:
        self.columns, self.counts, self.groups = columns, counts, groups
        self.extents = np.array(
            [(column.min(initial=np.inf), column.max(initial=-np.inf)) for column in columns]
        )


class Scatter:
    """Columns whose ranges are not known until the last row, spooled for a second look.

    With `pick`, which takes the columns from a model's rows, it is a reducer.
    """

    def __init__(self, pick: Callable[[Rows], Points] | None = None) -> None:
        self._pick, self._spool = pick, Spool()
        self.rows = 0
        self.extents = np.empty((0, 2))
        self._counted = self._grouped = False

    def add(self, rows: Rows) -> Points | None:
        return self._pick(rows) if self._pick and len(rows) else None

    def merge(self, points: Points | None) -> None:
        if points is None:
            return
        self._counted, self._grouped = points.counts is not None, points.groups is not None
        extras = [column for column in (points.counts, points.groups) if column is not None]
        self._spool.append(
            [np.ascontiguousarray(column, float).data for column in (*points.columns, *extras)]
        )
        seen = self.extents if self.rows else points.extents
        self.extents = np.column_stack(
            [np.minimum(seen[:, 0], points.extents[:, 0]), np.maximum(seen[:, 1], points.extents[:, 1])]
        )
        self.rows += len(points.columns[0])

    def value(self) -> "Scatter":
        return self

    def _chunks(self) -> Iterator[Floats]:
        columns = len(self.extents) + self._counted + self._grouped
        return (np.frombuffer(stored).reshape(columns, -1) for stored in self._spool)

    @property
    def binned(self) -> bool:
        return self.rows > _MOST_POINTS

    def tally(self, cell: Callable[[Floats], Ints], cells: int) -> Ints:
        """How many rows fall in each cell. `cell` is given a chunk's columns."""
        totals = np.zeros(cells, np.int64)
        for index, counts in in_order(lambda chunk: (cell(chunk), self._counts(chunk)), self._chunks()):
            np.add.at(totals, index, counts)
        return totals

    def _counts(self, chunk: Floats) -> "Ints | int":
        return chunk[len(self.extents)].astype(np.int64) if self._counted else 1

    def bins(self, column: int, count: int) -> "Bins":
        return Bins(self.extents[column, 0], self.extents[column, 1], count)

    def series(self, names: Sequence[object] = (None,)) -> Iterator[Series]:
        """Column 1 against column 0, for each group."""
        if not self.binned:
            data = np.hstack(list(self._chunks()))
            counts = np.broadcast_to(self._counts(data), self.rows).astype(float)
            for group, name in enumerate(names):
                rows = data[-1] == group if self._grouped else slice(None)
                yield Series(name, data[0][rows], data[1][rows], counts[rows])
            return
        across, up = self.bins(0, _GRID[0]), self.bins(1, _GRID[1])

        def cell(chunk: Floats) -> Ints:
            index = across.index(chunk[0]) * up.count + up.index(chunk[1])
            return index + chunk[-1].astype(np.intp) * (across.count * up.count) if self._grouped else index

        for name, grid in zip(
            names, self.tally(cell, len(names) * across.count * up.count).reshape(-1, *_GRID)
        ):
            x, y = np.nonzero(grid)
            yield Series(name, across.centres[x], up.centres[y], grid[x, y].astype(float))


class Bins:
    """Equal bins whose first and last centres are the ends of a range."""

    def __init__(self, low: float, high: float, count: int) -> None:
        self.count, self.centres = count, np.linspace(low, high, count)
        self._low, self._width = low, (high - low) / (count - 1) or 1

    def index(self, values: Floats) -> Ints:
        position = values - self._low
        position /= self._width
        return np.rint(position, out=position).astype(np.intp)
