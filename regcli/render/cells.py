"""How the parts of blocks read as plain strings, for every format that people read."""

from regcli.report.blocks import Equation, Marked, Shaded
from regcli.words.phrase import Phrase, Style


def cell_text(cell: object, style: Style) -> str:
    if isinstance(cell, Marked):
        return style.show(cell.value) + cell.mark
    return style.show(cell.value if isinstance(cell, Shaded) else cell)


def is_number(cell: object) -> bool:
    return isinstance(cell, int | float | Shaded | Marked) or cell is None


def equation_pieces(equation: Equation, style: Style) -> list[str]:
    """The equation, in pieces between which a line may break."""
    pieces = [f"{style.show(Phrase('equation.label'))} {style.show(equation.left)} =".lstrip()]
    for value, name in equation.terms:
        sign = ("- " if value < 0 else "+ ") if len(pieces) > 1 else "-" * (value < 0)
        pieces.append(sign + style.show(abs(value)) + (f"·{style.show(name)}" if name else ""))
    return pieces
