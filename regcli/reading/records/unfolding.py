"""A table that is folded into blocks side by side, as one whose blocks stand under each other."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from regcli.arrays import Ints, as_array
from regcli.reading.bytes.spool import Spool
from regcli.reading.layout.head import Text
from regcli.reading.layout.restack import Folds
from regcli.reading.scan.blocks import TextBlock
from regcli.reading.scan.dialect import Dialect
from regcli.reading.scan.fields import Fields
from regcli.reading.scan.marks import LF, line_ends, octets


def unfolded(blocks: Iterable[TextBlock], folds: Folds, dialect: Dialect, text: Text) -> Iterator[TextBlock]:
    """The first fold is given at once, and the others wait in temporary storage.

    What is written below the last row of numbers stays in one piece, at the end.
    """
    waiting = [Spool() for _ in range(1, folds.blocks)]
    below: list[tuple[Fields, Ints]] = []

    def first_fold(fields: Fields, rows: Ints) -> TextBlock:
        for fold, spool in enumerate(waiting, 1):
            spool.append([pickle.dumps(_part(fields, rows, folds, fold))])
        return _part(fields, rows, folds, 0)

    for block in blocks:
        fields = Fields(dialect.normalise(text.encoding.utf8(block.data)), dialect.delimiter, block.lines)
        _require_no_long_rows(fields, folds.page_width, text)
        end = next((row + 1 for row in reversed(range(len(fields))) if fields.row(row).values > 1), 0)
        if end:
            yield from (first_fold(*each) for each in (*below, (fields, np.arange(end))))
            below = []
        if end < len(fields):
            below.append((fields, np.arange(end, len(fields))))
    yield from map(pickle.loads, chain.from_iterable(waiting))
    for fields, rows in below:
        records = fields.records.take(rows)
        yield _block(fields, rows, records.starts, records.ends, folds.blocks)
    yield TextBlock(b"", range(0), last=True, fold=folds.blocks)


def _require_no_long_rows(fields: Fields, width: int, text: Text) -> None:
    extra = fields.widths - width
    for index in np.flatnonzero(
        (extra > 0) & (fields.records.ends - fields.ends_after(width) > extra)
    ).tolist():
        row = fields.row(index)
        if row.width > width and row.values > 1 and row.line not in text.excluded:
            raise text.misfit(row.line, len(row.cells), width, long=True)


def _part(fields: Fields, rows: Ints, folds: Folds, fold: int) -> TextBlock:
    """Without the rows that are empty in this fold."""
    columns = range(fold * folds.step, fold * folds.step + folds.width)
    cells = fields.cells(columns)
    lengths = (cells.ends - cells.starts).reshape(-1, folds.width)
    rows = rows[lengths.max(axis=1)[rows] > 0]
    starts, ends = fields.raw(columns[:1]).starts, fields.raw(columns[-1:]).ends
    return _block(fields, rows, starts[rows], ends[rows], fold)


def _block(fields: Fields, rows: Ints, starts: Ints, ends: Ints, fold: int) -> TextBlock:
    """A record for each span. The byte after it becomes its line end."""
    edges = np.column_stack([starts, ends + 1]).ravel()
    inside = (np.arange(len(edges)) % 2 == 1).repeat(np.diff(edges, prepend=0))
    data, lengths = octets(fields.data)[: len(inside)][inside], ends + 1 - starts
    data[np.cumsum(lengths) - 1] = LF
    lines = as_array(fields.lines)[rows]
    if fields.lines is not fields.last_lines:
        # A quoted cell may run over several lines.
        lines = lines.repeat(lengths)[line_ends(data.tobytes())]
    return TextBlock(data.tobytes(), lines, fold=fold)
