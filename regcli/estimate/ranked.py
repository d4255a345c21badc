"""Correlations of columns in memory: of their ranks, and of their signs."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.accumulator import Accumulator
from regcli.core.correlation import Correlation
from regcli.core.distributions import sign_tails
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Scaled
from regcli.core.pair_sums import PairSums, PairTotals, Places
from regcli.core.ranks import (
    MOST_BOUNDED_ROWS,
    MOST_EXACT_ROWS,
    exact_p_value,
    least_p_value,
    tie_codes,
    twice_ranks,
)
from regcli.core.sums import Codes, ColumnSet
from regcli.threads import in_order

_CELLS_AT_ONCE = 1 << 17


class Held(NamedTuple):
    """Columns with their rows in the order of their groups, which start and end at the `edges`."""

    columns: list[Floats]
    counts: "Floats | None"
    edges: Ints


class Ranking:
    """Spearman's correlations. Each column is given up as it is sorted.

    A group's ranks follow on from those of the group before, which changes no correlation.
    """

    def __init__(self, held: Held) -> None:
        self._counts, self._edges = held.counts, held.edges
        self._group_count, self._rows = len(held.edges) - 1, int(held.edges[-1])
        self._groups = (
            np.arange(self._group_count).repeat(np.diff(held.edges)) if self._group_count > 1 else None
        )
        self._present = np.array([~np.isnan(column) for column in held.columns])
        self._ties = np.empty(self._present.shape, np.min_scalar_type(self._rows))
        columns = (held.columns.pop(0) for _ in range(len(held.columns)))
        for place, ties in enumerate(in_order(self._tie_codes, columns)):
            self._ties[place] = ties
        patterns: dict[bytes, int] = {}
        self._patterns = np.array(
            [patterns.setdefault(each.tobytes(), len(patterns)) for each in self._present]
        )

    def _tie_codes(self, column: Floats) -> Ints:
        ties = tie_codes(column)
        return ties if self._groups is None else tie_codes(self._groups * len(ties) + ties)

    def _ranks(self, columns: Ints, among: Mask, rows: slice = slice(None)) -> Floats:
        """For each of some columns, on the rows that it is ranked `among`."""
        weights = among if self._counts is None else among * self._counts[rows]
        ties = self._ties[columns, rows]
        return twice_ranks(ties - ties.min(axis=1, keepdims=True) if rows.start else ties, weights)

    def correlation(self, places: Places, partial: bool, with_sums: bool) -> Correlation:
        sums, groups = self._pair_sums(), np.arange(self._group_count)
        if partial:
            return sums.partial_correlation(places, groups)
        correlation = sums.correlation(places, groups, with_sums)
        # Where two columns lack different rows, the rows that they share are ranked again.
        unlike = np.flatnonzero(self._patterns[places.a] != self._patterns[places.b])
        step = max(_CELLS_AT_ONCE // max(self._rows, 1), 1)
        if len(unlike) and self._rows:
            again = Accumulator(3)

            def add(start: int) -> None:
                pairs = unlike[start : start + step]
                self._add_shared(again, Places(places.a[pairs], places.b[pairs]), start, len(unlike))

            list(in_order(add, range(0, len(unlike), step), held=100 * max(self._rows, _CELLS_AT_ONCE)))
            shared = again.finish(groups=len(unlike) * self._group_count)
            ones = np.full(len(shared.matrix), ONE)
            own = PairTotals.of(shared.matrix, 1, 2).correlation(
                shared.weight, (ones, ones) if with_sums else None
            )
            correlation.put((unlike[:, None] + groups * len(places.a)).ravel(), own)
        self._heed_few_ranks(correlation, places)
        return correlation

    def _pair_sums(self) -> PairSums:
        def ranks_of(column: int) -> Floats:
            present = self._present[column : column + 1]
            ranks = self._ranks(np.array([column]), present)
            ranks[~present] = np.nan
            return ranks[0]

        ranks = list(in_order(ranks_of, range(len(self._ties))))
        sums, step = PairSums(len(ranks)), max(_CELLS_AT_ONCE // len(ranks), 1024)
        for rows in (slice(start, start + step) for start in range(0, self._rows, step)):
            counts = None if self._counts is None else Scaled(self._counts[rows])
            groups = None if self._groups is None else Codes(self._groups[rows], self._group_count)
            sums.add([Scaled(column[rows]) for column in ranks], counts, groups)
        return sums

    def _add_shared(self, sums: Accumulator, places: Places, first: int, count: int) -> None:
        """Each of `count` pairs, from the `first` on, has its groups in the sums."""
        shared = self._present[places.a] & self._present[places.b]
        ranks = [self._ranks(columns, shared) * shared for columns in places]
        codes = (first + np.arange(len(shared)))[:, None] * self._group_count
        codes = np.broadcast_to(codes if self._groups is None else codes + self._groups, shared.shape)
        for rows in (slice(start, start + _CELLS_AT_ONCE) for start in range(0, self._rows, _CELLS_AT_ONCE)):
            column_sets = [ColumnSet(_exact(each[:, rows])) for each in (shared, *ranks)]
            counts = None if self._counts is None else _exact(np.tile(self._counts[rows], len(shared)))
            sums.add(column_sets, counts, Codes(codes[:, rows].ravel(), count * self._group_count))

    def _heed_few_ranks(self, correlation: Correlation, places: Places) -> None:
        """With very few, the p-value is exact.

        With some more, it is no less than the observed pairing's share.
        """

        @cache
        def listed(column: int, beside: int, group: int) -> tuple[int, ...]:
            rows = slice(*self._edges[group : group + 2].tolist())
            shared = self._present[column, rows] & self._present[beside, rows]
            ranks = self._ranks(np.array([column]), shared[None], rows)[0, shared].astype(int)
            repeats = 1 if self._counts is None else self._counts[rows][shared].astype(int)
            return tuple(ranks.repeat(repeats).tolist())

        least = cache(lambda *key: least_p_value(listed(*key)))
        n, p_values = correlation.n, correlation.p_value
        correlation.of_ranks = n <= MOST_BOUNDED_ROWS
        # No pairing of columns that vary has a share over 1/n.
        doubtful = (n <= MOST_EXACT_ROWS) | (correlation.of_ranks & (p_values * n < 1))
        items = np.flatnonzero(doubtful & ~np.isnan(p_values))
        groups, pairs = np.divmod(items, len(places.a))
        alike = (self._patterns[places.a] == self._patterns[places.b])[pairs].tolist()
        for item, group, a, b, same in zip(
            items.tolist(), groups.tolist(), places.a[pairs].tolist(), places.b[pairs].tolist(), alike
        ):
            first, second = (a, a if same else b, group), (b, b if same else a, group)
            if n[item] <= MOST_EXACT_ROWS:
                p_values[item] = exact_p_value(listed(*first), listed(*second))
            else:
                p_values[item] = max(p_values[item], least(*first), least(*second))


def _exact(whole: "Floats | Mask") -> Exact:
    flat = whole.astype(float).ravel()
    return Exact.from_whole(flat, flat.max())


def sign_correlation(held: Held, places: Places) -> Correlation:
    """Its r is the share of the large wave's signs that agree, less the share that do not."""
    n, agree, disagree, *small = np.array(list(_sign_counts(held, places)), np.int64).T
    r = (agree - disagree) / np.where(agree + disagree > 0, agree + disagree, np.nan)
    waves = [agree, disagree, *small]
    return Correlation(
        n, r, np.full(len(n), np.nan), sign_tails(agree, disagree), np.zeros(len(n), bool), waves=waves
    )


def _sign_counts(held: Held, places: Places) -> Iterator[Sequence[int]]:
    for start, end in pairwise(held.edges.tolist()):
        counts = np.ones(end - start) if held.counts is None else held.counts[start:end]
        for a, b in zip(*places):
            x, y = held.columns[a][start:end], held.columns[b][start:end]
            both = ~(np.isnan(x) | np.isnan(y))
            x, y, weights = x[both], y[both], counts[both]
            large = _tally(_sides(x, weights) * _sides(y, weights), weights)
            # Frequencies have no order.
            small = (
                _tally(np.sign(np.diff(x)) * np.sign(np.diff(y)), weights[1:]) if held.counts is None else ()
            )
            yield int(weights.sum()), *large, *small


def _sides(values: Floats, weights: Floats) -> Floats:
    """Of the median, which lies between the two middle values."""
    if not weights.sum():
        return np.zeros(len(values))
    order = np.argsort(values)
    ranks = np.floor((weights.sum() + np.array([1, 2])) / 2)
    low, high = values[order[np.searchsorted(np.cumsum(weights[order]), ranks)]]
    return np.sign(np.sign(values - low) + np.sign(values - high))


def _tally(products: Floats, weights: Floats) -> tuple[int, int]:
    return int(weights[products > 0].sum()), int(weights[products < 0].sum())
