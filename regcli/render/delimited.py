"""A report's records as CSV or TSV, at full precision."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from regcli import arrow, quoting
from regcli.numerals import is_numeral
from regcli.render.lines import Pieces, lines, numerals, separated
from regcli.report.page import CsvRows, RecordColumn, RecordColumns
from regcli.words.phrase import printable


def render(records: CsvRows, delimiter: str) -> Iterator[str | memoryview]:
    def written(record: Sequence[object] | RecordColumns) -> str | memoryview:
        if isinstance(record, RecordColumns):
            return lines(
                [*separated([_fields(column, delimiter) for column in record.columns], delimiter), "\n"]
            )
        return delimiter.join(_field(cell, delimiter) for cell in record) + "\n"

    return map(written, records)


def _fields(column: RecordColumn, delimiter: str) -> Pieces:
    if isinstance(column.cells, np.ndarray):
        return numerals(column.cells).taken(column.places)
    return Pieces(arrow.text([_field(cell, delimiter) for cell in column.cells]), column.places)


def _field(cell: object, delimiter: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return repr(float(cell)) if math.isfinite(cell) else ""
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "milliseconds").replace(".000", "")
    if not isinstance(cell, str):
        return str(cell).lower()
    if cell.isalnum():
        return cell
    text = printable(cell)
    # A spreadsheet would run such a label as a formula.
    if text.lstrip().startswith(tuple("=+-@＝＋－＠")) and not is_numeral(text):
        text = "'" + text
    return quoting.field(text, delimiter)
