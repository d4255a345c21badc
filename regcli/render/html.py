"""A report as one self-contained page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import zip_longest

from regcli.render.cells import cell_text, equation_pieces, is_number, whole_part
from regcli.report.blocks import (
    Block,
    Chart,
    ChartGrid,
    Command,
    Equation,
    Facts,
    Paragraph,
    Shaded,
    Table,
    Working,
)
from regcli.report.page import Page
from regcli.report.rows import shown
from regcli.words.phrase import SUBSCRIPT, Phrase, Style

_HEAD = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>{sheet}</style>
</head>
<body>
<h1>{title}</h1>
"""
_SHEET = """
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1c2430; background: #fff;
  font: 15px/1.55 system-ui, "Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP", sans-serif; }
h1 { font-size: 1.5rem; font-weight: 600; margin-bottom: 0; }
h2 { font-size: 1rem; margin: 0 0 .4rem; }
section { margin: 1.6rem 0; overflow-x: auto; }
p { margin: .4rem 0; }
.equation { font-size: 1.3rem; font-weight: 600; margin-top: 1rem; }
.equation span, .facts span { display: inline-block; }
.facts span { margin-right: 1.6rem; }
sub { line-height: 0; }
td[data-pad]::after { content: attr(data-pad); visibility: hidden; }
.legend { color: #5b6675; font-size: .87rem; }
.note { border-left: 3px solid #d9a21b; padding-left: .7rem; }
ul { list-style: none; margin: 0; padding-left: 1rem; }
li { margin: .2rem 0; white-space: pre-wrap; }
pre { background: #f3f5f8; padding: .5rem .8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; border-bottom: 1px solid #1c2430; }
th, td { padding: .18rem .65rem; text-align: left; }
th { border-top: 1px solid #1c2430; border-bottom: 1px solid #9aa4b2; font-weight: 600; }
.number { text-align: right; white-space: nowrap; }
.total td { border-top: 1px solid #9aa4b2; }
.grid th, .grid td { min-width: 2.4em; padding: .18rem .4rem; text-align: right; }
.empty { color: #b4bcc8; }
svg { max-width: 100%; height: auto; }
@page { margin: 16mm; }
@media print {
  body { max-width: none; margin: 0; font-size: 10pt; }
  section { overflow: visible; break-inside: avoid; }
  section.long { break-inside: auto; }
  tr { break-inside: avoid; }
  td { print-color-adjust: exact; -webkit-print-color-adjust: exact; }
}
"""
_IN_NOTEBOOK = """
body { max-width: none; margin: 0; padding: .3rem .8rem; font-size: 14px; }
h2 { font-size: 14px !important; font-weight: 600 !important; line-height: 1.4; margin: .3rem 0 !important; }
section { margin: .9rem 0; }
table { margin: 0; color: inherit; font-size: inherit; table-layout: auto; }
tr, tr:hover { background: none; }
pre { margin: .3rem 0; color: inherit; }
th { white-space: nowrap; }
svg { max-width: 38rem; }
"""
_LONG_TABLE = 30


def render(page: Page, style: Style) -> Iterator[str]:
    yield _HEAD.format(language=style.language, title=escape(style.show(page.title)), sheet=_SHEET)
    yield from _body(page, style)
    yield "</body>\n</html>\n"


def fragment(page: Page, style: Style) -> str:
    """For a place in another page, such as a notebook, whose own styles and mathematics it leaves alone."""
    body = "".join(_body(page, style)).replace(
        '<style type="text/css">*{', '<style type="text/css">.regcli svg *{'
    )
    opening = f'<div class="regcli tex2jax_ignore mathjax_ignore" lang="{style.language}">'
    return f"{opening}<style>{_scoped_sheet()}</style>\n{body}</div>"


def _scoped_sheet() -> str:
    rules = re.findall(r"([^{}]+)(\{[^{}]*\})", _SHEET.partition("@page")[0] + _IN_NOTEBOOK)
    return "\n".join(", ".join(map(_scoped, selectors.split(","))) + body for selectors, body in rules)


def _scoped(selector: str) -> str:
    # The class stands three times, to outweigh the rules that notebooks have for every table.
    return ".regcli.regcli.regcli " + selector.strip().removeprefix("body")


def _body(page: Page, style: Style) -> Iterator[str]:
    for number, block in enumerate(page.blocks):
        yield from _block(block, style, number)
    if (stream := page.rows) is not None:
        numeric = [False] * len(stream.names) + [True] * len(stream.new_names)
        header = _row("th", [*stream.names, *stream.new_names], numeric, style)
        yield f'<section class="long"><table>\n<thead>{header}</thead>\n'
        yield from stream.batches(
            lambda batch: "".join(_row("td", cells, numeric, style) for cells in shown(stream, batch))
        )
        yield "</table></section>\n"
    for notice in page.notices:
        yield f'<p class="note">{_shown(notice, style)}</p>\n'


def _shown(value: object, style: Style) -> str:
    return _marked_up(replace(style, subscripts=True).show(value))


def _marked_up(text: str) -> str:
    return escape(text).replace(SUBSCRIPT[0], "<sub>").replace(SUBSCRIPT[1], "</sub>")


def _block(block: Block, style: Style, number: int) -> Iterator[str]:
    def show(value: object) -> str:
        return _shown(value, style)

    match block:
        case Paragraph(faint=True):
            yield f'<p class="legend">{show(block.text)}</p>\n'
        case Paragraph():
            yield (
                f"<p><strong>{show(block.text)}</strong></p>\n"
                if block.strong
                else f"<p>{show(block.text)}</p>\n"
            )
        case Command():
            yield f"<p>{show(Phrase('try_next'))}</p>\n<pre>{show(block.text)}</pre>\n"
        case Equation():
            pieces = " ".join(f"<span>{escape(piece)}</span>" for piece in equation_pieces(block, style))
            yield f'<p class="equation">{pieces}</p>\n'
        case Facts():
            items = [show(block.title)] if block.title else []
            items += [f"{show(label)} = <strong>{show(value)}</strong>" for label, value in block.items]
            yield '<p class="facts">' + " ".join(f"<span>{item}</span>" for item in items) + "</p>\n"
        case Working():
            lines = "".join(f"<li>{show(line)}</li>\n" for line in block.lines)
            yield f"<section><h2>{show(block.title)}</h2>\n<ul>\n{lines}</ul></section>\n"
        case Table():
            yield from _table(block, style)
        case Chart() | ChartGrid():
            from regcli.render.picture import inline_svg

            yield f"<section><h2>{show(block.title)}</h2>\n{inline_svg(block, style, number)}</section>\n"


def _table(table: Table, style: Style) -> Iterator[str]:
    numeric = [any(map(is_number, cells)) for cells in table.columns]
    rows, style = list(zip(*table.columns)), replace(style, subscripts=True)
    tails = ["" if table.grid else _longest_tail(cells, style) for cells in table.columns]
    section = ' class="long"' if len(rows) > _LONG_TABLE else ""
    look = ' class="grid"' if table.grid else ""
    yield f"<section{section}>" + (f"<h2>{_shown(table.title, style)}</h2>\n" if table.title else "")
    yield f"<table{look}>\n<thead>{_row('th', table.headers, numeric, style)}</thead>\n"
    for number, cells in enumerate(rows, 1):
        yield _row("td", cells, numeric, style, table.total and number == len(rows), tails)
    yield "</table>\n"
    yield (
        f'<p class="legend">{_shown(table.legend, style)}</p></section>\n' if table.legend else "</section>\n"
    )


def _longest_tail(cells: Iterable[object], style: Style) -> str:
    """What follows the units digit. Shorter numbers are padded with the rest of it, unseen."""
    texts = (cell_text(cell, style) for cell in cells if is_number(cell))
    return max((text[whole_part(text) :] for text in texts), key=len, default="")


def _row(
    tag: str,
    cells: Iterable[object],
    numeric: Sequence[bool],
    style: Style,
    total: bool = False,
    tails: Sequence[str] = (),
) -> str:
    parts = []
    for cell, number, tail in zip_longest(cells, numeric, tails):
        text = _marked_up(plain := cell_text(cell, style))
        look = ' class="number"' if number else ""
        if tail and is_number(cell) and (pad := tail[len(plain) - whole_part(plain) :]):
            look += f' data-pad="{escape(pad)}"'
        if isinstance(cell, Shaded):
            colour = "200, 80, 60" if text.startswith("-") else "40, 120, 200"
            look = (
                ' class="empty"'
                if cell.value == 0
                else f' style="background: rgba({colour}, {0.08 + 0.5 * cell.depth:.2f})"'
            )
        parts.append(f"<{tag}{look}>{text}</{tag}>")
    opening = '<tr class="total">' if total else "<tr>"
    return opening + "".join(parts) + "</tr>\n"
