"""The pass over a model's rows that gives its sums."""

import threading
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from regcli.arrays import BigInts, Ints
from regcli.core.accumulator import Accumulator
from regcli.core.exact import Exact
from regcli.core.sums import ColumnSet, Sums, whole_numbers
from regcli.design.design import Design
from regcli.design.rows import Rows, require_summable
from regcli.estimate.model_sums import DesignColumn, ModelSums
from regcli.estimate.spellings import unified
from regcli.reading.dataset import Dataset

_LINES_KEPT = 5
# An input's number and a line in it make one sortable position.
_LINE_BITS = 44
_NOWHERE = 1 << 62


class Summation:
    """The sums of products, and what is counted beside them. A part is the first few dropped rows."""

    def __init__(self, design: Design, data: Dataset) -> None:
        self._design, self._data = design, data
        self._products = Accumulator(len(design.model.terms) + 2)
        self._unweighted = Accumulator(2)
        self._ranges = dict.fromkeys(design.model.variables, (np.inf, -np.inf))
        self._latest = dict.fromkeys(design.model.dates & {*design.model.number_columns}, (-np.inf, 0.0))
        self._groups = _GroupTally()
        self._weightless = self._samples = 0
        self._missing = Counter[str]()
        self._dropped_lines: list[tuple[int, int]] = []
        self._lock = threading.Lock()

    def add(self, rows: Rows) -> list[tuple[int, int]]:
        if len(rows):
            for _, portion in rows.portions():
                self._add_products(portion)
        extents = {name: rows.numbers[name].extent for name in self._ranges}
        chunk = rows.chunk
        latest = {name: rows.numbers[name].latest for name in self._latest if len(rows)}
        with self._lock:
            self._latest |= {name: max(self._latest[name], own) for name, own in latest.items()}
            for name, (low, high) in extents.items():
                self._ranges[name] = min(self._ranges[name][0], low), max(self._ranges[name][1], high)
            self._weightless += rows.weightless
            self._samples += rows.samples
            for name, gaps in rows.gaps.items():
                self._missing[name] += int(np.count_nonzero(gaps))
            self._groups.add(rows)
        return [(chunk.input_number, int(chunk.lines[row])) for row in rows.missing[:_LINES_KEPT].tolist()]

    def _add_products(self, rows: Rows) -> None:
        self._products.add(rows.column_sets, rows.total_weights, rows.groups)
        if rows.weights is not None:
            logs = ColumnSet(Exact.from_binary(np.log(rows.weights)))
            self._unweighted.add([rows.column_sets[0], logs], rows.exact_counts, rows.groups)

    def merge(self, lines: list[tuple[int, int]]) -> None:
        self._dropped_lines = sorted(self._dropped_lines + lines)[:_LINES_KEPT]

    def value(self) -> ModelSums:
        design, data, model = self._design, self._data, self._design.model
        design.require_labels()
        levels = [design.classes[term].keys if term.categories else [()] for term in model.terms]
        for term, bits in zip(model.terms, self._products.spans()[1:]):
            require_summable(bits, term.name())
        products = self._products.finish([1, *map(len, levels), 1], len(design.groups))
        n, log_weights = self._counts(products)
        declared = self._declared()
        ungrouped, dropped, order = self._groups.finish(design, declared)
        # A frequency of zero is an observation of nothing, but a weight of zero leaves a row out.
        filtered = self._weightless if model.weights or (model.trials and not model.counts) else 0
        sums = ModelSums(
            model,
            [DesignColumn(term, key) for term, keys in zip(model.terms, levels) for key in keys or [()]],
            products.groups(order),
            n[order],
            dropped[order],
            log_weights[order],
            self._ranges,
            design.by,
            groups=[design.groups[index] for index in order.tolist()],
            ungrouped=ungrouped,
            weightless=self._weightless,
            dropped_lines=[(data.sheets[number].name, line) for number, line in self._dropped_lines],
            account=data.account().without(int(dropped.sum()) + ungrouped, filtered, self._samples),
            missing=dict(sorted(self._missing.items())),
            decimal_commas=design.decimal_commas,
            declared=declared,
            zones={name: zone for name, (_, zone) in sorted(self._latest.items()) if zone},
        )
        return unified(sums)

    def _counts(self, products: Sums) -> tuple[Ints, BigInts]:
        """Each group's n, and the sum of the logs of its weights."""
        weighted = self._design.model.weights is not None
        plain = self._unweighted.finish(groups=len(self._design.groups)) if weighted else products
        n = whole_numbers(plain.matrix[:, 0, 0], plain.weight)
        if not weighted:
            return n, np.zeros(len(n), object)
        return n, plain.matrix[:, 0, 1] * Fraction(plain.units[1] * plain.weight)

    def _declared(self) -> dict[str, Sequence[str]]:
        design, data = self._design, self._data
        # Groups that are text by their type stay apart, even if they are spelled 7 and 007.
        declared: dict[str, Sequence[str]] = {
            name: () for name in design.by if data.typed and data.is_text(name)
        }
        for name in (*(each.name for each in design.model.categories if not each.source), *design.by):
            if (levels := data.declared_levels(name)) is not None:
                declared[name] = levels
        return declared


class _GroupTally:
    """For rows with no group, and then for each group: where it first occurs, and how many were dropped."""

    def __init__(self) -> None:
        self._first, self._dropped = np.array([_NOWHERE] * 2), np.zeros(2, np.int64)

    def add(self, rows: Rows) -> None:
        chunk, groups = rows.chunk, rows.chunk_groups
        if groups is None:
            self._dropped[1] += len(rows.missing)
            return
        self._grow(len(rows.design.groups))
        np.minimum.at(self._first, groups + 1, chunk.all_lines + (chunk.input_number << _LINE_BITS))
        np.add.at(self._dropped, groups[rows.missing] + 1, 1)

    def _grow(self, groups: int) -> None:
        if (short := groups + 1 - len(self._first)) > 0:
            self._first = np.append(self._first, np.full(short, _NOWHERE))
            self._dropped = np.append(self._dropped, np.zeros(short, np.int64))

    def finish(self, design: Design, declared: dict[str, Sequence[str]]) -> tuple[int, Ints, Ints]:
        """The rows with no group, those dropped from each, and the order: as declared, or as they came."""
        count = len(design.groups)
        self._grow(count)
        keys = [self._first[1 : count + 1]]
        if design.by and all(declared.get(name) for name in design.by):
            for name, labels in reversed(list(zip(design.by, zip(*design.groups)))):
                places = {level: place for place, level in enumerate(declared[name])}
                keys.append(np.array([places.get(label, len(places)) for label in labels]))
        return int(self._dropped[0]), self._dropped[1 : count + 1], np.lexsort(keys)
