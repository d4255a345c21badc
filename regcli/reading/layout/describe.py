"""What each column holds and how it writes it, judged from the first rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from regcli.numerals import is_numeral
from regcli.reading.cells import dates
from regcli.reading.cells.grammar import Kind, Missing, kind, shape, tidy, value
from regcli.reading.cells.notation import MARKS, Notation, forms_in
from regcli.reading.columns import Column, fold
from regcli.reading.options import ReadOptions

COUNTER_NAMES = re.compile(r"(row|sample|run|obs|case)?[ _.]?(id|no\.?|index|number|#)?|hour|時刻|.*番号")
# What programs call a column that had no name.
_UNNAMED = re.compile(r"unnamed: ?0|rownames?|\.\.\.1|column0|row|obs\.|n°|nr\.?|№|行|回|測定回")
# Not "lap time" or "run time", which are durations.
_TIME_NAMES = re.compile(
    r"((local|utc|sample|log|start)[ _]?)?(time|clock|hour|hh:?mm|utc|uhrzeit|zeit|tijd|heure|h?ora|время)"
    r"([^a-z].*|stamp)?|(測定|観測|開始)?(時刻|時分|時間|時)(\W.*)?|时间|시간|"
)
_AFTER_TIME = re.compile(r"(?i)[ap]m|[-+]\d\d:?\d\d|z|utc")


def describe(
    columns: Sequence[Column], samples: Sequence[Sequence[str]], delimiter: str, options: ReadOptions
) -> list[Column]:
    """The columns with their kind and notation. `samples` holds the first cells of each."""
    if options.na:
        missing = Missing(options.na)
        samples = [["" if missing(cell) else cell for cell in sample] for sample in samples]
    kinds = list(map(_kind_of_most, samples))
    forms = [
        forms_in(sample) if column_kind is Kind.NUMBER else frozenset()
        for sample, column_kind in zip(samples, kinds)
    ]
    marks = frozenset(mark for each in forms for mark in MARKS if mark in each)
    japanese = any("ぁ" <= char <= "ヿ" or "一" <= char <= "鿿" for column in columns for char in column.name)
    described = []
    for column, sample, column_kind, own in zip(columns, samples, kinds, forms):
        notation = Notation(own, options.decimal, marks, delimiter, japanese)
        column = replace(
            column, kind=column_kind, notation=notation, longest=max(map(len, sample), default=0)
        )
        if column_kind is Kind.NUMBER:
            shapes = Counter(shape(cell).replace(",", ".") for cell in sample)
            plain = sum(count for cell, count in shapes.items() if not cell or is_numeral(cell))
            column = replace(column, messy=2 * plain < len(sample))
        if column_kind is Kind.DATE:
            orders = dates.possible_orders(list(map(tidy, sample)))
            column = replace(column, date_orders=(options.date_order,) if options.date_order else orders)
        elif column_kind is Kind.NUMBER and (column.index == columns[0].index or columns[0].row_names):
            numbers = (value(cell, notation.mark or ".") for cell in sample)
            column = replace(column, counter=counts_rows(column, numbers))
        described.append(column)
    return [
        replace(column, time=time_columns(place, described, samples)) if column.kind is Kind.DATE else column
        for place, column in enumerate(described)
    ]


def is_time_name(name: str) -> bool:
    return bool(_TIME_NAMES.fullmatch(fold(name)))


def time_columns(day: int, columns: Sequence[Column], samples: Sequence[Sequence[str]]) -> tuple[int, ...]:
    """The neighbour that holds a date's time of day, and any after that which holds AM, PM or a zone."""
    for index in (day + 1, day - 1):
        if not 0 <= index < len(columns) or not is_time_name(name := " ".join(columns[index].labels)):
            continue
        blank = columns[index].kind is Kind.EMPTY and name.strip() and index > day
        if blank or are_days_and_times(samples[day], samples[index], called_time=bool(name.strip())):
            after = [cell for sample in samples[index + 1 : index + 2] for cell in sample if cell]
            return (index, index + 1) if after and all(map(_AFTER_TIME.fullmatch, after)) else (index,)
    return ()


def are_days_and_times(first: Sequence[str], second: Sequence[str], called_time: bool = False) -> bool:
    """Whether two columns hold one moment between them. Only under a name is 18.30.00 taken for a time."""
    pairs = [(tidy(day), tidy(time)) for day, time in zip(first, second) if time and kind(day) is Kind.DATE]
    both = sum(
        dates.is_day(day) and dates.is_time(dates.as_clock(t) if called_time else t) for day, t in pairs
    )
    return 2 * both > len(pairs)


def _kind_of_most(sample: Sequence[str]) -> Kind:
    votes = Counter(map(kind, sample))
    numbers = votes[Kind.NUMBER] + (votes[Kind.ODD] if votes[Kind.NUMBER] or not votes[Kind.TEXT] else 0)
    tally = {Kind.NUMBER: numbers, Kind.DATE: votes[Kind.DATE], Kind.TEXT: votes[Kind.TEXT]}
    return max(tally, key=tally.__getitem__) if any(tally.values()) else Kind.EMPTY


def counts_rows(column: Column, cells: Iterable[float | None]) -> bool:
    """From 0 or 1 in any order, but for one odd cell, under no name or a counter's.

    A dose of 1, 2, 3 is not.
    """
    if (
        any(column.labels)
        and not COUNTER_NAMES.fullmatch(fold(column.name))
        and not _UNNAMED.fullmatch(fold(column.name))
    ):
        return False
    numbers = list(cells)
    while numbers and numbers[-1] is None:
        numbers.pop()
    known = [number for number in numbers if number is not None]
    if len(known) < 2 or len(known) < len(numbers) - 1:
        return False
    return len(set(known)) == len(known) and set(known) <= set(range(len(numbers) + 1))
