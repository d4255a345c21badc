"""A report's records as CSV or TSV, at full precision."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import numpy as np

from regcli import arrow, quoting
from regcli.arrays import Arrow
from regcli.numerals import is_numeral
from regcli.report.page import CsvRows, RecordColumns
from regcli.words.phrase import printable


def render(records: CsvRows, delimiter: str) -> Iterator[str | memoryview]:
    for record in records:
        if isinstance(record, RecordColumns):
            columns = [(_fields(cells, delimiter), index) for cells, index in record.columns]
            yield arrow.lines(
                [cells if index is None else arrow.take(cells, index) for cells, index in columns], delimiter
            )
        else:
            yield delimiter.join(_field(cell, delimiter) for cell in record) + "\n"


def _fields(cells: Any, delimiter: str) -> Arrow:
    if isinstance(cells, np.ndarray):
        return arrow.written(cells)
    return arrow.text([_field(cell, delimiter) for cell in cells])


def _field(cell: object, delimiter: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return repr(float(cell)) if math.isfinite(cell) else ""
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "milliseconds").replace(".000", "")
    if not isinstance(cell, str):
        return str(cell).lower()
    text = printable(cell)
    # A spreadsheet would run such a label as a formula.
    if text.lstrip().startswith(tuple("=+-@＝＋－＠")) and not is_numeral(text):
        text = "'" + text
    return quoting.field(text, delimiter)
