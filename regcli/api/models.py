"""From the shared keywords to a model and its data, or from an earlier fit back to its rows."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from regcli.api import arguments
from regcli.api.data import as_inputs, is_name, open_data, read_options
from regcli.api.keywords import (
    Column,
    Data,
    FitKeywords,
    LevelKeywords,
    ModelKeywords,
    Names,
    ReadingKeywords,
    Sums,
)
from regcli.choices import FamilyName, Robust
from regcli.design.choice import Choice, choose
from regcli.design.options import ModelOptions, words_in
from regcli.design.rows import Rows
from regcli.errors import DataError, UsageError
from regcli.estimate.estimator import Ability, Estimator, estimator_for, estimator_of
from regcli.estimate.fitted import FittedModel, solved
from regcli.estimate.summation import Summation
from regcli.numerals import is_numeral
from regcli.reading.dataset import Dataset, Reducer
from regcli.reading.options import Mentioned
from regcli.results.model import ModelResult
from regcli.words.calls import Option
from regcli.words.phrase import Phrase, some

USUAL_LEVEL = 0.95
# In a formula, it stands for all the other columns.
_DOT = r"(?<![\w`])\.(?!\w)"


def level_of(keywords: LevelKeywords, data: Data = None) -> float:
    if (level := keywords.get("level")) is not None:
        return arguments.LEVEL("level", level)
    return data.level if isinstance(data, ModelResult) else USUAL_LEVEL


class Problem(NamedTuple):
    """A model, its data, and the way to fit it."""

    estimator: Estimator
    data: Dataset
    choice: Choice

    def require_no_guess(self, command: str) -> None:
        if guessed := self.choice.guessed:
            columns = sorted(guessed, key=lambda name: self.data.find(name).index)
            raise DataError("no_guess", command=command, columns=some(columns))

    def fit(self, alongside: Reducer[Rows, Any, object] | None = None) -> FittedModel:
        return self.estimator.fit(self.data, self.choice, alongside)


def open_model(
    data: Data,
    y: Column,
    keywords: ModelKeywords,
    by: Names | None = None,
    every_column: bool = False,
    reserved: tuple[str, ...] = (),
) -> Problem:
    """Without `data`, x holds the predictors themselves. Row output needs `every_column`."""
    x = keywords.get("x")
    if data is None:
        data, x = x, None
    if data is None:
        raise TypeError("give the data: a path, a data frame, a dict of columns, or arrays for x and y")
    if _names_replicates(y, data):
        y = ",".join(y)
    # Only fit accepts the keywords for robust errors and fixed effects.
    every = cast(FitKeywords, keywords)
    options = replace(
        _model_options(x, y, keywords, by),
        cluster=arguments.NAME.optional("cluster", every.get("cluster")),
        absorb=arguments.NAME.optional("absorb", every.get("absorb")),
        reserved=reserved,
    )
    if options.absorb:
        _require_absorbable(options, every.get("robust"))
    kind = _covariance_kind(options, every.get("robust"), every.get("lags"), bool(keywords.get("two_way")))
    dataset, options = _opened(data, y, keywords, options, every_column)
    choice = choose(dataset, options)
    if choice.model.replicates and kind == "hac":
        raise UsageError("unable", wanted=Option("--robust", "hac"), cause=Option("-y", options.y))
    lags = arguments.COUNT.optional("lags", every.get("lags"))
    return Problem(estimator_for(choice.model, kind, bool(options.by), lags, options.guess), dataset, choice)


def _require_absorbable(options: ModelOptions, robust: Robust | None) -> None:
    if robust == "hac":
        raise UsageError("absorb_hac")
    others = {
        "-g": options.by,
        "--family": options.family,
        "--curve": options.curve,
        "--no-intercept": not options.intercept,
    }
    if flag := next(filter(others.get, others), None):
        raise UsageError("unable", wanted=Option("--absorb"), cause=Option(flag))


def _opened(
    data: Data, y: Column, keywords: ModelKeywords, options: ModelOptions, every_column: bool
) -> tuple[Dataset, ModelOptions]:
    """The options come back with the names of any columns that were given by their values."""
    roles = {"y": y, **{role: keywords.get(role) for role in ("weights", "counts", "trials")}}
    all_named = (options.x and options.y) or (options.formula and not re.search(_DOT, options.formula))
    perhaps = [*words_in(f"{options.weights or ''} + {options.curve or ''}"), *options.reserved]
    mentioned = Mentioned(options.names, perhaps, every_column or not all_named)
    dataset, names, twins = open_data(data, roles, keywords, mentioned)
    if dataset.inputs or not names:
        return dataset, options
    return dataset, replace(
        options,
        y=names.get("y"),
        weights=names.get("weights"),
        counts=names.get("counts"),
        trials=names.get("trials"),
        all_columns_but=twins if "y" in names else None,
    )


def _names_replicates(y: Column, data: Data) -> bool:
    """A list of words beside a table names its columns."""
    if not isinstance(y, list | tuple) or not all(
        isinstance(each, str) and not is_numeral(each) for each in y
    ):
        return False
    return bool(y) and bool(as_inputs(data) or isinstance(data, Mapping) or hasattr(data, "columns"))


def _covariance_kind(
    options: ModelOptions, robust: Robust | None, lags: int | None, two_way: bool
) -> str | None:
    kind: str | None = robust and arguments.choice("robust", robust, Robust)
    if options.cluster and kind:
        raise UsageError("unable", wanted=Option("--cluster"), cause=Option("--robust"))
    if lags is not None and kind != "hac":
        raise UsageError("lags_alone")
    if kind == "hac" and (options.counts is not None or two_way):
        # Frequencies have no order.
        raise UsageError(
            "unable", wanted=Option("--robust", "hac"), cause=Option("--two-way" if two_way else "--counts")
        )
    return "cr1" if options.cluster else kind


def _model_options(x: Names | None, y: Column, keywords: ModelKeywords, by: Names | None) -> ModelOptions:
    """A column that is given by its values has no name yet."""

    def name(column: Column) -> str | None:
        if column is None:
            return None
        return str(column) if is_name(column) else ""

    curve = arguments.TEXT.optional("curve", keywords.get("curve"))
    guess = keywords.get("guess")
    if isinstance(guess, Mapping):
        guess = ",".join(f"{name}={value}" for name, value in guess.items())
    if guess and not curve:
        raise UsageError("guess_alone")
    if (family := keywords.get("family")) != "logistic" and keywords.get("trials") is not None:
        raise UsageError("trials_alone")
    degree, intercept = keywords.get("degree"), keywords.get("intercept")
    return ModelOptions(
        y=name(y),
        x=arguments.NAMES.optional("x", x) or (),
        formula=arguments.TEXT.optional("formula", keywords.get("formula")),
        degree=1 if degree is None else arguments.DEGREE("degree", degree),
        intercept=intercept is None or arguments.SWITCH("intercept", intercept),
        weights=name(keywords.get("weights")),
        counts=name(keywords.get("counts")),
        by=arguments.NAMES.optional("by", by) or (),
        family=family and arguments.choice("family", family, FamilyName),
        trials=name(keywords.get("trials")),
        curve=curve,
        guess=arguments.TEXT.optional("guess", guess),
    )


def from_sums(sums: Sums, data: Data, y: Column, keywords: ModelKeywords, by: Names | None) -> FittedModel:
    from regcli.estimate.stated_sums import stated_sums, stated_values

    require_no_model(y, keywords, Option("--sums"), by)
    require_no_data(data, keywords)
    return solved(stated_sums(stated_values(sums)))


def require_no_data(data: Data, keywords: ReadingKeywords) -> None:
    if data is not None or read_options(keywords) != read_options({}):
        raise UsageError("sums_and_data")


def require_no_model(y: Column, keywords: ModelKeywords, given_by: object, by: Names | None = None) -> None:
    if _model_options(keywords.get("x"), y, keywords, by) != ModelOptions() or keywords.get("two_way"):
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
    estimator_of(fitted.sums, fitted.sandwich).require(command, *needs, subject=subject)
    if not fitted.require_origin(command).data.inputs:
        _require_same_rows(fitted)
    return fitted


def _require_same_rows(fitted: FittedModel) -> None:
    """A fit does not copy the arrays that it is given, and exact sums show whether they have changed."""
    data, design, _ = fitted.require_origin()
    now = fitted.reduce(Summation(design, data)).only(fitted.model.terms).products
    then = fitted.row_products
    if list(now.units) != list(then.units) or not np.array_equal(now.matrix, then.matrix):
        raise DataError("changed_in_memory")
