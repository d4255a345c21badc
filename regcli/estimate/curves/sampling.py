"""The rows that a curve is first sought on: all of a small group, and an even sample of a large one."""

from collections.abc import Iterator, Sequence

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.residual_tests import GOLDEN_RATIO
from regcli.design.expressions import Expression
from regcli.design.rows import Rows
from regcli.estimate.curves.descent import CurveSample

MOST_ROWS = 600
# So many groups are searched together.
_GROUPS_AT_ONCE = 256


class CurveSampling:
    """A reducer.

    Each group keeps the rows that come first in an order that is spread evenly over its lines.
    """

    def __init__(self, inputs: Sequence[Expression]) -> None:
        self._inputs = inputs
        # A row each for the group's code, the place in that order, the weight, y and the inputs.
        self._pieces = [np.empty((4 + len(inputs), 0))]
        self._held = self._pruned = 0
        # The last place that each group still takes. Threads read it, so it is only ever replaced whole.
        self._bars = np.empty(0)

    def add(self, rows: Rows) -> Floats:
        lines = rows.lines(np.arange(len(rows))) + (rows.chunk.input_number << 40)
        places = (lines.view(np.uint64) * GOLDEN_RATIO >> np.uint64(11)).view(np.int64).astype(float)
        groups = rows.groups.rows if rows.groups else np.zeros(len(rows), int)
        chosen = np.flatnonzero(places <= np.append(self._bars, np.inf).take(groups, mode="clip"))
        few = rows.only(chosen)
        columns = map(few.values, [rows.design.model.response, *self._inputs])
        return np.array([groups[chosen], places[chosen], few.roots**2 * few.frequencies, *columns])

    def merge(self, part: Floats) -> None:
        self._pieces.append(part)
        self._held += part.shape[1]
        if self._held > 2 * self._pruned + MOST_ROWS:
            self._prune()

    def _prune(self) -> Floats:
        table = np.hstack(self._pieces)
        groups, places = table[:2]
        table = table[:, np.lexsort([places, groups])]
        ranks = np.arange(table.shape[1]) - np.searchsorted(table[0], table[0])
        bars = np.full(int(table[0].max(initial=0)) + 1, np.inf)
        last = table[:, ranks == MOST_ROWS - 1]
        bars[last[0].astype(int)] = last[1]
        self._pieces, self._bars = [table[:, ranks < MOST_ROWS]], bars
        self._held = self._pruned = self._pieces[0].shape[1]
        return self._pieces[0]

    def value(self) -> "CurveSampling":
        return self

    def samples(self, places: Ints) -> Iterator[tuple[Ints, CurveSample]]:
        """Groups of like size together, by their `places` in the fit."""
        table = self._prune()
        groups = places.take(table[0].astype(int))
        # By the first input, then y and the weight, so that the order of the rows does not matter.
        table = table[:, np.lexsort([*table[2:5], groups])]
        sizes = np.bincount(groups)
        starts, classes = np.cumsum(sizes) - sizes, np.frexp(sizes)[1]
        for size_class in sorted(set(classes[sizes > 0].tolist())):
            alike = np.flatnonzero(classes == size_class)
            for batch in np.array_split(alike, -(-len(alike) // _GROUPS_AT_ONCE)):
                offsets = np.arange(sizes[batch].max())
                real = offsets < sizes[batch, None]
                _, _, weights, y, *data = table[:, starts[batch, None] + offsets * real]
                yield batch, CurveSample(data, y, np.sqrt(weights) * real, sizes[batch])
