"""Arrays, lists and data frames as a source and a model."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np

from regcli.errors import DataError
from regcli.model.choice import Choice, ModelOptions, choose
from regcli.reading.formats.memory import MemorySheet
from regcli.reading.source import Source


def model_of(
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
        # None, and a data frame's own marks for a missing value, are not labels.
        return np.array([str(cell) if isinstance(cell, str | Number) else "" for cell in array], object)
    array = np.asarray(array, float)
    if np.isinf(array).any():
        raise DataError("infinite", name=name)
    return array
