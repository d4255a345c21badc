"""Row output: the input's rows as they came, with new cells after them."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from regcli import arrow, quoting
from regcli.arrays import Arrow
from regcli.report.page import RowBatch, RowStream


def render(stream: RowStream, delimiter: str | None = None) -> Iterator[bytes | memoryview]:
    """In the input's own delimiter, unless another is given."""
    own = delimiter in (None, stream.delimiter)
    between = delimiter or stream.delimiter

    def formatted(batch: RowBatch) -> memoryview:
        records = batch.records() if own else quoting.records(batch.cells(), len(stream.names), between)
        new = [_new_cells(column, between, stream.decimal) for column in batch.new]
        return arrow.lines([records, *new], between, batch.beyond())

    batches = stream.batches(formatted)
    # An error in the first rows comes before any output.
    first = next(batches, b"")
    if stream.header is not None:
        header = stream.header if own else quoting.record(stream.names, between)
        yield (between.join([header, *stream.new_names]) + "\n").encode()
    yield from chain([first], batches)


def _new_cells(values: Any, delimiter: str, decimal: str) -> Arrow:
    if values.dtype == np.int8:
        cells = arrow.take(arrow.text(["", "false", "true"]), values + 1)
    else:
        cells = arrow.written(values)
    if decimal != ".":
        cells = arrow.compute("replace_substring", cells, pattern=".", replacement=decimal)
        cells = quoting.fields(cells, delimiter) if decimal == delimiter else cells
    if delimiter == " ":
        # Between spaces an empty cell would vanish.
        cells = arrow.compute(
            "replace_substring_regex", arrow.join([cells], ""), pattern="^$", replacement="NA"
        )
    return cells
