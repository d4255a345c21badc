"""In a column of labels that are all short numbers, 2 and 2.0 are one level, or one group."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from regcli.arrays import BigInts
from regcli.core.sums import Sums
from regcli.model.summary import Summary
from regcli.model.terms import Category
from regcli.reading.cells.labels import one_spelling

Item = TypeVar("Item")


def unified(summary: Summary) -> Summary:
    """Only the whole column shows whether that is so. So it is done last, and again after a merge."""
    labels: dict[Category | str, set[str]] = {c: set() for c in summary.model.categories if c.numeric}
    for term, levels in summary.columns:
        for category, level in zip(term.categories, levels):
            labels.get(category, set()).add(level)
    labels |= dict(zip(summary.by, map(set, zip(*summary.groups))))
    spellings = {}
    for owner, texts in labels.items():
        name = owner.name if isinstance(owner, Category) else owner
        mark = "," if name in summary.decimal_commas else "."
        if names := one_spelling(texts, mark, plainest=isinstance(owner, Category)):
            spellings[owner] = names
    return _added_up(replace(summary, spelled=summary, spellings=spellings)) if spellings else summary


def _added_up(summary: Summary) -> Summary:
    columns = _places(summary.column(*column) for column in summary.columns)
    groups = _places(map(summary.group_name, summary.groups))
    rows, last = list(groups.values()), len(summary.columns) + 1
    places = [[0], *([index + 1 for index in same] for same in columns.values()), [last]]
    matrix = summary.sums.matrix
    for axis, parts in enumerate((rows, places, places)):
        matrix = _added(matrix, parts, axis)
    return replace(
        summary,
        columns=list(columns),
        groups=list(groups),
        sums=Sums(matrix, [summary.sums.units[same[0]] for same in places], summary.sums.weight),
        n=_added(summary.n, rows),
        dropped=_added(summary.dropped, rows),
        log_weights=_added(summary.log_weights, rows),
    )


def _places(items: Iterable[Item]) -> dict[Item, list[int]]:
    places: dict[Item, list[int]] = {}
    for index, item in enumerate(items):
        places.setdefault(item, []).append(index)
    return places


def _added(array: BigInts, parts: Sequence[Sequence[int]], axis: int = 0) -> BigInts:
    if not parts:
        return array
    starts = np.cumsum([0, *map(len, parts[:-1])])
    return np.add.reduceat(array.take(np.concatenate(parts), axis), starts, axis)
