"""A report as Markdown, with pipe tables, and charts as text."""

import re
from collections.abc import Iterable, Iterator

from regcli.numerals import is_numeral
from regcli.render.cells import cell_text, equation_pieces, is_number
from regcli.render.screen import Screen
from regcli.render.text_chart import chart_lines
from regcli.report.blocks import Block, Chart, Command, Equation, Facts, Paragraph, Table, Working
from regcli.report.page import Page
from regcli.report.rows import shown
from regcli.words.phrase import Phrase, Style

# Marks of emphasis, links, HTML, tables, maths and bare addresses; and what starts a list or a heading.
_SPECIAL = re.compile(
    r"[\\`*\[\]|~$#!@^]|(?<!\w)_|_(?!\w)|__+|(?<=\w):(?=//)|(?<=www)\.|^[-+=](?=\s|[-+=]|$)"
)


def _escape(text: str) -> str:
    if is_numeral(text):
        return text
    text = _SPECIAL.sub(lambda match: "".join("\\" + char for char in match[0]), text.strip())
    text = re.sub(r"^(\d+)([.)]\s)", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _row(cells: Iterable[object], style: Style) -> str:
    return "| " + " | ".join(_escape(cell_text(cell, style)) for cell in cells) + " |\n"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}{fence}\n"


def render(page: Page, style: Style) -> Iterator[str]:
    blocks = page.blocks
    yield f"# {_escape(style.show(page.title))}\n"
    for block in blocks:
        yield "\n"
        yield from _block(block, style)
    if (stream := page.rows) is not None:
        yield "\n" + _row([*stream.names, *stream.new_names], style)
        yield "|" + " --- |" * len(stream.names) + " ---: |" * len(stream.new_names) + "\n"
        yield from stream.batches(lambda batch: "".join(_row(cells, style) for cells in shown(stream, batch)))
    for notice in page.notices:
        yield f"\n> {_escape(style.show(Phrase('note.prefix', text=notice)))}\n"


def _block(block: Block, style: Style) -> Iterator[str]:
    def show(value: object) -> str:
        return _escape(style.show(value))

    if isinstance(block, Working | Table | Chart):
        yield f"## {show(block.title)}\n\n"
    match block:
        case Paragraph():
            yield f"**{show(block.text)}**\n" if block.strong else f"{show(block.text)}\n"
        case Command():
            yield f"{show(Phrase('try_next'))}\n\n" + _fenced(style.show(block.text) + "\n")
        case Equation():
            yield f"**{_escape(' '.join(equation_pieces(block, style)))}**\n"
        case Facts():
            yield f"{show(block.title)}\n\n" if block.title else ""
            yield from (f"- {show(label)} = {show(value)}\n" for label, value in block.items)
        case Working():
            yield from (f"- {show(line)}\n" for line in block.lines)
        case Table():
            yield _row(block.headers, style)
            yield (
                "|"
                + "".join(" ---: |" if any(map(is_number, cells)) else " --- |" for cells in block.columns)
                + "\n"
            )
            yield from (_row(cells, style) for cells in zip(*block.columns))
            yield f"\n{show(block.legend)}\n" if block.legend else ""
        case Chart():
            screen = Screen()
            yield _fenced("".join(map(screen.paint, chart_lines(block, style, screen))))
