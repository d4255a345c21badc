"""What agree returns: whether two methods give the same results."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from regcli import limits
from regcli.core.distributions import normal_quantile, t_critical
from regcli.core.passing_bablok import RankedLine
from regcli.estimate.agreement import agreed
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.blocks import Series
from regcli.report.page import CsvRows
from regcli.results.notices import row_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase


@dataclass(frozen=True)
class Interval(Record):
    """An end that does not exist is None."""

    estimate: float | None
    conf_low: float | None
    conf_high: float | None

    def excludes(self, value: float) -> bool:
        return (self.conf_low is not None and self.conf_low > value) or (
            self.conf_high is not None and self.conf_high < value
        )


@dataclass(frozen=True)
class ComparisonLine(Record):
    intercept: Interval
    slope: Interval


@dataclass(frozen=True)
class Differences(Record):
    """Of y − x.

    `lower` and `upper` are Bland and Altman's limits of agreement. The interval is the mean's.
    """

    mean: float
    conf_low: float
    conf_high: float
    sd: float
    lower: float
    upper: float


class AgreementDetail(NamedTuple):
    """The points of y against x, and of the differences against the means."""

    fitted: FittedModel
    pairs: Series
    differences: Series
    binned: bool


@dataclass(frozen=True, kw_only=True)
class Agreement(Result[AgreementDetail]):
    """`ratio` is the variance of x's errors over that of y's, as Deming's line takes it to be."""

    command = "agree"
    is_picture = True

    x: str
    y: str
    n: int
    r: float | None
    level: float
    ratio: float
    deming: ComparisonLine
    passing_bablok: ComparisonLine | None
    differences: Differences
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    @property
    def lines(self) -> dict[str, ComparisonLine]:
        """The first decides."""
        return {name: line for name in ("passing_bablok", "deming") if (line := getattr(self, name))}

    def records(self) -> CsvRows:
        yield ["method", "term", "estimate", "conf_low", "conf_high"]
        for method, line in self.lines.items():
            yield from ([method, term, *each.entries().values()] for term, each in line.entries().items())
        yield from (["differences", *item, None, None] for item in self.differences.entries().items())


def _line(line: RankedLine) -> ComparisonLine:
    return ComparisonLine(*(Interval(*each.tolist()) for each in line))


def agreement_of(fitted: FittedModel, ratio: float, level: float) -> Agreement:
    deming, ranked, mean, sd, points = agreed(fitted, ratio, level)
    reach = normal_quantile((1 + level) / 2) * sd
    margin = float(t_critical(level, fitted.sums.n - 1)[0]) * sd / math.sqrt(fitted.sums.n[0])
    notices = row_notices(fitted)
    if ranked is None:
        notices.append(Phrase("notice.many_pairs", limit=limits.RANKED_PAIRS))
    pairs, differences = (next(points.series(columns=each)) for each in ((0, 1), (2, 3)))
    return Agreement(
        x=fitted.model.variables[0],
        y=fitted.model.response_name,
        n=int(fitted.sums.n[0]),
        r=float(fitted.r[0]),
        level=level,
        ratio=ratio,
        deming=_line(deming),
        passing_bablok=None if ranked is None else _line(ranked),
        differences=Differences(mean, mean - margin, mean + margin, sd, mean - reach, mean + reach),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        notices=notices_of(notices),
    ).backed_by(AgreementDetail(fitted, pairs, differences, points.binned), fitted.inputs)
