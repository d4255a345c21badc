"""A batch of rows as Python values, for the formats that go row by row."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from regcli import arrow
from regcli.arrays import Ints
from regcli.report.page import RecordColumn, RowBatch, RowStream

NO_FLAG = -1


def _old_cells(stream: RowStream, batch: RowBatch) -> Iterator[tuple[str, ...]]:
    cells = (cell.decode(errors="replace") for cell in arrow.cells(batch.cells()))
    return zip(*[cells] * len(stream.names))


def are_flags(values: Any) -> bool:
    """Whether a new column is of 0 for false, 1 for true and NO_FLAG."""
    return bool(values.dtype == np.int8)


def flag_places(flags: Ints) -> Ints:
    """Among empty, false and true."""
    return flags.astype(np.int32) - NO_FLAG


def new_column(values: Any) -> RecordColumn:
    return (
        RecordColumn([None, False, True], flag_places(values)) if are_flags(values) else RecordColumn(values)
    )


def _new_values(batch: RowBatch) -> Iterator[tuple[Any, ...]]:
    """With None for those that are empty."""
    columns = [new_column(values).listed() for values in batch.new]
    return zip(*columns)


def row_dicts(stream: RowStream, batch: RowBatch) -> Iterator[dict[str, Any]]:
    for line, cells, values in zip(batch.lines.tolist(), _old_cells(stream, batch), _new_values(batch)):
        yield {"line": line, **dict(zip(stream.new_names, values)), "cells": dict(zip(stream.names, cells))}


def shown(stream: RowStream, batch: RowBatch) -> Iterator[list[object]]:
    """Each row's cells, old and new, for a format that people read."""
    for cells, values in zip(_old_cells(stream, batch), _new_values(batch)):
        yield [*cells, *map(_shown, values)]


def _shown(value: object) -> object:
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else value
