"""The kinds of value that options take, read from the command line's text or from Python's own values."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, Generic, TypeAlias, TypeVar, get_args

from regcli import limits
from regcli.errors import UsageError
from regcli.numerals import is_modest, is_numeral
from regcli.reading.options import Exclusion, Lines
from regcli.words.calls import Option
from regcli.words.phrase import shortened

Value = TypeVar("Value")
PerAxis: TypeAlias = tuple[Value | None, Value | None]

_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_MARKS = {".": ".", ",": ",", "point": ".", "comma": ","}
_LAST_LINE = 1 << 60


@dataclass(eq=False, repr=False)
class Argument(Generic[Value]):
    """`parse` refuses a value with ValueError, TypeError or LookupError, and takes its own results."""

    metavar: str
    parse: Callable[[Any], Value]
    expected: str

    def __call__(self, keyword: str, value: object) -> Value:
        try:
            return self.parse(value)
        except (ValueError, TypeError, LookupError):
            given = f"{keyword}={shortened(repr(value), 60)}"
            raise UsageError("argument", given=given, expected=self.expected) from None

    def optional(self, keyword: str, value: object) -> Value | None:
        return None if value is None else self(keyword, value)


def choice(keyword: str, value: Value, choices: Any) -> Value:
    """`choices` is a Literal type. Case does not matter."""
    allowed = get_args(choices)
    if (lowered := str(value).lower()) not in allowed:
        raise UsageError("choice", option=Option(f"--{keyword}", str(value)), choices=list(allowed))
    return allowed[allowed.index(lowered)]


def _checked(value: Value, holds: object) -> Value:
    if not holds:
        raise ValueError(value)
    return value


def _decimal(value: object) -> Fraction:
    """A float is the decimal that it prints as."""
    if isinstance(value, Fraction):
        return value
    text = unicodedata.normalize("NFKC", str(value)).replace("−", "-").strip()
    return Fraction(_checked(text, is_numeral(text) and is_modest(text)))


def _whole(least: int, most: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        whole = int(value)
        exact = isinstance(value, str) or (whole == value and not isinstance(value, bool))
        return _checked(whole, exact and least <= whole <= most)

    return parse


def is_several(value: object) -> bool:
    return (
        isinstance(value, Iterable)
        and not isinstance(value, str | bytes | Mapping)
        and getattr(value, "ndim", 1) > 0
    )


def several(value: Any) -> list[Any]:
    """One value or several, as a list."""
    return list(value) if is_several(value) else [] if value is None else [value]


def _per_axis(parse: Callable[[Any], Value]) -> Callable[[Any], PerAxis[Value]]:
    """One value for both axes, or one each. Either may be left out."""

    def pair(value: Any) -> PerAxis[Value]:
        parts = (
            [part.strip() or None for part in value.split(",")] if isinstance(value, str) else several(value)
        )
        values = [None if part is None else parse(part) for part in parts]
        return _checked((values[0], values[-1]), len(values) <= 2)

    return pair


def _level(value: object) -> float:
    text = str(value)
    level = _decimal(text.removesuffix("%"))
    share = float(level / 100 if text.endswith("%") or level >= 50 else level)
    return _checked(share, 1e-6 <= share <= 1 - 1e-12)


def _delimiter(text: str) -> str:
    mark = _DELIMITERS.get(str(text).lower(), text)
    return _checked(mark, len(mark) == 1 and mark.isascii() and not mark.isalnum() and mark not in '"\r\n\0.')


def _encoding(text: str) -> str:
    "".encode(text)
    name = codecs.lookup(text).name
    # Files called Shift JIS nearly always use Microsoft's additions to it, such as ① and ㎡.
    return "cp932" if name == "shift_jis" else name


def _lines(value: Any) -> Lines:
    if isinstance(value, range):
        value = _checked((value[0], value[-1]), value.step == 1)
    if not is_several(value):
        first, dash, last = unicodedata.normalize("NFKC", str(value)).strip().partition("-")
        value = first or 1, last or (None if dash else first)
    first, last = value
    start = _whole(1, _LAST_LINE)(first)
    return Lines(start, None if last is None else _whole(start, _LAST_LINE)(last))


def _exclusions(value: Any) -> tuple[Exclusion, ...]:
    """In "a.csv:15,20-22" the file goes for both ranges."""
    from regcli.reading.cells.summary_words import role

    if isinstance(value, Exclusion):
        return (value,)
    if is_several(value):
        return tuple(each for item in value for each in _exclusions(item))
    if isinstance(value, Integral):
        return (Exclusion(_lines(value)),)
    if role(_checked(value, isinstance(value, str))) and not re.search(r":[\d,-]+$", value):
        return (Exclusion(label=value.strip()),)
    file, exclusions = None, []
    for named, lines in re.findall(r"(?:(.+?):)??([^,:]+)(?:,|$)", value) or [("", "")]:
        file = named or file
        exclusions.append(Exclusion(_lines(lines), file))
    return tuple(exclusions)


def _signals(value: Any) -> Sequence[float]:
    parts = value.split(",") if isinstance(value, str) else several(value)
    return [float(_decimal(part)) for part in _checked(parts, parts)]


def _limits(value: Any) -> tuple[float | None, float | None]:
    parts = [part.strip() or None for part in value.split(",")] if isinstance(value, str) else several(value)
    low, high = (None if part is None else float(_decimal(part)) for part in parts)
    return _checked((low, high), low != high and (low is None or high is None or low < high))


def _names(value: Any) -> tuple[str, ...]:
    """A position may be a number. A column's own cells would be taken for names, so they are refused."""
    items = several(_checked(value, not hasattr(value, "iloc") and not hasattr(value, "__arrow_c_stream__")))
    return tuple(str(_checked(item, isinstance(item, str | Integral))) for item in items)


def _switch(value: Any) -> bool:
    return bool(_checked(value, value in (True, False)))


LINES = Argument("A-B", _lines, "a range of lines, such as 2-10")
EXCLUSIONS = Argument(
    "LINES", _exclusions, "a list of lines, such as 15,20-22 or a.csv:15, or a label such as Total"
)
BINS = Argument(
    "N[,M]", _per_axis(_whole(1, limits.CLASSES)), f"one or two whole numbers from 1 to {limits.CLASSES}"
)
WIDTHS = Argument(
    "W[,W]",
    _per_axis(lambda value: _checked(_decimal(value), _decimal(value) > 0)),
    "one or two numbers above 0",
)
STARTS = Argument("X,Y", _per_axis(_decimal), "one or two numbers")
SIGNALS = Argument("V[,V...]", _signals, "a list of numbers")
LIMITS = Argument("LO,HI", _limits, "a lower and an upper limit, of which one may be left out, as in 95,")
LEVEL = Argument("P", _level, "between 0 and 1, such as 0.95")
THRESHOLD = Argument(
    "F", lambda value: _checked(float(_decimal(value)), _decimal(value) >= 0), "a number of 0 or more"
)
RATIO = Argument("R", lambda value: _checked(float(_decimal(value)), _decimal(value) > 0), "a number above 0")
DELIMITER = Argument("CHAR", _delimiter, "one punctuation mark, or tab or space")
ENCODING = Argument("NAME", _encoding, "a known encoding")
DECIMAL = Argument(".|,", _MARKS.__getitem__, "'.' or ','")
DEGREE = Argument("N", _whole(1, limits.DEGREE), f"a whole number from 1 to {limits.DEGREE}")
DIGITS = Argument("N", _whole(1, limits.DIGITS), f"a whole number from 1 to {limits.DIGITS}")
COUNT = Argument("N", _whole(0, _LAST_LINE), "a whole number of 0 or more")
NAMES = Argument("COLS", _names, "the name or position of a column, or a list of them")
NAME = Argument(
    "COL", lambda value: str(_checked(value, isinstance(value, str | Integral))), "the name of a column"
)
TEXTS = Argument(
    "TEXT",
    lambda value: tuple(_checked(each, isinstance(each, str)) for each in several(value)),
    "a string or a list of them",
)
TEXT = Argument("TEXT", lambda value: str(_checked(value, isinstance(value, str))), "a string")
SWITCH = Argument("", _switch, "True or False")
