"""What corr returns: a correlation, a test and an interval for each pair of columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.correlation import p_values
from regcli.estimate.correlations import Correlated
from regcli.reading.account import Account
from regcli.reading.dataset import Dataset
from regcli.report.page import CsvRows
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

# Fisher's interval needs so many rows.
_FEWEST_ROWS = 4


@dataclass(frozen=True)
class Pair(Record):
    a: str
    b: str
    n: int
    r: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None


class CorrelationsDetail(NamedTuple):
    names: Sequence[str]
    left_out: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Correlations(Result[CorrelationsDetail]):
    """`pairs["a", "b"]` is one pair."""

    command = "corr"

    method: str
    level: float
    pairs: RecordList[Pair]
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    @property
    def title(self) -> Phrase:
        return Phrase(f"corr.{self.method}")

    @property
    def names(self) -> list[str]:
        """The columns, in the order of `matrix`."""
        return list(self.detail.names)

    @property
    def matrix(self) -> Floats:
        """NaN where a pair has no r."""
        matrix = np.eye(len(self.names))
        rows, columns = np.triu_indices(len(matrix), 1)
        matrix[rows, columns] = matrix[columns, rows] = np.array([pair.r for pair in self.pairs], float)
        return matrix

    def records(self) -> CsvRows:
        return self.pairs.records()


def correlations_of(
    correlated: Correlated, data: Dataset, method: str, level: float, left_out: Mapping[str, str]
) -> Correlations:
    names, pairs = correlated.names, list(correlated.pairs.values())
    notices = data.notices()
    if len({pair.n for pair in pairs}) > 1:
        notices.append(Phrase("notice.pairwise"))
    if any(pair.squared is None or pair.n < _FEWEST_ROWS for pair in pairs):
        notices.append(Phrase("notice.no_correlation"))
    elif any(math.isnan(pair.interval(level)[0]) for pair in pairs if pair.ranks):
        notices.append(Phrase("notice.few_ranks"))
    return Correlations(
        method=method,
        level=level,
        pairs=RecordList(
            Pair(names[a], names[b], pair.n, pair.r, p_value, *pair.interval(level))
            for ((a, b), pair), p_value in zip(correlated.pairs.items(), p_values(pairs))
        ),
        account=correlated.account,
        missing_values=dict(correlated.missing),
        notices=notices_of(notices),
    ).backed_by(CorrelationsDetail(names, left_out), data.locations)
