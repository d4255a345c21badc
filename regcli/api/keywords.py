"""The options that commands share, as keywords.

Each means what its flag does; None is the same as not given.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from regcli.choices import DateOrder, Language

Path: TypeAlias = str | os.PathLike[str]
# A path or several, a data frame, an Arrow table, a dict of columns or an array. Some commands take a fit.
Data: TypeAlias = Any
# The name of a column of the data, or a column of values.
Column: TypeAlias = Any
Names: TypeAlias = str | int | Sequence[str | int]
Point: TypeAlias = str | float | Mapping[str, Any]
Points: TypeAlias = Point | Sequence[Point]


class OutputKeywords(TypedDict, total=False):
    """How the result prints. With `output`, it is also written to that file."""

    lang: Language | None
    digits: int
    ascii: bool
    format: str | None
    output: Path | None


class ReadingKeywords(TypedDict, total=False):
    delimiter: str | None
    encoding: str | None
    decimal: str | None
    skip: int
    lines: str | range | tuple[int, int | None] | None
    exclude: Any
    quotes: bool | None
    header: bool | None
    row_names: bool | None
    date_order: DateOrder | None
    na: str | float | Sequence[str | float]
    keep: str | float | Sequence[str | float]
    sheet: str | int | None


class LevelKeywords(OutputKeywords, total=False):
    level: float | None


class DataKeywords(ReadingKeywords, OutputKeywords, total=False):
    counts: Column
    two_way: bool


class ColumnKeywords(DataKeywords, total=False):
    x: Column
    formula: str | None


class ModelKeywords(ColumnKeywords, LevelKeywords, total=False):
    degree: int
    intercept: bool
    weights: Column
