"""What corr returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.arrays import Arrow, Floats
from regcli.estimate.correlations import Correlated, Question
from regcli.reading.account import Account
from regcli.reading.dataset import Dataset
from regcli.report.page import CsvRows
from regcli.results.pairs import PairTable, RhoHypothesis
from regcli.results.records import Notice, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

# Fisher's interval needs so many rows.
_FEWEST_ROWS = 4


class CorrelationsDetail(NamedTuple):
    """Stated sums have no `data`."""

    question: Question
    data: Dataset | None
    left_out: Mapping[str, str]
    hypothesis: RhoHypothesis | None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), tuple(self._replace(data=None))


@dataclass(frozen=True, kw_only=True)
class Correlations(Result[CorrelationsDetail]):
    """`pairs["a", "b"]` is one pair, unless there are groups."""

    command = "corr"
    is_picture = True

    method: str
    partial: bool
    level: float
    pairs: PairTable
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    @property
    def title(self) -> Phrase:
        method = Phrase(f"corr.{self.method}")
        return Phrase("corr.partial", method=method) if self.partial else method

    @property
    def names(self) -> list[str]:
        """The columns, in the order of `matrix`."""
        return list(self.detail.question.names)

    @property
    def matrix(self) -> Floats:
        """NaN where a pair has no r. With groups, it has a first axis for them."""
        question = self.detail.question
        rows, columns = question.places
        r = self.pairs.numbers.r.reshape(-1, len(rows))
        matrix = np.tile(np.where(np.eye(len(question.names)), 1, np.nan), (len(r), 1, 1))
        matrix[:, rows, columns] = matrix[:, columns, rows] = r
        return matrix if question.by else matrix[0]

    def records(self) -> CsvRows:
        return self.pairs.records()

    def to_arrow(self) -> Arrow:
        from regcli.results.columns import with_numbers

        return with_numbers(super().to_arrow(), self.detail.question.by)


def correlations_of(correlated: Correlated, detail: CorrelationsDetail, level: float) -> Correlations:
    question, data = detail.question, detail.data
    pairs = PairTable(correlated, question, level, detail.hypothesis)
    return Correlations(
        method=question.method,
        partial=question.partial,
        level=level,
        pairs=pairs,
        account=correlated.account,
        missing_values=dict(correlated.missing),
        notices=notices_of([*(data.notices() if data else ()), *_notices(pairs, question)]),
    ).backed_by(detail, data.locations if data else ())


def _notices(pairs: PairTable, question: Question) -> Iterator[Phrase]:
    numbers = pairs.numbers
    if np.ptp(numbers.n.reshape(-1, len(question.places.a)), axis=1).any():
        yield Phrase("notice.pairwise")
    if question.method == "sign":
        return
    if (np.isnan(numbers.r) | (numbers.n - numbers.given < _FEWEST_ROWS)).any():
        yield Phrase("notice.no_partial" if question.partial else "notice.no_correlation")
    elif np.isnan(pairs.low[numbers.of_ranks]).any():
        yield Phrase("notice.few_ranks")
