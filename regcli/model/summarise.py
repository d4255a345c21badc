"""One pass over the data, to its summary."""

import threading
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from regcli.core.exact import Exact
from regcli.core.sums import Accumulator, Block
from regcli.model.choice import Choice
from regcli.model.design import Design, Rows
from regcli.model.spellings import unified
from regcli.model.summary import DesignColumn, Summary
from regcli.reading.chunk import Chunk
from regcli.reading.source import Source

_LINES_KEPT = 5


class _Tally:
    """What is counted beside the sums of products."""

    def __init__(self, design: Design, source: Source) -> None:
        self.sums = Accumulator(len(design.model.terms) + 2)
        self.unweighted = Accumulator(2)
        self.ranges = dict.fromkeys(design.model.variables, (np.inf, -np.inf))
        # For rows with no group, and then for each group: where it first occurs, and how many were dropped.
        self.first, self.dropped = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.weightless = 0
        self.missing = Counter[str]()
        self._sheets = {id(sheet): number for number, sheet in enumerate(source.sheets)}
        self._lock = threading.Lock()

    def add(self, rows: Rows) -> None:
        if len(rows):
            self.sums.add(rows.blocks, rows.mass, rows.groups)
            if rows.weights is not None:
                logs = Block(Exact.from_binary(np.log(rows.weights)))
                self.unweighted.add([rows.blocks[0], logs], rows.exact_counts, rows.groups)
        extents = {name: rows.numbers[name].extent for name in self.ranges}
        chunk, groups = rows.chunk, rows.chunk_groups
        with self._lock:
            for name, (low, high) in extents.items():
                self.ranges[name] = min(self.ranges[name][0], low), max(self.ranges[name][1], high)
            self.weightless += len(chunk) - len(rows.missing) - len(rows)
            self.missing.update({name: int(np.count_nonzero(gaps)) for name, gaps in rows.gaps.items()})
            self.grow(len(rows.design.groups))
            if groups is None:
                self.dropped[1] += len(rows.missing)
            else:
                np.minimum.at(self.first, groups + 1, chunk.all_lines + (self._sheets[id(chunk.sheet)] << 44))
                np.add.at(self.dropped, groups[rows.missing] + 1, 1)

    def grow(self, groups: int) -> None:
        if (short := groups + 1 - len(self.first)) > 0:
            self.first = np.append(self.first, np.full(short, 1 << 62))
            self.dropped = np.append(self.dropped, np.zeros(short, np.int64))


class Collector(Protocol):
    """Gathers something more from the same pass."""

    def pick(self, rows: Rows) -> Any:
        """Called on each chunk's rows, in parallel."""

    def keep(self, picked: Any, /) -> None:
        """Called on whatever was picked, in order."""


def summarise(
    source: Source, choice: Choice, again: bool = False, collector: Collector | None = None
) -> tuple[Summary, Design]:
    """`again` promises a second pass over the source."""
    design = Design(choice.model, source.options, choice.by, columns=source.columns if source.inputs else ())
    tally = _Tally(design, source)

    def work(chunk: Chunk) -> tuple[list[tuple[int, int]], Any]:
        rows = design.rows(chunk)
        tally.add(rows)
        lines = chunk.line_numbers(rows.missing[:_LINES_KEPT]).tolist()
        picked = collector.pick(rows) if collector and len(rows) else None
        return [(source.sheets.index(chunk.sheet), line) for line in lines], picked

    places: list[tuple[int, int]] = []
    for lines, picked in source.scan(design.request(), work, again):
        places = sorted(places + lines)[:_LINES_KEPT]
        if collector and picked is not None:
            collector.keep(picked)
    dropped_lines = [(source.sheets[sheet].name, line) for sheet, line in places]
    design.require_labels()
    summary = _finish(design, tally)
    # A frequency of zero is an observation of nothing, but a weight of zero leaves a row out.
    account = source.account().without(summary.all_dropped, tally.weightless if choice.model.weights else 0)
    missing = dict(sorted(tally.missing.items()))
    return unified(
        replace(
            summary,
            dropped_lines=dropped_lines,
            account=account,
            missing=missing,
            decimal_commas=design.decimal_commas,
        )
    ), design


def _finish(design: Design, tally: _Tally) -> Summary:
    model, count = design.model, len(design.groups)
    levels = [design.classes[term].keys if term.categories else [()] for term in model.terms]
    sums = tally.sums.finish([1, *map(len, levels), 1], count)
    columns: list[DesignColumn] = []
    for term, keys in zip(model.terms, levels):
        columns += [DesignColumn(term, key) for key in keys or [()]]
    plain = sums if model.weights is None else tally.unweighted.finish(groups=count)
    n = plain.matrix[:, 0, 0] * plain.weight.numerator // plain.weight.denominator
    logs = np.zeros(len(n), object)
    if model.weights is not None:
        logs = plain.matrix[:, 0, 1] * Fraction(plain.units[1] * plain.weight)
    tally.grow(count)
    ungrouped, dropped, order = (
        int(tally.dropped[0]),
        tally.dropped[1:],
        np.argsort(tally.first[1:], kind="stable"),
    )
    groups = [design.groups[index] for index in order.tolist()]
    per_group = sums.groups(order), n[order].astype(np.int64), dropped[order], logs[order]
    return Summary(model, columns, *per_group, tally.ranges, design.by, groups, ungrouped, tally.weightless)
