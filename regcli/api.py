"""regcli for Python programs: the same results as the commands, from arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from regcli import limits
from regcli.analyses.fit import fit_source
from regcli.analyses.table import tabulate
from regcli.analyses.table_classes import axis_rules
from regcli.errors import DataError
from regcli.model.choice import Choice, ModelOptions, choose
from regcli.reading.memory import MemorySheet
from regcli.reading.source import Source
from regcli.render.json import notice_items, plain
from regcli.report.report import Report
from regcli.words.phrase import Style

__all__ = ["CorrelationTable", "DataError", "Fit", "correlation_table", "fit"]

Record = TypeVar("Record")


@dataclass(frozen=True)
class Coefficient:
    term: str
    estimate: float | None
    std_error: float | None
    statistic: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None


@dataclass(frozen=True)
class Variation:
    source: str
    ss: float
    df: int
    ms: float | None
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


@dataclass(frozen=True)
class Fit:
    """The fields are the keys of `regcli fit --format json`. What does not exist is None."""

    response: str
    n: int
    dropped: int
    r: float | None
    r_squared: float | None
    adj_r_squared: float | None
    residual_sd: float | None
    aic: float | None
    bic: float | None
    coefficients: list[Coefficient]
    anova: list[Variation]
    notices: list[Notice]

    @property
    def intercept(self) -> float | None:
        first = self.coefficients[0]
        return first.estimate if first.term == "(Intercept)" else 0.0

    @property
    def slope(self) -> float | None:
        """The coefficient of the only x."""
        slopes = [c.estimate for c in self.coefficients if c.term != "(Intercept)"]
        if len(slopes) != 1:
            raise AttributeError(f"the fit has {len(slopes)} slopes; see its coefficients")
        return slopes[0]


@dataclass(frozen=True)
class Axis:
    name: str
    edges: list[float]
    midpoints: list[float]
    totals: list[int]


@dataclass(frozen=True)
class Line:
    intercept: float | None
    slope: float | None
    r: float | None


@dataclass(frozen=True)
class CorrelationTable:
    """The fields are the keys of `regcli table --format json`. `counts` has a row per class of y, ascending."""

    n: int
    dropped: int
    x: Axis
    y: Axis
    counts: list[list[int]]
    from_table: Line
    from_rows: Line
    notices: list[Notice]


def fit(
    x: Any,
    y: Any = None,
    *,
    formula: str | None = None,
    degree: int = 1,
    intercept: bool = True,
    weights: Any = None,
    counts: Any = None,
    level: float = 0.95,
    robust: str | None = None,
) -> Fit:
    """The least-squares fit of y on x.

    `x` is one column, a 2-D array with a column for each predictor, or columns by name (a dict or a data
    frame). `y`, `weights` and `counts` are columns, or names in `x`. NaN and None are missing.
    Raises DataError if the data cannot give an answer.
    """
    if (
        not 0 < level < 1
        or not 1 <= degree <= limits.DEGREE
        or robust not in (None, "hc0", "hc1", "hc2", "hc3")
    ):
        raise ValueError(
            f"level must be between 0 and 1, degree from 1 to {limits.DEGREE}, and robust hc0 to hc3"
        )
    if (y is None) == (formula is None):
        raise TypeError("give either y or a formula")
    source, choice = _model(x, {"y": y, "weights": weights, "counts": counts}, formula, degree, intercept)
    found = _document(lambda: fit_source(source, choice, level, False, False, robust, False))
    lists = {"coefficients": Coefficient, "anova": Variation, "notices": Notice}
    return _record(
        Fit, found | {key: [_record(kind, item) for item in found[key]] for key, kind in lists.items()}
    )


def correlation_table(
    x: Any,
    y: Any,
    *,
    bins: int | Sequence[int] | None = None,
    width: float | Sequence[float] | None = None,
    start: float | Sequence[float] | None = None,
    rule: str = "sturges",
    closed: str = "left",
    counts: Any = None,
) -> CorrelationTable:
    """The correlation table of two columns. `bins`, `width` and `start` are one value, or one for x and one for y."""
    if rule not in ("sturges", "qc") or closed not in ("left", "right"):
        raise ValueError("rule must be 'sturges' or 'qc', and closed 'left' or 'right'")
    sizes, widths = _pair(bins, int), _pair(width, lambda value: Fraction(str(value)))
    if any(value is not None and value <= 0 for value in (*sizes, *widths)):
        raise ValueError("bins and width must be above 0")
    rules = axis_rules(sizes, widths, _pair(start, lambda value: Fraction(str(value))), rule, closed)
    source, choice = _model(x, {"y": y, "counts": counts})
    found = _document(lambda: tabulate(source, choice, rules, steps=False))
    parts = {
        key: _record(Axis if len(key) == 1 else Line, found[key])
        for key in ("x", "y", "from_table", "from_rows")
    }
    return _record(
        CorrelationTable, found | parts | {"notices": [_record(Notice, item) for item in found["notices"]]}
    )


def _pair(value: Any, convert: Callable[[Any], Any]) -> tuple[Any, Any]:
    first, second = value if np.ndim(value) else (value, value)
    return None if first is None else convert(first), None if second is None else convert(second)


def _record(kind: type[Record], values: Mapping[str, Any]) -> Record:
    return kind(**{field.name: values[field.name] for field in fields(kind)})  # type: ignore[arg-type]


def _document(analyse: Callable[[], Report]) -> dict[str, Any]:
    try:
        report = analyse()
        return plain({**report.data(), "notices": notice_items(report)}, Style())
    except OverflowError as error:
        raise DataError("range") from error


def _model(
    x: Any, roles: Mapping[str, Any], formula: str | None = None, degree: int = 1, intercept: bool = True
) -> tuple[Source, Choice]:
    data = _named_columns(x)
    names = {role: value for role, value in roles.items() if isinstance(value, str)}
    predictors = () if formula else tuple(name for name in data if name not in names.values())
    for role, values in roles.items():
        if values is not None and role not in names:
            names[role] = _own_name(values, role)
            while names[role] in data:
                names[role] += "_"
            data[names[role]] = _column(values, names[role])
    if len(lengths := {len(column) for column in data.values()}) != 1:
        raise ValueError(f"the columns must have one length, not {sorted(lengths)}")
    source = Source([MemorySheet("data", data)])
    options = ModelOptions(
        names.get("y"), predictors, formula, degree, intercept, names.get("weights"), names.get("counts")
    )
    return source, choose(source, options)


def _own_name(values: Any, default: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else default


def _named_columns(x: Any) -> dict[str, Any]:
    if isinstance(x, Mapping) or hasattr(x, "columns"):
        keys = x if isinstance(x, Mapping) else getattr(x, "column_names", x.columns)
        return {str(key): _column(x[key], str(key)) for key in keys}
    array = np.asarray(x)
    if array.ndim == 2:
        return {f"x{place}": _column(column, f"x{place}") for place, column in enumerate(array.T, 1)}
    return {_own_name(x, "x"): _column(array, "x")}


def _column(values: Any, name: str) -> Any:
    """Doubles, integers or labels."""
    array = np.asarray(values)
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not {array.ndim}")
    if array.dtype.kind == "M":
        array = (array - np.datetime64(0, "s")) / np.timedelta64(1, "D")
    if array.dtype.kind in "iuU":
        return array
    if array.dtype.kind == "O" and any(isinstance(cell, str) for cell in array):
        return np.array(
            [cell if isinstance(cell, str) else "" if cell is None else str(cell) for cell in array], object
        )
    array = np.asarray(array, float)
    if np.isinf(array).any():
        raise DataError("infinite", name=name)
    return array
