"""A result as strict JSON at full precision. Long lists stream, an item to a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from regcli.report.rows import objects
from regcli.results.records import Record, plain
from regcli.results.result import Result
from regcli.words.phrase import Style

# JSON escapes the other controls itself.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, default=vars)


def render(result: Result[Any], style: Style) -> Iterator[str]:
    rows = result.row_table
    for number, (key, value) in enumerate(result.document().items()):
        yield f'{"," if number else "{"}\n  "{key}": '
        if rows is not None and value is rows:
            batches = rows.batches(lambda batch: ",\n    ".join(map(_encoded, objects(rows, batch))))
            yield from _list(filter(None, batches))
        elif isinstance(value, list) and value and isinstance(value[0], Record | list):
            yield from _list(_encoded(plain(item, style)) for item in value)
        elif isinstance(value, Iterable) and not isinstance(value, str | list | dict):
            # Such a table is too long to hold, and has only numbers and users' text in it.
            yield from _list(map(_encoded, value))
        else:
            yield _encoded(plain(value, style))
    yield "\n}\n"


def _encoded(value: Any) -> str:
    text = _ENCODER.encode(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _list(items: Iterable[str]) -> Iterator[str]:
    yield "["
    for number, item in enumerate(items):
        yield ",\n    " + item if number else "\n    " + item
    yield "\n  ]"
