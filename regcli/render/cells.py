"""How the parts of blocks read as plain strings, for every format that people read."""

import re

from regcli.report.blocks import Chart, Equation, Marked, Shaded
from regcli.words.phrase import Phrase, Precise, Style

_LONGEST_PIECE = 70
_WHOLE_PART = re.compile(r"[-+<]?\d*")


def cell_text(cell: object, style: Style) -> str:
    if isinstance(cell, Marked):
        return style.show(cell.value) + cell.mark
    return style.show(cell.value if isinstance(cell, Shaded) else cell)


def is_number(cell: object) -> bool:
    if isinstance(cell, Marked):
        return not isinstance(cell.value, str)
    return isinstance(cell, int | float | Shaded | Precise) or cell is None


def whole_part(number: str) -> int:
    """How much of a number stands before its decimal point."""
    return _WHOLE_PART.match(number).end() or 1  # type: ignore[union-attr]


def series_label(chart: Chart, index: int, style: Style) -> str:
    """Its name, with its equation and its measures."""
    label = style.show(chart.series[index].name)
    if chart.equations and chart.equations[index].terms:
        label += ": " + " ".join(equation_pieces(chart.equations[index], style, labelled=False))
    return f"{label} ({style.show(chart.notes[index])})" if chart.notes else label


def _summands(text: str) -> list[str]:
    """Brackets are kept whole, unless they are long."""
    pieces: list[str] = []
    for piece in re.split(r" (?=[-+] )", text):
        if (
            pieces
            and pieces[-1].count("(") > pieces[-1].count(")")
            and len(pieces[-1] + piece) < _LONGEST_PIECE
        ):
            pieces[-1] += " " + piece
        else:
            pieces.append(piece)
    return pieces


def equation_pieces(equation: Equation, style: Style, labelled: bool = True) -> list[str]:
    """The equation, in pieces between which a line may break."""
    label = style.show(Phrase("equation.label")) if labelled else ""
    pieces = [f"{label} {style.show(equation.left)} =".lstrip()]
    for value, name in equation.terms:
        plus, minus = ("+ ", "- ") if len(pieces) > 1 else ("", "-")
        sign = minus if value < 0 else plus
        pieces.append(sign + style.show(abs(value)) + (f"·{style.show(name)}" if name else ""))
    return [*pieces, *_summands(style.show(equation.rest))] if equation.rest else pieces
