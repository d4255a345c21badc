"""Correlations of columns in memory: of their ranks, and of their signs."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from regcli.arrays import Floats
from regcli.core.correlation import Correlation, Pairs, PairSums, Waves
from regcli.core.numbers import Scaled
from regcli.core.ranks import MOST_BOUNDED_ROWS, mid_ranks
from regcli.reading.threads import in_order

_ROWS_PER_CHUNK = 1 << 16
Places = Sequence[tuple[int, int]]


def spearman_pairs(columns: list[Floats], counts: "Floats | None", places: Places, partial: bool) -> Pairs:
    """Each column is given up as it is ranked."""

    def ranked(column: Floats) -> Floats:
        return mid_ranks(column, np.argsort(column)[: np.count_nonzero(~np.isnan(column))], counts)

    ranks = list(in_order(ranked, (columns.pop(0) for _ in range(len(columns)))))
    pairs = dict(_rank_correlations(ranks, counts, places, partial))
    # Where two columns lack different rows, the rows that they share are ranked again.
    gaps = [np.isnan(column) for column in ranks]
    for a, b in places:
        if (gaps[a] != gaps[b]).any():
            shared = [ranked(np.where(gaps[a] | gaps[b], np.nan, ranks[index])) for index in (a, b)]
            pairs[a, b] = _rank_correlations(shared, counts, [(0, 1)], False)[0, 1]
    return pairs


def _rank_correlations(
    ranks: Sequence[Floats], counts: "Floats | None", places: Places, partial: bool
) -> Pairs:
    sums = PairSums(len(ranks))
    for start in range(0, len(ranks[0]), _ROWS_PER_CHUNK):
        rows = slice(start, start + _ROWS_PER_CHUNK)
        sums.add([Scaled(column[rows]) for column in ranks], None if counts is None else Scaled(counts[rows]))
    (pairs,) = sums.pairs(places, partial)
    totals = [np.sum(~np.isnan(column) * (1 if counts is None else counts)) for column in ranks]
    listed: dict[int, list[int]] = {}

    def every_rank(place: int) -> list[int]:
        if place not in listed:
            present = ~np.isnan(ranks[place])
            repeats = 1 if counts is None else counts[present].astype(int)
            listed[place] = np.repeat(ranks[place][present], repeats).astype(int).tolist()
        return listed[place]

    alike = [
        (a, b)
        for (a, b), pair in pairs.items()
        if pair.n <= MOST_BOUNDED_ROWS and pair.n == totals[a] == totals[b] and not pair.given
    ]
    return {**pairs, **{(a, b): pairs[a, b]._replace(ranks=(every_rank(a), every_rank(b))) for a, b in alike}}


def sign_pairs(columns: Sequence[Floats], counts: "Floats | None", places: Places) -> Pairs:
    return {(a, b): _by_signs(columns[a], columns[b], counts) for a, b in places}


def _by_signs(x: Floats, y: Floats, counts: "Floats | None") -> Correlation:
    """Its r is the share of the large wave's signs that agree, less the share that do not."""
    both = ~(np.isnan(x) | np.isnan(y))
    x, y, weights = x[both], y[both], np.ones(np.count_nonzero(both)) if counts is None else counts[both]
    large = _tally(_sides(x, weights) * _sides(y, weights), weights)
    # Frequencies have no order.
    small = _tally(np.sign(np.diff(x)) * np.sign(np.diff(y)), weights[1:]) if counts is None else None
    lead, total = large[0] - large[1], sum(large)
    squared = Fraction(lead, total) ** 2 if total else None
    return Correlation(int(weights.sum()), squared, -1 if lead < 0 else 1, waves=Waves(large, small))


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
