"""Exact sums of products of columns: all that a regression needs to know of its rows."""

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats, Ints
from regcli.core.exact import LIMB_BITS, ONE, Exact, common_unit

# Two 20-bit limbs and 2^13 rows fill the 53 bits of a double, and 2^22 rows stay inside an int64.
_ROWS_PER_PRODUCT = 1 << 53 - 2 * LIMB_BITS
_ROWS_PER_CARRY = 1 << 22
_LIMBS_AT_ONCE = 1 << 20
_FEW_PRODUCTS = 49


class Codes(NamedTuple):
    """A class for each row, numbered from zero, out of `count` classes known so far."""

    rows: Ints
    count: int  # type: ignore[assignment]

    def take(self, rows: "slice | Ints") -> "Codes":
        return Codes(self.rows[rows], self.count)


class ColumnSet(NamedTuple):
    """One column; or with `codes` a column per class, holding the values in its rows and zero in others."""

    values: Exact
    codes: Codes | None = None

    def take(self, rows: slice) -> "ColumnSet":
        return ColumnSet(self.values.take(rows), self.codes and self.codes.take(rows))


@dataclass(eq=False, repr=False)
class Sums:
    """For each group g, Σ w·a·b over columns a and b is matrix[g, a, b] · units[a] · units[b] · weight."""

    matrix: BigInts
    units: Sequence[Fraction]
    weight: Fraction = ONE

    @classmethod
    def from_fractions(cls, values: BigInts) -> "Sums":
        scale = math.lcm(*{value.denominator for value in values.flat})
        whole = np.frompyfunc(lambda value: value.numerator * (scale // value.denominator), 1, 1)
        return cls(whole(values), [ONE] * values.shape[1], Fraction(1, scale))

    def value(self, a: int, b: int, group: int = 0) -> Fraction:
        return _scaled(self.matrix[group, a, b], 1, (self.units[a], self.units[b], self.weight))

    def centred(self, a: int, b: int) -> Fraction:
        """S_ab, the sum of products about the means. Column 0 must be the constant."""
        matrix, units = self.matrix[0], (self.units[a], self.units[b], self.weight)
        return _scaled(matrix[a, b] * matrix[0, 0] - matrix[0, a] * matrix[0, b], matrix[0, 0], units)

    def mean(self, a: int) -> Fraction:
        constant = self.units[0]
        top, bottom = self.matrix[0, 0, a] * constant.denominator, self.matrix[0, 0, 0] * constant.numerator
        return _scaled(top, bottom, [self.units[a]])

    def columns(self, chosen: Sequence[int | None]) -> "Sums":
        """The sums of the chosen columns, in that order. None is a column of zeros."""
        index = np.array([column or 0 for column in chosen], int)
        matrix = self.matrix[:, index[:, None], index]
        if absent := [place for place, column in enumerate(chosen) if column is None]:
            matrix[:, absent, :] = matrix[:, :, absent] = 0
        return Sums(matrix, [self.units[column or 0] for column in chosen], self.weight)

    def groups(self, chosen: "Ints | slice") -> "Sums":
        return Sums(self.matrix[chosen], self.units, self.weight)


def _scaled(top: int, bottom: int, units: Sequence[Fraction]) -> Fraction:
    """Reduced only once, which is most of the cost of a product of fractions."""
    for unit in units:
        top, bottom = top * unit.numerator, bottom * unit.denominator
    return Fraction(top, bottom)


class _Counter:
    """A growing array of integers that may pass 64 bits."""

    def __init__(self, dimensions: int) -> None:
        self.low = self.high = np.zeros((0,) * dimensions, np.int64)
        self.rows = 0

    def room(self, shape: Sequence[int], rows: int) -> Ints:
        """The array to add to: at least this large, and able to take sums over this many rows."""
        if any(want > have for want, have in zip(shape, self.low.shape)):
            sizes = [
                max(want, have + have // 4) if want > have else have
                for want, have in zip(shape, self.low.shape)
            ]
            grown, old = np.zeros((2, *sizes), np.int64), tuple(map(slice, self.low.shape))
            grown[0][old], grown[1][old] = self.low, self.high
            self.low, self.high = grown
        self.rows += rows
        if self.rows > _ROWS_PER_CARRY:
            self.high += self.low >> 32
            self.low &= 0xFFFFFFFF
            self.rows = rows
        return self.low

    def total(self, shape: Sequence[int]) -> BigInts:
        self.room(shape, 0)
        part = tuple(map(slice, shape))
        low = self.low[part].astype(object)
        return low + (self.high[part].astype(object) << 32) if self.high.any() else low


class _Slot(NamedTuple):
    """A limb of a set of columns. Limbs of one slot have the same place value in every chunk."""

    column_set: int
    numerator: int
    denominator: int
    place: int

    def in_units(self, unit: Fraction, weight: Fraction = ONE) -> int:
        """The place value, as a multiple of unit · weight."""
        top = self.numerator * unit.denominator * weight.denominator << self.place * LIMB_BITS
        return top // (self.denominator * unit.numerator * weight.numerator)


def _slots(index: int, values: Exact) -> list[_Slot]:
    numerator, denominator = values.unit.as_integer_ratio()
    return [_Slot(index, numerator, denominator, place) for place in range(len(values.limbs))]


def _limbs(index: int, values: Exact) -> Iterator[tuple[_Slot, Floats]]:
    return zip(_slots(index, values), values.limbs)


class Accumulator:
    """Adds chunks, from any thread and in any order, to the same Sums."""

    def __init__(self, column_sets: int) -> None:
        self._lock = threading.Lock()
        self._widths = [1] * column_sets
        self._groups = 1
        self._units: list[set[Fraction]] = [set() for _ in range(column_sets)]
        self._weight_units: set[Fraction] = set()
        self._slots: tuple[dict[_Slot, int], dict[_Slot, int]] = {}, {}
        self._plain = _Counter(2)
        self._coded: dict[tuple[_Slot, _Slot], _Counter] = {}

    def add(
        self, column_sets: Sequence[ColumnSet], weights: Exact | None = None, groups: Codes | None = None
    ) -> None:
        right = [column_set.values for column_set in column_sets]
        if not right[0].rows:
            return
        left = right if weights is None else [values * weights for values in right]
        with self._lock:
            self._weight_units.add(weights.unit if weights else ONE)
            self._groups = max(self._groups, groups.count if groups else 1)
            for index, column_set in enumerate(column_sets):
                self._units[index].add(column_set.values.unit)
                self._widths[index] = max(
                    self._widths[index], column_set.codes.count if column_set.codes else 1
                )
        plain = [index for index, column_set in enumerate(column_sets) if not groups and not column_set.codes]
        if plain:
            self._add_plain(plain, left, right)
        if len(plain) < len(column_sets):
            self._add_coded(column_sets, left, groups)

    def _add_plain(self, plain: Sequence[int], left: Sequence[Exact], right: Sequence[Exact]) -> None:
        """All pairs of columns that have no classes, as one matrix product."""
        rows = right[0].rows
        total: Any = 0
        # As many rows at once as stay in the cache.
        limbs = sum(len(right[index].limbs) for index in plain)
        step = max(_LIMBS_AT_ONCE // limbs // _ROWS_PER_PRODUCT, 1) * _ROWS_PER_PRODUCT
        for part in (slice(start, start + step) for start in range(0, rows, step)):
            b = _stacked([right[index].limbs[:, part] for index in plain])
            a = b if left is right else _stacked([left[index].limbs[:, part] for index in plain])
            # With so few limbs, BLAS would spend longer packing the matrices than multiplying them.
            products = (
                np.vecdot(a[:, :, None], b[:, None]) if a.shape[1] * b.shape[1] <= _FEW_PRODUCTS else a @ b.mT
            )
            total += products.astype(np.int64).sum(axis=0)
        with self._lock:
            places = [
                [known.setdefault(slot, len(known)) for index in plain for slot in _slots(index, side[index])]
                for known, side in zip(self._slots, (left, right))
            ]
            self._plain.room([len(known) for known in self._slots], rows)[
                np.array(places[0])[:, None], places[1]
            ] += total

    def _add_coded(
        self, column_sets: Sequence[ColumnSet], left: Sequence[Exact], groups: Codes | None
    ) -> None:
        """The other pairs, scattered by class and group, so that many classes cost no more than few."""
        for a, first in enumerate(column_sets):
            for b, second in enumerate(column_sets[a:], a):
                axes = [groups, first.codes, second.codes]
                if not any(axes):
                    continue
                shape = [axis.count if axis else 1 for axis in axes]
                cells: dict[tuple[int, ...], Ints] = {}
                for (slot_a, limb_a), (slot_b, limb_b) in product(
                    _limbs(a, left[a]), _limbs(b, second.values)
                ):
                    products = (limb_a * limb_b).astype(np.int64)
                    with self._lock:
                        if (slot_a, slot_b) not in self._coded:
                            self._coded[slot_a, slot_b] = _Counter(3)
                        sums = self._coded[slot_a, slot_b].room(shape, len(products))
                        if sums.strides not in cells:
                            cells[sums.strides] = _cell_numbers(axes, sums)
                        np.add.at(sums.reshape(-1), cells[sums.strides], products)

    def finish(self, widths: Sequence[int] = (), groups: int = 1) -> Sums:
        """The sums, with each set's columns side by side. There may be classes that no row reached."""
        widths = list(map(max, self._widths, widths or self._widths))
        groups = max(groups, self._groups)
        starts = [0, *accumulate(widths)]
        units = [common_unit(seen) for seen in self._units]
        weight = common_unit(self._weight_units)
        matrix = np.zeros((groups, starts[-1], starts[-1]), object)

        def multiple(slot: _Slot, weighted: bool) -> int:
            return slot.in_units(units[slot.column_set], weight if weighted else ONE)

        plain = self._plain.total([len(known) for known in self._slots])
        for known, weighted in zip(self._slots, (True, False)):
            gathered = np.zeros((starts[-1], plain.shape[1]), object)
            for slot, row in zip(known, plain):
                gathered[starts[slot.column_set]] += row * multiple(slot, weighted)
            plain = gathered.T
        matrix[0] = plain
        while self._coded:
            (slot_a, slot_b), counter = self._coded.popitem()
            a, b = slot_a.column_set, slot_b.column_set
            total = counter.total([groups, widths[a], widths[b]])
            total *= multiple(slot_a, True) * multiple(slot_b, False)
            matrix[:, starts[a] : starts[a + 1], starts[b] : starts[b + 1]] += total
        for row in range(1, starts[-1]):
            matrix[:, row, :row] = matrix[:, :row, row]
        return Sums(matrix, [unit for unit, width in zip(units, widths) for _ in range(width)], weight)


class ClassTotals:
    """Each class's weighted total of each column. It takes chunks from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counters: dict[_Slot, _Counter] = {}

    def add(self, column_sets: Sequence[ColumnSet], weights: Exact | None, classes: Codes) -> None:
        for index, (values, codes) in enumerate(column_sets):
            for slot, limb in _limbs(index, values if weights is None else values * weights):
                whole = limb.astype(np.int64)
                with self._lock:
                    counter = self._counters.setdefault(slot, _Counter(2))
                    totals = counter.room([classes.count, codes.count if codes else 1], len(whole))
                    np.add.at(totals.reshape(-1), _cell_numbers([classes, codes], totals), whole)

    def of(self, classes: Ints, columns: Sequence[Sequence[int]], like: Sums) -> BigInts:
        """As the first row of such sums would be, for each class.

        `columns` are the places there of each set's.
        """
        totals = np.zeros((len(classes), len(like.units)), object)
        for slot, counter in self._counters.items():
            places = columns[slot.column_set]
            counter.room([classes.max() + 1, len(places)], 0)
            low, high = (each[classes, : len(places)].astype(object) for each in (counter.low, counter.high))
            multiple = slot.in_units(like.units[places[0]] * like.units[0], like.weight)
            for place, column in zip(places, ((low + (high << 32)) * multiple).T):
                totals[:, place] += column
        return totals


def _stacked(columns: Sequence[Floats]) -> Floats:
    """All the limbs, as a matrix for each run of rows that is short enough to be summed exactly."""
    count, rows = sum(map(len, columns)), columns[0].shape[1]
    runs = -(-rows // _ROWS_PER_PRODUCT)
    matrix = np.empty((count, -(-rows // runs) * runs))
    matrix[:, rows:] = 0
    np.concatenate(columns, out=matrix[:, :rows])
    return matrix.reshape(count, runs, -1).transpose(1, 0, 2)


def _cell_numbers(axes: Sequence[Codes | None], array: Ints) -> Ints:
    steps = [stride // array.itemsize for stride in array.strides]
    parts = [axis.rows * np.int64(step) for axis, step in zip(axes, steps) if axis]
    return sum(parts[1:], parts[0])
