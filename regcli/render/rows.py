"""Row output: the input's rows as they came, with new cells after them."""

import csv
import io
import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from regcli import arrow, limits
from regcli.arrays import Arrow
from regcli.report.report import RowBatch, RowStream


def render(stream: RowStream, delimiter: str | None) -> Iterator[bytes | memoryview]:
    """In the input's own delimiter, unless another is given."""
    own = delimiter in (None, stream.delimiter)
    between = delimiter or stream.delimiter

    def formatted(batch: RowBatch) -> memoryview:
        records = (
            batch.records if own else arrow.text([_joined(cells, between) for cells in split(stream, batch)])
        )
        new = [_new_cells(column, between, stream.decimal) for column in batch.columns]
        return arrow.lines([records, *new], between, batch.beyond)

    batches = stream.batches(formatted)
    # An error in the first rows comes before any output.
    first = next(batches, b"")
    if stream.header is not None:
        header = stream.header if own else _joined(list(stream.names), between)
        yield (between.join([header, *stream.new_names]) + "\n").encode()
    yield from chain([first], batches)


def _new_cells(values: Any, delimiter: str, decimal: str) -> Arrow:
    if values.dtype == np.int8:
        cells = arrow.take(arrow.text(["", "false", "true"]), values + 1)
    else:
        cells = arrow.written(values)
    if decimal != ".":
        cells = arrow.compute("replace_substring", cells, pattern=".", replacement=decimal)
        cells = arrow.quoted(cells, delimiter) if decimal == delimiter else cells
    if delimiter == " ":
        # Between spaces an empty cell would vanish.
        cells = arrow.compute(
            "replace_substring_regex", arrow.join([cells], ""), pattern="^$", replacement="NA"
        )
    return cells


def _joined(cells: list[str], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerow(cells)
    return text.getvalue()[:-2]


def split(stream: RowStream, batch: RowBatch) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_BYTES))
    records = (record.decode(errors="replace") for record in arrow.cells(batch.records))
    return [cells or [""] for cells in csv.reader(records, delimiter=stream.delimiter)]


def new_values(batch: RowBatch) -> Iterator[tuple[Any, ...]]:
    """The new cells of each row as Python values, with None for those that are empty."""
    columns = [
        [(None, False, True)[flag + 1] for flag in column.tolist()]
        if column.dtype == np.int8
        else [value if math.isfinite(value) else None for value in column.tolist()]
        for column in batch.columns
    ]
    return zip(*columns)


def objects(stream: RowStream, batch: RowBatch) -> Iterator[dict[str, Any]]:
    for line, cells, values in zip(batch.lines.tolist(), split(stream, batch), new_values(batch)):
        yield {"line": line, **dict(zip(stream.new_names, values)), "cells": dict(zip(stream.names, cells))}


def shown(stream: RowStream, batch: RowBatch) -> Iterator[list[object]]:
    """Each row's cells, old and new, for a format that people read."""
    for cells, values in zip(split(stream, batch), new_values(batch)):
        yield [*cells, *("" if v is None else str(v).lower() if isinstance(v, bool) else v for v in values)]
