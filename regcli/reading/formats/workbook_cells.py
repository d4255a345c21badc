"""A sheet's stored cells, each written in a form that reads back as the same value."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any, TypeAlias

from python_calamine import CalamineSheet, CellError

from regcli import quoting
from regcli.reading.cells.grammar import UNSAVED_FORMULA
from regcli.reading.cells.summary_words import has_summary_label

Place: TypeAlias = tuple[int, int]

_ROWS_PER_PIECE = 8192
_DAY = timedelta(days=1)
# A time of day has two digits for its hours.
_LONGEST_CLOCK = timedelta(hours=100)
# At most so many empty columns are kept between those with cells.
_WIDEST_GAP = 26
_FIRST_YEARS = (1900, 1904)


class Grid:
    """The cells by column. `rows` and `columns` are the places in the workbook of the sheet's own.

    Places count from 0. A merged range is its first and last place.
    """

    def __init__(
        self,
        sheet: CalamineSheet,
        merged: Sequence[tuple[Place, Place]],
        uncalculated: Collection[Place] = (),
        rows: Sequence[int] | None = None,
        columns: Sequence[int] | None = None,
    ) -> None:
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        if rows is None or columns is None:
            rows = range(max([len(cells), *(row + 1 for row, _ in uncalculated)]))
            columns = range(
                max([*map(len, cells[:1]), *(column + 1 for _, column in uncalculated)], default=0)
            )
        self._rows, self._columns = rows, columns
        self._cells: list[list[Any]] = [list(column) for column in zip(*cells)]
        self._cells += [[] for _ in range(len(columns) - len(self._cells))]
        for column in self._cells:
            column += [None] * (len(rows) - len(column))
        self._mark(uncalculated)
        self.has_cells = bool(sheet.height or uncalculated)
        if merged:
            self._fill(merged)

    def _mark(self, uncalculated: Collection[Place]) -> None:
        """A total is not data, so it may as well be empty."""
        places = [
            (bisect_left(self._rows, row), bisect_left(self._columns, column)) for row, column in uncalculated
        ]
        summaries = {
            row
            for row in {row for row, _ in places}
            if has_summary_label([cells[row] for cells in self._cells if isinstance(cells[row], str)])
        }
        for row, column in places:
            self._cells[column][row] = None if row in summaries else UNSAVED_FORMULA

    def _fill(self, merged: Sequence[tuple[Place, Place]]) -> None:
        """A merged cell fills its range, but makes no new row or column, and a title stays one cell."""
        by_row = list(zip(*self._cells))
        filled_rows = [any(cell is not None for cell in row) for row in by_row]
        rows_of_numbers = [any(type(cell) in (int, float) for cell in row) for row in by_row]
        columns_of_data = [
            any(cell is not None and of_numbers for cell, of_numbers in zip(column, rows_of_numbers))
            for column in self._cells
        ]
        for (top, left), (bottom, right) in merged:
            down = range(bisect_left(self._rows, top), bisect_right(self._rows, bottom))
            across = range(bisect_left(self._columns, left), bisect_right(self._columns, right))
            if not down or not across or (cell := self._cells[across[0]][down[0]]) is None:
                continue
            for row in (row for row in down if filled_rows[row]):
                for column in across if rows_of_numbers[row] else across[:1]:
                    if columns_of_data[column] or column == across[0]:
                        self._cells[column][row] = cell

    def as_csv(self, mark: str) -> tuple[list[bytes], set[int]]:
        """A line per row, so that line numbers are row numbers; and the columns with stored fractions."""
        columns: list[list[Any]] = []
        fractions = set()
        for (before, place), cells in zip(pairwise([-1, *self._columns]), map(_with_durations, self._cells)):
            columns += [[None] * len(cells)] * min(place - before - 1, _WIDEST_GAP)
            if any(type(cell) is float and not cell.is_integer() for cell in cells):
                fractions.add(len(columns))
            columns.append(cells)
        return list(self._pieces(columns, mark)), fractions

    def _pieces(self, columns: Sequence[Sequence[Any]], mark: str) -> Iterator[bytes]:
        gaps = [row - before - 1 for before, row in pairwise([-1, *self._rows])]
        for start in range(0, len(gaps), _ROWS_PER_PIECE):
            part = slice(start, start + _ROWS_PER_PIECE)
            rows = zip(*(_written(column[part], mark) for column in columns))
            text = "".join("\n" * gap + ",".join(row) + "\n" for gap, row in zip(gaps[part], rows))
            yield text.encode(errors="replace")


def _written(cells: Sequence[Any], mark: str) -> list[str]:
    # A spreadsheet shows and exports 15 digits; what lies beyond is the noise of its own arithmetic.
    texts = [f"{cell:.15g}" if type(cell) is float else _word(cell) for cell in cells]
    if mark == ".":
        return texts
    return [
        quoting.field(text.replace(".", mark), ",") if type(cell) is float else text
        for cell, text in zip(cells, texts)
    ]


def _word(cell: Any) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return quoting.field(" ".join(cell.splitlines()), ",")
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _with_durations(cells: list[Any]) -> list[Any]:
    """Durations are days. Under the format h:mm, one of a day or more arrives as a date in the first year."""
    kinds = set(map(type, cells))
    if kinds.isdisjoint((time, datetime, timedelta)):
        return cells
    dated = any(isinstance(cell, date) and cell.year not in _FIRST_YEARS for cell in cells)
    spans = [cell if dated and not isinstance(cell, timedelta) else _span(cell) for cell in cells]
    longest = max((span for span in spans if isinstance(span, timedelta)), default=_DAY)
    as_days = timedelta in kinds or longest >= _LONGEST_CLOCK
    return [
        (span / _DAY if as_days else _clock(span)) if isinstance(span, timedelta) else span for span in spans
    ]


def _span(cell: Any) -> Any:
    if isinstance(cell, time):
        return datetime.combine(date.min, cell) - datetime.min
    if not isinstance(cell, date):
        return cell
    moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    if moment.year == 1904:
        return moment - datetime(1904, 1, 1)
    # Spreadsheets count a 29 February in 1900.
    return moment - datetime(1899, 12, 31 if moment.month < 3 else 30)


def _clock(span: timedelta) -> str:
    hours, rest = divmod(span, timedelta(hours=1))
    return f"{hours:02}{(datetime.min + rest).time().isoformat()[2:]}"
