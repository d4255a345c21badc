"""In a column of labels that are all short numbers, 2 and 2.0 are one level, or one group.

So are True and TRUE in a category or among clusters. Groups are listed, so there the difference shows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from regcli.arrays import BigInts, Ints
from regcli.core.sums import Sums
from regcli.design.terms import Category
from regcli.estimate.model_sums import ModelSums
from regcli.reading.cells.labels import Levels, one_case, one_spelling
from regcli.reading.dataset import Dataset

Item = TypeVar("Item")


def unified(sums: ModelSums) -> ModelSums:
    """Only the whole column shows whether that is so. So it is done last, and again after a merge."""
    labels: dict[Category | str, set[str]] = {c: set() for c in sums.model.categories}
    for term, levels in sums.columns:
        for category, level in zip(term.categories, levels):
            labels[category].add(level)
    labels |= {
        name: set(texts) for name, texts in zip(sums.by, zip(*sums.groups)) if name not in sums.declared
    }
    spellings = {}
    for owner, texts in labels.items():
        name = owner.name if isinstance(owner, Category) else owner
        mark = "," if name in sums.decimal_commas else "."
        if isinstance(owner, Category):
            names = one_spelling(texts, mark, plainest=True) if owner.numeric else one_case(texts)
        else:
            names = one_spelling(texts, mark, plainest=False)
        if names:
            spellings[owner] = names
    return _added_up(replace(sums, spelled=sums, spellings=spellings)) if spellings else sums


def _added_up(sums: ModelSums) -> ModelSums:
    columns = _places(sums.column(*column) for column in sums.columns)
    groups = _places(map(sums.group_name, sums.groups))
    rows, last = list(groups.values()), len(sums.columns) + 1
    places = [[0], *([index + 1 for index in same] for same in columns.values()), [last]]
    matrix = sums.products.matrix
    for axis, parts in enumerate((rows, places, places)):
        matrix = _added(matrix, parts, axis)
    return replace(
        sums,
        columns=list(columns),
        groups=list(groups),
        products=Sums(matrix, [sums.products.units[same[0]] for same in places], sums.products.weight),
        n=_added(sums.n, rows),
        dropped=_added(sums.dropped, rows),
        log_weights=_added(sums.log_weights, rows),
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


def level_numbers(levels: Levels, data: Dataset, name: str) -> Ints:
    """For each code, a number that it shares with any other spelling of the same level."""
    labels = levels.labels
    spellings = (
        {}
        if levels.only_typed and data.is_text(name)
        else one_spelling(labels, levels.mark, plainest=True) or one_case(labels)
    )
    if not spellings:
        return np.arange(len(labels))
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(spellings.get(label, label), len(numbers)) for label in labels])
