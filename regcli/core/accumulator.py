"""Adding up the products of limbs, chunk by chunk and without error."""

import threading
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats, Ints
from regcli.core.exact import LIMB_BITS, ONE, Exact, common_unit
from regcli.core.rounding import exponent
from regcli.core.sums import Codes, ColumnSet, Sums

# Two 20-bit limbs and 2^13 rows fill the 53 bits of a double, and 2^22 rows stay inside an int64.
_ROWS_PER_PRODUCT = 1 << 53 - 2 * LIMB_BITS
_ROWS_PER_CARRY = 1 << 22
_LIMBS_AT_ONCE = 1 << 20
_FEW_PRODUCTS = 49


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
            grown = np.zeros((2, *sizes), np.int64)
            old = tuple(map(slice, self.low.shape))
            grown[0][old], grown[1][old] = self.low, self.high
            self.low, self.high = grown
        self.rows += rows
        if self.rows > _ROWS_PER_CARRY:
            self.high += self.low >> 32
            self.low &= 0xFFFFFFFF
            self.rows = rows
        return self.low

    def total(self, part: Any) -> BigInts:
        """Of the part that an index picks."""
        low, high = self.low[part].astype(object), self.high[part]
        return low + (high.astype(object) << 32) if high.any() else low


class _LimbSlot(NamedTuple):
    """A limb of a set of columns. Equal ones have the same place value in every chunk."""

    column_set: int
    numerator: int
    denominator: int
    place: int

    def in_units(self, unit: Fraction, weight: Fraction = ONE) -> int:
        """The place value, as a multiple of unit · weight."""
        top = self.numerator * unit.denominator * weight.denominator << self.place * LIMB_BITS
        return top // (self.denominator * unit.numerator * weight.numerator)


def _slots(index: int, values: Exact) -> list[_LimbSlot]:
    numerator, denominator = values.unit.as_integer_ratio()
    return [_LimbSlot(index, numerator, denominator, place) for place in range(len(values.limbs))]


def _limbs(index: int, values: Exact) -> Iterator[tuple[_LimbSlot, Floats]]:
    return zip(_slots(index, values), values.limbs)


class Accumulator:
    """Adds chunks, from any thread and in any order, to the same Sums.

    With `leading`, only the products that involve so many of the first sets are kept, as rows of the matrix.
    """

    def __init__(self, column_sets: int, leading: int | None = None) -> None:
        self._leading = leading or column_sets
        self._lock = threading.Lock()
        self._widths = [1] * column_sets
        self._groups = 1
        # For each set, the units of its chunks and the most limbs that each came with.
        self._units: list[dict[Fraction, int]] = [{} for _ in range(column_sets)]
        self._weight_units: set[Fraction] = set()
        self._slots: tuple[dict[_LimbSlot, int], dict[_LimbSlot, int]] = {}, {}
        self._plain = _Counter(2)
        self._coded: dict[tuple[_LimbSlot, _LimbSlot], _Counter] = {}

    def add(
        self, column_sets: Sequence[ColumnSet], weights: Exact | None = None, groups: Codes | None = None
    ) -> None:
        right = [column_set.values for column_set in column_sets]
        if not right[0].rows:
            return
        left = right if weights is None else [values * weights for values in right[: self._leading]]
        with self._lock:
            self._weight_units.add(weights.unit if weights else ONE)
            self._groups = max(self._groups, groups.count if groups else 1)
            for index, column_set in enumerate(column_sets):
                values, units = column_set.values, self._units[index]
                units[values.unit] = max(units.get(values.unit, 0), len(values.limbs))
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
        leading = [index for index in plain if index < self._leading]
        total: Any = 0
        # As many rows at once as stay in the cache.
        limbs = sum(len(right[index].limbs) for index in plain)
        step = max(_LIMBS_AT_ONCE // limbs // _ROWS_PER_PRODUCT, 1) * _ROWS_PER_PRODUCT
        for part in (slice(start, start + step) for start in range(0, rows, step)):
            b = _stacked([right[index].limbs[:, part] for index in plain])
            same = left is right and leading == plain
            a = b if same else _stacked([left[index].limbs[:, part] for index in leading])
            # With so few limbs, BLAS would spend longer packing the matrices than multiplying them.
            products = (
                np.vecdot(a[:, :, None], b[:, None]) if a.shape[1] * b.shape[1] <= _FEW_PRODUCTS else a @ b.mT
            )
            total += products.sum(axis=0, dtype=np.int64)
        with self._lock:
            above = _places(
                self._slots[0], [slot for index in leading for slot in _slots(index, left[index])]
            )
            across = _places(
                self._slots[1], [slot for index in plain for slot in _slots(index, right[index])]
            )
            sums = self._plain.room([len(known) for known in self._slots], rows)
            sums[_block(above, across)] += total

    def _add_coded(
        self, column_sets: Sequence[ColumnSet], left: Sequence[Exact], groups: Codes | None
    ) -> None:
        """The other pairs, scattered by class and group, so that many classes cost no more than few."""
        for a, first in enumerate(column_sets[: self._leading]):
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

    def spans(self) -> list[int]:
        """For each set, at least how many bits lie between its largest value and its unit."""
        spans = []
        for seen in self._units:
            common = common_unit(seen)
            tops = (exponent(abs(unit) / common) + (limbs - 1) * LIMB_BITS for unit, limbs in seen.items())
            spans.append(max(tops, default=0))
        return spans

    def finish(self, widths: Sequence[int] = (), groups: int = 1) -> Sums:
        """The sums, with each set's columns side by side. There may be classes that no row reached.

        It is called once: the counters are given up as they are read, to make room for the big integers.
        """
        widths = list(map(max, self._widths, widths or self._widths))
        groups = max(groups, self._groups)
        starts = [0, *accumulate(widths)]
        units = [common_unit(seen) for seen in self._units]
        weight = common_unit(self._weight_units)
        matrix = np.zeros((groups, starts[self._leading], starts[-1]), object)

        def multiple(slot: _LimbSlot, weighted: bool) -> int:
            return slot.in_units(units[slot.column_set], weight if weighted else ONE)

        # A row for each limb of the left factors, then for each of their columns, and likewise across.
        left, right = self._slots
        plain = self._plain.total((slice(len(left)), slice(len(right))))
        for slots, weighted, count in ((left, True, matrix.shape[1]), (right, False, matrix.shape[2])):
            targets = [starts[slot.column_set] for slot in slots]
            plain = _combined(plain, targets, [multiple(slot, weighted) for slot in slots], count).T
        matrix[0] = plain
        while self._coded:
            (slot_a, slot_b), counter = self._coded.popitem()
            a, b = slot_a.column_set, slot_b.column_set
            shape = groups, widths[a], widths[b]
            counter.room(shape, 0)
            block = matrix[:, starts[a] : starts[a + 1], starts[b] : starts[b + 1]]
            _add_multiple(
                block,
                counter.total(tuple(map(slice, shape))),
                multiple(slot_a, True) * multiple(slot_b, False),
            )
        for row in range(1, matrix.shape[1]):
            matrix[:, row, :row] = matrix[:, :row, row]
        return Sums(matrix, [unit for unit, width in zip(units, widths) for _ in range(width)], weight)


class ClassTotals:
    """Each class's weighted total of each column. It takes chunks from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counters: dict[_LimbSlot, _Counter] = {}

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
            multiple = slot.in_units(like.units[places[0]] * like.units[0], like.weight)
            for place, column in zip(places, counter.total((classes, slice(len(places)))).T):
                _add_multiple(totals[:, place], column, multiple)
        return totals


def _places(known: dict[_LimbSlot, int], slots: Sequence[_LimbSlot]) -> list[int]:
    return [known.setdefault(slot, len(known)) for slot in slots]


def _block(rows: list[int], columns: list[int]) -> Any:
    """An index. Slices are several times as fast, and will do while every chunk has the same limbs."""
    runs = [range(places[0], places[0] + len(places)) for places in (rows, columns)]
    if [rows, columns] == list(map(list, runs)):
        return tuple(slice(run.start, run.stop) for run in runs)
    return np.ix_(rows, columns)


def _combined(parts: BigInts, targets: Sequence[int], multiples: Sequence[int], count: int) -> BigInts:
    """`count` rows, each the sum of the multiples of the parts that have it as their target."""
    rows = np.zeros((count, parts.shape[1]), object)
    started = set()
    for part, target, multiple in zip(parts, targets, multiples):
        scaled = part if multiple == 1 else part * multiple
        rows[target] = rows[target] + scaled if target in started else scaled
        started.add(target)
    return rows


def _add_multiple(sums: BigInts, values: BigInts, multiple: int) -> None:
    sums += values if multiple == 1 else values * multiple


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
