"""A result as strict JSON at full precision. Long lists stream, an item to a line."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from regcli.render.json_lines import BEFORE_ITEM, encoded, objects, row_objects
from regcli.results.column_table import ColumnTable
from regcli.results.records import Record, plain
from regcli.results.result import Result
from regcli.words.phrase import Style

_Text = str | memoryview


def render(result: Result[Any], style: Style) -> Iterator[_Text]:
    rows = result.row_table
    for number, (key, value) in enumerate(result.document().items()):
        yield f'{"," if number else "{"}\n  "{key}": '
        if rows is not None and value is rows:
            yield from _list(rows.batches(partial(row_objects, rows)))
        elif isinstance(value, ColumnTable):
            yield from _list(objects(value.shape(part)) for part in value.parts())
        elif isinstance(value, list) and value and isinstance(value[0], Record | list):
            yield from _list(BEFORE_ITEM + encoded(plain(item, style)) for item in value)
        else:
            yield encoded(plain(value, style))
    yield "\n}\n"


def _list(batches: Iterable[_Text]) -> Iterator[_Text]:
    """Each item comes after a comma, which the first must lose."""
    yield "["
    for number, batch in enumerate(filter(len, batches)):
        yield batch if number else batch[1:]
    yield "\n  ]"
