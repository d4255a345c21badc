"""The rows of a fit, stored in the orthonormal coordinates of its design.

There, doubles are enough for Newton's method, even with a timestamp as x.
"""

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.families import FAMILIES
from regcli.core.residual_tests import GOLDEN_RATIO
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.reading.bytes.spool import Spool
from regcli.threads import in_order

Part = TypeVar("Part")

_ROWS_FOR_A_START = 30_000


class Block(NamedTuple):
    """`coordinates` has a column for each row. Any other but `y` may be one number for them all."""

    coordinates: Floats
    y: Floats
    trials: Any
    offsets: Any
    counts: Any
    groups: "Ints | int"

    @classmethod
    def joined(cls, blocks: "Sequence[Block]") -> "Block":
        return cls(*(np.concatenate(each, axis=-1) if np.ndim(each[0]) else each[0] for each in zip(*blocks)))

    def take(self, rows: "Ints | Mask") -> "Block":
        return Block(*(each[..., rows] if np.ndim(each) else each for each in self))  # type: ignore[index, arg-type]

    def total(self, values: Any, groups: int) -> Floats:
        """By group, with each row as often as it is counted."""
        values = np.broadcast_to(values * self.counts, len(self.y))
        return (
            values.sum(keepdims=True)
            if isinstance(self.groups, int)
            else np.bincount(self.groups, values, groups).astype(float)
        )


class GroupTotals(NamedTuple):
    """By group. `exposure` is the sum of e^offset."""

    events: Floats
    trials: Floats
    exposure: Floats
    saturated: Floats
    constants: Floats


def offsets_of(rows: Rows) -> "Floats | float":
    offset = rows.design.model.offset
    return rows.values(offset) if offset else 0.0


def trials_of(rows: Rows) -> "Floats | float":
    name = rows.design.model.trials
    return rows.numbers[name].values if name else 1.0


def _checked_response(rows: Rows) -> Floats:
    model, trials = rows.design.model, trials_of(rows)
    y = rows.values(model.response)
    key = "counted" if model.family == "poisson" else "events" if model.trials else "binary"
    wrong = (y < 0) | (y != np.rint(y))
    if model.family == "logistic":
        wrong |= (y > trials) | (trials != np.rint(trials))
    if wrong.any():
        row, name = int(wrong.argmax()), model.response_name
        own = float(np.broadcast_to(trials, len(y))[row])
        raise DataError(
            f"family.{key}", place=rows.place(row, name), value=float(y[row]), trials=own, name=name
        )
    return y


class Observations:
    """A reducer. Of a long table it also holds a few rows, whose fit is a good start."""

    def __init__(self, base: FittedModel) -> None:
        assert base.model.family
        self._model, self.family = base.model, FAMILIES[base.model.family]
        self._evaluator = Evaluator(base, base.require_origin().design, coordinates=True)
        self._groups = len(base.sums.n)
        self._share = _ROWS_FOR_A_START / max(base.sums.account.used, 1)
        self._totals = np.zeros((len(GroupTotals._fields), self._groups))
        self._spool, self.few = Spool(), list[Block]()

    def add(self, rows: Rows) -> tuple[list[bytes], list[Block], Floats]:
        counts = 1.0 if rows.counts is None else rows.counts
        columns = (
            _checked_response(rows),
            trials_of(rows),
            offsets_of(rows),
            counts,
            self._evaluator.groups(rows),
        )
        stored, few, totals = [], [], np.zeros(self._totals.shape)
        for part, outputs in self._evaluator.slices(rows):
            block = Block(outputs[2:], *(each[part] if np.ndim(each) else each for each in columns))  # type: ignore[index, arg-type]
            stored.append(pickle.dumps(block, pickle.HIGHEST_PROTOCOL))
            totals += self._totals_of(block)
            if self._share < 0.25 and self._groups == 1:
                places = np.arange(len(block.y), dtype=np.uint64) * GOLDEN_RATIO
                few.append(block.take(np.flatnonzero(places < np.uint64(self._share * 2**64))))
        return stored, few, totals

    def _totals_of(self, block: Block) -> Floats:
        with np.errstate(over="ignore"):
            values = [block.y, block.trials, np.exp(block.offsets), 0, 0]
        if self._model.family == "poisson" or self._model.trials:
            values[3:] = (
                self.family.saturated(block.y, block.trials),
                self.family.constants(block.y, block.trials),
            )
        return np.array([block.total(each, self._groups) for each in values])

    def merge(self, part: tuple[list[bytes], list[Block], Floats]) -> None:
        stored, few, totals = part
        for block in stored:
            self._spool.append([block])
        if few:
            self.few.append(Block.joined(few))
        self._totals += totals

    def value(self) -> "Observations":
        return self

    @property
    def totals(self) -> GroupTotals:
        return GroupTotals(*self._totals)

    def map(self, work: Callable[[Block], Part]) -> Iterator[Part]:
        return in_order(lambda stored: work(pickle.loads(stored)), self._spool)
