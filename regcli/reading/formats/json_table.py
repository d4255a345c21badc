"""JSON records as a typed table. A nested key is a column with a dotted name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from json import dumps
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from pyarrow import json

from regcli import arrow, limits
from regcli.arrays import Arrow, Ints, as_array
from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import Column, fold
from regcli.reading.formats.json_records import JsonBlock, json_blocks
from regcli.reading.formats.typed_cells import FloatForm, is_text, kind_of, text_of
from regcli.reading.formats.typed_sheet import SAMPLE_ROWS, Field
from regcli.reading.layout.describe import describe
from regcli.reading.layout.head import Text
from regcli.reading.options import Lines, Mentioned
from regcli.reading.scan.blocks import within

Path: TypeAlias = tuple[str, ...]
# A key that the user names, and the first records lack, is sought this far.
_MOST_SEARCHED = 64 << 20
_MOST_COUNTED = 12
_KEY = re.compile(rb'"([^"]*)"\s*:\s*[^\sn]')
_SCALARS = "int64", "double", "string", "bool"


class JsonTable:
    """The first records give the columns. JSON has no dates, so strings go by the rules for text."""

    format, rows = "json", None

    def __init__(self, text: Text, mentioned: Mentioned, skipped: int) -> None:
        """So many lines above the JSON are `skipped`."""
        self._text, self._skipped, self.blank_lines = text, skipped, 0
        self._samples: dict[Path, list[Any]] = {}
        self._look_ahead(mentioned)
        self._paths = list(self._samples)
        if not self._paths:
            raise DataError("json_empty", file=text.name)
        self._heads = [_array(cells) for cells in self._samples.values()]
        self._listed = {
            index for index, cells in enumerate(self._samples.values()) if list in map(type, cells)
        }
        self.fields = [Field(".".join(path), self._kind(index)) for index, path in enumerate(self._paths)]
        if all(len(cells) <= 1 for cells in self._samples.values()):
            self._refuse_wrapped_records()

    def _blocks(self) -> Iterator[JsonBlock]:
        """A record that the user leaves out raises no error."""
        text, window = self._text, self._text.options.window
        pieces = within(text.encoding.scannable(text.stored()), Lines(self._skipped + 1))
        for block in json_blocks(pieces, text.name, self._skipped + 1):
            if text.excluded or window != Lines():
                lines = as_array(block.lines)
                outside = (lines < window.first) | (lines > (window.last or np.inf))
                block = block.emptied(outside | text.excluded.among(lines))
            yield block

    def _look_ahead(self, mentioned: Mentioned) -> None:
        text, wanted, size, keys = self._text, SAMPLE_ROWS, 0, set[bytes]()
        words = {name.rpartition(".")[2]: fold(name) for name in (*mentioned.names, *mentioned.words)}
        for block in self._blocks():
            first = block.records(text.name, text.excluded, wanted)
            self._sample(first)
            wanted, size = wanted - len(first), size + len(block.text)
            filled = [path for path, cells in self._samples.items() if cells]
            known = {fold(".".join(path)) for path in filled}
            lacking = [key for key, name in words.items() if name not in known]
            keys |= {key.encode(errors="replace") for path in filled for key in path}
            new = _new_keys(block.text, keys) if mentioned.every else set()
            if new or any(re.search(re.escape(key.encode()) + rb'"\s*:', block.text) for key in lacking):
                self._sample(block.records(text.name, text.excluded)[len(first) :])
                keys |= new
            if not (wanted or mentioned.every) and (not lacking or size > _MOST_SEARCHED):
                return

    def _sample(self, records: Sequence[Mapping[str, Any]]) -> None:
        for record in records:
            for path, value in _leaves(record):
                cells = self._samples.setdefault(path, [])
                if value is not None and len(cells) < SAMPLE_ROWS:
                    cells.append(value)
            if len(self._samples) > limits.COLUMNS:
                raise DataError("columns", file=self._text.name, limit=limits.COLUMNS)
        # A null may stand for a whole object.
        parents = {path[:length] for path in self._samples for length in range(1, len(path))}
        self._samples = {path: cells for path, cells in self._samples.items() if cells or path not in parents}

    def _kind(self, column: int) -> Kind:
        head = self._heads[column]
        if column in self._listed or not is_text(head):
            return Kind.ODD if column in self._listed else kind_of(head)
        cells = [cell.decode(errors="replace") for cell in arrow.cells(text_of(head))]
        return describe([Column("", 0, ())], [cells], ",", self._text.options)[0].kind

    def _refuse_wrapped_records(self) -> None:
        for path, cells in self._samples.items():
            if cells and isinstance(cells[0], list) and len(cells[0]) > 1:
                if not isinstance(cells[0][0], dict):
                    raise DataError("json_records", file=self._text.name, line=1)
                raise DataError("json_wrapped", file=self._text.name, key=".".join(path))

    def hold(self) -> None:
        """A file that changes is refused instead."""

    def head(self, column: int) -> Arrow:
        return self._heads[column]

    def batches(self, columns: Sequence[int]) -> Iterator[tuple["range | Ints", Mapping[int, Arrow]]]:
        paths = {index: self._paths[index] for index in columns}
        types = {index: self._heads[index].type for index in columns}
        self.blank_lines = 0
        for block in self._blocks():
            self.blank_lines += block.blank_lines
            if len(block.lines):
                yield block.lines, _JsonBatch(self._text, block, paths, types)

    def float_form(self, column: int) -> FloatForm:
        return FloatForm()

    def declared_levels(self, column: int) -> Sequence[str]:
        return ()


class _JsonBatch(Mapping[int, Arrow]):
    """A block is parsed when it is first looked at, and so on a worker's thread."""

    def __init__(
        self, text: Text, block: JsonBlock, paths: Mapping[int, Path], types: Mapping[int, Any]
    ) -> None:
        self._text, self._block, self._paths, self._types = text, block, paths, types

    @lazy
    def _arrays(self) -> dict[int, Arrow]:
        """Arrow must be told each column's one type. Python reads a block that proves to have others."""
        widened = {index: pa.float64() if kind == "int64" else kind for index, kind in self._types.items()}
        if all(str(kind) in _SCALARS for kind in widened.values()):
            for types in (self._types, widened):
                if (arrays := self._by_arrow(types)) is not None:
                    return arrays
        leaves = [
            dict(_leaves(record)) for record in self._block.records(self._text.name, self._text.excluded)
        ]
        return {index: _array([each.get(path) for each in leaves]) for index, path in self._paths.items()}

    def _by_arrow(self, types: Mapping[int, Any]) -> dict[int, Arrow] | None:
        paths = set(self._paths.values())
        # A key that is an object in some records and a value in others has no one type.
        if any(path[:depth] in paths for path in paths for depth in range(1, len(path))):
            return None
        schema = pa.schema(_nested([(self._paths[index], kind) for index, kind in types.items()]))
        try:
            table = json.read_json(
                pa.BufferReader(self._block.text),
                json.ReadOptions(use_threads=False, block_size=len(self._block.text) + 1),
                json.ParseOptions(schema, unexpected_field_behavior="ignore"),
            )
        except pa.ArrowException:
            return None
        if table.num_rows != len(self._block.lines):
            return None
        arrays = {}
        for index, (first, *inner) in self._paths.items():
            array = table.column(first).chunk(0)
            for key in inner:
                array = array.flatten()[array.type.get_field_index(key)]
            arrays[index] = array
        return arrays

    def __getitem__(self, column: int) -> Arrow:
        return self._arrays[column]

    def __iter__(self) -> Iterator[int]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def _new_keys(text: bytes, known: set[bytes]) -> set[bytes]:
    """A few known keys can be counted far sooner than all can be listed."""
    if len(known) <= _MOST_COUNTED:
        octets = np.frombuffer(text, np.uint8)
        before_colons = octets.take(np.flatnonzero(octets == ord(":")) - 1)
        # A key's last quote may also stand apart from its colon.
        most = np.count_nonzero(before_colons <= ord('"'))
        if most == sum(text.count(b'"' + key + b'":') for key in known):
            return set()
    return set(_KEY.findall(text)) - known


def _leaves(record: Mapping[str, Any], above: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) < limits.NESTING:
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _nested(columns: Sequence[tuple[Path, Any]]) -> list[tuple[str, Any]]:
    """The fields of the object that holds these paths."""
    within: dict[str, list[tuple[Path, Any]]] = {}
    for path, kind in columns:
        within.setdefault(path[0], []).append((path[1:], kind))
    leaves = {key: kind for key, inner in within.items() for path, kind in inner if not path}
    return [
        (key, leaves[key] if key in leaves else pa.struct(_nested(inner))) for key, inner in within.items()
    ]


def _array(cells: list[Any]) -> Arrow:
    """Cells of one type keep it, and a mixture is text. pyarrow's converter would load pandas."""
    kinds = {type(cell) for cell in cells if cell is not None}
    present = np.array([c is not None for c in cells])
    if not kinds:
        return pa.nulls(len(cells))
    if kinds <= {int, float, bool} and (bool not in kinds or len(kinds) == 1):
        numbers = np.array([cell or 0 for cell in cells])
        if numbers.dtype.kind in "bif":
            array = arrow.wrap(numbers.astype(np.int8) if bool in kinds else numbers, present)
            return array.cast(pa.bool_()) if bool in kinds else array
    return arrow.text(list(map(_as_text, cells)))


def _as_text(cell: object) -> str:
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else dumps(cell, ensure_ascii=False)
