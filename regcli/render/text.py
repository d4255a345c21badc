"""A report on a terminal."""

from collections.abc import Iterator

from regcli.render.cells import equation_pieces
from regcli.render.screen import Screen, StyledLine
from regcli.render.text_table import table_lines
from regcli.report.blocks import Block, Chart, Command, Equation, Facts, Paragraph, Table, Working
from regcli.report.page import Page
from regcli.words.phrase import Phrase, Sentences, Style


def render(page: Page, style: Style, screen: Screen) -> Iterator[str]:
    previous: Block | None = None
    for block in page.blocks:
        if previous and not _runs_on(previous, block):
            yield "\n"
        yield from map(screen.paint, _lines(block, style, screen))
        previous = block
    if notices := page.notices:
        yield "\n"
    for notice in notices:
        for text in screen.wrap(style.show(Phrase("note.prefix", text=notice)).replace("\n", " "), hang="  "):
            yield screen.paint([(text, "yellow")])


def _runs_on(previous: Block, block: Block) -> bool:
    """Whether two blocks belong together, with no empty line between them."""
    if isinstance(block, Paragraph):
        return not block.strong and isinstance(previous, Equation | Paragraph)
    if isinstance(block, Equation):
        return isinstance(previous, Paragraph) and not previous.strong
    return isinstance(block, Command) or (
        isinstance(block, Facts) and (isinstance(previous, Facts) or bool(block.title))
    )


def _lines(block: Block, style: Style, screen: Screen) -> Iterator[StyledLine]:
    def wrapped(value: object, look: str = "", indent: str = "", hang: str = "") -> Iterator[StyledLine]:
        if isinstance(value, Sentences):
            return ([(text, look)] for text in screen.sentences(list(map(style.show, value.parts))))
        return ([(text, look)] for text in screen.wrap(style.show(value), indent, hang))

    match block:
        case Paragraph():
            yield from wrapped(block.text, "bold" if block.strong else "dim" if block.faint else "")
        case Command():
            # A command is never broken, so that it can be copied.
            yield [
                (screen.adapt(style.show(Phrase("try_next"))) + " ", ""),
                (screen.adapt(style.show(block.text)), "cyan"),
            ]
        case Equation():
            pieces = (" " + piece for piece in equation_pieces(block, style))
            yield from ([(text, "bold")] for text in screen.flow(pieces, hang="    "))
        case Facts():
            facts = [style.show(block.title)] if block.title else []
            facts += [f"   {style.show(label)} = {style.show(value)}" for label, value in block.items]
            yield from ([(text, "")] for text in screen.balance(facts, hang="  " if block.title else ""))
        case Working():
            yield from wrapped(block.title, "bold")
            for line in block.lines:
                yield from wrapped(line, indent="  ", hang="    ")
        case Table():
            yield from wrapped(block.title, "bold") if block.title else ()
            yield from table_lines(block, style, screen)
            if block.legend:
                yield from wrapped(block.legend, "dim")
        case Chart():
            from regcli.render.text_chart import chart_lines

            yield from wrapped(block.title, "bold")
            yield from chart_lines(block, style, screen)
