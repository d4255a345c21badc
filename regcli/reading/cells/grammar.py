"""The grammar of one cell: what is missing, and the ways in which people write a number."""

import operator
import re
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from regcli.reading.cells.dates import date_parts

_MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "欠測"}
# Not NFKC, which would turn 10² into 102.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−‐‑‒–—―\u3000\xa0\u2009\u202f’￥", "-------    '¥"
)
_ZEROS = str.maketrans("123456789", "0" * 9)
_CURRENCY = r"[A-Z]{0,2}\$|[¥€£₹₩₽\\円元]|USD|EUR|JPY|GBP|CHF"
# cp932 has the yen sign where ASCII has the backslash.
_SAME_CURRENCY = {"円": "¥", "元": "¥", "\\": "¥", "JPY": "¥", "USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}
_SPREADSHEET_ERROR = r"#(N/A|[A-Z/0]+[!?]|#{2,})"
# Stands in a workbook's cell whose formula has never been calculated.
UNSAVED_FORMULA = "#UNCALCULATED!"
# What a failed measurement or formula leaves in a column of numbers.
_ODD = (
    rf"(?i)[<>≤≥≦≧~]=? ?[-+.\d].*|.*\d ?未満|{_SPREADSHEET_ERROR}|[-+]?inf(inity)?"
    r"|n\.?d\.?|n\.a\.?|bdl|<?lo[dq]|none|missing|\?+|[×…]|不検出|不明|未測定"
)
_UNIT = (
    r"[(\[].*[)\]]|.*[/%℃°^²³].*|[kcmnµμuMG]?([mgsLlNVAWJK]|Pa|Hz|mol)|[KMGT]i?B"
    r"|pp[mbt]|min|sec|hours?|hrs?|h|days?|deg ?[CF]?|units?|[xy]|[円個人度分秒]"
)
_LONGEST_VALUE = 400


class Kind(Enum):
    EMPTY = "empty"
    NUMBER = "number"
    DATE = "date"
    ODD = "odd"
    TEXT = "text"


VALUES = (Kind.NUMBER, Kind.DATE)


class Plain(NamedTuple):
    """A number rewritten as a program would write it. Its digits stay the same, in the same order.

    `unit` is a currency or %. `bookkeeping` says that brackets or a final minus made it negative.
    """

    text: str
    grouped: bool
    unit: str
    bookkeeping: bool


def narrowed(text: str) -> str:
    return text if text.isascii() else text.translate(_NARROW)


def tidy(cell: str) -> str:
    """The cell in narrow characters, without padding or Excel's marks for keeping it as text."""
    cell = narrowed(cell).strip()
    return cell.removeprefix("=").strip('"').strip() if cell.endswith('"') else cell.removeprefix("'")


def is_missing(cell: str) -> bool:
    if cell.isascii() and cell.isalnum():
        return cell.lower() in _MISSING
    cell = tidy(cell)
    return cell.casefold() in _MISSING or not any(char != cell[0] or char not in "-*." for char in cell)


class Missing:
    """The one rule for what is missing: the usual words, and whatever the user adds with --na.

    A number given there matches however it is written. Of `typed` cells, only an empty one is usually
    missing.
    """

    def __init__(self, added: Sequence[str], mark: str = ".", typed: bool = False) -> None:
        self._is_usual: Callable[[str], bool] = operator.not_ if typed else is_missing
        self._words, self._mark = {tidy(text).casefold() for text in added}, mark
        self.codes = [code for text in added if (code := value(text, mark)) is not None]

    def __call__(self, cell: str) -> bool:
        if self._is_usual(cell) or (self._words and tidy(cell).casefold() in self._words):
            return True
        return bool(self.codes) and value(cell, self._mark) in self.codes

    @property
    def has_digits(self) -> bool:
        return any(shape(word).count("0") for word in self._words)


@cache
def _number(mark: str) -> re.Pattern[str]:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    return re.compile(
        rf"""(?P<open>\()?\ *(?P<before>[-+▲△])?\ *(?:(?P<money>{_CURRENCY})\ *)?(?P<bracket>\()?
        (?P<sign>[-+▲△])?
        (?={point}?\d)(?P<whole>\d{{1,3}}(?P<group>[{group}'\ ])\d{{3}}(?:(?P=group)\d{{3}})*
                               |\d\d?(?P<lakh>,)(?:\d\d,)+\d{{3}}|\d*)
        (?:{point}(?P<fraction>\d*))?(?:(?:[eE]|[dD](?=[-+]))(?P<exponent>[-+]?\d+))?
        (?P<after>-)?\ *(?P<unit>%|{_CURRENCY})?\ *(?P<close>\))?""",
        re.VERBOSE | re.ASCII,
    )


def plain(cell: str, mark: str) -> Plain | None:
    """The number in a cell whose decimal mark is `mark`, if it holds one."""
    match = _number(mark).fullmatch(tidy(cell))
    if not match:
        return None
    signs = [sign for sign in match.group("open", "bracket", "before", "sign", "after") if sign]
    if len(signs) > 1 or (signs == ["("]) != bool(match["close"]):
        return None
    if (mark == "," and match["fraction"] == "") or (match["group"] and match["exponent"]):
        return None
    sign = "-" if signs and signs != ["+"] else ""
    whole = "".join(filter(str.isdigit, match["whole"]))
    fraction = "." + match["fraction"] if match["fraction"] else ""
    exponent = "e" + match["exponent"] if match["exponent"] else ""
    unit = match["money"] or match["unit"] or ""
    return Plain(
        sign + whole + fraction + exponent,
        grouped=bool(match["lakh"]) or match["group"] in (",", "."),
        unit=_SAME_CURRENCY.get(unit, unit),
        bookkeeping=bool(match["close"] or match["after"]),
    )


def either_plain(cell: str, mark: str = ".") -> Plain | None:
    """With the other decimal mark, if the cell is no number with this one."""
    return plain(cell, mark) or plain(cell, "," if mark == "." else ".")


def value(cell: str, mark: str = ".") -> float | None:
    number = either_plain(cell, mark)
    return number and float(number.text)


def is_unit(cell: str) -> bool:
    return is_missing(cell) or bool(re.fullmatch(_UNIT, cell))


def is_spreadsheet_error(cell: str) -> bool:
    return cell.startswith("#") and bool(re.fullmatch(_SPREADSHEET_ERROR, cell))


def is_number_like(cell: str, flagged: bool = False) -> bool:
    """A number, or one with a unit or a mark after it: 12ms, 125 b, 4.5x, 3+. Not a name: 1st, 2B, 3号機.

    Where some numbers stand alone, and so others may be `flagged`, any letters will do.
    """
    cell = tidy(cell)
    match = re.fullmatch(r"(?:[^\w\s#]? ?)(\d[\d.,]*)( ?)([^\d\s]{1,8})", cell)
    if not match:
        clock = re.fullmatch(r"\d+:\d+\.\d+", cell)
        return bool(clock) or kind(cell) is Kind.NUMBER or (kind(cell) is Kind.ODD and "0" in shape(cell))
    number, space, suffix = match.groups()
    if suffix in ("st", "nd", "rd", "th"):
        return False
    measured = (is_unit(suffix) and suffix not in "AJKNxy") or (suffix.islower() and len(space + suffix) > 1)
    return flagged or measured or not number.isdigit() or not suffix[0].isalpha()


def shape(cell: str) -> str:
    """The cell with zeros for digits. A column has few shapes, and the grammar needs nothing more."""
    return cell.translate(_ZEROS)


def kind(cell: str) -> Kind:
    return _kind_of_shape(shape(cell))


@lru_cache(maxsize=4096)
def _kind_of_shape(cell: str) -> Kind:
    if len(cell) > _LONGEST_VALUE:
        return Kind.TEXT if cell.strip() else Kind.EMPTY
    if is_missing(cell):
        return Kind.EMPTY
    if any(map(str.isdigit, cell)):
        if either_plain(cell):
            return Kind.NUMBER
        if date_parts(tidy(cell)):
            return Kind.DATE
    return Kind.ODD if re.fullmatch(_ODD, tidy(cell)) else Kind.TEXT
