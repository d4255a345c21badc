"""The places of an aligned table's columns, and of its header's words over them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.reading.cells.grammar import VALUES, Kind, kind
from regcli.reading.scan.aligned import Positions, Word, is_padded

Line = Sequence[Word]
_LONGEST_LINE = 2000


def find_positions(lines: Sequence[Line], header: Sequence[Line]) -> Positions | None:
    """Columns are parted where nearly every line has a space. None if the numbers do not stand in them."""
    length = max(line[-1].end for line in lines)
    if length > _LONGEST_LINE or not any(map(is_padded, lines)):
        return None
    taken = np.zeros(length + 1, int)
    for word in (word for line in lines for word in line):
        taken[word.start : word.end] += 1
    spans = [part for start, end in _runs(taken > 0) for part in _parted(taken, start, end, len(lines))]
    columns = _words_by_column(lines, Positions(spans))
    # The words of remarks line up by chance.
    last_named = max((word.end for line in header for word in line), default=0)
    while spans and spans[-1][0] >= last_named and 2 * len(columns[len(spans) - 1]) < len(lines):
        spans.pop()
    values = [
        [sum(kind(word) in VALUES for word in cell) for cell in column] for column in columns[: len(spans)]
    ]
    if len(spans) < 2 or any(4 * sum(count > 1 for count in column) > len(column) for column in values):
        return None
    labels = [sum(any(kind(word) is Kind.TEXT for word in cell) for cell in column) for column in columns]
    numeric = [
        place for place, column in enumerate(values) if any(column) and 2 * labels[place] < len(column)
    ]
    return Positions(spans, numeric) if numeric else None


def _runs(marked: Mask) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2]))


def _parted(taken: Ints, start: int, end: int, lines: int) -> list[tuple[int, int]]:
    """A few cells that overflow do not join two columns. Each column then keeps its end."""
    full = [(start + a, start + b) for a, b in _runs(2 * taken[start:end] > lines)]
    cuts = [a for (_, a), (b, _) in pairwise(full) if 5 * taken[a:b].min() <= lines]
    return list(zip([start, *(cut + 1 for cut in cuts)], [*cuts, end]))


def _words_by_column(lines: Sequence[Line], positions: Positions) -> list[list[list[str]]]:
    """For each column, the words of each line that has any there."""
    starts = [start for start, _ in positions.spans]
    columns: list[dict[int, list[str]]] = [{} for _ in starts]
    for number, line in enumerate(lines):
        for word, place in zip(line, np.searchsorted(starts, [word.end for word in line]).tolist()):
            columns[place - 1].setdefault(number, []).append(word.text)
    return [list(column.values()) for column in columns]


def _columns_of(line: Line, positions: Positions) -> list[int]:
    """The column that each of a header's words stands over or is nearest to.

    Words with single spaces between them stay together, unless they stand over several columns. A name that
    stands beyond the last column, which has one already, is that of a column that is blank so far.
    """
    starts = [0, *(place for place in range(1, len(line)) if line[place].start - line[place - 1].end > 1)]
    columns: list[int] = []
    for group in (line[start:end] for start, end in pairwise([*starts, len(line)])):
        name = Word("", group[0].start, group[-1].end)
        if name.start > positions.spans[-1][1] and len(positions.spans) - 1 in columns:
            break
        for word in group if len(positions.columns_under(name)) > 1 else [name] * len(group):
            overlaps = [min(word.end, end) - max(word.start, start) for start, end in positions.spans]
            columns.append(overlaps.index(max(overlaps)))
    return columns


def placed_names(line: Line, positions: Positions) -> list[str]:
    cells: list[list[str]] = [[] for _ in positions.spans]
    for word, column in zip(line, _columns_of(line, positions)):
        cells[column].append(word.text.strip('"'))
    return [" ".join(cell) for cell in cells]


def stands_over_columns(line: Line, positions: Positions) -> bool:
    """Whether a header leaves its first column's place blank, and was laid out with its table.

    Only then do the places of its words outweigh their count.
    """
    columns = _columns_of(line, positions)
    parted = (a != b for (word, a), (after, b) in pairwise(zip(line, columns)) if after.start - word.end > 1)
    return line[0].start >= positions.spans[0][1] and all(parted) and len(positions.spans) - 1 in columns
