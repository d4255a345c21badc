"""Units in a header row, as far as they must be known to tell that two files differ in them."""

import re
import unicodedata
from collections.abc import Mapping

from regcli.errors import DataError
from regcli.reading.columns import Column

_SPELLINGS = {
    "[uμ](?=[a-zA-Z])": "µ",
    r"(?<![a-zA-Z])([mµd]?)l\b": r"\1L",
    r"secs?\b|秒": "s",
    r"\bmins\b|分": "min",
    r"\b(hours?|hrs?)\b|時間": "h",
    r"\bdays?\b|日": "d",
    "deg ?|° ": "°",
}
# Any other words in such a row may as well name the run or the lot.
_UNIT = r"[kcdmnµMG]?(?:[mgsLNVAWJ]|Pa|Hz|mol|bar)[23]?|K|°[CF]|%|pp[mbt]|min|h|d|in|ft|lb|psi|[千万]?円"
_KNOWN = re.compile(rf"({_UNIT})(/({_UNIT}))*")


def _unit(column: Column) -> str | None:
    if len(column.labels) < 2:
        return None
    text = unicodedata.normalize("NFKC", column.labels[-1]).strip("()[] ")
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    return text if _KNOWN.fullmatch(text) else None


def require_one_header_unit(by_file: Mapping[str, Column]) -> None:
    """`by_file` has the same column of each file."""
    units = {unit: (file, column) for file, column in by_file.items() if (unit := _unit(column))}
    if len(units) > 1:
        (first, one), (file, other), *_ = units.values()
        raise DataError(
            "header_units",
            column=one.name,
            first=first,
            unit=one.labels[-1],
            file=file,
            other=other.labels[-1],
        )
