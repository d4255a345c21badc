"""regcli for Python programs: the same results as the commands, from arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from regcli import limits
from regcli.analyses.fit import fit_source
from regcli.analyses.table import tabulate
from regcli.analyses.table_classes import axis_rules
from regcli.api.columns import model_of
from regcli.api.results import Axis, Coefficient, CorrelationTable, Fit, Line, Notice, Variation
from regcli.errors import DataError
from regcli.render.json import notice_items, plain
from regcli.report.report import Report
from regcli.words.phrase import Style

__all__ = ["CorrelationTable", "DataError", "Fit", "correlation_table", "fit"]

Record = TypeVar("Record")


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
    source, choice = model_of(x, {"y": y, "weights": weights, "counts": counts}, formula, degree, intercept)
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
    """The correlation table of two columns.

    `bins`, `width` and `start` are one value, or one for x and one for y.
    """
    if rule not in ("sturges", "qc") or closed not in ("left", "right"):
        raise ValueError("rule must be 'sturges' or 'qc', and closed 'left' or 'right'")
    sizes, widths = _pair(bins, int), _pair(width, lambda value: Fraction(str(value)))
    if any(value is not None and value <= 0 for value in (*sizes, *widths)):
        raise ValueError("bins and width must be above 0")
    rules = axis_rules(sizes, widths, _pair(start, lambda value: Fraction(str(value))), rule, closed)
    source, choice = model_of(x, {"y": y, "counts": counts})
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
