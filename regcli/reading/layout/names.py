"""From the cells of a header to a name for each column, where the two do not simply match."""

import re
from collections.abc import Sequence
from dataclasses import replace

from regcli.errors import DataError
from regcli.reading.cells.grammar import Kind, is_unit, tidy
from regcli.reading.columns import Column, fold, unique_names
from regcli.reading.layout.describe import COUNTER_NAMES, are_days_and_times, is_time_name
from regcli.reading.scan.row import Row


def is_one_short(header: Sequence[Sequence[str]], data: Sequence[Row]) -> bool:
    names = max(map(len, header))
    longer = sum(len(row.cells) == names + 1 for row in data)
    return bool(header[-1][-1]) and 10 * longer >= 9 * len(data) and _is_full(data, names + 1)


def with_unnamed_time(names: list[str], data: Sequence[Row]) -> list[str]:
    """In a log, one name stands for a date and the time of day after it."""
    columns = list(zip(*(row.cells for row in data)))
    for index in range(min(len(columns) - 1, len(names))):
        named = index + 1 < len(names) and is_time_name(names[index + 1])
        if not named and are_days_and_times(columns[index], columns[index + 1]):
            return [*names[: index + 1], "", *names[index + 1 :]][: max(len(row.cells) for row in data)]
    return names


def unnamed_column(names: Sequence[str], data: Sequence[Row], delimiter: str, file: str) -> int:
    """For a header one field short, the column that has no name: the first or the last."""
    firsts = [tidy(row.cell(0)) for row in data]
    kinds = {row.kinds[0] for row in data}
    notes_last = 2 * sum(row.kinds[-1] is Kind.TEXT for row in data) > len(data)
    identifier = COUNTER_NAMES.fullmatch(fold(names[0])) or re.search(
        "name|date|time|day|名|日", fold(names[0])
    )
    whole = all(first.isascii() and first.isdigit() and len(first) < 18 for first in firsts)
    distinct = len(set(firsts)) == len(firsts)
    if distinct and data[0].quoted_first and (whole or not identifier):
        return 0
    if not distinct or identifier or (kinds == {Kind.NUMBER} and not whole):
        unnamed_last = True
    elif Kind.TEXT in kinds or Kind.DATE in kinds:
        unnamed_last = False
        if not notes_last:
            return 0
    else:
        numbers = list(map(int, firsts)) if whole else [0]
        unnamed_last = numbers != sorted(numbers) or numbers[0] > 1
        if not unnamed_last and not notes_last and delimiter in " \t":
            return 0
    # Numbers past the last name may as well be the halves of unquoted decimal commas.
    halves = all(row.cell(len(names)).isdigit() and "." not in "".join(row.cells) for row in data)
    if unnamed_last and not (halves and delimiter == "," and not identifier):
        return len(names)
    raise DataError("short_header", file=file, line=data[0].line, names=len(names), fields=len(names) + 1)


def _is_full(rows: Sequence[Row], width: int) -> bool:
    """Whether most rows have something in the last of `width` columns."""
    return 2 * sum(bool(row.cell(width - 1)) for row in rows) > len(rows)


def column_count(header: Sequence[Sequence[str]], data: Sequence[Row], usual: int) -> int:
    """A column without a name counts if the header has a place for it, and most rows fill it."""
    if not header:
        return max(Row(row.cells[:usual]).width for row in data)
    named = max(Row(list(cells)).width for cells in header)
    return next((width for width in range(max(map(len, header)), named, -1) if _is_full(data, width)), named)


def named_columns(header: list[list[str]], width: int, row_names: bool) -> list[Column]:
    def merit(index: int) -> tuple[int, int]:
        names = set(filter(None, header[index]))
        units = index > 0 and 3 * sum(is_unit(name) for name in names) >= len(names)
        return len(names), -index if units else index

    primary = max(range(len(header)), key=merit) if len(header) > 1 else 0
    # A name merged across several columns is saved in the first of them only.
    if len(header) > 1:
        upper, lower = header[:2]
        repeats = len(set(lower)) < len(lower) and all(lower[1:])
        for index in range(1, width):
            if not upper[index] and lower[index] and (primary or repeats):
                upper[index] = upper[index - 1]
    labels = list(zip(*header)) or [()] * width
    columns = [Column(name, index, labels[index]) for index, name in enumerate(unique_names(labels, primary))]
    # pandas writes its index under an empty name.
    if row_names or (header and not any(labels[0]) and all(map(any, labels[1:])) and width > 2):
        columns[0] = replace(columns[0], row_names=True)
    return columns
