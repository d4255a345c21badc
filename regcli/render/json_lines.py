"""Values as strict JSON, and many objects of one shape at once."""

import json
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow
from regcli.render.lines import Pieces, lines, numerals
from regcli.report.page import RecordColumn, RowBatch, RowStream
from regcli.report.rows import new_column

# JSON escapes the other controls itself.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, default=vars)
BEFORE_ITEM = ",\n    "


def encoded(value: Any) -> str:
    text = _ENCODER.encode(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


class _Quoted(Pieces):
    """Texts that are escaped, and lack only their quotes."""


def objects(shape: object) -> memoryview:
    """Items of a list, each after BEFORE_ITEM.

    In the shape of one, a RecordColumn stands for a value that varies.
    """
    parts: list[Pieces | str] = [BEFORE_ITEM]
    for part in _parts(shape):
        if isinstance(part, str) and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    return lines(parts)


def _parts(value: Any) -> Iterator[Pieces | str]:
    if isinstance(value, _Quoted):
        yield from ('"', value, '"')
    elif isinstance(value, Pieces):
        yield value
    elif isinstance(value, RecordColumn):
        if isinstance(value.cells, np.ndarray):
            yield numerals(value.cells, "null", keep_points=True).taken(value.places)
        else:
            yield Pieces(arrow.text(list(map(encoded, value.cells))), value.places)
    elif isinstance(value, dict) or is_dataclass(value):
        entries = value if isinstance(value, dict) else vars(value)
        yield "{"
        for number, (key, item) in enumerate(entries.items()):
            yield f"{', ' if number else ''}{encoded(key)}: "
            yield from _parts(item)
        yield "}"
    elif isinstance(value, list) and value:
        for number, item in enumerate(value):
            yield ", " if number else "["
            yield from _parts(item)
        yield "]"
    else:
        yield encoded(value)


def row_objects(stream: RowStream, batch: RowBatch) -> memoryview:
    texts, places = _escaped(batch.cells())
    assert places is not None
    width = len(stream.names)
    cells = {name: _Quoted(texts, places[place::width]) for place, name in enumerate(stream.names)}
    new = map(new_column, batch.new)
    return objects({"line": RecordColumn(batch.lines), **dict(zip(stream.new_names, new)), "cells": cells})


def _escaped(cells: Arrow) -> Pieces:
    """Only the distinct cells that are more than plain ASCII are looked at one by one."""
    data, edges = arrow.text_parts(cells)
    special = (data < ord(" ")) | (data > ord("~")) | (data == ord('"')) | (data == ord("\\"))
    places = np.arange(len(cells), dtype=np.int32)
    if not special.any():
        return Pieces(cells, places)
    rows = np.flatnonzero(np.diff(np.append(0, np.cumsum(special))[edges]))
    distinct = arrow.compute("dictionary_encode", arrow.take(cells, rows))
    texts = [encoded(cell.decode(errors="replace"))[1:-1] for cell in arrow.cells(distinct.dictionary)]
    places[rows] = len(cells) + arrow.view(distinct.indices, np.int32)
    return Pieces(arrow.joined_arrays([cells, arrow.text(texts)]), places)
