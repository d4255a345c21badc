"""What each column holds and how it writes it, judged from the first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from regcli.errors import DataError
from regcli.reading import cells
from regcli.reading.cells import Kind
from regcli.reading.columns import Column, Notation, fold
from regcli.reading.dates import possible_orders
from regcli.reading.options import ReadOptions

COUNTER_NAMES = re.compile(r"(row|sample|run|obs|case)?[ _.]?(id|no\.?|index|number|#)?|hour|時刻|.*番号")
_PLAIN = re.compile(r" *[-+]?\d*[.,]?\d*([eE][-+]?\d+)? *", re.ASCII)


def describe(
    columns: Sequence[Column],
    samples: Sequence[Sequence[str]],
    delimiter: str,
    options: ReadOptions,
    file: str,
) -> list[Column]:
    """The columns with their kind and notation. `samples` holds the first cells of each."""
    absent = set(options.na)
    samples = [[cell for cell in sample if cell.strip() not in absent] for sample in samples]
    readings = [_Readings(sample) for sample in samples]
    marks = {mark for reading in readings if reading.kind is Kind.NUMBER for mark in reading.certain}
    japanese = any(re.search("[ぁ-ヿ一-鿿]", column.name) for column in columns)
    described = []
    for column, sample, reading in zip(columns, samples, readings):
        mark = options.decimal or reading.mark(marks, delimiter, japanese)
        # Where nothing shows the decimal mark, a later 1,234 could be either.
        settled = bool(options.decimal or marks or reading.either or delimiter == "," or japanese)
        notation = Notation(mark or ".", settled, reading.plain(mark or "."))
        if reading.kind is Kind.DATE:
            orders = (
                (options.date_order,)
                if options.date_order
                else possible_orders(list(map(cells.tidy, sample)))
            )
            notation = Notation(plain=False, date_orders=orders)
        elif mark is None:
            doubt = DataError("decimal_mark", file=file, column=column.name, cell=reading.either[0].strip())
            notation = notation._replace(doubt=doubt)
        counter = column.index == columns[0].index or columns[0].row_names
        counter = counter and reading.kind is Kind.NUMBER and _counts_rows(column.name, sample, notation.mark)
        described.append(replace(column, kind=reading.kind, notation=notation, counter=counter))
    return described


class _Readings:
    """The decimal marks that a column's cells allow."""

    def __init__(self, sample: Sequence[str]) -> None:
        examples = {
            (cells.shape(cell), cell.lstrip(" -+").startswith("0")): cell for cell in reversed(sample)
        }
        votes = Counter(map(cells.kind, sample))
        numbers = votes[Kind.NUMBER] + (votes[Kind.ODD] if votes[Kind.NUMBER] or not votes[Kind.TEXT] else 0)
        tally = {Kind.NUMBER: numbers, Kind.DATE: votes[Kind.DATE], Kind.TEXT: votes[Kind.TEXT]}
        self.kind = max(tally, key=tally.__getitem__) if any(tally.values()) else Kind.EMPTY
        self._numbers = [cell for cell in examples.values() if cells.kind(cell) is Kind.NUMBER]
        self.either: list[str] = []
        self._bare = False
        allowing: Counter[str] = Counter()
        shapes = Counter(map(cells.shape, sample))
        for cell in self._numbers:
            marks = [mark for mark in ".," if _reads(cell, mark)]
            if len(marks) == 1:
                allowing[marks[0]] += shapes[cells.shape(cell)]
            elif cells.plain(cell, ".") != cells.plain(cell, ","):
                self.either.append(cell)
            else:
                self._bare = True
        self.certain = [mark for mark, _ in allowing.most_common(1)]

    def mark(self, elsewhere: set[str], delimiter: str, japanese: bool) -> str | None:
        """None if cells like 1,234 could be read either way."""
        if self.certain:
            return self.certain[0]
        if not self.either:
            return "," if elsewhere == {","} else "."
        if any("," in cell for cell in self.either):
            if len(elsewhere) == 1:
                return next(iter(elsewhere))
            money = any(re.search("[$¥￥£円]", cell) for cell in self.either)
            return "." if delimiter == "," or japanese or money or (self._bare and delimiter != ";") else None
        if "," in elsewhere:
            return "," if elsewhere == {","} and delimiter != "," else None
        return None if delimiter == ";" and self._bare and not elsewhere else "."

    def plain(self, mark: str) -> bool:
        other = "," if mark == "." else "."
        return all(_PLAIN.fullmatch(cell) and other not in cell for cell in self._numbers)


def _reads(cell: str, mark: str) -> bool:
    number = cells.plain(cell, mark)
    return number is not None and not (number.grouped and number.text.lstrip("-").startswith("0"))


def _counts_rows(name: str, sample: Sequence[str], mark: str) -> bool:
    """1, 2, 3…, but for one odd cell; from 0 or 1 in any order, if the name is that of a counter."""
    numbers = [cells.value(cell, mark) for cell in sample]
    while numbers and numbers[-1] is None:
        numbers.pop()
    known = [number for number in numbers if number is not None]
    if len(known) < 2 or len(known) < len(numbers) - 1:
        return False
    if COUNTER_NAMES.fullmatch(fold(name)):
        return len(set(known)) == len(known) and set(known) <= set(range(len(numbers) + 1))
    return all(number in (None, place) for place, number in enumerate(numbers, 1))
