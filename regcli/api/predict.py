"""regcli.predict"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Unpack

import numpy as np

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.data import read_options
from regcli.api.keywords import Column, Data, ModelPredictKeywords, Names, Path, Points
from regcli.api.models import Problem, from_sums, level_of, open_model, require_no_model
from regcli.api.new_rows import open_new, require_one_pipe, with_meanings
from regcli.api.saved import named_fit
from regcli.errors import DataError, UsageError
from regcli.estimate.estimator import Ability, estimator_of
from regcli.estimate.fitted import FittedModel
from regcli.estimate.leverage import can_hide_extrapolation, measure_leverage
from regcli.estimate.points import for_each_group, parse_points
from regcli.numerals import is_numeral
from regcli.reading.formats.typed_cells import label_of
from regcli.results.model import ModelResult
from regcli.results.predict import Predictions, RowPredictions, at_points, for_rows
from regcli.results.spec import SpecQuestion
from regcli.words.calls import Option


@command
def predict(
    data: Data = None,
    y: Column = None,
    *,
    at: Points | None = None,
    new: Data = None,
    model: "Path | ModelResult | Any" = None,
    by: Names | None = None,
    **keywords: Unpack[ModelPredictKeywords],
) -> Predictions | RowPredictions:
    """Values with confidence and prediction intervals, `at` some points or for the rows of `new`.

        predict("parts.csv", formula="size ~ speed", at={"speed": 52})
        predict(model="size.json", new=frame)
        predict("stability.csv", spec=(95, None), mean=True)

    The fit comes from `data`, or is a `model`: a fit, or the path of a saved one. `spec` asks for the x at
    which the prediction band, or with `mean` the confidence band, is within those limits.
    """
    if isinstance(data, ModelResult) and model is None:
        data, model = None, data
    points = arguments.several(at)
    spec = arguments.LIMITS.optional("spec", keywords.get("spec"))
    stated = model is not None or keywords.get("sums") is not None
    if stated and new is None and not points and not spec:
        data, new = None, data
    if bool(points or spec) == (new is not None) or (model is not None and data is not None):
        raise UsageError("predict_points")
    if keywords.get("mean") and not spec:
        raise UsageError("mean_alone")
    level = level_of(keywords, model)
    reading, steps = read_options(keywords), bool(keywords.get("steps"))
    if steps and (spec or new is not None):
        raise UsageError("unable", wanted=Option("--steps"), cause=Option("--spec" if spec else "--new"))
    if stated:
        fitted = _given_fit(model, data, y, by, keywords)
        reading = with_meanings(reading, fitted.origin.data.options) if fitted.origin else reading
    else:
        require_one_pipe(data, new)
        fitted = _own_fit(open_model(data, y, keywords, by))
        reading = reading.for_another_table()
    if new is not None:
        columns = [*fitted.sums.by, *fitted.model.columns]
        return for_rows(fitted, open_new(new, reading, columns, fitted.model.number_columns), level)
    if reading.where:
        raise UsageError("unable", wanted=Option("--where"), cause=Option("--model"))
    if steps:
        abilities = Ability.SINGLE, Ability.SPLIT, Ability.EQUAL_VARIANCES
        estimator_of(fitted.sums, fitted.sandwich).require(Option("--steps"), *abilities)
    question = spec and SpecQuestion(*spec, of_mean=bool(keywords.get("mean")))
    parsed = _parsed(points, fitted, reading.decimal or ".", free=bool(spec))
    return at_points(fitted, parsed, level, reading, question, steps)


def _own_fit(problem: Problem) -> FittedModel:
    if problem.choice.by or can_hide_extrapolation(problem.choice.model):
        problem.data.keep_columns()
    fitted = problem.fit()
    measure_leverage(fitted)
    return fitted


def _parsed(points: Sequence[Any], fitted: FittedModel, mark: str, free: bool) -> Sequence[Mapping[str, str]]:
    """With `free`, a point may leave a variable open."""
    given = [point for each in points for point in _as_text(each, mark, fitted.model.number_columns)]
    columns = fitted.origin.data.columns if fitted.origin else ()
    return for_each_group(parse_points(given, fitted.sums, columns, free=free) or [{}], fitted.sums)


def _given_fit(
    model: Any, data: Data, y: Column, by: Names | None, keywords: ModelPredictKeywords
) -> FittedModel:
    if (sums := keywords.get("sums")) is not None:
        if model is not None:
            raise UsageError("unable", wanted=Option("--sums"), cause=Option("--model"))
        require_no_model(y, keywords, Option("--sums"), by)
        fitted = from_sums(sums, data, None, {}, None)
    else:
        require_no_model(y, keywords, Option("--model"), by)
        fitted = model.detail.fitted if isinstance(model, ModelResult) else named_fit(model)[0].solved()
    if not fitted.sums.has_means:
        raise UsageError("sums_means")
    # The fit's file may be gone by now, and a prediction needs only the sums.
    with suppress(DataError):
        measure_leverage(fitted)
    return fitted


def _as_text(point: Any, mark: str, numeric: Sequence[str]) -> Sequence[str | Mapping[str, str]]:
    """A name may be given several values, one for each of several points."""
    if not isinstance(point, Mapping):
        return [_cell(point, mark, bool(numeric))]
    values = {str(name): arguments.several(value) or [None] for name, value in point.items()}
    lengths = {len(each) for each in values.values()} - {1}
    if len(lengths) > 1:
        raise UsageError("lengths", lengths=sorted(lengths))
    return [
        {name: _cell(each[row % len(each)], mark, name in numeric) for name, each in values.items()}
        for row in range(max(lengths, default=1))
    ]


def _cell(value: Any, mark: str, numeric: bool) -> str:
    text = label_of(int(value) if numeric and isinstance(value, bool | np.bool_) else value)
    return text.replace(".", mark) if is_numeral(text) and not isinstance(value, str) else text
