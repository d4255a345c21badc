"""The grammar of one cell: what is missing, and the ways in which people write a number."""

import re
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from regcli.reading.dates import date_parts

MISSING_WORDS = ("", "NA", "N/A", "NaN", "null", "#N/A", "欠測")
_MISSING = {word.casefold() for word in MISSING_WORDS}

# Not NFKC, which would turn 10² into 102.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−‐‑‒–—―\u3000\xa0\u2009\u202f’￥", "-------    '¥"
)
_ZEROS = str.maketrans("123456789", "0" * 9)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[¥€£₹₩₽\\円元]|USD|EUR|JPY|GBP|CHF)"
# What a failed measurement or formula leaves in a column of numbers.
_ODD = (
    r"(?i)[<>≤≥≦≧~]=? ?[-+.\d].*|.*\d ?未満|#[A-Z/0]+[!?]|[-+]?inf(inity)?"
    r"|n\.?d\.?|n\.a\.?|bdl|<?lo[dq]|none|missing|\?+|[×…]|不検出|不明|未測定"
)
_UNIT = (
    r"[(\[].*[)\]]|.*[/%℃°^²³].*|[kcmnµμMG]?([mgsLlNVAWJK]|Pa|Hz|mol)"
    r"|pp[mbt]|min|sec|h|units?|[xy]|[円個人度分秒]"
)


class Kind(Enum):
    EMPTY = "empty"
    NUMBER = "number"
    DATE = "date"
    ODD = "odd"
    TEXT = "text"


VALUES = (Kind.NUMBER, Kind.DATE)


class Plain(NamedTuple):
    """A number rewritten as a program would write it. Its digits stay the same, in the same order."""

    text: str
    grouped: bool
    percent: bool


def tidy(cell: str) -> str:
    """The cell in narrow characters, without padding or Excel's marks for keeping it as text."""
    cell = (cell if cell.isascii() else cell.translate(_NARROW)).strip()
    return cell.removeprefix("=").strip('"').strip() if cell.endswith('"') else cell.removeprefix("'")


def is_missing(cell: str) -> bool:
    cell = tidy(cell)
    return cell.casefold() in _MISSING or not any(char != cell[0] or char not in "-*." for char in cell)


@cache
def _number(mark: str) -> re.Pattern[str]:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    return re.compile(
        rf"""(?P<open>\()?\ *(?P<before>[-+▲△])?\ *(?:{_CURRENCY}\ *)?(?P<bracket>\()?(?P<sign>[-+▲△])?
        (?={point}?\d)(?P<whole>\d{{1,3}}(?P<group>[{group}'\ ])\d{{3}}(?:(?P=group)\d{{3}})*
                               |\d\d?(?P<lakh>,)(?:\d\d,)+\d{{3}}|\d*)
        (?:{point}(?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d+)?
        (?P<after>-)?\ *(?:(?P<percent>%)|{_CURRENCY})?\ *(?P<close>\))?""",
        re.VERBOSE | re.ASCII,
    )


def plain(cell: str, mark: str) -> Plain | None:
    """The number in a cell whose decimal mark is `mark`, if it holds one."""
    match = _number(mark).fullmatch(tidy(cell))
    if not match:
        return None
    signs = [sign for sign in match.group("open", "bracket", "before", "sign", "after") if sign]
    if (
        len(signs) > 1
        or (mark == "," and match["fraction"] == "")
        or (signs == ["("]) != bool(match["close"])
    ):
        return None
    if match["group"] and match["exponent"]:
        return None
    whole = "".join(filter(str.isdigit, match["whole"]))
    fraction = "." + match["fraction"] if match["fraction"] else ""
    text = ("-" if signs and signs != ["+"] else "") + whole + fraction + (match["exponent"] or "")
    return Plain(text, bool(match["lakh"]) or match["group"] in (",", "."), bool(match["percent"]))


def value(cell: str, mark: str = ".") -> float | None:
    number = plain(cell, mark) or plain(cell, "," if mark == "." else ".")
    return number and float(number.text)


def is_unit(cell: str) -> bool:
    return is_missing(cell) or bool(re.fullmatch(_UNIT, cell))


def shape(cell: str) -> str:
    """The cell with zeros for digits. A column has few shapes, and the grammar needs nothing more."""
    return cell.translate(_ZEROS)


def kind(cell: str) -> Kind:
    return _kind_of_shape(shape(cell))


@lru_cache(maxsize=4096)
def _kind_of_shape(cell: str) -> Kind:
    if len(cell) > 400:
        return Kind.TEXT if cell.strip() else Kind.EMPTY
    if is_missing(cell):
        return Kind.EMPTY
    if not any(map(str.isdigit, cell)):
        return Kind.ODD if re.fullmatch(_ODD, tidy(cell)) else Kind.TEXT
    if plain(cell, ".") or plain(cell, ","):
        return Kind.NUMBER
    if date_parts(tidy(cell)):
        return Kind.DATE
    return Kind.ODD if re.fullmatch(_ODD, tidy(cell)) else Kind.TEXT
