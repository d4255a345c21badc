"""What a row of data looks like in a text's first table, against which the rows above it are judged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from regcli.reading.cells.grammar import VALUES, Kind
from regcli.reading.scan.row import Row


@dataclass(frozen=True)
class Body:
    """The usual width of a row of data, and the columns in which such rows hold numbers or dates.

    With `stamped`, a date and its time follow what may be an index, so a header may be two names short.
    """

    width: int
    numeric: Sequence[int]
    stamped: bool = False

    @classmethod
    def of(cls, rows: Sequence[Row], width: int) -> "Body":
        columns = list(zip(*(row.kinds for row in rows if len(row.cells) == width)))
        values = [sum(map(kinds.count, VALUES)) for kinds in columns]
        numeric = [
            index
            for index, (kinds, count) in enumerate(zip(columns, values))
            if count + kinds.count(Kind.ODD) >= max(kinds.count(Kind.TEXT), 1)
        ]
        stamped = (Kind.DATE, Kind.DATE) in pairwise(kinds[0] for kinds in columns[1:])
        return cls(width, numeric or [index for index, count in enumerate(values) if count], stamped)

    def values(self, row: Row) -> int:
        return row.count(self.numeric, *VALUES)

    def words(self, row: Row) -> int:
        """How many cells hold text where numbers belong."""
        return row.count(self.numeric, Kind.TEXT)

    def is_data(self, row: Row) -> bool:
        """It has the table's shape and most of its numbers, so it is never a title."""
        values = self.values(row)
        full = values == len(self.numeric) or values >= max(2, len(self.numeric) / 2)
        return full and values > 0 and len(row.cells) >= self.width and not self.words(row)

    def is_comment(self, row: Row) -> bool:
        """Marked as one, and not a row of data or a header whose first cell happens to start so."""
        if not row.marked:
            return False
        # A comment's mark would be one word more than the table has columns.
        counts = row.cell(0) == "#" and len(row.cells) == self.width > 2
        shares = row.cell(0) == "%" and 1 < len(row.cells) <= self.width
        if (counts or shares) and not row.values:
            return False
        fits = len(row.cells) == self.width and not (
            row.is_remark and ((0 in self.numeric and row.values) or " " not in row.cell(0))
        )
        return not (fits and (self.values(row) or (row.cell(0)[0] != "#" and len(row.filled) > 1)))

    def is_wide(self, row: Row) -> bool:
        """Laid out in columns, as a title is not."""
        in_columns = row.filled != [0] or self.width == 1
        return len(row.cells) >= len(self.numeric) - 1 - self.stamped and bool(row.filled) and in_columns

    def has_names(self, row: Row) -> bool:
        shifted = len(row.cells) == self.width - 1 and Kind.TEXT in row.kinds
        return self.is_wide(row) and bool(self.words(row) or shifted)

    def is_header(self, row: Row) -> bool:
        """It has no numbers, and names over most of the table's."""
        named = row.count(self.numeric, Kind.TEXT, Kind.ODD) + (
            len(row.cells) < self.width or not row.cell(0)
        )
        return self.has_names(row) and not self.values(row) and 2 * named > len(self.numeric)


def find_body(rows: Sequence[Row]) -> Body:
    """From the first run of rows that is a table, and not the details of an export."""
    unmarked = [row for row in rows if not row.marked]
    if sum(row.values > 1 for row in unmarked) > 1 or not any(row.marked and row.values for row in rows):
        rows = unmarked
    else:
        rows = [row for row in rows if not row.is_remark] or rows
    runs = _runs(rows)
    tables = [run for run in runs if run.width]
    for place, run in enumerate(tables):
        if not run.lists_details or not any(
            later.headed or len(later) > len(run) for later in tables[place + 1 :]
        ):
            start = next(i for i in range(run.start, run.end) if rows[i].values > 1)
            return Body.of([row for row in table_rows(rows[start:]) if row.values], run.width)
    if not runs:
        return Body(max(len(row.cells) for row in rows) if rows else 1, [])
    longest = max(reversed(runs), key=lambda run: sum(row.values for row in run.rows)).rows
    return Body.of(longest, Counter(len(row.cells) for row in reversed(longest)).most_common(1)[0][0])


def table_rows(rows: Sequence[Row]) -> list[Row]:
    """From a row of data on, those that are not blank, up to whatever is set apart below them."""
    kept: list[Row] = []
    gap, width = False, 0
    for row in rows:
        if row.blank:
            gap = True
            continue
        names = not row.values and len(row.filled) > 1
        unlike = abs(len(row.cells) - width) > width // 2
        if width and not row.marked and ((gap and (names or unlike)) or (names and unlike)):
            break
        width = width or (len(row.cells) if row.values > 1 and not row.marked else 0)
        gap = gap and not row.values
        kept.append(row)
    return kept


class _Run:
    """Rows with numbers, one after another. It has a `width` if two alike have two numbers each."""

    def __init__(self, rows: Sequence[Row], start: int, end: int) -> None:
        self.start, self.end = start, end
        self.rows = [row for row in rows[start:end] if row.values]
        rich = [row for row in self.rows if row.values > 1]
        width, count = (Counter(len(row.cells) for row in reversed(rich)).most_common(1) or [(0, 0)])[0]
        self.width = width if count > 1 else 0
        above = next((rows[index] for index in reversed(range(start)) if not rows[index].blank), None)
        self.headed = bool(
            rich and above and not above.values and len(above.filled) >= max(rich[0].width - 1, 2)
        )
        self.lists_details = not self.headed and all(row.kinds[0] is Kind.TEXT for row in rich)

    def __len__(self) -> int:
        return len(self.rows)


def _runs(rows: Sequence[Row]) -> list[_Run]:
    spans: list[list[int]] = []
    last = None
    for index, row in enumerate(rows):
        if row.values:
            if last is None or (last < index - 1 and len(rows[last].cells) != len(row.cells)):
                spans.append([index, index])
            spans[-1][1], last = index + 1, index
        elif not row.blank:
            last = None
    return [_Run(rows, start, end) for start, end in spans]
