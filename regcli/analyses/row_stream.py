"""The input's own rows, with computed columns after them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Ints, as_array
from regcli.reading.chunk import Chunk, Request, Sheet
from regcli.reading.columns import matching
from regcli.reading.scan.dialect import Dialect
from regcli.reading.source import Source
from regcli.report.report import RowBatch, RowStream


def row_stream(
    source: Source,
    request: Request,
    key: str,
    new_names: Sequence[str],
    compute: Callable[[Chunk], Sequence[Any]],
) -> RowStream:
    """Rows of later files take the first file's column order, with any columns of their own at the end."""
    first = source.sheets[0]
    dialect, columns = Dialect(first.delimiter), list(first.columns)
    places = {id(first): list(range(len(columns)))}
    for sheet in source.sheets[1:]:
        places[id(sheet)] = []
        for column in sheet.columns:
            same = [c for c in columns if c.name == column.name] or matching(columns, column.name)
            if len(same) != 1 or columns.index(same[0]) in places[id(sheet)]:
                columns.append(column)
                same = [column]
            places[id(sheet)].append(columns.index(same[0]))
    names = [column.name for column in columns]

    def aligned(sheet: Sheet, records: Arrow) -> Arrow:
        if sheet.delimiter == first.delimiter and places[id(sheet)] == list(range(len(names))):
            return records
        rows = (
            dict(zip(places[id(sheet)], row.cells))
            for row in Dialect(sheet.delimiter).rows(b"".join(text + b"\n" for text in arrow.cells(records)))
        )
        return arrow.text([dialect.join([row.get(place, "") for place in range(len(names))]) for row in rows])

    def batches(formatted: Callable[[RowBatch], Any]) -> Iterator[Any]:
        def work(chunk: Chunk) -> Any:
            assert chunk.text is not None
            lines, records, beyond, used = chunk.text
            columns = compute(chunk)
            if used is not None:
                columns = [_spread(column, used, len(lines)) for column in columns]
            return formatted(RowBatch(as_array(lines), aligned(chunk.sheet, records), beyond, columns))

        return source.scan(request._replace(text=True), work)

    header = first.header_text()
    if header is not None and (extra := names[len(first.columns) :]):
        header += first.delimiter + dialect.join(extra)
    comma = any(source.find(name).notation.mark == "," for name in request.numbers)
    return RowStream(key, header, names, new_names, first.delimiter, "," if comma else ".", batches)


def _spread(column: Any, rows: Ints, count: int) -> Any:
    """A new column with empty cells for the rows that were filtered out."""
    cells = np.full(count, -1 if column.dtype == np.int8 else np.nan, column.dtype)
    cells[rows] = column
    return cells
