"""A report's records as CSV or TSV, at full precision."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from regcli.report.report import Report
from regcli.words.phrase import printable

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def render(report: Report, delimiter: str) -> Iterator[str]:
    for record in report.records():
        fields = [
            (repr(cell) if math.isfinite(cell) else "") if type(cell) is float else _field(cell, delimiter)
            for cell in record
        ]
        yield delimiter.join(fields) + "\n"


@lru_cache(maxsize=1024, typed=True)
def _field(cell: object, delimiter: str) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return str(cell).lower()
    text = printable(cell)
    # A spreadsheet would run such a label as a formula.
    if text.lstrip().startswith(tuple("=+-@＝＋－＠")) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if delimiter in text or '"' in text else text
