"""Which of a fit's groups each row is in."""

from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from regcli.arrays import Ints
from regcli.design.rows import Rows
from regcli.estimate.model_sums import ModelSums
from regcli.lazy import lazy
from regcli.reading.cells.labels import short_number
from regcli.reading.dataset import Reducer

Partial = TypeVar("Partial")
Value = TypeVar("Value")


class GroupFinder:
    """For the rows of one design. Places are in the fit's order; -1 is for a group that it lacks."""

    def __init__(self, sums: ModelSums) -> None:
        self._sums = sums
        self._places = {group: index for index, group in enumerate(sums.groups)}
        self._order = np.empty(0, int)

    def __call__(self, rows: Rows) -> "Ints | int":
        if rows.groups is None:
            return 0
        if len(order := self._order) < rows.groups.count:
            self._order = order = np.append(order, list(map(self.place_of, rows.design.groups[len(order) :])))
        return order.take(rows.groups.rows)

    def place_of(self, group: tuple[str, ...]) -> int:
        place = self._places.get(self._sums.group_name(group))
        return self._by_number.get(self._numbers(group), -1) if place is None else place

    def _numbers(self, group: tuple[str, ...]) -> tuple[str, ...]:
        """New rows may spell a group's number in another way."""
        labels = zip(self._sums.by, group)
        return tuple(
            label if name in self._sums.declared else short_number(label) or label for name, label in labels
        )

    @lazy
    def _by_number(self) -> dict[tuple[str, ...], int]:
        places = {self._numbers(group): index for group, index in self._places.items()}
        return places if len(places) == len(self._places) else {}


class OneGroup(Generic[Partial, Value]):
    """Gives a reducer the rows of one group, as if there were no others."""

    def __init__(self, reducer: Reducer[Rows, Partial, Value], sums: ModelSums, place: int) -> None:
        self._reducer, self._groups, self._place = reducer, GroupFinder(sums), place
        self.merge, self.value = reducer.merge, reducer.value

    def add(self, rows: Rows) -> Partial:
        own = rows.only(np.flatnonzero(self._groups(rows) == self._place))
        return self._reducer.add(replace(own, chunk_groups=None))
