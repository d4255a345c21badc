"""The kinds of value that options take."""

import codecs
import math
import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import click

from regcli import limits
from regcli.reading.options import Exclusion, Lines

_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value read by a function that raises ValueError to refuse it."""

    def __init__(self, name: str, parse: Callable[[str], Any], expected: str) -> None:
        self.name, self._parse, self._expected = name, parse, expected

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except (ValueError, LookupError):
            self.fail(f"{value!r} is not {self._expected}.", param, ctx)


def _checked(value: Any, holds: object) -> Any:
    if not holds:
        raise ValueError(value)
    return value


def _decimal(text: str) -> Fraction:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    _checked(
        text, re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", text) and math.isfinite(float(text))
    )
    return Fraction(text)


def _per_axis(parse: Callable[[str], Any]) -> Callable[[str], tuple[Any, Any]]:
    """One value for both axes, or one each. Either may be left empty."""

    def pair(text: str) -> tuple[Any, Any]:
        values = [parse(part) if part.strip() else None for part in text.split(",")]
        return _checked((values[0], values[-1]), len(values) <= 2)

    return pair


def _level(text: str) -> float:
    level = _decimal(text.removesuffix("%"))
    level = level / 100 if text.endswith("%") or level >= 50 else level
    return _checked(float(level), 1e-6 <= level <= 1 - 1e-12)


def _delimiter(text: str) -> str:
    mark = _DELIMITERS.get(text.lower(), text)
    return _checked(mark, len(mark) == 1 and mark.isascii() and not mark.isalnum() and mark not in '"\r\n\0.')


def _encoding(text: str) -> str:
    "".encode(text)
    name = codecs.lookup(text).name
    # Files called Shift JIS nearly always use Microsoft's additions to it, such as ① and ㎡.
    return "cp932" if name == "shift_jis" else name


def _lines(text: str) -> Lines:
    first, dash, last = unicodedata.normalize("NFKC", text).strip().partition("-")
    lines = Lines(int(first or 1), int(last) if last else None if dash else int(first))
    return _checked(lines, 1 <= lines.first <= (lines.last or lines.first) < 1 << 60 and lines.last != 0)


def _exclusions(text: str) -> list[Exclusion]:
    """In "a.csv:15,20-22" the file goes for both ranges."""
    from regcli.reading.cells.summary_words import role

    if role(text) and not re.search(r":[\d,-]+$", text):
        return [Exclusion(label=text.strip())]
    file, found = None, []
    for named, lines in re.findall(r"(?:(.+?):)??([^,:]+)(?:,|$)", text) or [("", "")]:
        file = named or file
        found.append(Exclusion(_lines(lines), file))
    return found


LINES = Parsed("A-B", _lines, "a range of lines, such as 2-10")
EXCLUSIONS = Parsed(
    "LINES", _exclusions, "a list of lines, such as 15,20-22 or a.csv:15, or a label such as Total"
)
BINS = Parsed(
    "N[,M]",
    _per_axis(lambda text: _checked(int(text), 1 <= int(text) <= limits.CLASSES)),
    f"one or two whole numbers from 1 to {limits.CLASSES}",
)
WIDTHS = Parsed(
    "W[,W]",
    _per_axis(lambda text: _checked(_decimal(text), _decimal(text) > 0)),
    "one or two numbers above 0",
)
STARTS = Parsed("X,Y", _per_axis(_decimal), "one or two numbers")
SIGNALS = Parsed(
    "V[,V...]", lambda text: [float(_decimal(part)) for part in text.split(",")], "a list of numbers"
)
LEVEL = Parsed("P", _level, "between 0 and 1, such as 0.95")
THRESHOLD = Parsed(
    "F", lambda text: _checked(float(_decimal(text)), _decimal(text) >= 0), "a number of 0 or more"
)
DELIMITER = Parsed("CHAR", _delimiter, "one punctuation mark, or tab or space")
ENCODING = Parsed("NAME", _encoding, "a known encoding")
DECIMAL = Parsed(".|,", lambda text: {".": ".", ",": ",", "point": ".", "comma": ","}[text], "'.' or ','")
