"""What describe returns: how the input was read, and what each column holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from regcli.arrays import Arrow
from regcli.estimate.description import Describing, LabelSummary, NumberSummary
from regcli.reading.account import Account
from regcli.reading.cells.grammar import Kind, is_number_like
from regcli.reading.columns import Column
from regcli.reading.dataset import Dataset
from regcli.report.page import CsvRows
from regcli.results.moments import answered, in_days
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase, shortened, some

_COMMONEST = 5


@dataclass(frozen=True)
class ReadInput(Record):
    """Only text has an encoding and a delimiter."""

    file: str
    format: str
    encoding: str | None
    delimiter: str | None
    header_line: int | None


@dataclass(frozen=True)
class DescribedColumn(Record):
    """`invalid` cells are neither values nor missing. A date's `sd` is in days, and `levels` is a count."""

    name: str
    type: str
    n: int
    missing: int
    min: float | datetime | None
    mean: float | datetime | None
    max: float | datetime | None
    sd: float | None
    levels: int | None
    invalid: int
    commonest: list[str]


@dataclass(frozen=True, kw_only=True)
class Description(Result[tuple[str, ...]]):
    """`columns["speed"]` is one column. The `detail` is the conditions that rows had to meet."""

    command = "describe"

    read: RecordList[ReadInput]
    rows: int
    columns: RecordList[DescribedColumn]
    account: Account
    notices: RecordList[Notice]

    def records(self) -> CsvRows:
        """Without the commonest labels, which are a list."""
        yield list(self.columns[0].entries())[:-1]
        yield from (list(each.entries().values())[:-1] for each in self.columns)

    def to_arrow(self) -> Arrow:
        """Dates share their columns with numbers, and so are days since 1970 here."""
        from regcli.results.columns import table_of_records

        return table_of_records(
            [in_days(cell) if isinstance(cell, datetime) else cell for cell in row] for row in self.records()
        )


def description_of(data: Dataset) -> Description:
    reducer = Describing(data)
    data.reduce(reducer.request, reducer)
    account = data.account()
    return Description(
        read=RecordList(ReadInput(sheet.name, *sheet.form()) for sheet in data.sheets),
        rows=account.used,
        columns=RecordList(_column(column, reducer, account.used) for column in data.columns),
        account=account,
        notices=notices_of([*data.notices(), *_notices(data, reducer)]),
    ).backed_by(data.options.where, data.locations)


def _column(column: Column, reducer: Describing, rows: int) -> DescribedColumn:
    if numbers := reducer.numbers.get(column.name):
        return _numbers(column, numbers, rows)
    labels = reducer.labels.get(column.name, LabelSummary())
    readable = column.name in reducer.labels
    commonest = [
        label.decode(errors="replace") for label, _ in (labels.counts or Counter()).most_common(_COMMONEST)
    ]
    levels = len(labels.counts) if readable and labels.counts is not None else None
    missing, invalid = (rows - labels.n, 0) if readable else (0, rows)
    return DescribedColumn(
        column.name, "text", labels.n, missing, None, None, None, None, levels, invalid, commonest
    )


def _numbers(column: Column, summary: NumberSummary, rows: int) -> DescribedColumn:
    mean, sd = summary.mean_and_sd()
    clock = summary.latest[1] if column.kind is Kind.DATE else None
    low, middle, high = (answered(each, clock) for each in (summary.low, mean, summary.high))
    missing = rows - summary.n - summary.odd
    return DescribedColumn(
        column.name, column.kind.value, summary.n, missing, low, middle, high, sd, None, summary.odd, []
    )


def _notices(data: Dataset, reducer: Describing) -> Iterator[Phrase]:
    for name, summary in reducer.numbers.items():
        if first := summary.first_odd:
            yield Phrase(
                "notice.invalid",
                name=name,
                count=summary.odd,
                cell=shortened(first.cell, 40),
                line=first.line,
            )
    for name, labels in reducer.labels.items():
        numeric = sum(
            count
            for label, count in (labels.counts or {}).items()
            if is_number_like(label.decode(errors="replace"))
        )
        if 2 * numeric > labels.n and not data.typed:
            yield Phrase("notice.mostly_numbers", name=name)
    coded = defaultdict[object, list[object]](list)
    for complaint in data.complaints:
        if complaint.key == "error.code":
            coded[complaint.values["code"]].append(complaint.values["column"])
        else:
            yield Phrase("notice.would_stop", problem=complaint)
    yield from (Phrase("notice.code", code=code, columns=some(columns)) for code, columns in coded.items())
