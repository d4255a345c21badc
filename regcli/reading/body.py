"""What a row of data looks like in one table, against which other rows are judged."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from regcli.reading.cells import VALUES, Kind
from regcli.reading.dialect import Row

_EXCEL_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


@dataclass(frozen=True)
class Body:
    """The usual width of a row of data, and the columns in which such rows hold numbers or dates."""

    width: int
    numeric: Sequence[int]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Body":
        width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
        numeric = []
        for index, kinds in enumerate(zip(*(row.kinds for row in rows if len(row.cells) == width))):
            values = sum(map(kinds.count, (*VALUES, Kind.ODD)))
            if values and values >= kinds.count(Kind.TEXT):
                numeric.append(index)
        return cls(width, numeric)

    def count(self, row: Row, *kinds: Kind) -> int:
        return sum(row.kinds[index] in kinds for index in self.numeric if index < len(row.cells))

    def is_comment(self, row: Row) -> bool:
        """A row that starts with #, unless that is a spreadsheet's error or the start of a label like #12."""
        first = row.cell(0)
        if not first.startswith("#") or _EXCEL_ERROR.fullmatch(first):
            return False
        return len(row.cells) != self.width or 0 in self.numeric or row.remark or not self.count(row, *VALUES)

    def counts_with_hash(self, row: Row) -> bool:
        """A header whose first column is called #."""
        return row.cell(0) == "#" and len(row.cells) == self.width > 2 and not row.has_value

    def is_solid(self, row: Row) -> bool:
        """Certainly data."""
        values = self.count(row, *VALUES)
        full = values == len(self.numeric) or values >= max(2, len(self.numeric) / 2)
        return full and values > 0 and len(row.cells) >= self.width and not self.count(row, Kind.TEXT)

    def is_wide(self, row: Row) -> bool:
        """Laid out in columns, as a title is not."""
        return (
            len(row.cells) >= len(self.numeric) - 1
            and bool(row.filled)
            and (row.filled != [0] or self.width == 1)
        )

    def has_names(self, row: Row) -> bool:
        shifted = len(row.cells) == self.width - 1 and Kind.TEXT in row.kinds
        return self.is_wide(row) and bool(self.count(row, Kind.TEXT) or shifted)


def find_body(rows: Sequence[Row]) -> Body:
    """Judged from the rows under the last line of names, so that export details do not count."""
    run: list[Row] = []
    best: list[Row] = []
    for row in rows:
        if row.has_value and not row.remark:
            run.append(row)
        elif (
            len(row.filled) > 1
            and Kind.TEXT in row.kinds
            and (not run or len(row.cells) >= len(run[-1].cells) - 1)
        ):
            best, run = run if len(run) > 1 or not best else best, []
    run = run if len(run) > 1 or len(best) <= 1 else best
    run = run or best or [row for row in rows if row.has_value]
    body = Body.of(run)
    return body if body.numeric else Body(body.width, [i for i, k in enumerate(run[0].kinds) if k in VALUES])
