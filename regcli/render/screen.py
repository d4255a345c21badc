"""A terminal: how wide it is, which characters it can show, and how lines of styled text reach it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

from rich.cells import cell_len

from regcli.lazy import lazy

# Pieces of text, each with the name of a Rich style. Users' text is never parsed for markup.
StyledLine: TypeAlias = list[tuple[str, str]]

_PLAINER = {
    "─": "-", "│": "|", "└": "+", "┤": "+", "┬": "+", "░": ".", "▒": ":", "▓": "+", "█": "#",
    "–": "-", "−": "-", "·": "*", "×": "*", "²": "^2", "₀": "0",
    "φ": "df", "Σ": "sum ", "√": "sqrt", "ȳ": "y_bar", "x̄": "x_bar", "ŷ": "y_hat",
    "±": "+/-", "ρ": "rho", "β": "beta", "ζ": "zeta", "≤": "<=", "⁻": "^-", "¹": "1",
}  # fmt: skip
# A wide character may start a line, unless it is closing punctuation. A p-value stays in one piece.
_WORD = re.compile(
    r" *(?:[(（]?[pr] [=<] [-+.\de]+[)）]?[.,]?|[^ \u3000-\u9fff\uff00-\uffef]+|[（「]?.)[、。，）」：ー]*"
)


def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


@dataclass(eq=False, repr=False)
class Screen:
    width: int = 80
    encoding: str = "utf-8"
    colour: bool = False
    ascii_only: bool = False

    @lazy
    def unicode(self) -> bool:
        """Whether rules, shades and symbols may be used. Users' text needs only the encoding."""
        return self.encoding.lower().startswith("utf") and not self.ascii_only

    def adapt(self, text: str) -> str:
        """The text in characters that the screen has."""
        if self.unicode or text.isascii():
            return text
        return "".join(_showable(char, self.encoding) for char in re.findall("x̄|.", text, re.DOTALL))

    def flow(self, pieces: Iterable[str], indent: str = "", hang: str = "") -> Iterator[str]:
        """Lines filled with pieces. A piece brings the spaces before it, which a new line drops."""
        line, start = indent, True
        for piece in map(self.adapt, pieces):
            if not start and width_of(line) + width_of(piece) > self.width:
                yield line
                line, start = indent + hang, True
            line += piece.lstrip(" ") if start else piece
            start = False
        yield line

    def balance(self, pieces: Sequence[str], hang: str) -> list[str]:
        """As `flow`, but on lines of about equal length."""
        lines = list(self.flow(pieces, hang=hang))
        if 1 < len(lines) < 4:
            for width in range(self.width - 1, 0, -1):
                if len(narrower := list(replace(self, width=width).flow(pieces, hang=hang))) > len(lines):
                    break
                lines = narrower
        return lines

    def wrap(self, text: str, indent: str = "", hang: str = "") -> Iterator[str]:
        return self.flow(_WORD.findall(text), indent, hang)

    def sentences(self, texts: Sequence[str]) -> Iterator[str]:
        """Lines that break between sentences where they can."""
        for line in self.flow(" " + text for text in texts):
            yield from self.wrap(line)

    def paint(self, line: StyledLine) -> str:
        if not self.colour:
            return "".join(text for text, _ in line).rstrip(" ") + "\n"
        from rich.color import ColorSystem
        from rich.style import Style

        painted = (
            Style.parse(name).render(text, color_system=ColorSystem.STANDARD) if name else text
            for text, name in line
        )
        return "".join(painted).rstrip(" ") + "\n"


@cache
def _showable(char: str, encoding: str) -> str:
    # The rules and shades of East Asian encodings are double width, so they are not used even there.
    if char in _PLAINER:
        return _PLAINER[char]
    for form in (char, unicodedata.normalize("NFKC", char)):
        if form.encode(encoding, "ignore").decode(encoding) == form:
            return form
    return char.encode(encoding, "backslashreplace").decode(encoding)
