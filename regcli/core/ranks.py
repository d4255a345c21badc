"""Ranks, and the exact distribution of Spearman's coefficient."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from regcli.arrays import Floats, Ints, Mask

MOST_EXACT_ROWS = 9
# Beyond this, 1/n! is too small for a double.
MOST_BOUNDED_ROWS = 170


def tie_codes(values: "Floats | Ints") -> Ints:
    """Each row's place among the distinct values, from zero. Every NaN is distinct, and comes last."""
    order = np.argsort(values)
    ordered = values[order]
    rises = ordered[1:] != ordered[:-1]
    del ordered
    codes = np.zeros(len(values), np.min_scalar_type(len(values)))
    codes[order[1:]] = np.cumsum(rises, dtype=codes.dtype)
    return codes


def twice_ranks(ties: Ints, counts: "Floats | Mask") -> Floats:
    """For each column of tie codes, whose rows stand so many times each.

    Rows that tie share their mean rank.
    """
    places = ties + np.arange(len(ties))[:, None] * ties.shape[1]
    sizes = np.bincount(places.ravel(), counts.ravel(), ties.size).reshape(ties.shape)
    ranks = np.cumsum(sizes, axis=1, dtype=float)
    ranks *= 2
    ranks -= sizes - 1
    return ranks.take(places)


def exact_p_value(a: Sequence[int], b: Sequence[int]) -> float:
    """For twice the ranks of a few rows: the share of all pairings whose correlation is as strong."""
    pairings = _pairings(tuple(sorted(a)), tuple(sorted(b)))
    centre = len(a) * (len(a) + 1) ** 2
    distance = abs(sum(first * second for first, second in zip(a, b)) - centre)
    return int(pairings[np.abs(np.arange(len(pairings)) - centre) >= distance].sum()) / math.factorial(len(a))


def least_p_value(ranks: Sequence[int]) -> float:
    """The observed pairing is one of n!, as is each that swaps tied rows or, with no ties, its reverse."""
    alike = math.prod(map(math.factorial, Counter(ranks).values()))
    return max(alike, 2) / math.factorial(len(ranks))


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
