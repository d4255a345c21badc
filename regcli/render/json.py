"""Strict JSON at full precision. Long lists stream, an item to a line."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from regcli.report.report import Report
from regcli.words.phrase import Phrase, Style

SCHEMA = 1
# JSON escapes the other controls itself.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


def plain(value: Any, style: Style) -> Any:
    """The value in JSON's own types: null for a number that does not exist, and words for a phrase."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: plain(item, style) for key, item in value.items()}
    if isinstance(value, list | tuple | Iterator):
        return [plain(item, style) for item in value]
    return style.show(value) if isinstance(value, Phrase) else value


def encode(value: Any, style: Style) -> str:
    try:
        text = _ENCODER.encode(value)
    except (ValueError, TypeError):
        text = _ENCODER.encode(plain(value, style))
    return (
        text if text.isascii() and "\x7f" not in text else _UNSAFE.sub(lambda m: f"\\u{ord(m[0]):04x}", text)
    )


def notice_items(report: Report) -> list[dict[str, object]]:
    return [{"code": notice.key.split(".")[1], "message": notice} for notice in report.notices()]


def render(report: Report, style: Style) -> Iterator[str]:
    data = report.data()
    yield f'{{\n  "schema": {SCHEMA},\n'
    for key, value in data.items():
        yield from _member(key, value, style)
        yield ",\n"
    if stream := report.rows:
        from regcli.render.rows import objects

        batches = stream.batches(lambda batch: [encode(item, style) for item in objects(stream, batch)])
        yield from _list(stream.key, (",\n    ".join(items) for items in batches if items))
        yield ",\n"
    yield from _member("notices", notice_items(report), style)
    yield "\n}\n"


def _member(key: str, value: Any, style: Style) -> Iterator[str]:
    if isinstance(value, Iterator) or (
        isinstance(value, list) and value and isinstance(value[0], dict | list)
    ):
        yield from _list(key, (encode(item, style) for item in value))
    else:
        yield f'  "{key}": {encode(value, style)}'


def _list(key: str, items: Iterable[str]) -> Iterator[str]:
    yield f'  "{key}": ['
    for number, item in enumerate(items):
        yield ",\n    " + item if number else "\n    " + item
    yield "\n  ]"
