"""The pass that correlates columns. Pearson's streams; ranks and signs need the columns in memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.correlation import Correlation
from regcli.core.pair_sums import PairSums, Places
from regcli.core.sums import Codes
from regcli.design.rows import checked_counts
from regcli.errors import DataError
from regcli.estimate.grouping import Grouping
from regcli.estimate.ranked import Held, Ranking, sign_correlation
from regcli.reading.account import Account
from regcli.reading.chunk import Chunk, Request
from regcli.reading.dataset import Dataset


class Question(NamedTuple):
    """With `against_last`, only the pairs that the last column is in. `partial` takes only whole rows.

    The working needs each pair's sums, and so asks `with_sums`.
    """

    names: Sequence[str]
    method: str
    counts: str | None = None
    by: Sequence[str] = ()
    partial: bool = False
    against_last: bool = False
    with_sums: bool = False

    @property
    def places(self) -> Places:
        last = len(self.names) - 1
        if self.against_last:
            return Places(np.arange(last), np.full(last, last))
        return Places(*np.triu_indices(last + 1, 1))

    @property
    def request(self) -> Request:
        return Request((*self.names, *filter(None, [self.counts])), tuple(self.by))


class Correlated(NamedTuple):
    """`pairs` has each group's pairs in turn."""

    groups: Sequence[tuple[str, ...]]
    pairs: Correlation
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


class _ChunkFacts(NamedTuple):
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

    def add(self, chunk: Chunk) -> _ChunkFacts:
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
            return _ChunkFacts(missing, unusable, [column.values.copy() for column in columns], groups)
        frequencies = columns.pop() if question.counts else None
        self._sums.add(
            columns, frequencies, Codes(groups, grouping.count) if grouping and groups is not None else None
        )
        return _ChunkFacts(missing, unusable, [], groups)

    def merge(self, part: _ChunkFacts) -> None:
        self._missing.update(part.missing)
        self._unusable += part.unusable
        for pieces, values in zip(self._values, part.values):
            pieces.append(values)
        if self._grouping and part.groups is not None:
            self._grouping.meet(part.groups)
            self._groups += [part.groups] if part.values else []

    def value(self) -> Correlated:
        groups, places = self._grouping.finish() if self._grouping else ([()], np.zeros(1, int))
        account = self._data.account().without(self._unusable)
        if not groups:
            raise DataError("no_usable_rows", dropped=self._unusable)
        return Correlated(groups, self._correlation(places), account, dict(sorted((+self._missing).items())))

    def _correlation(self, groups: Ints) -> Correlation:
        """`groups` gives the group that each code is of."""
        question = self._question
        if question.method == "sign":
            return sign_correlation(self._held(groups), question.places)
        if question.method == "spearman":
            return Ranking(self._held(groups)).correlation(
                question.places, question.partial, question.with_sums
            )
        if question.partial:
            return self._sums.partial_correlation(question.places, groups)
        return self._sums.correlation(question.places, groups, question.with_sums)

    def _held(self, groups: Ints) -> Held:
        """The pieces of each column are given up as it is joined."""
        columns = [np.concatenate(self._values.pop(0) or [np.empty(0)]) for _ in range(len(self._values))]
        edges = np.array([0, len(columns[0])])
        if self._grouping:
            codes = groups.take(np.concatenate(self._groups))
            order = np.argsort(codes, kind="stable")
            edges = np.append(0, np.cumsum(np.bincount(codes)))
            columns = [columns.pop(0)[order] for _ in range(len(columns))]
        counts = columns.pop() if self._question.counts else None
        return Held(columns, counts, edges)
