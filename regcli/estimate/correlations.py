"""The passes that correlate columns: Pearson's streams, and Spearman's holds the columns for ranking."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from regcli.arrays import Floats
from regcli.core.correlation import Correlation, PairSums
from regcli.core.numbers import Numbers, Scaled
from regcli.core.ranks import MOST_BOUNDED_ROWS, mid_ranks
from regcli.design.rows import checked_counts
from regcli.reading.account import Account
from regcli.reading.chunk import Chunk, Request
from regcli.reading.dataset import Dataset
from regcli.reading.threads import in_order

_ROWS_PER_CHUNK = 1 << 16

Pairs: TypeAlias = Mapping[tuple[int, int], Correlation]


class Correlated(NamedTuple):
    """`pairs` are keyed by the places of their columns in `names`."""

    names: Sequence[str]
    pairs: Pairs
    account: Account
    missing: Mapping[str, int]


def correlate(data: Dataset, names: Sequence[str], counts: str | None, ranks: bool) -> Correlated:
    request = Request((*names, counts) if counts else tuple(names))
    return data.reduce(request, _Correlating(data, names, counts, ranks))


class _Partial(NamedTuple):
    """A row with under two values is `unpaired`. `values` are kept for ranks, with any counts last."""

    missing: dict[str, int]
    unpaired: int
    values: list[Floats]


class _Correlating:
    def __init__(self, data: Dataset, names: Sequence[str], counts: str | None, ranks: bool) -> None:
        self._data, self._names, self._counts, self._ranks = data, names, counts, ranks
        self._sums = PairSums(len(names))
        self._values: list[list[Floats]] = [[] for _ in range(len(names) + bool(counts))]
        self._missing, self._unpaired = Counter[str](), 0

    def add(self, chunk: Chunk) -> _Partial:
        gaps = {name: column.gaps for name, column in chunk.numbers.items() if not column.complete}
        lacking = np.sum([gaps[name] for name in self._names if name in gaps], axis=0) > len(self._names) - 2
        unpaired = int(np.count_nonzero(lacking | gaps.get(self._counts or "", False)))
        missing = {name: int(np.count_nonzero(rows)) for name, rows in gaps.items()}
        columns, frequencies = self._columns(chunk)
        if not self._ranks:
            self._sums.add(columns, frequencies)
            return _Partial(missing, unpaired, [])
        kept = columns if frequencies is None else [*columns, frequencies]
        return _Partial(missing, unpaired, [column.values.copy() for column in kept])

    def _columns(self, chunk: Chunk) -> tuple[list[Numbers], Numbers | None]:
        columns = [chunk.numbers[name] for name in self._names]
        if self._counts is None:
            return columns, None
        rows = np.flatnonzero(~chunk.numbers[self._counts].gaps)
        frequencies = chunk.numbers[self._counts].take(rows)
        checked_counts(frequencies.values, self._counts, lambda row, name: chunk.place(int(rows[row]), name))
        return [column.take(rows) for column in columns], frequencies

    def merge(self, part: _Partial) -> None:
        self._missing.update(part.missing)
        self._unpaired += part.unpaired
        for pieces, values in zip(self._values, part.values):
            pieces.append(values)

    def value(self) -> Correlated:
        pairs = _spearman(self._values, bool(self._counts)) if self._ranks else self._sums.pairs()
        account = self._data.account().without(self._unpaired)
        return Correlated(self._names, pairs, account, dict(sorted((+self._missing).items())))


def _spearman(pieces: list[list[Floats]], counted: bool) -> Pairs:
    """The pieces of each column are given up as it is ranked."""
    columns = [np.concatenate(pieces.pop(0) or [np.empty(0)]) for _ in range(len(pieces))]
    weights = columns.pop() if counted else None
    places = range(len(columns))

    def ranked(column: Floats) -> Floats:
        return mid_ranks(column, np.argsort(column)[: np.count_nonzero(~np.isnan(column))], weights)

    columns = list(in_order(ranked, (columns.pop(0) for _ in places)))
    pairs = dict(_rank_correlations(columns, weights))
    # Where two columns lack different rows, the rows that they share are ranked again.
    gaps = [np.isnan(column) for column in columns]
    for a, b in combinations(places, 2):
        if (gaps[a] != gaps[b]).any():
            shared = [ranked(np.where(gaps[a] | gaps[b], np.nan, columns[index])) for index in (a, b)]
            pairs[a, b] = _rank_correlations(shared, weights)[0, 1]
    return pairs


def _rank_correlations(ranks: Sequence[Floats], weights: "Floats | None") -> Pairs:
    sums = PairSums(len(ranks))
    for start in range(0, len(ranks[0]), _ROWS_PER_CHUNK):
        rows = slice(start, start + _ROWS_PER_CHUNK)
        sums.add(
            [Scaled(column[rows]) for column in ranks], None if weights is None else Scaled(weights[rows])
        )
    pairs = sums.pairs()
    totals = [np.sum(~np.isnan(column) * (1 if weights is None else weights)) for column in ranks]
    listed: dict[int, list[int]] = {}

    def every_rank(place: int) -> list[int]:
        if place not in listed:
            present = ~np.isnan(ranks[place])
            repeats = 1 if weights is None else weights[present].astype(int)
            listed[place] = np.repeat(ranks[place][present], repeats).astype(int).tolist()
        return listed[place]

    alike = [
        (a, b)
        for (a, b), pair in pairs.items()
        if pair.n <= MOST_BOUNDED_ROWS and pair.n == totals[a] == totals[b]
    ]
    return pairs | {(a, b): pairs[a, b]._replace(ranks=(every_rank(a), every_rank(b))) for a, b in alike}
