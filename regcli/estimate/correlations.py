"""The pass that correlates columns. Pearson's streams; ranks and signs need the columns in memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.correlation import Pairs, PairSums
from regcli.core.sums import Codes
from regcli.design.rows import checked_counts
from regcli.errors import DataError
from regcli.estimate.grouping import Grouping
from regcli.estimate.ranked import sign_pairs, spearman_pairs
from regcli.reading.account import Account
from regcli.reading.chunk import Chunk, Request
from regcli.reading.dataset import Dataset


class Question(NamedTuple):
    """With `against_last`, only the pairs that the last column is in. `partial` takes only whole rows."""

    names: Sequence[str]
    method: str
    counts: str | None = None
    by: Sequence[str] = ()
    partial: bool = False
    against_last: bool = False

    @property
    def places(self) -> list[tuple[int, int]]:
        last = len(self.names) - 1
        return (
            [(a, last) for a in range(last)] if self.against_last else list(combinations(range(last + 1), 2))
        )

    @property
    def request(self) -> Request:
        return Request((*self.names, *filter(None, [self.counts])), tuple(self.by))


class Correlated(NamedTuple):
    """For each group, `pairs` are keyed by the places of their columns."""

    groups: Sequence[tuple[str, ...]]
    pairs: Sequence[Pairs]
    account: Account
    missing: Mapping[str, int]


def correlate(data: Dataset, question: Question) -> Correlated:
    return data.reduce(question.request, _Correlating(data, question))


def usable_rows(chunk: Chunk, question: Question, gaps: Mapping[str, Mask]) -> "Ints | None":
    """Those that are in some pair; None if all are. `gaps` are those of each column that has any."""
    if not gaps:
        return None
    names = question.names
    lacking = np.sum([gaps[name] for name in names if name in gaps], axis=0)
    unusable = np.zeros(len(chunk), bool) | (lacking > (0 if question.partial else len(names) - 2))
    for name in (*question.by, question.counts, names[-1] if question.against_last else None):
        unusable |= gaps.get(name or "", False)
    return np.flatnonzero(~unusable)


class _Partial(NamedTuple):
    """`values` are kept for ranks and signs, with any counts last."""

    missing: dict[str, int]
    unusable: int
    values: list[Floats]
    groups: "Ints | None"


class _Correlating:
    def __init__(self, data: Dataset, question: Question) -> None:
        self._data, self._question = data, question
        self._grouping = Grouping(data, question.by) if question.by else None
        self._sums = PairSums(len(question.names))
        self._values: list[list[Floats]] = [[] for _ in question.request.numbers]
        self._groups: list[Ints] = []
        self._missing, self._unusable = Counter[str](), 0

    def add(self, chunk: Chunk) -> _Partial:
        question, grouping = self._question, self._grouping
        gaps = {name: column.gaps for name, column in chunk.numbers.items() if not column.complete}
        labels = grouping.labels(chunk) if grouping else {}
        gaps |= {name: codes < 0 for name, codes in labels.items() if codes.min(initial=0) < 0}
        rows = usable_rows(chunk, question, gaps)
        columns = [chunk.numbers[name] for name in question.request.numbers]
        if rows is not None:
            columns = [column.take(rows) for column in columns]
            labels = {name: codes[rows] for name, codes in labels.items()}
        groups = grouping.codes(labels) if grouping else None
        if question.counts:
            checked_counts(
                columns[-1].values,
                question.counts,
                lambda row, name: chunk.place(row if rows is None else int(rows[row]), name),
            )
        missing = {name: int(np.count_nonzero(cells)) for name, cells in gaps.items()}
        unusable = len(chunk) - len(columns[0])
        if question.method != "pearson":
            return _Partial(missing, unusable, [column.values.copy() for column in columns], groups)
        frequencies = columns.pop() if question.counts else None
        self._sums.add(
            columns, frequencies, Codes(groups, grouping.count) if grouping and groups is not None else None
        )
        return _Partial(missing, unusable, [], groups)

    def merge(self, part: _Partial) -> None:
        self._missing.update(part.missing)
        self._unusable += part.unusable
        for pieces, values in zip(self._values, part.values):
            pieces.append(values)
        if self._grouping and part.groups is not None:
            self._grouping.meet(part.groups)
            self._groups += [part.groups] * bool(part.values)

    def value(self) -> Correlated:
        question = self._question
        groups, places = self._grouping.finish() if self._grouping else ([()], np.zeros(1, int))
        account = self._data.account().without(self._unusable)
        if not groups:
            raise DataError("no_usable_rows", dropped=self._unusable)
        if question.method == "pearson":
            pairs = self._sums.pairs(question.places, question.partial, places)
        else:
            pairs = list(map(self._held_pairs, self._held_columns(places, len(groups))))
        return Correlated(groups, pairs, account, dict(sorted((+self._missing).items())))

    def _held_columns(self, places: Ints, groups: int) -> list[list[Floats]]:
        """For each group. The pieces of each column are given up as it is joined."""
        columns = [np.concatenate(self._values.pop(0) or [np.empty(0)]) for _ in range(len(self._values))]
        if not self._grouping:
            return [columns]
        codes = places.take(np.concatenate(self._groups))
        order, ends = np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=groups))
        return list(map(list, zip(*(np.split(column[order], ends[:-1]) for column in columns))))

    def _held_pairs(self, columns: list[Floats]) -> Pairs:
        question = self._question
        counts = columns.pop() if question.counts else None
        if question.method == "sign":
            return sign_pairs(columns, counts, question.places)
        return spearman_pairs(columns, counts, question.places, question.partial)
