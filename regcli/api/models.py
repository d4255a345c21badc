"""From the shared keywords to a model and its data, or from an earlier fit back to its rows."""

from numbers import Integral
from typing import Any

import numpy as np

from regcli.api import arguments
from regcli.api.data import as_inputs, open_inputs, open_memory, read_options
from regcli.api.keywords import Column, Data, LevelKeywords, ModelKeywords, Names
from regcli.design.choice import Choice, ModelOptions, choose
from regcli.errors import DataError, UsageError
from regcli.estimate.estimator import Ability, estimator_of
from regcli.estimate.fitted import FittedModel
from regcli.estimate.summation import Summation
from regcli.reading.dataset import Dataset
from regcli.results.fit import ModelResult
from regcli.words.calls import Option
from regcli.words.phrase import Phrase

USUAL_LEVEL = 0.95
# The keywords that choose a model, with the values that say nothing.
_MODEL_DEFAULTS = {"x": (), "formula": None, "degree": 1, "intercept": True, "weights": None, "counts": None}


def level_of(keywords: LevelKeywords, data: Data = None) -> float:
    if (level := keywords.get("level")) is not None:
        return arguments.LEVEL("level", level)
    return data.level if isinstance(data, ModelResult) else USUAL_LEVEL


def is_name(column: Column) -> bool:
    return isinstance(column, str | Integral)


def open_model(
    data: Data, y: Column, keywords: ModelKeywords, by: Names | None = None
) -> tuple[Dataset, Choice]:
    """Without `data`, x holds the predictors themselves."""
    x = keywords.get("x")
    if data is None:
        data, x = x, None
    if data is None:
        raise TypeError("give the data: a path, a data frame, a dict of columns, or arrays for x and y")
    roles = {"y": y, "weights": keywords.get("weights"), "counts": keywords.get("counts")}
    names = {role: str(column) for role, column in roles.items() if is_name(column)}
    beside = {role: column for role, column in roles.items() if column is not None and role not in names}
    reading, two_way = read_options(keywords), bool(keywords.get("two_way"))
    # A list of words beside a column of values is a category, and not a list of paths.
    inputs = None if beside and isinstance(data, list | tuple) else as_inputs(data)
    if inputs is None:
        dataset, given_names = open_memory(data, beside, reading, two_way)
        options = _model_options(x, names | given_names, keywords, by, in_memory=True)
    elif beside:
        raise UsageError("column_beside_file", option=Option(f"--{next(iter(beside))}"))
    else:
        options = _model_options(x, names, keywords, by, in_memory=False)
        dataset = open_inputs(inputs, reading, two_way, options.names)
    return dataset, choose(dataset, options)


def _model_options(
    x: Names | None, names: dict[str, str], keywords: ModelKeywords, by: Names | None, in_memory: bool
) -> ModelOptions:
    degree, intercept = keywords.get("degree"), keywords.get("intercept")
    return ModelOptions(
        y=names.get("y"),
        x=arguments.NAMES.optional("x", x) or (),
        formula=arguments.TEXT.optional("formula", keywords.get("formula")),
        degree=1 if degree is None else arguments.DEGREE("degree", degree),
        intercept=intercept is None or arguments.SWITCH("intercept", intercept),
        weights=names.get("weights"),
        counts=names.get("counts"),
        by=arguments.NAMES.optional("by", by) or (),
        all_others=in_memory and "y" in names,
    )


def require_no_model(y: Column, keywords: ModelKeywords, given_by: object, by: Names | None = None) -> None:
    values: dict[str, Any] = dict(keywords)
    chosen = (
        values.get(name) is not None and (type(values[name]) is not type(default) or values[name] != default)
        for name, default in _MODEL_DEFAULTS.items()
    )
    if y is not None or by or any(chosen):
        raise UsageError("model_and_options", given_by=given_by)


def revisited(
    fit: ModelResult,
    command: str,
    y: Column,
    keywords: ModelKeywords,
    *needs: Ability,
    by: Names | None = None,
) -> FittedModel:
    """An earlier fit whose rows can be read again, for a command that is given it in place of data."""
    fitted, subject = fit.detail.fitted, Phrase("the_fit")
    require_no_model(y, keywords, subject, by)
    if read_options(keywords) != read_options({}):
        raise UsageError("model_and_options", given_by=subject)
    estimator_of(fitted).require(command, *needs, subject=subject)
    if fitted.origin is None:
        raise UsageError("no_rows_kept", command=command)
    if not fitted.origin.data.inputs:
        _require_same_rows(fitted)
    return fitted


def _require_same_rows(fitted: FittedModel) -> None:
    """A fit does not copy the arrays that it is given, and exact sums show whether they have changed."""
    data, design, _ = fitted.rows
    now, then = fitted.reduce(Summation(design, data)).only(fitted.model.terms).products, fitted.sums.products
    if list(now.units) != list(then.units) or not np.array_equal(now.matrix, then.matrix):
        raise DataError("changed_in_memory")
