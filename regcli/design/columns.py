"""Finding the columns that are named in a list, and those that a default may take."""

from collections.abc import Iterable, Sequence

from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import Column, matching
from regcli.reading.dataset import Dataset


def find_columns(data: Dataset, lists: Iterable[str]) -> list[Column]:
    """The columns in comma-separated lists. A name may itself hold commas."""
    columns = []
    for text in lists:
        pieces = text.split(",")
        while pieces:
            size = next(
                (n for n in range(len(pieces), 1, -1) if matching(data.columns, ",".join(pieces[:n]))), 1
            )
            columns.append(data.find(",".join(pieces[:size])))
            pieces = pieces[size:]
    return list({column.name: column for column in columns}.values())


def numeric_columns(data: Dataset, taken: Iterable[str], needed: int) -> list[Column]:
    """The columns that a default choice may use. One that starts empty counts only if it is needed."""
    taken = {*taken, *(data.condition.pinned if data.condition else ())}
    free = [column for column in data.columns if column.name not in taken and not column.row_names]
    numeric = [column for column in free if column.kind is Kind.NUMBER]
    if len(numeric) < needed:
        numeric = [c for c in free if c in numeric or (c.kind is Kind.EMPTY and any(c.labels))]
    if needed:
        data.passed_over = [
            column
            for column in free
            if column.kind in (Kind.EMPTY, Kind.TEXT) and any(column.labels) and column not in numeric
        ]
    return numeric


def without_counter(columns: Sequence[Column], needed: int) -> list[Column]:
    rest = [column for column in columns if not column.counter]
    return rest if len(rest) >= needed else list(columns)


def left_out(data: Dataset, used: Iterable[str]) -> dict[str, str]:
    used = set(used)
    return {
        column.name: _why_left_out(column)
        for column in data.columns
        if column.name not in used and (column.kind is not Kind.EMPTY or any(column.labels))
    }


def _why_left_out(column: Column) -> str:
    if column.row_names:
        return "row_names"
    return "counter" if column.counter else column.kind.value


def counts_column(data: Dataset, name: str | None) -> str | None:
    return data.counts or (name and data.find(name).name)
