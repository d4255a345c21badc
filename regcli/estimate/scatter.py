"""Points for a chart, in flat memory: kept as they are if few, and counted on a fine grid if many."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.design.rows import Rows
from regcli.reading.bytes.spool import Spool
from regcli.report.blocks import Series
from regcli.threads import in_order

_MOST_POINTS = 3000
_GRID = 480, 320


class Points:
    """Columns of a chunk, with their ranges found while they are still in the cache."""

    def __init__(
        self, columns: Sequence[Floats], counts: "Floats | None" = None, groups: "Ints | None" = None
    ) -> None:
        self.columns, self.counts, self.groups = columns, counts, groups
        self.extents = np.array(
            [
                (np.fmin.reduce(each, initial=np.inf), np.fmax.reduce(each, initial=-np.inf))
                for each in columns
            ]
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
        if points is None or not len(points.columns[0]):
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

    def series(
        self, names: Sequence[object] = (None,), columns: tuple[int, int] = (0, 1)
    ) -> Iterator[Series]:
        """The second of the `columns` against the first, for each group.

        A row that lacks either is left out.
        """
        first, second = columns
        if not self.binned:
            data = np.hstack(list(self._chunks()))
            counts = np.broadcast_to(self._counts(data), self.rows)
            whole = ~np.isnan(data[first] + data[second])
            for group, name in enumerate(names):
                rows = whole & (data[-1] == group) if self._grouped else whole
                yield Series(name, data[first][rows], data[second][rows], counts[rows].astype(float))
            return
        across, up = self.bins(first, _GRID[0]), self.bins(second, _GRID[1])
        cells = len(names) * across.count * up.count

        def cell(chunk: Floats) -> Ints:
            """One more cell than the grid has takes the rows with a gap."""
            with np.errstate(invalid="ignore"):
                index = across.index(chunk[first]) * up.count + up.index(chunk[second])
            if self._grouped:
                index += chunk[-1].astype(np.intp) * (across.count * up.count)
            index[np.isnan(chunk[first] + chunk[second])] = cells
            return index

        for name, grid in zip(names, self.tally(cell, cells + 1)[:-1].reshape(-1, *_GRID)):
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
