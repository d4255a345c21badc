"""A result in a notebook: the HTML report as a part of the page, and only the first of many rows."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from regcli.output.destination import as_text
from regcli.output.formats import page
from regcli.render import html, screen, text
from regcli.report.blocks import Block, Table
from regcli.report.page import Page
from regcli.report.rows import shown
from regcli.results.records import LONGEST_SHOWN
from regcli.results.result import Result
from regcli.words.phrase import PYTHON_STYLE, Phrase

_ROWS_SHOWN = 10


def result_html(result: Result[Any]) -> str:
    return html.fragment(_short_page(result), result.presentation.style)


def result_text(result: Result[Any]) -> str:
    presentation = result.presentation
    if presentation.format or presentation.get:
        return as_text(result)
    medium = screen.Screen(ascii_only=presentation.ascii)
    return "".join(text.render(_short_page(result), presentation.style, medium)).removesuffix("\n")


def table_html(rows: Sequence[Mapping[str, Any]]) -> str:
    from regcli.results.columns import flattened

    flat = list(map(flattened, rows))
    names = list(dict.fromkeys(name for row in flat for name in row))
    table = Table.from_rows("", names, [[_cell(row.get(name)) for name in names] for row in flat])
    return html.fragment(Page(None, [_shortened(table, LONGEST_SHOWN)], []), PYTHON_STYLE)


def _cell(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value


def _short_page(result: Result[Any]) -> Page:
    whole, stream = page(result), result.row_table
    if stream is None:
        return whole._replace(blocks=[_shortened(block, LONGEST_SHOWN) for block in whole.blocks])
    batches = stream.batches(lambda batch: list(islice(shown(stream, batch), _ROWS_SHOWN + 1)))
    rows = list(islice((row for batch in batches for row in batch), _ROWS_SHOWN + 1))
    table = Table.from_rows("", [*stream.names, *stream.new_names], rows)
    return whole._replace(blocks=[_shortened(table, _ROWS_SHOWN)], rows=None)


def _shortened(block: Block, most: int) -> Block:
    if not isinstance(block, Table) or block.grid or not block.columns or len(block.columns[0]) <= most:
        return block
    return block._replace(
        columns=[cells[:most] for cells in block.columns], legend=Phrase("first_rows", count=most)
    )
