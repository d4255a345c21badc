"""What table returns: the correlation table (相関表), and the line computed from it."""

from dataclasses import dataclass
from typing import NamedTuple

from regcli.arrays import Arrow
from regcli.core.coded import CodedTable, Margin
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.notices import row_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase


@dataclass(frozen=True)
class Axis(Record):
    name: str
    edges: list[float]
    midpoints: list[float]
    totals: list[int]


@dataclass(frozen=True)
class Line(Record):
    intercept: float | None
    slope: float | None
    r: float | None


class TableDetail(NamedTuple):
    fitted: FittedModel
    coded: CodedTable
    steps: bool


@dataclass(frozen=True, kw_only=True)
class CorrelationTable(Result[TableDetail]):
    """`counts` has a row for each class of y, ascending."""

    command = "table"

    n: int
    dropped: int
    account: Account
    missing_values: dict[str, int]
    x: Axis
    y: Axis
    closed: str
    counts: list[list[int]]
    from_table: Line
    from_rows: Line
    notices: RecordList[Notice]

    def records(self) -> CsvRows:
        """The table as it is shown, in a form that --two-way reads."""
        yield [f"{self.y.name} \\ {self.x.name}", *self.x.midpoints, "total"]
        for midpoint, counts, total in reversed(list(zip(self.y.midpoints, self.counts, self.y.totals))):
            yield [midpoint, *counts, total]
        yield ["total", *self.x.totals, self.n]

    def to_arrow(self) -> Arrow:
        """The midpoints of y, and a column of counts for each midpoint of x. There are no totals."""
        from regcli.results.columns import table_of_records

        *rows, _totals = (list(row)[:-1] for row in self.records())
        return table_of_records(iter(rows))


def table_of(fitted: FittedModel, coded: CodedTable, steps: bool) -> CorrelationTable:
    notices = row_notices(fitted)
    if not coded.x.squares or not coded.y.squares:
        notices.append(Phrase("notice.one_class"))
    intercept, slope = fitted.estimates.coefficients[0].tolist()
    return CorrelationTable(
        n=coded.n,
        dropped=int(fitted.sums.dropped[0]),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        x=_axis(fitted.names[1], coded.x),
        y=_axis(fitted.model.response_name, coded.y),
        closed="right" if coded.x.classes.right else "left",
        counts=coded.counts.tolist(),
        from_table=Line(*coded.line),
        from_rows=Line(intercept, slope, float(fitted.r[0])),
        notices=notices_of(notices),
    ).backed_by(TableDetail(fitted, coded, steps), fitted.inputs)


def _axis(name: str, margin: Margin) -> Axis:
    return Axis(name, margin.classes.edges.tolist(), margin.classes.midpoints, margin.totals.tolist())
