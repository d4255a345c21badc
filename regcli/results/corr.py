"""What corr returns: a correlation, a test and an interval for each pair of columns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.arrays import Arrow, Floats
from regcli.core.correlation import Correlation, p_values
from regcli.core.distributions import normal_tails, one_sided, sign_tails
from regcli.estimate.correlations import Correlated, Question
from regcli.reading.account import Account
from regcli.reading.dataset import Dataset
from regcli.report.page import CsvRows
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

# Fisher's interval needs so many rows.
_FEWEST_ROWS = 4


class RhoHypothesis(NamedTuple):
    text: str
    rho: float
    alternative: str


@dataclass(frozen=True)
class FisherTest(Record):
    hypothesis: str
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class Wave(Record):
    """How many signs agree and disagree, without ties, and the exact two-sided test."""

    agree: int
    disagree: int
    p_value: float | None


@dataclass(frozen=True, kw_only=True)
class Pair(Record):
    """`statistic` is t₀, for no correlation."""

    group: dict[str, str] | None = None
    a: str
    b: str
    n: int
    r: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None
    statistic: float | None
    test: FisherTest | None = None
    large_wave: Wave | None = None
    small_wave: Wave | None = None


class CorrelationsDetail(NamedTuple):
    """`exact` has an item for each pair. Stated sums have no `data`."""

    question: Question
    exact: Sequence[Correlation]
    data: Dataset | None
    left_out: Mapping[str, str]
    hypothesis: RhoHypothesis | None
    steps: bool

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
    pairs: RecordList[Pair]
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
        rows, columns = np.array(question.places).T
        r = np.array([pair.r for pair in self.pairs], float).reshape(-1, len(rows))
        matrix = np.tile(np.where(np.eye(len(question.names)), 1, np.nan), (len(r), 1, 1))
        matrix[:, rows, columns] = matrix[:, columns, rows] = r
        return matrix if question.by else matrix[0]

    def records(self) -> CsvRows:
        yield [name for name, _ in _cells(self.pairs[0])]
        yield from ([value for _, value in _cells(pair)] for pair in self.pairs)

    def to_arrow(self) -> Arrow:
        from regcli.results.columns import with_numbers

        return with_numbers(super().to_arrow(), self.detail.question.by)


def _cells(pair: Pair) -> Iterator[tuple[str, object]]:
    for key, value in pair.entries().items():
        if isinstance(value, Record):
            yield from ((f"{key}_{inner}", item) for inner, item in value.entries().items())
        else:
            yield from value.items() if isinstance(value, dict) else [(key, value)]


def correlations_of(correlated: Correlated, detail: CorrelationsDetail, level: float) -> Correlations:
    question, data = detail.question, detail.data
    exact = [pair for pairs in correlated.pairs for pair in pairs.values()]
    places = [(group, a, b) for group, pairs in zip(correlated.groups, correlated.pairs) for a, b in pairs]
    pairs = RecordList[Pair]()
    for (group, a, b), pair, p_value in zip(places, exact, p_values(exact)):
        low, high = pair.interval(level)
        large, small = (each and Wave(*each, sign_tails(*each)) for each in pair.waves or (None, None))
        pairs.append(
            Pair(
                group=dict(zip(question.by, group)) or None,
                a=question.names[a],
                b=question.names[b],
                n=pair.n,
                r=pair.r,
                p_value=math.nan if large and large.p_value is None else large.p_value if large else p_value,
                conf_low=low,
                conf_high=high,
                statistic=pair.t,
                test=detail.hypothesis and _fisher_test(pair, detail.hypothesis),
                large_wave=large,
                small_wave=small,
            )
        )
    return Correlations(
        method=question.method,
        partial=question.partial,
        level=level,
        pairs=pairs,
        account=correlated.account,
        missing_values=dict(correlated.missing),
        notices=notices_of(
            [*(data.notices() if data else ()), *_notices(correlated, exact, question, level)]
        ),
    ).backed_by(detail._replace(exact=exact), data.locations if data else ())


def _fisher_test(pair: Correlation, hypothesis: RhoHypothesis) -> FisherTest:
    z = pair.fishers_z(hypothesis.rho)
    return FisherTest(hypothesis.text, z, float(one_sided(z, normal_tails(z), hypothesis.alternative)))


def _notices(
    correlated: Correlated, exact: Sequence[Correlation], question: Question, level: float
) -> Iterator[Phrase]:
    if any(len({pair.n for pair in pairs.values()}) > 1 for pairs in correlated.pairs):
        yield Phrase("notice.pairwise")
    if question.method == "sign":
        return
    if any(pair.squared is None or pair.n - pair.given < _FEWEST_ROWS for pair in exact):
        yield Phrase("notice.no_partial" if question.partial else "notice.no_correlation")
    elif any(math.isnan(pair.interval(level)[0]) for pair in exact if pair.ranks):
        yield Phrase("notice.few_ranks")
