"""A sheet's stored cells, each written in a form that reads back as the same value."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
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
_LONGEST_CLOCK = 100 / 24
# At most so many empty columns are kept between those with cells.
_WIDEST_GAP = 26
_LAST_EPOCH = 1904
_ISO_HOURS = re.compile(r"(-?)PT(\d{1,7})H(\d\d?)M(\d\d?(?:\.\d+)?)S")


class _Hours(float):
    """Days that are shown as a time of day."""


class Grid:
    """The cells by column. `rows` and `columns` are the places in the workbook of the sheet's own.

    Places count from 0. A merged range is its first and last place. `long_times` are the days in cells that
    show a time of day but do not hold one. Without them, such cells are told by their values.
    """

    def __init__(
        self,
        sheet: CalamineSheet,
        merged: Sequence[tuple[Place, Place]],
        uncalculated: Collection[Place] = (),
        long_times: Mapping[Place, float] | None = None,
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
        if long_times is None:
            self._cells = list(map(_with_long_times, self._cells))
        for (row, place), days in (long_times or {}).items():
            self._cells[bisect_left(columns, place)][bisect_left(rows, row)] = _Hours(days)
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


def _with_long_times(cells: list[Any]) -> list[Any]:
    """Under h:mm, a day or more comes from an .xls as a date near its epoch, and from an .ods as ISO text."""
    cells = [_from_iso(cell) if type(cell) is str and "PT" in cell else cell for cell in cells]
    years = {cell.year for cell in cells if isinstance(cell, date)}
    if not years or max(years) > _LAST_EPOCH or set(map(type, cells)).isdisjoint((time, datetime)):
        return cells
    return [_since_epoch(cell, years == {_LAST_EPOCH}) if isinstance(cell, date) else cell for cell in cells]


def _from_iso(text: str) -> Any:
    if not (match := _ISO_HOURS.fullmatch(text)):
        return text
    span = timedelta(hours=int(match[2]), minutes=int(match[3]), seconds=float(match[4]))
    return _Hours((-span if match[1] else span) / _DAY)


def _since_epoch(day: date, later_epoch: bool) -> _Hours:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    # Spreadsheets count a 29 February in 1900.
    first_epoch = datetime(1899, 12, 31 if moment < datetime(1900, 3, 1) else 30)
    return _Hours((moment - (datetime(_LAST_EPOCH, 1, 1) if later_epoch else first_epoch)) / _DAY)


def _with_durations(cells: list[Any]) -> list[Any]:
    """Durations are days.

    Times stay times, so that a date beside them takes them, if two digits hold the hours.
    """
    kinds = set(map(type, cells))
    if kinds.isdisjoint((_Hours, timedelta)):
        return cells
    if timedelta in kinds or any(type(cell) is _Hours and not 0 <= cell < _LONGEST_CLOCK for cell in cells):
        return list(map(_in_days, cells))
    return [_clock(cell * _DAY) if type(cell) is _Hours else cell for cell in cells]


def _in_days(cell: Any) -> Any:
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        return cell / _DAY
    return float(cell) if type(cell) is _Hours else cell


def _clock(span: timedelta) -> str:
    milliseconds = timedelta(milliseconds=round(span / timedelta(milliseconds=1)))
    hours, rest = divmod(milliseconds, timedelta(hours=1))
    return f"{hours:02}{(datetime.min + rest).time().isoformat()[2:]}"
