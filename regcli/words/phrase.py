"""Phrases hold a key and raw values. A Style applies language and rounding, last of all."""

import importlib
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from regcli.words.calls import Invocation, Option

DASH = "–"
_ITEMS_SHOWN = 8
# Controls, and the marks that reorder or break a line of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# In a template: [--steps], [--na {cell}] or [regcli fit --save FILE].
_OPTION = re.compile(r"\[(?:regcli (\w+) )?(--?[a-z][a-z-]*)(?: ([^\]]+))?\]")


# Users' text cannot hold these, since its controls are spelled out.
SUBSCRIPT = "\x0e", "\x0f"
_SUBSCRIPTED = re.compile(
    r"\{[^}]*\}|\[[^\]]*\]|(?<![A-Za-z_])((?:[A-Za-zφ]|x̄))_([A-Za-z]{1,3})(?![A-Za-z_])"
)


def _marked(match: re.Match[str]) -> str:
    return match[1] + match[2].join(SUBSCRIPT) if match[1] else match[0]


class Phrase:
    """Values may be numbers, users' text, other phrases, or lists of these."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values


class Rough(float):
    """A number, such as a t statistic, that people read to three digits."""


class Probability(Rough):
    """A p-value. It is never zero, but it may be too small for a double."""


class Whole(float):
    """A number, such as a class edge, that is shown with all its digits."""


class Precise:
    """Something whose numbers must show more digits, because all but one part in `ratio` of them cancels."""

    def __init__(self, value: object, ratio: float) -> None:
        self.value = value
        self.lost = int(math.log10(min(ratio, 1e20))) if ratio >= 100 else 0


def cancelling(value: object, size: float | None, left: float | None) -> Precise:
    """For numbers of some `size`, of which only so much is `left`."""
    return Precise(value, abs(size / left) if size and left else 1)


class Joined:
    """Pieces shown one after another."""

    def __init__(self, parts: Iterable[object], between: str = " ") -> None:
        self.parts, self.between = list(parts), between


class Sentences(Joined):
    """Pieces that are best kept whole on a line."""


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def percent(level: float) -> str:
    return f"{100 * level:.10g}%"


def first_of(shown: Sequence[object], count: int) -> list[object]:
    """The first items of a list of `count`, and dots if there are more."""
    return [*shown, "..."] if count > len(shown) else list(shown)


def some(items: Sequence[object]) -> list[object]:
    """The first few items, and how many more there are."""
    if len(items) <= _ITEMS_SHOWN:
        return list(items)
    return [*items[: _ITEMS_SHOWN - 1], Phrase("more", count=len(items) - _ITEMS_SHOWN + 1)]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def printable(text: str) -> str:
    """Users' text, with whatever could act on a terminal spelled out."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


@cache
def _catalogue(language: str) -> Mapping[str, str]:
    return importlib.import_module(f"regcli.words.{language}").CATALOGUE


@dataclass(eq=False, repr=False)
class Style:
    """With `python`, options are spelled as keywords and not as flags.

    With `subscripts`, those in the catalogue's own words, as in S_xx, stand between the marks in SUBSCRIPT.
    """

    language: str = "en"
    digits: int = 6
    python: bool = False
    subscripts: bool = False

    @property
    def catalogue(self) -> Mapping[str, str]:
        return _catalogue(self.language)

    def show(self, value: object) -> str:
        match value:
            case Message():
                return self.show(value.source)
            case str():
                return printable(value)
            case Whole():
                return self.number(value, max(self.digits, 12))
            case Probability() if value < 1e-300:
                return "<1e-300"
            case Rough():
                return self.number(value, max(self.digits - 3, min(self.digits, 3)), padded=True)
            case float():
                return self.number(value, self.digits)
            case Phrase():
                return self._filled(self.catalogue[value.key], value.values)
            case Option() | Invocation():
                return printable(value.for_python() if self.python else value.for_shell())
            case Fraction():
                return self.number(float(value), self.digits)
            case Precise():
                return replace(self, digits=max(min(self.digits + value.lost, 15), self.digits)).show(
                    value.value
                )
            case Joined():
                return value.between.join(map(self.show, value.parts))
            case list() | tuple():
                return self.catalogue["comma"].join(map(self.show, value))
            case None:
                return DASH
        return str(value)

    def _filled(self, template: str, values: Mapping[str, object]) -> str:
        slots = {name: _Slot(self, item) for name, item in values.items()}
        if self.subscripts:
            template = _SUBSCRIPTED.sub(_marked, template)
        pieces, start = [], 0
        for match in _OPTION.finditer(template):
            command, flag, argument = match.groups()
            typed = {name: _as_typed(item) for name, item in values.items()}
            option = Option(flag, argument and argument.format_map(typed))
            pieces.append(template[start : match.start()].format_map(slots))
            pieces.append(self.show(Invocation(command, options=[option]) if command else option))
            start = match.end()
        return "".join([*pieces, template[start:].format_map(slots)])

    @staticmethod
    def number(value: float, digits: int, padded: bool = False) -> str:
        if not math.isfinite(value):
            return DASH
        text = f"{value + 0.0:{'#' if padded and value else ''}.{digits}g}".rstrip(".")
        # A few more digits are easier to read than an exponent.
        return f"{value:.0f}" if "e+" in text and abs(value) < 10.0 ** min(digits + 4, 17) else text


PYTHON_STYLE = Style(python=True)


class Message(str):
    """A phrase or a call as a Python program reads it, which can still be shown in any other style."""

    source: Phrase | Invocation

    @classmethod
    def of(cls, source: Phrase | Invocation) -> "Message":
        message = cls(PYTHON_STYLE.show(source))
        message.source = source
        return message


def _as_typed(value: object) -> object:
    """An option's number keeps all its digits."""
    return f"{float(value):.15g}" if isinstance(value, float | Fraction) else value


@dataclass(eq=False, repr=False)
class _Slot:
    """A value in a template.

    `{n:,}` groups digits, `{n:row|rows}` picks a word, `{x:()}` brackets a negative number, `{p:=}` writes
    "= 0.01" or "< 1e-300", and `{notes:;}` separates the items of a list more strongly.
    """

    style: Style
    value: object

    def __format__(self, spec: str) -> str:
        if "|" in spec:
            count = len(self.value) if isinstance(self.value, list | tuple) else self.value
            return spec.split("|")[count != 1]
        if spec == ",":
            return format(self.value, ",")
        if spec == ";" and isinstance(self.value, list):
            return self.style.catalogue["semicolon"].join(map(self.style.show, self.value))
        text = self.style.show(self.value)
        if spec == "=":
            return "< " + text[1:] if text.startswith("<") else "= " + text
        return f"({text})" if spec == "()" and text.startswith("-") else text
