"""A table of records that may be too long to hold as objects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic, overload

from regcli.arrays import Arrow
from regcli.report.page import RecordColumn
from regcli.results.records import LONGEST_SHOWN, Record, RecordList, Row, Tabular

_ROWS_AT_ONCE = 8192
ALL = slice(None)


class ColumnTable(Sequence[Row], Tabular, Generic[Row]):
    """Its records are made when they are wanted, from the shape that they share."""

    _step = _ROWS_AT_ONCE

    def shape(self, part: slice) -> Row:
        """One record that stands for some of the rows, with a column in place of each value that varies."""
        raise NotImplementedError

    def place_of(self, key: Any) -> int:
        raise NotImplementedError

    def parts(self) -> Iterator[slice]:
        return (slice(start, start + self._step) for start in range(0, len(self), self._step))

    def __iter__(self) -> Iterator[Row]:
        for part in self.parts():
            yield from self[part]

    @overload
    def __getitem__(self, key: int | str | tuple[Any, ...]) -> Row: ...

    @overload
    def __getitem__(self, key: slice) -> list[Row]: ...

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            count = len(range(len(self))[key])
            return instances(self.shape(key), count) if count else []
        place = self.place_of(key)
        return self[place : place + 1][0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def _flat(self, record: Row) -> Record:
        """What a row of the data frame holds."""
        return record

    def to_arrow(self) -> Arrow:
        return RecordList(map(self._flat, self)).to_arrow()

    def _repr_html_(self) -> str:
        return RecordList(map(self._flat, self[: LONGEST_SHOWN + 1]))._repr_html_()


def only(shape: Row) -> Row:
    """The record of a shape that stands for one."""
    return instances(shape, 1)[0]


def instances(shape: Any, count: int) -> list[Any]:
    """The values that a shape stands for."""
    if isinstance(shape, RecordColumn):
        return shape.listed()
    if isinstance(shape, Record):
        keys = list(shape.entries())
        return [shape.of(keys, values) for values in _rows(shape.entries(), count)]
    if isinstance(shape, dict):
        return [dict(zip(shape, values)) for values in _rows(shape, count)]
    if isinstance(shape, RecordList):
        rows = _rows(dict(enumerate(shape)), count) if shape else [()] * count
        return list(map(RecordList, rows))
    return [shape] * count


def _rows(shapes: Mapping[Any, Any], count: int) -> Iterator[tuple[Any, ...]]:
    return zip(*(instances(shape, count) for shape in shapes.values()))
