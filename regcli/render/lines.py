"""Many lines of text at once, put together from columns of pieces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Floats, Ints

_LEAST_WITH_EXPONENT = 1e16


class Pieces(NamedTuple):
    """Line i takes the text at places[i]; or with no `places`, text i."""

    texts: Arrow
    places: "Ints | None" = None

    def taken(self, rows: "Ints | None") -> "Pieces":
        if rows is None:
            return self
        return Pieces(self.texts, rows if self.places is None else self.places.take(rows))


def numerals(values: "Floats | Ints", missing: str = "", keep_points: bool = False) -> Pieces:
    """The shortest text that reads back the same, or `missing` for a number that is not finite.

    A double that is whole is written 2, or with `keep_points` 2.0.
    """
    import orjson

    if not len(values):
        return Pieces(arrow.text([]))
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    # The numbers of that list take turns as texts with the marks after them, and `missing` comes last.
    data = listed + missing.encode()
    marks = np.append(np.flatnonzero(np.frombuffer(listed, np.uint8) == ord(",")), len(listed) - 1)
    edges = np.empty(2 * len(values) + 2, np.int32)
    edges[0], edges[1:-1:2], edges[2:-1:2], edges[-1] = 1, marks, marks + 1, len(data)
    if values.dtype.kind == "f" and not keep_points:
        whole = np.flatnonzero((np.rint(values) == values) & (np.abs(values) < _LEAST_WITH_EXPONENT))
        edges[2 * whole + 1] -= len(".0")
    places = np.arange(0, 2 * len(values), 2, dtype=np.int32)
    places[~np.isfinite(values)] = 2 * len(values)
    return Pieces(arrow.text_from_parts(data, edges), places)


def separated(columns: Sequence[Pieces], between: str) -> list[Pieces | str]:
    parts: list[Pieces | str] = [between] * (2 * len(columns) - 1)
    parts[::2] = columns
    return parts


def lines(parts: Sequence[Pieces | str]) -> memoryview:
    """Each line has one piece of each part, and a plain text is the same in every line."""
    columns = [
        Pieces(arrow.text([part]), np.zeros(1, np.int32)) if isinstance(part, str) else part for part in parts
    ]
    first = next(part for part in parts if isinstance(part, Pieces))
    count = len(first.texts if first.places is None else first.places)
    # Columns may share their texts.
    distinct = {id(column.texts): column.texts for column in columns}
    starts = dict(zip(distinct, np.cumsum([0, *map(len, distinct.values())]).tolist()))
    places = np.empty((count, len(columns)), np.int32)
    for own, column in zip(places.T, columns):
        rows = np.arange(count, dtype=np.int32) if column.places is None else column.places
        np.add(rows, starts[id(column.texts)], out=own, casting="unsafe")
    texts = arrow.joined_arrays(list(distinct.values()))
    return arrow.text_parts(arrow.take(texts, places.ravel()))[0].data
