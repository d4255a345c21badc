"""The pass that sums up each column by itself."""

import math
import threading
from collections import Counter
from collections.abc import Mapping

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow
from regcli.core.accumulator import Accumulator
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Numbers, Zoned
from regcli.core.rounding import nearest, root
from regcli.core.sums import ColumnSet
from regcli.reading.cells.converted import Place
from regcli.reading.cells.grammar import VALUES, Kind
from regcli.reading.cells.label_columns import LabelCleaner
from regcli.reading.chunk import Chunk, Request
from regcli.reading.dataset import Dataset

MOST_LEVELS = 10_000


class NumberSummary:
    """May be added to from any thread. `odd` counts the cells that are neither values nor missing."""

    def __init__(self) -> None:
        self._sums, self._lock = Accumulator(2), threading.Lock()
        self.n = self.odd = 0
        self.low, self.high = math.inf, -math.inf
        self.latest = -math.inf, 0.0
        self.first_odd: Place | None = None

    def add(self, numbers: Numbers) -> None:
        present = numbers if numbers.complete else numbers.take(np.flatnonzero(~numbers.gaps))
        if len(present):
            self._sums.add([ColumnSet(Exact.constant(ONE, len(present))), ColumnSet(present.exact)])
            low, high = present.extent
            latest = present.latest if isinstance(present, Zoned) else (high, 0.0)
            with self._lock:
                self.latest = max(self.latest, latest)
                self.n += len(present)
                self.low = min(self.low, low)
                self.high = max(self.high, high)

    def mean_and_sd(self) -> tuple[float, float]:
        if not self.n:
            return math.nan, math.nan
        sums = self._sums.finish()
        squares = sums.centred(1, 1)
        return nearest(sums.mean(1)), float(root(squares.numerator, squares.denominator * (self.n - 1)))


class LabelSummary:
    """`counts` is None once there are too many levels to keep."""

    def __init__(self) -> None:
        self.n = 0
        self.counts: Counter[bytes] | None = Counter()


class Describing:
    """A reducer of chunks."""

    def __init__(self, data: Dataset) -> None:
        # A typed column that is neither numbers nor labels cannot be read at all.
        columns = [column for column in data.columns if not (data.typed and column.kind is Kind.ODD)]
        self.numbers = {column.name: NumberSummary() for column in columns if column.kind in VALUES}
        self.labels = {column.name: LabelSummary() for column in columns if column.kind not in VALUES}
        self.request = Request(tuple(self.numbers), tuple(self.labels), lenient=True)
        self._cleaner = LabelCleaner(data.options)

    def add(
        self, chunk: Chunk
    ) -> tuple[dict[str, tuple[int, Counter[bytes] | None]], Mapping[str, tuple[int, Place]]]:
        for name, summary in self.numbers.items():
            summary.add(chunk.numbers[name])
        return {name: self._tally(name, chunk.labels[name], chunk.typed) for name in self.labels}, chunk.odd

    def _tally(self, name: str, labels: Arrow, typed: bool) -> tuple[int, Counter[bytes] | None]:
        distinct, codes, missing = self._cleaner.encoded(labels, typed)
        counts = np.where(missing, 0, np.bincount(codes, minlength=len(distinct)))
        if self.labels[name].counts is None or len(distinct) > 2 * MOST_LEVELS:
            return int(counts.sum()), None
        tally = Counter[bytes]()
        for label, count in zip(arrow.cells(distinct), counts.tolist()):
            tally[label] += count
        return int(counts.sum()), +tally

    def merge(
        self, part: tuple[dict[str, tuple[int, Counter[bytes] | None]], Mapping[str, tuple[int, Place]]]
    ) -> None:
        for name, (n, counts) in part[0].items():
            labels = self.labels[name]
            labels.n += n
            if labels.counts is not None and counts is not None:
                labels.counts.update(counts)
            if counts is None or len(labels.counts or ()) > MOST_LEVELS:
                labels.counts = None
        for name, (count, first) in part[1].items():
            numbers = self.numbers[name]
            numbers.odd += count
            numbers.first_odd = numbers.first_odd or first

    def value(self) -> "Describing":
        return self
