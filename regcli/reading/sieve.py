"""Choosing rows by a condition on their cells."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from regcli.arrays import Arrow, Floats, Ints, Mask
from regcli.core.numbers import Numbers
from regcli.reading.columns import Column
from regcli.words.phrase import Phrase


class Condition(Protocol):
    """It needs some columns as `numbers` and some as `labels`. One that is `pinned` is left one value.

    A row is kept if a gap in the `excused` column leaves the matter open.
    """

    numbers: tuple[str, ...]
    labels: tuple[str, ...]
    pinned: tuple[str, ...]
    excused: str

    def holds(
        self, numbers: Mapping[str, Numbers], labels: Mapping[str, Arrow], typed: bool, rows: int
    ) -> Floats:
        """1 or 0 for each row; NaN where a missing value leaves it open."""

    def check(self, rows_kept: int) -> None:
        """After a whole pass: raise if it cannot have been meant."""

    def notices(self) -> list[Phrase]: ...


class Sifted(NamedTuple):
    """Rows left `undecided` by a missing value are `rejected` too.

    Those left so by a bad cell are `faulty`.
    """

    rejected: Mask
    undecided: Ints
    faulty: Ints


class Sieve(NamedTuple):
    """A condition, with its columns in one sheet."""

    condition: Condition
    numbers: Mapping[str, Column]
    labels: Mapping[str, Column]

    def sift(
        self,
        numbers: Mapping[str, Numbers],
        labels: Mapping[str, Arrow],
        bad: Sequence["Ints | None"],
        typed: bool,
        rows: int,
    ) -> Sifted:
        """`bad` are the rows of each column of numbers whose cell is none."""
        holds = self.condition.holds(numbers, labels, typed, rows)
        rejected, undecided = holds != 1, np.flatnonzero(np.isnan(holds))
        if not (spoilt := [each for each in bad if each is not None]):
            return Sifted(rejected, undecided, undecided[:0])
        faulty = np.isin(undecided, np.concatenate(spoilt))
        rejected[undecided[faulty]] = False
        return Sifted(rejected, undecided[~faulty], undecided[faulty])
