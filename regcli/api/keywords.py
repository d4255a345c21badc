"""The options that commands share, as keywords.

Each means what its flag does; None is the same as not given.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from regcli.choices import DateOrder, FamilyName, Language, LogAxes, Robust

Path: TypeAlias = str | os.PathLike[str]
# A path or several, a data frame, an Arrow table, a dict of columns or an array. Some commands take a fit.
Data: TypeAlias = Any
# The name of a column of the data, or a column of values.
Column: TypeAlias = Any
Names: TypeAlias = str | int | Sequence[str | int]
Point: TypeAlias = str | float | Mapping[str, Any]
Points: TypeAlias = Point | Sequence[Point]
# Such as "n=24, Sxx=16083, Syy=9922, Sxy=8949", or a dict with the same names.
Sums: TypeAlias = str | Mapping[str, Any]


class OutputKeywords(TypedDict, total=False):
    """How the result prints. With `output`, it is also written to that file."""

    lang: Language | None
    digits: int
    ascii: bool
    format: str | None
    output: Path | None
    get: str | None


class PictureKeywords(OutputKeywords, total=False):
    """For a picture, or the chart of a page."""

    log: LogAxes | None
    title: str | None
    xlabel: str | None
    ylabel: str | None


class ReadingKeywords(TypedDict, total=False):
    delimiter: str | None
    encoding: str | None
    decimal: str | None
    skip: int
    lines: str | range | tuple[int, int | None] | None
    exclude: Any
    where: str | Sequence[str] | None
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
    family: FamilyName | None
    trials: Column
    curve: str | None
    guess: str | Mapping[str, float] | None


class PlotKeywords(PictureKeywords, LevelKeywords, total=False):
    pass


class ChartKeywords(ModelKeywords, PictureKeywords, total=False):
    pass


class FitKeywords(ChartKeywords, total=False):
    sums: Sums | None
    robust: Robust | None
    lags: int | None
    cluster: str | int | None
    absorb: str | int | None
    test: str | Sequence[str] | None
    lack_of_fit: bool
    steps: bool
    plot: bool


class CalibrateKeywords(ChartKeywords, total=False):
    id: str | int | None
    dilution: str | int | None
    addition: bool


class AgreeKeywords(ReadingKeywords, LevelKeywords, total=False):
    x: Column


class PredictKeywords(LevelKeywords, total=False):
    spec: str | tuple[float | None, float | None] | None
    mean: bool
    steps: bool


class ModelPredictKeywords(ModelKeywords, PredictKeywords, total=False):
    sums: Sums | None


class CorrKeywords(DataKeywords, PlotKeywords, total=False):
    by: Names | None
    sums: Sums | None
    partial: bool
    test: str | None
    steps: bool


class DescribeKeywords(ReadingKeywords, OutputKeywords, total=False):
    pass
