"""Units in a header row, as far as they must be known to tell that two files differ in them."""

import re
import unicodedata
from collections.abc import Mapping

from regcli.errors import DataError
from regcli.reading.columns import Column

_SPELLINGS = {
    "[uμ](?=[a-zA-ZΩ])": "µ",
    r"(?<![a-zA-Z])([mµd]?)l\b": r"\1L",
    r"secs?\b|秒": "s",
    r"\bmins\b|分": "min",
    r"\b(hours?|hrs?)\b|時間": "h",
    r"\bdays?\b|日": "d",
    r"\b(deg ?)?(?=[CF]$)|° (?=[CF])": "°",
    "°°": "°",
    r"\binch(es)?\b": "in",
    "[oO]hms?": "Ω",
    "N/mm2": "MPa",
    "[ .*・]": "·",
    r"·(\w+)\^?[-−]1\b": r"/\1",
}
# Any other words in such a row may as well name the run or the lot.
_PREFIXED = "[kcdhmnpµMG]?(?:[mgsLNVAWJSΩ]|Pa|Hz|mol|bar|Ah|Wh|eV|gf)"
_OTHERS = "K|°[CF]|%|pp[mbt]|min|h|d|in|mil|ft|lbf?|psi|mmHg|rpm|deg|rad|[mµnp]M|[$€£]|[千万]?円"
_UNIT = rf"(?:{_PREFIXED}|{_OTHERS})(?:\^?[-−]?[123])?"
_KNOWN = re.compile(rf"(?:1/)?{_UNIT}(?:[/·]{_UNIT})*")


def _unit(label: str) -> str | None:
    text = unicodedata.normalize("NFKC", label).strip("()[] ")
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    return text.replace("^", "") if _KNOWN.fullmatch(text) else None


def require_one_header_unit(by_file: Mapping[str, Column]) -> None:
    """`by_file` has the same column of each file."""
    units: dict[str, tuple[str, str]] = {}
    for file, column in by_file.items():
        if len(column.labels) < 2:
            continue
        for label in column.labels:
            if label != column.name and (stated := _unit(label)):
                units.setdefault(stated, (file, label))
                break
    if len(units) > 1:
        (first, unit), (file, other), *_ = units.values()
        raise DataError(
            "header_units", column=by_file[first].name, first=first, unit=unit, file=file, other=other
        )
