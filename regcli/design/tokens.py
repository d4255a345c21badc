"""The words, numbers and marks that formulas and conditions are made of."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from regcli.numerals import UNSIGNED, is_modest

_WIDE = str.maketrans("～〜＋－−＊／＾：（）＝＜＞！，＆｜“”‘’", "~~+--*/^:()=<>!,&|\"\"''")
_WIDE |= str.maketrans("０１２３４５６７８９．", "0123456789.")
_NAME = r"[^\s~+\-*/^:()`,=<>!&|≠≤≥≦≧\"]"
_NUMBER = re.compile(rf"{UNSIGNED}(?!{_NAME})", re.ASCII)
_WORD = re.compile(rf"({_NAME}+)(\s*\()?")
_BACK_QUOTED = re.compile(r"`((?:[^`]|``)*)`")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"|\'((?:[^\']|\'\')*)\'')
# Left unquoted, a date would be a subtraction.
_DATE = re.compile(r"\d{4}([-/])\d\d?(?:\1\d\d?(?:[T ]\d\d?:\d\d(?::\d\d)?)?|(?<=-\d\d))(?![\w.])", re.ASCII)
_MARK = re.compile(r"\*\*|[=!<>]=|<>|=[<>]|&&|\|\||%in%|.", re.DOTALL)
_KINDS = {"**": "^", "=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≦": "<=", "≥": ">=", "≧": ">="}
_KINDS |= {"=<": "<=", "=>": ">=", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%in%": "in"}
KEYWORDS = "and", "or", "not", "in"


class Token(NamedTuple):
    """A "name" is certainly one.

    A "word" may also be a keyword, a constant, or a label without its quotes.
    """

    kind: str
    text: str
    place: int


def tokens(text: str, spellings: Iterable[str], functions: Collection[str]) -> Iterator[Token]:
    """`spellings` are names that may be written without back quotes although they hold spaces or marks."""
    odd = [
        name
        for name in spellings
        if name in text and re.search(r"[^\w.]", name) and re.search(r"[^\W\d]", name)
    ]
    narrow = text.translate(_WIDE)
    place = 0
    while (place := len(text) - len(text[place:].lstrip())) < len(text):
        known = [
            name
            for name in odd
            if text.startswith(name, place) and not re.match(_NAME, narrow[place + len(name) :])
        ]
        if known:
            name = max(known, key=len)
            kind, value, end = "name", name, place + len(name)
        else:
            kind, value, end = _token(text, narrow, place, functions)
        yield Token(kind, value, place)
        place = end
    yield Token("end", "", place)


def _token(text: str, narrow: str, place: int, functions: Collection[str]) -> tuple[str, str, int]:
    """Its kind, its text and its end."""
    if match := _BACK_QUOTED.match(text, place):
        return "name", match[1].replace("``", "`"), match.end()
    if match := _QUOTED.match(text, place) or _QUOTED.match(narrow, place):
        quote = narrow[place]
        return "text", text[place + 1 : match.end() - 1].replace(quote * 2, quote), match.end()
    compared = narrow[:place].rstrip().endswith(tuple("=<>≠≤≥≦≧(,")) or not place
    if compared and (match := _DATE.match(narrow, place)):
        return "text", match[0], match.end()
    if (match := _NUMBER.match(narrow, place)) and is_modest(match[0]):
        return "number", match[0], match.end()
    word = _WORD.match(narrow, place)
    if not word or narrow.startswith("%in%", place):
        mark = _MARK.match(narrow, place)
        assert mark is not None
        return _KINDS.get(mark[0], mark[0]), text[place : mark.end()], mark.end()
    if word[2] and word[1] in functions:
        return "call", word[1], word.end()
    end = word.end(1)
    if word[2] and word[1].lower() not in KEYWORDS:
        # Brackets after a name that is no function are its unit, as in 温度(℃).
        end = narrow.find(")", place) + 1 or end
    return "." if word[0] == "." else "word", text[place:end], end
