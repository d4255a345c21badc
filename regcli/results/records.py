"""Records and tables of them. A record's fields are its schema in JSON, CSV, data frames and Python."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self, SupportsIndex, TypeVar, overload

from regcli.arrays import Arrow
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.words.phrase import PYTHON_STYLE, Message, Phrase, Style

_NAMES_SHOWN = 20
# Every output of a notebook is stored in its file, so it shows no more rows than this.
LONGEST_SHOWN = 200


class Record:
    """The base of frozen dataclasses.

    A number that does not exist is given as NaN and kept as None, which JSON shows as null. A field whose
    default is None is an optional key: left at that, it is not in the JSON at all.
    """

    def __post_init__(self) -> None:
        values, kind = vars(self), type(self)
        for name, value in list(values.items()):
            if isinstance(value, float):
                values[name] = float(value) if math.isfinite(value) else None
            elif value is None and hasattr(kind, name):
                del values[name]

    @classmethod
    def of(cls, keys: Iterable[str], values: Iterable[object]) -> Self:
        """For records by the thousand, from values that have None in place of NaN already."""
        record = object.__new__(cls)
        object.__setattr__(record, "__dict__", dict(zip(keys, values)))
        return record

    @classmethod
    def with_values(cls, *values: object) -> Self:
        """The same, for its first fields in order."""
        return cls.of(cls.__dataclass_fields__, values)  # type: ignore[attr-defined]

    def entries(self) -> Mapping[str, Any]:
        return vars(self)

    def to_dict(self) -> dict[str, Any]:
        return plain(self, PYTHON_STYLE)


def plain(value: Any, style: Style) -> Any:
    """In JSON's own types."""
    if isinstance(value, Message):
        return style.show(value)
    if isinstance(value, str | float | int) or value is None:
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace(".000", "")
    if isinstance(value, Account):
        return value.to_dict()
    if isinstance(value, Record | Mapping):
        items = value.entries() if isinstance(value, Record) else value
        return {key: plain(item, style) for key, item in items.items()}
    return [plain(item, style) for item in value]


@dataclass(frozen=True)
class Notice(Record):
    code: str
    message: str

    @classmethod
    def saying(cls, phrase: Phrase) -> "Notice":
        return cls(phrase.key.split(".")[1], Message.of(phrase))


class Tabular:
    """Something that has columns."""

    def to_arrow(self) -> Arrow:
        raise NotImplementedError

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()


Row = TypeVar("Row", bound=Record)


class RecordList(list[Row], Tabular):
    """A list of records. A row can also be had by the text that it starts with, such as its term."""

    @overload
    def __getitem__(self, key: SupportsIndex | str | tuple[str, ...]) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> list[Row]: ...
    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str | tuple):
            return super().__getitem__(key)
        wanted = (key,) if isinstance(key, str) else key
        names = [tuple(row.entries().values())[: len(wanted)] for row in self]
        for spelling in (wanted, wanted[::-1]):
            if spelling in names:
                return self[names.index(spelling)]
        raise not_among(key, names)

    def __contains__(self, item: object) -> bool:
        if isinstance(item, str):
            return any(next(iter(row.entries().values())) == item for row in self)
        return super().__contains__(item)

    def records(self) -> CsvRows:
        """For rows that all have the same keys."""
        if self:
            yield list(self[0].entries())
        yield from (list(row.entries().values()) for row in self)

    def to_arrow(self) -> Arrow:
        from regcli.results.columns import table_of_rows

        return table_of_rows([row.to_dict() for row in self])

    def _repr_html_(self) -> str:
        from regcli.output.notebook import table_html

        return table_html([row.to_dict() for row in self[: LONGEST_SHOWN + 1]])


def not_among(key: object, names: Sequence[tuple[object, ...]]) -> KeyError:
    return KeyError(
        f"{key!r} is not among {[name[0] if len(name) == 1 else name for name in names[:_NAMES_SHOWN]]}"
    )


def notices_of(phrases: Sequence[Phrase]) -> RecordList[Notice]:
    return RecordList(map(Notice.saying, phrases))
