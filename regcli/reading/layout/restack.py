"""Tables laid out for the printed page: folded into blocks side by side, or with a row for each variable."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from regcli.reading.cells.grammar import Kind
from regcli.reading.scan.row import Row

# So many rows may be variables, if the first numbers the columns and if it does not.
_MOST_VARIABLES, _MOST_UNNUMBERED = 8, 3


class Folds(NamedTuple):
    """`blocks` of `width` columns, each `step` columns after the one before."""

    blocks: int
    step: int
    width: int
    page_width: int

    def sample(self, rows: Sequence[Row]) -> list[Row]:
        """A row for each observation among the first lines."""
        starts = range(0, self.blocks * self.step, self.step)
        parts = (Row(row.cells[start : start + self.width], row.line) for start in starts for row in rows)
        return [part for part in parts if part.filled]


def find_folds(header: Sequence[Sequence[str]]) -> Folds | None:
    """Whether the whole header repeats across the page, perhaps with empty columns between."""
    labels = list(zip(*header))
    for step in range(2, len(labels) - 1):
        if labels[step] == labels[0] and labels[step:] == labels[:-step]:
            width = max((place for place, label in enumerate(labels[:step], 1) if any(label)), default=0)
            if len(set(filter(any, labels[:step]))) > 1 and (len(labels) - width) % step == 0:
                return Folds((len(labels) - width) // step + 1, step, width, len(labels))
    return None


class Sideways(NamedTuple):
    """`upright` is the table turned, with its header."""

    upright: list[Row]


def find_sideways(rows: Sequence[Row]) -> Sideways | None:
    """A few long rows, each a name and then numbers. Read as rows, they would be too few to fit."""
    rows = list(islice((row for row in rows if not row.blank), _MOST_VARIABLES + 2))
    has_title = len(rows) > 2 and len(rows[0].filled) == 1
    rows = rows[1:] if has_title else rows
    if not rows or any(
        row.kinds[0] is not Kind.TEXT or Kind.TEXT in row.kinds[1:] or not row.values for row in rows
    ):
        return None
    width = len(rows[0].cells)
    numbered = [cell.strip() for cell in rows[0].cells[1:]] == list(map(str, range(1, width)))
    if (
        not 2 <= len(rows) <= (_MOST_VARIABLES if numbered else _MOST_UNNUMBERED)
        or width - 1 <= len(rows)
        or any(len(row.cells) != width for row in rows)
    ):
        return None
    turned = zip(*(row.cells for row in rows))
    return Sideways([Row(list(cells), rows[0].line, rows[0].line) for cells in turned])
