"""Ranks, and the exact distribution of Spearman's coefficient."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from regcli.arrays import Floats, Ints

MOST_EXACT_ROWS = 9
# Beyond this, 1/n! is too small for a double.
MOST_BOUNDED_ROWS = 170


def mid_ranks(values: Floats, order: Ints, counts: "Floats | None") -> Floats:
    """Twice the ranks of the rows in `order`, which sorts them; ties share the mean. Other rows get NaN."""
    ordered = values[order]
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))[: len(order)]
    del ordered
    edges = np.append(starts, len(order))
    below = edges if counts is None else np.concatenate([[0], np.cumsum(counts[order])])[edges]
    ranks = np.full(len(values), np.nan)
    ranks[order] = np.repeat(below[:-1] + below[1:] + 1.0, np.diff(edges))
    return ranks


def exact_p_value(a: Sequence[int], b: Sequence[int]) -> float:
    """For twice the ranks of a few rows: the share of all pairings whose correlation is as strong."""
    pairings = _pairings(tuple(sorted(a)), tuple(sorted(b)))
    centre = len(a) * (len(a) + 1) ** 2
    distance = abs(sum(first * second for first, second in zip(a, b)) - centre)
    return int(pairings[np.abs(np.arange(len(pairings)) - centre) >= distance].sum()) / math.factorial(len(a))


def least_p_value(a: Sequence[int], b: Sequence[int]) -> float:
    """The observed pairing is one of n!, as is each that swaps tied rows or, with no ties, its reverse."""
    alike = max(math.prod(map(math.factorial, Counter(ranks).values())) for ranks in (a, b))
    return max(alike, 2) / math.factorial(len(a))


@lru_cache(maxsize=256)
def _pairings(a: tuple[int, ...], b: tuple[int, ...]) -> Ints:
    """How many pairings have each sum of products.

    Row `taken` counts those of the first a with that set of b.
    """
    size = sum(first * second for first, second in zip(a, b)) + 1
    counts = np.zeros((1 << len(a), size), np.int32)
    counts[0, 0] = 1
    sets = np.arange(len(counts))
    for step, first in enumerate(a):
        reached = sets[np.bitwise_count(sets) == step]
        for place, second in enumerate(b):
            free, product = reached[reached >> place & 1 == 0], first * second
            counts[free | 1 << place, product:] += counts[free, : size - product]
    return counts[-1]
