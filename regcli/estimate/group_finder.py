"""Which of a fit's groups each row is in."""

from dataclasses import replace

import numpy as np

from regcli.arrays import Ints
from regcli.design.rows import Rows
from regcli.estimate.model_sums import ModelSums
from regcli.lazy import lazy
from regcli.reading.cells.labels import short_number


class GroupFinder:
    """For the rows of one design. Places are in the fit's order; -1 is for a group that it lacks."""

    def __init__(self, sums: ModelSums) -> None:
        self._sums = sums
        self._places = {group: index for index, group in enumerate(sums.groups)}
        self._order = np.empty(0, int)

    def __call__(self, rows: Rows) -> "Ints | int":
        if rows.groups is None:
            return 0
        # Threads share the order, so it is replaced whole and never changed in place.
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


class RowsByGroup:
    """A reducer that holds the rows of each group, as if there were no others."""

    def __init__(self, sums: ModelSums) -> None:
        self._groups = GroupFinder(sums)
        self._held = [list[Rows]() for _ in sums.groups]

    def add(self, rows: Rows) -> list[tuple[int, Rows]]:
        groups = np.asarray(self._groups(rows))
        order = np.argsort(groups, kind="stable")
        places, starts = np.unique(groups[order], return_index=True)
        pieces = (replace(rows.only(own), chunk_groups=None) for own in np.split(order, starts[1:]))
        return list(zip(places.tolist(), pieces))

    def merge(self, part: list[tuple[int, Rows]]) -> None:
        for place, rows in part:
            self._held[place].append(rows)

    def value(self) -> list[list[Rows]]:
        return self._held
