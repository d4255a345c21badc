"""What the readers of several columns and files must agree on. Each takes one look at all of them.

A file with another delimiter comes from elsewhere, and says nothing of how this one writes its numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from regcli.reading.cells.converted import ColumnReader, Place
from regcli.reading.cells.date_reader import DateReader
from regcli.reading.cells.dates import ORDERS
from regcli.reading.cells.grammar import narrowed
from regcli.reading.cells.messy import UNIT
from regcli.reading.cells.notation import MARKS
from regcli.reading.cells.number_reader import FRACTION, LARGE, NumberReader


def agree(alike: Sequence[ColumnReader]) -> None:
    """Before any cell is read. The readers are those of one column, in each file."""
    marks: dict[str, frozenset[str]] = defaultdict(frozenset)
    orders = set(ORDERS)
    for reader in alike:
        notation = reader.column.notation
        marks[notation.delimiter] |= {*notation.elsewhere, *filter(None, [notation.certain])}
        # Files of ISO dates, which have one order from the start, say nothing about 01/02/03.
        if isinstance(reader, DateReader) and len(reader.column.date_orders) > 1:
            orders &= set(reader.orders)
    for reader in alike:
        if isinstance(reader, NumberReader):
            reader.follow(marks[reader.column.notation.delimiter])
        elif isinstance(reader, DateReader):
            reader.follow(orders)


def final_checks(columns: Sequence[Sequence[ColumnReader]]) -> Iterator[Callable[[], None]]:
    """After the last cell. Each raises if a column in use is not written in one way."""
    numeric = [[reader for reader in alike if isinstance(reader, NumberReader)] for alike in columns]
    votes = Counter(
        (reader.column.notation.delimiter, mark)
        for alike in numeric
        for reader in alike
        for mark in reader.marks_seen
    )
    for alike in numeric:
        for reader in alike:
            delimiter, own = reader.column.notation.delimiter, reader.marks_seen
            yield partial(
                reader.check_mark, {mark for mark in MARKS if votes[delimiter, mark] > own.count(mark)}
            )
        yield partial(_require_one_unit, alike)


def _require_one_unit(alike: Sequence[NumberReader]) -> None:
    seen: dict[str, Place] = {}
    for reader in reversed(alike):
        in_per_cent = any("%" in narrowed(label) for label in reader.column.labels)
        seen |= {
            form: place for form, place in reader.forms_seen.items() if form != FRACTION or not in_per_cent
        }
    units = {form: place for form, place in seen.items() if form.startswith(UNIT)}
    # 0.05 beside 7% is five per cent, or a twentieth of one.
    if UNIT + "%" in seen and FRACTION in seen and LARGE not in seen:
        units[FRACTION] = seen[FRACTION]
    if len(units) > 1:
        one, another = sorted(units.values())[:2]
        raise another.error("mixed_units", other=one.cell)
